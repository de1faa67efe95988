package cards

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"beckon/internal/sys/proc"
	"beckon/internal/sys/text"
)

// Remote is set on a mirror: a hub's copy of a card that another machine raised.
// That machine alone decides the card. The owner's word on a mirror becomes an [Order].
type Remote struct {
	Machine string `json:"machine"`
	Epoch   string `json:"epoch"`
	// ID and Revision are the card's own, on its machine. A command's notice has none until the machine has obeyed.
	ID       string `json:"id,omitempty"`
	Revision int    `json:"revision,omitempty"`
	// Queued is what the owner has said and the machine has yet to confirm.
	Queued []Order `json:"queued,omitempty"`
	// Refusal says why the owner's latest word was not used.
	Refusal string `json:"refusal,omitempty"`
}

// JobEnded is the Outcome of a card that was still open when its machine left for good.
const JobEnded = "Its job ended before it was answered."

// sharedMail is how much of a card's latest mail its mirror has.
const sharedMail = 20

// Shared returns the card without what stays on its machine.
func (c Card) Shared() Card {
	c.Origin.Dir, c.Origin.Host, c.Sent = "", "", nil
	c.Mail = slices.Clone(c.Mail[max(0, len(c.Mail)-sharedMail):])
	if c.Prompt != nil {
		p := *c.Prompt
		p.Call, p.Hook = "", proc.Process{}
		c.Prompt = &p
	}
	return c
}

// Shared returns the session without what stays on its machine.
func (s Session) Shared() Session {
	s.Origin.Dir, s.Origin.Host = "", ""
	s.Client, s.Question, s.Silence, s.Allowed = proc.Process{}, "", time.Time{}, nil
	s.Untold, s.Desk = Untold{}, DeskWait{Since: s.Desk.Since}
	return s
}

// Mirror stores a revision of a machine's card, unless it has a later one. It trusts nothing
// in the card, and refuses one that could not have been raised here.
func (tx *Tx) Mirror(m Machine, theirs Card) error {
	if err := theirs.checkShared(); err != nil {
		return err
	}
	c, known := tx.mirrorOf(m, theirs)
	if known && c.Remote.Revision >= theirs.Revision {
		return nil
	}
	clean, err := tx.store.admit(theirs)
	if err != nil {
		return err
	}
	if !known { // Later revisions cannot change the options, to which the buttons are bound, nor what would be allowed.
		c = tx.newMirror(m, theirs, clean)
	}
	if c.Remote.ID == "" {
		c.Remote.ID = theirs.ID
		put(tx, metaBucket, mirrorPrefix+c.Remote.Epoch+"/"+theirs.ID, c.ID)
	}
	c.Remote.Revision = theirs.Revision
	c.Title, c.Facts, c.Deadline = clean.Title, clean.Facts, m.local(theirs.Deadline, tx.now)
	if c.Status == StatusOpen || theirs.Status != StatusOpen {
		tx.mirrorProgress(m, &c, theirs)
	}
	tx.save(&c)
	return nil
}

func (c Card) checkShared() error {
	const maxIDLen = 12
	id, isID := ParseID(c.ID)
	decided := c.Status == StatusAnswered || c.Status == StatusExpired
	switch {
	case !isID || id != c.ID || len(id) > maxIDLen || c.Revision < 1:
		return errors.New("a card has no valid id or revision")
	case !decided && !slices.Contains([]Status{StatusOpen, StatusCancelled, StatusNoted}, c.Status),
		decided != (c.Answer != nil), (c.Kind == Notice) != (c.Status == StatusNoted):
		return errors.New("a card's status does not fit it")
	case len(c.Mail) > sharedMail:
		return errors.New("a card has too much mail")
	}
	return nil
}

// IsMirrored reports whether a machine's card has a mirror already.
func (tx *Tx) IsMirrored(m Machine, theirs Card) bool {
	_, known := tx.mirrorOf(m, theirs)
	return known
}

// CountOpenFrom counts the open mirrors of all the machines that have had a name.
func (tx *Tx) CountOpenFrom(name string) int {
	return len(tx.keys(metaBucket, openPrefix+name+".", ""))
}

func (tx *Tx) mirrorID(m Machine, theirs string) string {
	id, _ := get[string](tx, metaBucket, mirrorPrefix+m.Epoch+"/"+theirs)
	return id
}

func (tx *Tx) mirrorOf(m Machine, theirs Card) (c Card, known bool) {
	if id := tx.mirrorID(m, theirs.ID); id != "" {
		return get[Card](tx, cardsBucket, id)
	}
	c, err := tx.Card(theirs.Mirror)
	return c, err == nil && c.Remote != nil && c.Remote.Machine == m.Key() && c.Remote.ID == ""
}

