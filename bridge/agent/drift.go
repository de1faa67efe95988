package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"beckon/cards"
	"beckon/config"
	"beckon/detect"
	"beckon/detect/scope"
	"beckon/internal/history"
	"beckon/internal/sys/text"
	"beckon/internal/turn"
)

const (
	// keepChange is the key of the option beside cards.Revert.
	keepChange = "keep"
	// reportRows is how many files the terminal is shown at a stop.
	reportRows = 8
)

// reviewScope checks the turn at its stop. Risky drift goes back to the agent once, and then to the owner.
func (v *visit) reviewScope() error {
	t, err := v.keeper().Load()
	if errors.Is(err, turn.ErrNoBaseline) && v.state.Wrote && v.Config.Mode != config.Shadow {
		v.tell(turn.Unchecked("this turn has no baseline, as its prompt was not seen").Line())
	}
	if v.state.Wrote = false; errors.Is(err, turn.ErrNoBaseline) {
		return nil
	}
	if err != nil {
		return err
	}
	t.End(v.in.LastWords)
	if writes := t.Writes(); writes.Count() != t.Review.Writes || t.Review.Due {
		t.Review.Writes, t.Review.Due = writes.Count(), false
		err = v.review(t, writes)
	}
	return errors.Join(err, t.Save())
}

func (v *visit) review(t *turn.Turn, writes turn.Writes) error {
	card, err := v.heedDriftCard(t)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(context.Background(), gitPatience)
	defer cancel()
	report := t.Check(ctx, writes)
	v.changed = report.Changed()
	if len(report.Files)+len(report.NotChecked) > 0 || t.Review.Report != "" {
		err = v.record(history.Check(t.Began, report.Files, len(report.NotChecked) > 0))
		if shown := report.Text(reportRows); shown != t.Review.Report && v.Config.Mode != config.Shadow {
			t.Review.Report, v.state.Report = shown, shown
		}
	}
	risky := report.Risky()
	switch keys := keysOf(risky); {
	case v.Config.Mode == config.Shadow:
	case !containsAll(t.Review.SentBack, keys) && v.state.Continued < maxContinued:
		t.Review.SentBack, t.Review.Due = append(t.Review.SentBack, keys...), true
		v.addContext(writeSendBack(risky))
		err = cmp.Or(err, v.record(history.Entry{Detector: history.Scope, Action: detect.Hint, Evidence: strings.Join(keys, "; ")}))
	case !containsAll(t.Review.Raised, keys):
		err = cmp.Or(err, v.raiseDrift(t, report, card))
	case !report.Blind(slices.Concat(t.Review.SentBack, t.Review.OnCard)):
		err = cmp.Or(err, v.followUpDrift(t, keys, card))
	}
	return err
}

func (v *visit) showReport() {
	v.tell(v.state.Report)
	v.state.Report = ""
}

func keysOf(files []scope.File) (keys []string) {
	for _, f := range files {
		keys = append(keys, f.Keys()...)
	}
	return keys
}

func containsAll(all, some []string) bool {
	return !slices.ContainsFunc(some, func(s string) bool { return !slices.Contains(all, s) })
}

// heedDriftCard returns the turn's card, if it has one, after taking in a Keep.
func (v *visit) heedDriftCard(t *turn.Turn) (card cards.Card, err error) {
	if t.Review.Card == "" {
		return card, nil
	}
	err = v.Store.View(func(tx *cards.Tx) error {
		card, _ = tx.Card(t.Review.Card) // It may have been pruned.
		return nil
	})
	if card.Answer != nil && card.Answer.Option == keepChange {
		t.KeepCard()
		return cards.Card{}, v.record(history.Entry{Detector: history.Scope, Action: history.Kept})
	}
	return card, err
}

