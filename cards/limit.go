package cards

import (
	"errors"
	"time"

	"beckon/internal/records"
)

// Limit is a usage limit that has stopped a session.
type Limit struct {
	// Resets is by the vendor's clock, and so the same on every machine.
	Resets time.Time `json:"resets"`
	// GoesOn means that the client will continue by itself then.
	GoesOn bool `json:"goes_on,omitempty"`
}

// ErrandContinue has a session go on once its limit has reset. Its Args are the id of the limit's notice.
const ErrandContinue ErrandKind = "continue"

const continuePrefix = "continue/" // session: continuation

const stoppedFirst = "It will not be continued: you have stopped it."

type continuation struct {
	Card string    `json:"card"`
	Via  string    `json:"via"`
	Due  time.Time `json:"due"`
}

// CanContinue reports whether the card is a limit's notice on which the owner has yet to ask for that.
func (c Card) CanContinue() bool {
	return !c.Limit.Resets.IsZero() && !c.Limit.GoesOn && c.Outcome == ""
}

// ContinueAtReset has the session of a limit's notice go on when the limit resets. Asking twice changes nothing.
func (tx *Tx) ContinueAtReset(id, via string) error {
	// margin allows for a clock that is ahead of the vendor's.
	const margin = 30 * time.Second
	c, err := tx.Card(id)
	switch {
	case err != nil:
		return err
	case c.Limit.Resets.IsZero():
		return errors.New("that is no notice of a usage limit")
	case !c.CanContinue():
		return nil
	case c.Remote != nil:
		return tx.Request(Errand{Kind: ErrandContinue, Session: c.Origin.Session, Args: c.Remote.ID, Via: via})
	}
	key := continuePrefix + c.Origin.Session
	tx.dropContinuation(c.Origin.Session, "A later notice has taken this one's place.")
	due := c.Limit.Resets.Add(margin)
	records.Put(tx.db, records.Meta, key, continuation{Card: id, Via: via, Due: due})
	tx.EditSession(c.Origin.Session, func(s *Session) { s.Continues = due })
	tx.SetOutcome(id, "beckon will continue it then, unless you send “stop” or type a prompt in it.")
	tx.db.RingServer()
	return nil
}

// CancelContinuing is for a session that the owner has ended.
func (tx *Tx) CancelContinuing(session string) {
	tx.dropContinuation(session, "It will not be continued: you have ended it.")
}

func (tx *Tx) dropContinuation(session, outcome string) {
	if booked, found := records.Get[continuation](tx.db, records.Meta, continuePrefix+session); found {
		tx.db.Delete(records.Meta, continuePrefix+session)
		tx.EditSession(session, func(s *Session) { s.Continues = time.Time{} })
		tx.SetOutcome(booked.Card, outcome)
	}
}

// ContinueDue tells each session whose time has come to go on, and has it resumed if it has ended meanwhile.
func (tx *Tx) ContinueDue() {
	for _, session := range tx.db.Keys(records.Meta, continuePrefix, "") {
		booked, _ := records.Get[continuation](tx.db, records.Meta, continuePrefix+session)
		if !booked.Due.After(tx.db.Now) {
			tx.dropContinuation(session, tx.carryOn(booked))
		}
	}
}

func (tx *Tx) carryOn(booked continuation) (outcome string) {
	c, err := tx.Card(booked.Card)
	s, known := tx.Session(c.Origin.Session)
	switch {
	case err != nil || !known:
		return "It was not continued: that session is not known any more."
	case s.Halted:
		return stoppedFirst
	case s.Working:
		return "It was at work again already."
	}
	tx.mail(&c, MailResume, Answer{Via: booked.Via, At: tx.db.Now})
	tx.save(&c)
	if !s.Ended.IsZero() {
		if err := tx.Request(Errand{Kind: ErrandRevive, Session: c.Origin.Session, Via: booked.Via}); err != nil {
			return "It could not be resumed: " + err.Error() + "."
		}
	}
	return "The limit has reset."
}
