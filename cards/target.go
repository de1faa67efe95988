package cards

// Target is what a button or a message stands for.
type Target struct {
	Card   string `json:"card,omitempty"`
	Option string `json:"option,omitempty"`
	// Action is set on buttons that are not options.
	Action string `json:"action,omitempty"`
	// Aside marks a message that is about the card, but is not the card.
	Aside bool `json:"aside,omitempty"`
	// Held is set on the buttons that ask what a message was meant for. It goes to Card, or else to Sessions.
	Held     *Held    `json:"held,omitempty"`
	Sessions []string `json:"sessions,omitempty"`
}

// Held is the owner's text or command, kept until they say what it is for.
type Held struct {
	// ID is shared by all the buttons for this text, so that only one of them counts.
	ID      string `json:"id"`
	Command string `json:"command,omitempty"`
	Text    string `json:"text,omitempty"`
}

// Bind records what a button's token or a message's id stands for.
func (tx *Tx) Bind(chat, ref string, t Target) {
	tx.pruneLater(targetsBucket, chat+"/"+ref)
	put(tx, targetsBucket, chat+"/"+ref, t)
}

// Resolve returns what Bind recorded.
func (tx *Tx) Resolve(chat, ref string) (t Target, bound bool) {
	return get[Target](tx, targetsBucket, chat+"/"+ref)
}

// Hold keeps the owner's words until Release, and returns them masked, for a Target.
func (tx *Tx) Hold(id, command, words string) Held {
	tx.pruneLater(metaBucket, typedPrefix+heldKey(id))
	return Held{ID: id, Command: command, Text: tx.keepTyped(heldKey(id), words)}
}

// IsHeld reports whether the words have yet to be released.
func (tx *Tx) IsHeld(chat string, h Held) bool { return !tx.has(seenBucket, chat+"/held/"+h.ID) }

// Release returns held words as they were typed. It reports false if they have been released before.
func (tx *Tx) Release(chat string, h Held) (words string, first bool) {
	words = tx.typed(heldKey(h.ID), h.Text)
	tx.dropTyped(heldKey(h.ID))
	return words, tx.FirstSight(chat, "held/"+h.ID)
}
