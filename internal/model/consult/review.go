package consult

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"beckon/cards"
	"beckon/config"
	"beckon/internal/evidence"
	"beckon/internal/model/llm"
	"beckon/internal/state"
)

const (
	// reviewWithin is how long after a report an objection is still worth its tokens.
	reviewWithin = time.Hour
	// latestCards is how many are searched for reports.
	latestCards     = 50
	reviewedVersion = 1
)

// Reviewer adds the model's objection, if it has one, to the report of a turn that the owner was told of.
// It only edits a notice that has been raised already, so nothing waits for it.
type Reviewer struct {
	state state.Dir
	store *cards.Store
	model *llm.Model
	// done is the time of the store's file when nothing was left to do.
	done time.Time
}

// reviewed keeps a session's turn from being paid for twice, also after a restart.
type reviewed struct {
	state.Format
	// Raised is when the notice of its latest reviewed turn was.
	Raised time.Time `json:"raised"`
}

// NewReviewer returns nil if the reviewer is off. It is for one goroutine.
func NewReviewer(stateDir string, cfg config.Config) (*Reviewer, error) {
	model, err := llm.ForReview(stateDir, cfg)
	if model == nil {
		return nil, err
	}
	return &Reviewer{state: state.Dir(stateDir), store: cards.Open(stateDir, cfg.Secrets()...), model: model}, nil
}

// Run reviews each turn that is due, the newest first.
func (r *Reviewer) Run(ctx context.Context) error {
	info, err := os.Stat(r.state.Cards())
	if err != nil || info.ModTime().Equal(r.done) {
		return nil
	}
	isSettled := time.Since(info.ModTime()) > time.Second // A coarse clock could hide a later write.
	var latest []cards.Card
	err = r.store.View(func(tx *cards.Tx) error {
		latest = tx.LatestClosed(latestCards)
		return nil
	})
	if err != nil {
		return err
	}
	for _, card := range slices.Backward(latest) {
		if !isDue(card) {
			continue
		}
		if err := r.review(ctx, card); err != nil {
			return err
		}
	}
	if isSettled {
		r.done = info.ModTime()
	}
	return nil
}

// isDue leaves another machine's report to that machine, which has the evidence, and one with a reply to the owner.
func isDue(c cards.Card) bool {
	isOwnReport := c.Report != nil && c.Remote == nil && cards.CheckSessionID(c.Origin.Session) == nil
	return isOwnReport && len(c.Mail) == 0 && time.Since(c.Created) < reviewWithin
}

func (r *Reviewer) review(ctx context.Context, notice cards.Card) error {
	files := r.state.Session(notice.Origin.Session)
	var last reviewed
	if err := state.Load(files.Reviewed(), reviewedVersion, &last); errors.Is(err, state.ErrNewer) {
		return nil
	}
	if !notice.Created.After(last.Raised) {
		return nil
	}
	digest, isReviewable := r.digest(notice)
	if !isReviewable {
		return nil
	}
	objection, fault := r.model.Review(ctx, digest)
	if fault != nil && !errors.Is(fault, llm.ErrUnfit) {
		return fault
	}
	if objection != "" {
		err := r.store.Update(func(tx *cards.Tx) error {
			tx.SetObjection(notice.ID, objection)
			return nil
		})
		if err != nil {
			return err
		}
	}
	if err := state.Save(files.Reviewed(), reviewedVersion, &reviewed{Raised: notice.Created}); err != nil {
		return err
	}
	if fault != nil {
		return fmt.Errorf("the turn of #%s is passed over: %w", notice.ID, fault)
	}
	return nil
}

// digest is not reviewable once the session has gone on, since it may have mended anything.
func (r *Reviewer) digest(notice cards.Card) (d evidence.Digest, isReviewable bool) {
	notes := evidence.Load(string(r.state), notice.Origin.Session)
	goesOn := func(n evidence.Note) bool {
		return (n.Kind == evidence.Began || n.Kind == evidence.Stopped) && n.Time.After(notice.Created)
	}
	if slices.ContainsFunc(notes, goesOn) {
		return d, false
	}
	isLater := func(n evidence.Note) bool { return n.Time.After(notice.Created) } // The report cannot know of it.
	d, isReviewable = evidence.DigestOf(slices.DeleteFunc(notes, isLater))
	for _, line := range notice.Report.Lines {
		d.Facts = append(d.Facts, line.Text)
	}
	return d, isReviewable
}
