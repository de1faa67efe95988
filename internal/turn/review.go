package turn

import (
	"slices"
	"time"

	"beckon/internal/sys/git"
)

// Review is how far the hooks have taken the turn's risks.
type Review struct {
	// Writes counts the session's writes at the last check. Due asks for another all the same.
	Writes int
	Due    bool
	// TurnedBack means that the latest stop did not end the turn, so its work is yet to be reported.
	TurnedBack bool
	// Report is the last that was shown.
	Report string
	// SentBack and Raised have the risks that went to the agent and to the owner.
	SentBack, Raised []string
	// Card is the latest alert, and OnCard has its risks. Seals has them as the owner is shown them.
	Card          string
	OnCard, Seals []string
}

// KeepCard accepts the changes on the latest card for the rest of the session.
// Another change of the same kind is news again.
func (t *Turn) KeepCard() {
	r := &t.Review
	t.keep(r.Seals)
	kept := func(key string) bool { return slices.Contains(r.OnCard, key) }
	r.SentBack, r.Raised = slices.DeleteFunc(r.SentBack, kept), slices.DeleteFunc(r.Raised, kept)
	r.Card, r.OnCard, r.Seals = "", nil, nil
}

// Interrupted reports whether the turn was cut off with writes that were never reviewed,
// or before it had dealt with a send-back.
func (t *Turn) Interrupted() bool {
	r := t.Review
	isNotRaised := func(key string) bool { return !slices.Contains(r.Raised, key) }
	unsettled := r.Due && slices.ContainsFunc(r.SentBack, isNotRaised)
	return t.Fault == "" && (unsettled || t.Writes().Count() > r.Writes)
}

// Resumable reports whether a prompt in dir can go on with this baseline.
// An old one would take in too much of the owner's work.
func (t *Turn) Resumable(dir string) bool {
	own := t.Writes().own
	repo, err := git.Open(dir)
	return err == nil && repo.Root == t.Root && len(own) > 0 && time.Since(own[0].To) < time.Hour
}
