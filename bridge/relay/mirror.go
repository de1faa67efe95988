package relay

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"beckon/cards"
	"beckon/internal/sys/text"
)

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
	theirs.Facts = ownFacts(theirs)
	tx.checkFile(&theirs, c, known)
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
	tx.NoteMove(&c, tx.mirrorOrigin(m, clean.Origin).Session)
	c.Remote.Revision = theirs.Revision
	c.Title, c.Facts = clean.Title, clean.Facts
	if c.Report != nil && clean.Report != nil { // Its lines stay, since they are what the owner would send back.
		c.Report.Objection = cmp.Or(c.Report.Objection, clean.Report.Objection)
	}
	c.Deadline = localTime(m, theirs.Deadline, tx.Now())
	if c.Status == cards.StatusOpen || theirs.Status != cards.StatusOpen {
		tx.mirrorProgress(m, &c, theirs)
	}
	tx.Mirrors().Save(&c)
	return nil
}

// checkFile takes a file off the card unless a new mirror can have it, and says so if the owner will go without.
func (tx Tx) checkFile(theirs *cards.Card, mirror cards.Card, known bool) {
	if theirs.File == nil || !known && tx.Mirrors().HasFile(*theirs.File) {
		return
	}
	theirs.File = nil
	if !known || mirror.File == nil {
		const missing = "The file could not be brought across the relay, so it is not here."
		theirs.Facts = slices.Concat([]string{missing}, theirs.Facts[:min(len(theirs.Facts), cards.MaxFacts-1)])
	}
}

func checkShared(c cards.Card) error {
	const maxIDLen = 12
	id, isID := cards.ParseID(c.ID)
	decided := c.Status == cards.StatusAnswered || c.Status == cards.StatusExpired
	undecided := c.Status == cards.StatusOpen || c.Status == cards.StatusCancelled || c.Status == cards.StatusNoted
	hasTooManyFiles := func(m cards.Mail) bool { return len(m.Files) > cards.MaxParcelFiles }
	switch {
	case !isID || id != c.ID || len(id) > maxIDLen || c.Revision < 1:
		return errors.New("a card has no valid id or revision")
	case !decided && !undecided,
		decided != (c.Answer != nil), (c.Kind == cards.Notice) != (c.Status == cards.StatusNoted):
		return errors.New("a card's status does not fit it")
	case len(c.Mail) > sharedMail || slices.ContainsFunc(c.Mail, hasTooManyFiles):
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
			Plan:       p.Plan,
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

// mirrorFiles keeps what a message says of the files that were delivered.
func (tx Tx) mirrorFiles(theirs []cards.File) (files []cards.File) {
	for _, f := range theirs {
		files = append(files, cards.File{Name: tx.cleanName(f.Name), Size: f.Size, Image: f.Image, Words: f.Words})
	}
	return files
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
	wasAllowed := c.Kind == cards.Dialog && c.Answer != nil && c.Answer.Allows()
	if wasAllowed && theirs.Answer != nil && !theirs.Answer.Allows() {
		c.Answer = new(answer(*theirs.Answer)) // The owner took it back in time.
	}
	c.Outcome = tx.Records().Short(theirs.Outcome, outcomeLen)
	c.Worked = theirs.Worked
	c.Mail = nil
	for i, mail := range theirs.Mail {
		c.Mail = append(c.Mail, cards.Mail{
			ID:        fmt.Sprintf("%s.%d", c.ID, i+1),
			Kind:      cards.MailKind(tx.cleanName(string(mail.Kind))),
			Answer:    answer(mail.Answer),
			Files:     tx.mirrorFiles(mail.Files),
			Objection: mail.Objection,
			PickedUp:  localTime(m, mail.PickedUp, tx.Now()),
		})
	}
	if c.Prompt != nil && theirs.Prompt != nil {
		c.Prompt.Delivered = theirs.Prompt.Delivered
	}
}
