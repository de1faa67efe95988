package cards

import "fmt"

// A chat is named by its address, which changes with the bot or its owner.
// Message ids and button tokens mean nothing outside their own chat.

// Post is how far one card has got in one chat.
type Post struct {
	// Tokens has one secret per option, for its button. It is stored before the first send.
	Tokens []string `json:"tokens,omitempty"`
	// Tries counts the sends begun. More tries than Messages means that the chat may hold a copy unknown to us.
	Tries    int      `json:"tries,omitempty"`
	Messages []Posted `json:"messages,omitempty"`
	// Silent is how the card was sent. Wanted means that the owner asked for it, so nothing may hold it back.
	Silent bool `json:"silent,omitempty"`
	Wanted bool `json:"wanted,omitempty"`
	// Waited means that it was held back, so it is owed however old it is by then.
	Waited bool `json:"waited,omitempty"`
	// Announced means that one push has told of it along with others.
	Announced bool `json:"announced,omitempty"`
	Reminded  bool `json:"reminded,omitempty"`
	// Shown is the card's revision that the chat is up to date with.
	Shown int `json:"shown,omitempty"`
}

// Posted is a message that the chat is known to hold.
type Posted struct {
	ID string `json:"id"`
	// Order grows with each message in the chat, whoever wrote it.
	Order int64 `json:"order"`
}

// Target is what a button or a message stands for.
type Target struct {
	Card   string `json:"card,omitempty"`
	Option string `json:"option,omitempty"`
	// Action is set on a card's buttons that are not options.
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

// Note is a message of beckon's own that waits to be sent, such as why a reply did nothing.
type Note struct {
	// ID is set by the store.
	ID      string   `json:"id"`
	Text    string   `json:"text"`
	Buttons []Button `json:"buttons,omitempty"`
	Silent  bool     `json:"silent,omitempty"`
	// Replaces is the message to edit, instead of sending a new one.
	Replaces string `json:"replaces,omitempty"`
	// Card is where replies to the note go, if anywhere.
	Card string `json:"card,omitempty"`
}

// Button is a label, and the token that comes back when it is tapped.
type Button struct {
	Label string `json:"label"`
	Token string `json:"token"`
}

// Outbox returns the cards that a chat may not be up to date with, oldest first.
func (tx *Tx) Outbox(chat string) []Card { return tx.load(tx.keys(outboxBucket, chat+"/", "")) }

// SetQueued puts a card in a chat's outbox or takes it out.
func (tx *Tx) SetQueued(chat, card string, queued bool) {
	if tx.index(outboxBucket, chat+"/"+card, queued); queued {
		tx.ring(tx.store.serverBell())
	}
}

// NoteSent records on the card that a chat has shown it.
func (tx *Tx) NoteSent(card, via string, silent bool) {
	if c, found := get[Card](tx, cardsBucket, card); found {
		c.Sent = append(c.Sent, Delivery{Via: via, At: tx.now, Silent: silent})
		put(tx, cardsBucket, card, c) // No message changes, so this is no new revision.
		tx.reportSent(c, via, silent)
	}
}

// Post returns a card's state in a chat, which is zero before the first send.
func (tx *Tx) Post(chat, card string) Post {
	p, _ := get[Post](tx, postsBucket, card+"/"+chat)
	return p
}

// SavePost stores a card's state in a chat.
func (tx *Tx) SavePost(chat, card string, p Post) { put(tx, postsBucket, card+"/"+chat, p) }

// Bind records what a button's token or a message's id stands for.
func (tx *Tx) Bind(chat, ref string, t Target) {
	if t.Held != nil {
		t.Held = &Held{ID: t.Held.ID, Command: t.Held.Command, Text: tx.store.clean(t.Held.Text)}
	}
	tx.pruneLater(targetsBucket, chat+"/"+ref)
	put(tx, targetsBucket, chat+"/"+ref, t)
}

// Resolve returns what Bind recorded.
func (tx *Tx) Resolve(chat, ref string) (t Target, bound bool) {
	return get[Target](tx, targetsBucket, chat+"/"+ref)
}

// AddNote queues a note for a chat.
func (tx *Tx) AddNote(chat string, n Note) {
	n.ID, n.Text = fmt.Sprintf("%020d", tx.Count("notes")), tx.store.clean(n.Text)
	put(tx, notesBucket, chat+"/"+n.ID, n)
	tx.ring(tx.store.serverBell())
}

// Notes returns a chat's queued notes, oldest first.
func (tx *Tx) Notes(chat string) []Note {
	var notes []Note
	for _, id := range tx.keys(notesBucket, chat+"/", "") {
		n, _ := get[Note](tx, notesBucket, chat+"/"+id)
		notes = append(notes, n)
	}
	return notes
}

// DropNote removes a note from the queue.
func (tx *Tx) DropNote(chat, id string) { tx.index(notesBucket, chat+"/"+id, false) }

// FirstSight records an event and reports whether it is new. Because it shares
// the transaction with the event's effect, an event sent twice acts once.
func (tx *Tx) FirstSight(chat, event string) bool {
	if tx.has(seenBucket, chat+"/"+event) {
		return false
	}
	put(tx, seenBucket, chat+"/"+event, true)
	tx.pruneLater(seenBucket, chat+"/"+event)
	return true
}
