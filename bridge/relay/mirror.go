package relay

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"beckon/cards"
	"beckon/internal/sys/proc"
	"beckon/internal/sys/text"
)

// sharedMail is how much of a card's latest mail its mirror has.
const sharedMail = 20

// ShareCard returns the card without what stays on its machine.
func ShareCard(c cards.Card) cards.Card {
	c.Origin.Dir, c.Origin.Host = "", ""
	c.Sent = nil
	c.Mail = slices.Clone(c.Mail[max(0, len(c.Mail)-sharedMail):])
	if c.Prompt != nil {
		p := *c.Prompt
		p.Call, p.Hook = "", proc.Process{}
		c.Prompt = &p
	}
	return c
}

// shareSession returns the session without what stays on its machine.
func shareSession(s cards.Session) cards.Session {
	s.Origin.Dir, s.Origin.Host = "", ""
	s.Client = proc.Process{}
	s.Question = ""
	s.Silence = time.Time{}
	s.Allowed, s.Grants = nil, nil
	s.Untold = cards.Untold{}
	s.Desk = cards.DeskWait{Since: s.Desk.Since}
	return s
}

// Mirror stores a revision of a machine's card, unless it has a later one. It trusts nothing
// in the card, and refuses one that could not have been raised here.
func (tx Tx) Mirror(m cards.Machine, theirs cards.Card) error {
	if err := checkShared(theirs); err != nil {
		return err
	}
	c, known := tx.mirrorOf(m, theirs)
	if known && c.Remote.Revision >= theirs.Revision {
		return nil
	}
	clean, err := tx.Mirrors().Admit(theirs)
	if err != nil {
		return err
	}
	if !known { // Later revisions cannot change the options, to which the buttons are bound, nor what would be allowed.
		c = tx.newMirror(m, theirs, clean)
	}
	if c.Remote.ID == "" {
		tx.Mirrors().Bind(&c, theirs.ID)
	}
	c.Remote.Revision = theirs.Revision
	c.Title, c.Facts = clean.Title, clean.Facts
	c.Deadline = localTime(m, theirs.Deadline, tx.Now())
	if c.Status == cards.StatusOpen || theirs.Status != cards.StatusOpen {
		tx.mirrorProgress(m, &c, theirs)
	}
	tx.Mirrors().Save(&c)
	return nil
}

func checkShared(c cards.Card) error {
	const maxIDLen = 12
	id, isID := cards.ParseID(c.ID)
	decided := c.Status == cards.StatusAnswered || c.Status == cards.StatusExpired
	undecided := c.Status == cards.StatusOpen || c.Status == cards.StatusCancelled || c.Status == cards.StatusNoted
	switch {
	case !isID || id != c.ID || len(id) > maxIDLen || c.Revision < 1:
		return errors.New("a card has no valid id or revision")
	case !decided && !undecided,
		decided != (c.Answer != nil), (c.Kind == cards.Notice) != (c.Status == cards.StatusNoted):
		return errors.New("a card's status does not fit it")
	case len(c.Mail) > sharedMail:
		return errors.New("a card has too much mail")
	}
	return nil
}

// isMirrored reports whether a machine's card has a mirror already.
func (tx Tx) isMirrored(m cards.Machine, theirs cards.Card) bool {
	_, known := tx.mirrorOf(m, theirs)
	return known
}

func (tx Tx) mirrorOf(m cards.Machine, theirs cards.Card) (c cards.Card, known bool) {
	if id := tx.Mirrors().ID(m, theirs.ID); id != "" {
		c, err := tx.Card(id)
		return c, err == nil
	}
	c, err := tx.Card(theirs.Mirror)
	return c, err == nil && c.Remote != nil && c.Remote.Machine == m.Key() && c.Remote.ID == ""
}

