package bridge

// A Subject is whom a message with no card is about, and so whom a reply to it is for.
type Subject struct {
	Session string `json:"session,omitempty"`
	// Start is the ticket of a session that was not there yet.
	Start string `json:"start,omitempty"`
	// Several means that a reply could be for any of them.
	Several bool `json:"several,omitempty"`
}

func subjectOf(sessions []string) Subject {
	if len(sessions) == 1 {
		return Subject{Session: sessions[0]}
	}
	return Subject{Several: len(sessions) > 1}
}

// repliedSubject is that of the note, or of the owner's own message, that this one replies to.
func (e inboundTx) repliedSubject() Subject {
	if e.in.Reply == nil {
		return Subject{}
	}
	note, _ := e.tx.Resolve(e.chat.Address, messageRef(e.in.Reply.Message.ID))
	subject := note.About
	if f, isOwn := e.fateOf(e.in.Reply.Message.ID); isOwn {
		subject = f.About
		if card, _ := e.tx.Card(f.Card); card.Origin.Session != "" {
			subject = Subject{Session: card.Origin.Session}
		}
	}
	if start, _ := e.tx.Start(subject.Start); start.Session != "" {
		return Subject{Session: start.Session}
	}
	return subject
}

// aimedAt returns the session that the message's place in the chat names, or "". A reply outranks a topic.
func (e inboundTx) aimedAt() string {
	if subject := e.repliedSubject(); subject.Session != "" || subject.Start != "" {
		return subject.Session
	}
	return e.topicSession()
}