// newMirror keeps the card's id, unless this store has ever used it.
func (tx *Tx) newMirror(m Machine, theirs, c Card) Card {
	if c.ID = theirs.ID; tx.isTaken(c.ID) {
		c.ID = tx.newID()
	}
	if c.Status, c.Created = StatusOpen, m.local(theirs.Created, tx.now); c.Created.IsZero() || c.Created.After(tx.now) {
		c.Created = tx.now
	}
	c.Origin, c.Remote = tx.mirrorOrigin(m, c.Origin), &Remote{Machine: m.Key(), Epoch: m.Epoch}
	c.Solicited = c.Solicited && c.Kind != Decision // That would pass a mute.
	if p := c.Prompt; p != nil {
		c.Prompt = &Prompt{
			Grants:     p.Grants,
			Detail:     p.Detail,
			Multiple:   p.Multiple,
			Masked:     p.Masked || theirs.Prompt.Masked,
			Cut:        p.Cut || theirs.Prompt.Cut,
			SecretFile: p.SecretFile,
			Until:      m.local(p.Until, tx.now),
		}
	}
	return c
}

func (tx *Tx) mirrorOrigin(m Machine, o Origin) Origin {
	o = tx.store.cleanOrigin(o)
	if o.Host, o.Dir, o.Subagent = m.Name, "", tx.short(o.Subagent, maxKeyLen); o.Session != "" {
		o.Session += "@" + m.Key()
	}
	return o
}

func (tx *Tx) short(s string, most int) string {
	return text.Clip(tx.store.line(text.Clip(s, 4*most)), most)
}

// mirrorProgress copies what has come of a card.
func (tx *Tx) mirrorProgress(m Machine, c *Card, theirs Card) {
	const outcomeLen = 500
	answer := func(a Answer) Answer {
		a.Option, a.Via, a.At = tx.short(a.Option, maxKeyLen), tx.short(a.Via, maxKeyLen), m.local(a.At, tx.now)
		a.Text = tx.store.clean(text.Clip(a.Text, maxReplyLen))
		a.Unseen = a.Unseen && !c.wasPushed() // The machine may not have heard of the push in time.
		return a
	}
	if c.Status == StatusOpen && theirs.Status != StatusOpen {
		tx.close(c, theirs.Status, nil)
		if c.Closed = cmp.Or(m.local(theirs.Closed, tx.now), tx.now); theirs.Answer != nil {
			c.Answer = new(answer(*theirs.Answer))
		}
	}
	c.Outcome, c.Worked, c.Mail = tx.short(theirs.Outcome, outcomeLen), theirs.Worked, nil
	for i, mail := range theirs.Mail {
		c.Mail = append(c.Mail, Mail{
			ID: fmt.Sprintf("%s.%d", c.ID, i+1), Kind: MailKind(tx.short(string(mail.Kind), maxKeyLen)),
			Answer: answer(mail.Answer), PickedUp: m.local(mail.PickedUp, tx.now),
		})
	}
	if c.Prompt != nil && theirs.Prompt != nil {
		c.Prompt.Delivered = theirs.Prompt.Delivered
	}
}

// MirrorSessions stores the state of a machine's sessions, and when the owner last typed there.
// The list holds all that are live, so any other has ended.
func (tx *Tx) MirrorSessions(m Machine, sessions []Session, typed time.Time) {
	unlisted := slices.DeleteFunc(tx.keys(liveBucket, "", ""), func(id string) bool { return machineOf(id) != m.Key() })
	for _, theirs := range sessions {
		if CheckSessionID(theirs.Origin.Session) != nil {
			continue
		}
		s := theirs.Shared()
		s.Origin, s.HaltCard = tx.mirrorOrigin(m, s.Origin), tx.mirrorID(m, text.Clip(s.HaltCard, maxKeyLen))
		s.Typed, s.Ended, s.Active = m.local(s.Typed, tx.now), m.local(s.Ended, tx.now), m.local(s.Active, tx.now)
		tx.saveMirrorSession(s)
		unlisted = slices.DeleteFunc(unlisted, func(id string) bool { return id == s.Origin.Session })
	}
	for _, id := range unlisted {
		s, _ := tx.Session(id)
		s.Ended, s.Working, s.Background = tx.now, false, false
		tx.saveMirrorSession(s)
	}
	if before, known := tx.Machine(m.Key()); known && !m.local(typed, tx.now).Equal(before.Typed) {
		after := before
		after.Typed = m.local(typed, tx.now)
		tx.saveMachine(before, after)
	}
}

func (tx *Tx) saveMirrorSession(s Session) {
	before, _ := tx.Session(s.Origin.Session)
	if tx.saveSession(before, s); before.Ended.IsZero() && !s.Ended.IsZero() {
		tx.pruneLater(sessionsBucket, s.Origin.Session)
	}
}

// Machine returns the key of the machine that the session runs on, or "" for this one.
func (s Session) Machine() string { return machineOf(s.Origin.Session) }

func (tx *Tx) openMirrors(machine string) []Card {
	return tx.load(tx.keys(metaBucket, openPrefix+machine+"/", ""))
}
