package bridge

import (
	"cmp"
	"time"

	"beckon/cards"
	"beckon/internal/records"
	"beckon/internal/sys/proc"
)

// A pick is the session that "use" has chosen for the bare text of one chat.
type pick struct {
	Session string `json:"session"`
	// Client tells this run of the session from a later one.
	Client proc.Process `json:"client,omitzero"`
	// At is when the owner last said that they mean it. They may be answering any card that came later.
	At time.Time `json:"at"`
	// Lost means that the session has ended, and that the owner may not know.
	Lost bool `json:"lost,omitempty"`
}

func pickKey(chat string) string { return "pick/" + chat }

// pickIn also reports whether the pick has only now been found to be lost.
func (tx Tx) pickIn(chat string) (p pick, justLost bool) {
	p, _ = records.Get[pick](tx.Records(), records.Meta, pickKey(chat))
	if p.Session == "" || p.Lost {
		return p, false
	}
	session, known := tx.Session(p.Session)
	p.Lost = !known || !session.Ended.IsZero() || session.Client != p.Client
	return p, p.Lost
}

func (tx Tx) savePick(chat string, p pick) { records.Put(tx.Records(), records.Meta, pickKey(chat), p) }

// picked returns the pick in force, which has no Session if there is none.
func (e inboundTx) picked() pick {
	p, _ := e.tx.pickIn(e.chat.Address)
	if p.Lost {
		return pick{}
	}
	return p
}

func (e inboundTx) pick(session cards.Session) {
	e.tx.savePick(e.chat.Address, pick{Session: session.Origin.Session, Client: session.Client, At: e.tx.Now()})
	e.say("", "What you type now goes to "+sessionName(session, place(session.Origin))+
		", until it ends or you send “use off”. A reply still goes to its own card.")
}

// confirmPick follows the owner's choice of a session, which settles any doubt so far if it is the one picked.
func (e inboundTx) confirmPick(session string) {
	if p := e.picked(); p.Session == session {
		p.At = e.tx.Now()
		e.tx.savePick(e.chat.Address, p)
	}
}

func (e inboundTx) unpick() { e.tx.Records().Delete(records.Meta, pickKey(e.chat.Address)) }

// hasLostPick reports whether the owner may still believe that they write to a session that has ended.
func (e inboundTx) hasLostPick() bool {
	p, _ := e.tx.pickIn(e.chat.Address)
	session, _ := e.tx.Session(p.Session)
	return p.Lost && !e.tx.LastTyping().After(latest(p.At, session.Ended))
}

// takeLostPick returns a sentence that tells of a lost pick, once, or "".
func (e inboundTx) takeLostPick() string {
	if !e.hasLostPick() {
		return ""
	}
	p, _ := e.tx.pickIn(e.chat.Address)
	e.unpick()
	session, _ := e.tx.Session(p.Session)
	return sessionName(session, session.Origin.Repo) + " was picked until it ended. "
}

// topicSession returns the session in whose topic the message was typed, or "".
func (e inboundTx) topicSession() string {
	if e.in.Topic == "" {
		return ""
	}
	session, _ := e.tx.TopicSession(e.chat.Address, e.in.Topic)
	return session
}

// addressee returns the session that words with no id are for, or "". A reply outranks a topic, and that the pick.
func (e inboundTx) addressee(repliedTo string) string {
	return cmp.Or(repliedTo, e.aimedAt(), e.picked().Session)
}

// looksAway reports whether the owner may have another session in mind than the picked one: they have asked for a new
// one since, or they reply to a message that is about no one session.
func (e inboundTx) looksAway(picked pick) bool {
	return e.tx.LastStart().After(picked.At) || e.in.Reply != nil
}