// newMirror keeps the card's id, unless this store has ever used it.
func (tx Tx) newMirror(m cards.Machine, theirs, c cards.Card) cards.Card {
	c.ID = tx.Mirrors().FreeID(theirs.ID)
	c.Status, c.Created = cards.StatusOpen, localTime(m, theirs.Created, tx.Now())
	if c.Created.IsZero() || c.Created.After(tx.Now()) {
		c.Created = tx.Now()
	}
	c.Origin = tx.mirrorOrigin(m, c.Origin)
	c.Remote = &cards.Remote{Machine: m.Key(), Epoch: m.Epoch}
	c.Solicited = c.Solicited && c.Kind != cards.Decision // That would pass a mute.
	if p := c.Prompt; p != nil {
		c.Prompt = &cards.Prompt{
			Grants:     p.Grants,
			Detail:     p.Detail,
			Multiple:   p.Multiple,
			Masked:     p.Masked || theirs.Prompt.Masked,
			Cut:        p.Cut || theirs.Prompt.Cut,
			SecretFile: p.SecretFile,
			Until:      localTime(m, p.Until, tx.Now()),
		}
	}
	return c
}

func (tx Tx) mirrorOrigin(m cards.Machine, o cards.Origin) cards.Origin {
	o = tx.Mirrors().CleanOrigin(o)
	o.Host = m.Name
	o.Dir = ""
	o.Subagent = tx.cleanName(o.Subagent)
	if o.Session != "" {
		o.Session += "@" + m.Key()
	}
	return o
}

// mirrorProgress copies what has come of a card.
func (tx Tx) mirrorProgress(m cards.Machine, c *cards.Card, theirs cards.Card) {
	const outcomeLen = 500
	answer := func(a cards.Answer) cards.Answer {
		a.Option = tx.cleanName(a.Option)
		a.Via = tx.cleanName(a.Via)
		a.At = localTime(m, a.At, tx.Now())
		a.Text = tx.Records().Clean(text.Clip(a.Text, cards.MaxReplyLen))
		a.Unseen = a.Unseen && !c.WasPushed() // The machine may not have heard of the push in time.
		return a
	}
	if c.Status == cards.StatusOpen && theirs.Status != cards.StatusOpen {
		tx.Mirrors().Close(c, theirs.Status)
		c.Closed = cmp.Or(localTime(m, theirs.Closed, tx.Now()), tx.Now())
		if theirs.Answer != nil {
			c.Answer = new(answer(*theirs.Answer))
		}
	}
	c.Outcome = tx.Records().Short(theirs.Outcome, outcomeLen)
	c.Worked = theirs.Worked
	c.Mail = nil
	for i, mail := range theirs.Mail {
		c.Mail = append(c.Mail, cards.Mail{
			ID:       fmt.Sprintf("%s.%d", c.ID, i+1),
			Kind:     cards.MailKind(tx.cleanName(string(mail.Kind))),
			Answer:   answer(mail.Answer),
			PickedUp: localTime(m, mail.PickedUp, tx.Now()),
		})
	}
	if c.Prompt != nil && theirs.Prompt != nil {
		c.Prompt.Delivered = theirs.Prompt.Delivered
	}
}

// MirrorSessions stores the state of a machine's sessions, and when the owner last typed there.
// The list holds all that are live, so any other has ended.
func (tx Tx) MirrorSessions(m cards.Machine, sessions []cards.Session, typed time.Time) {
	unlisted := slices.DeleteFunc(tx.LiveSessions(), func(s cards.Session) bool { return s.Machine() != m.Key() })
	for _, theirs := range sessions {
		if cards.CheckSessionID(theirs.Origin.Session) != nil {
			continue
		}
		s := shareSession(theirs)
		s.Origin = tx.mirrorOrigin(m, s.Origin)
		s.HaltCard = tx.Mirrors().ID(m, text.Clip(s.HaltCard, maxNameLen))
		s.Typed = localTime(m, s.Typed, tx.Now())
		s.Ended = localTime(m, s.Ended, tx.Now())
		s.Active = localTime(m, s.Active, tx.Now())
		tx.Mirrors().SaveSession(s)
		isThisOne := func(other cards.Session) bool { return other.Origin.Session == s.Origin.Session }
		unlisted = slices.DeleteFunc(unlisted, isThisOne)
	}
	for _, s := range unlisted {
		s.Ended = tx.Now()
		s.Working, s.Background = false, false
		tx.Mirrors().SaveSession(s)
	}
	if before, known := tx.Machine(m.Key()); known && !localTime(m, typed, tx.Now()).Equal(before.Typed) {
		after := before
		after.Typed = localTime(m, typed, tx.Now())
		tx.saveMachine(before, after)
	}
}