// raiseDrift replaces an open card rather than revising it, so that Keep never covers more than its owner saw.
func (v *visit) raiseDrift(t *turn.Turn, report turn.Report, last cards.Card) error {
	risky := report.Risky()
	if last.Status != cards.StatusOpen {
		risky = slices.DeleteFunc(risky, func(f scope.File) bool { return containsAll(t.Review.Raised, f.Keys()) })
	}
	draft := v.driftCard(risky, v.hidePasswords(report.Diff(risky)))
	var card cards.Card
	err := v.Store.Update(func(tx *cards.Tx) (err error) {
		for _, open := range tx.OpenCardsOf(v.in.Session) {
			if open.Topic == cards.TopicScope {
				_, _ = tx.Cancel(open.ID, "More has changed since; see the newer card.", "") // It is open, so this cannot be refused.
			}
		}
		card, err = v.raise(tx, draft)
		return err
	})
	if err != nil {
		t.Review.Due = true
		return err
	}
	keys := keysOf(risky)
	t.Review.Card, t.Review.OnCard, t.Review.Raised = card.ID, keys, append(t.Review.Raised, keys...)
	t.Review.Seals = nil
	for _, f := range risky {
		t.Review.Seals = append(t.Review.Seals, f.Seals...)
	}
	return errors.Join(v.announce(card), v.record(history.Entry{Detector: history.Scope, Action: detect.Block, Evidence: strings.Join(keys, "; ")}))
}

func (v *visit) driftCard(risky []scope.File, diff string) cards.Card {
	const mostFiles, explanationLen = 100, 1500
	card := cards.Card{
		Kind: cards.Alert, Topic: cards.TopicScope, Origin: v.origin(), Diff: diff,
		Title:   "Not asked for: " + risky[0].Risks[0],
		Summary: v.lastWords(explanationLen),
		Options: []cards.Option{
			{Key: keepChange, Label: "Keep", Consequence: "it stays, and is not raised again"},
			{Key: cards.Revert, Label: "Revert", Consequence: "the agent is told to undo it"},
		},
	}
	if more := len(keysOf(risky)) - 1; more > 0 {
		card.Title += fmt.Sprintf(", and %d more", more)
	}
	for _, f := range risky[:min(len(risky), mostFiles)] {
		card.Facts = append(card.Facts, turn.Show(f.Path)+": "+f.Reason)
	}
	if card.Summary == "" {
		card.Title += " (with no explanation)"
	}
	if v.Config.Mode == config.Stop {
		card.Urgency = cards.High
	}
	return card
}

// followUpDrift says on the card what became of its risks.
func (v *visit) followUpDrift(t *turn.Turn, standing []string, card cards.Card) (err error) {
	if len(t.Review.SentBack) > 0 && len(standing) == 0 {
		err = v.record(history.Entry{Detector: history.Scope, Action: history.Undone})
	}
	stands := slices.ContainsFunc(t.Review.OnCard, func(key string) bool { return slices.Contains(standing, key) })
	reverting := card.Answer != nil && card.Answer.Option == cards.Revert
	if len(standing) == 0 { // If it comes back, that is news again.
		t.Review.SentBack, t.Review.Raised = nil, nil
	}
	outcome := ""
	switch {
	case card.ID == "":
	case stands && reverting:
		outcome = "The agent has ended its turn, and this is not yet reverted."
	case !stands && reverting:
		outcome = "The agent has reverted it."
	case !stands && card.Status == cards.StatusOpen:
		outcome = "It has since been undone, or asked for."
	}
	if outcome == "" {
		return err
	}
	return cmp.Or(err, v.look(func(tx *cards.Tx) { closeOrFollowUp(tx, card.ID, outcome) }))
}

func writeSendBack(risky []scope.File) string {
	const mostFiles = 20
	lines := []string{"[beckon] Before you finish: these changes look risky, and the request does not seem to ask for them."}
	for _, f := range risky[:min(len(risky), mostFiles)] {
		lines = append(lines, "- "+text.Clip(turn.Show(f.Path)+": "+text.Line(text.Clean(f.Reason)), 300))
	}
	if len(risky) > mostFiles {
		lines = append(lines, fmt.Sprintf("- and %d more", len(risky)-mostFiles))
	}
	return defuse(strings.Join(append(lines,
		"For each, either revert it, or say in your final message why the task needs it. "+undoOnlyYours+" Whatever stays goes to the user with your explanation."), "\n"))
}

const undoOnlyYours = "Undo only your own change, by editing: the user or another agent may have uncommitted work in the same files, so do not use git checkout, restore, reset or stash."
