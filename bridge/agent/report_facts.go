package agent

import (
	"slices"
	"strings"
	"time"

	"beckon/cards"
	"beckon/detect/report"
	"beckon/internal/history"
	"beckon/internal/sys/text"
)

// This file gathers what beckon saw for itself of a turn.

// A workTree is what git shows of the changes since a baseline.
type workTree struct {
	// tree is nil if git cannot say.
	tree  *report.Tree
	since time.Time
	diff  func() string
}

// An account is a turn's report, with what it was made from.
type account struct {
	workTree
	lines []report.Line
	// idle means that the turn neither changed nor checked anything.
	idle bool
}

// takeStock makes the turn's report, keeps it in the journal, and says how each Send back has ended.
// It returns nil while beckon is off.
func (r *reporter) takeStock(answer string) *account {
	if r.off {
		return nil
	}
	began := r.since
	deeds := history.Deeds(r.StateDir, r.in.Session, began)
	request := requestIn(deeds)
	a := new(account)
	if slices.ContainsFunc(deeds, isWork) || len(r.state.Returned) > 0 {
		a.workTree = r.lookAtTree()
	}
	// After a Send back or an interruption the baseline is an older one, and the checks must be those of the same span.
	if a.tree != nil && a.since.Before(began) {
		began = a.since
		deeds = history.Deeds(r.StateDir, r.in.Session, began)
	}
	// A baseline that is newer than an edit cannot show it.
	isMissed := func(d report.Deed) bool { return d.Kind == report.Edited && d.Time.Before(a.since) }
	if a.tree != nil && len(a.tree.Changes) == 0 && slices.ContainsFunc(deeds, isMissed) {
		a.tree = nil
	}
	seen := report.Turn{Deeds: deeds, Tree: a.tree}
	a.lines = seen.Lines()
	if a.idle = len(a.lines) == 0; a.idle {
		a.lines = []report.Line{report.Nothing()}
	}
	r.maskLines(a.lines)
	r.closeReturned(a.workTree)
	turn := history.Turn{Began: began, Ended: r.now, Request: request, Answer: answer, Report: a.lines}
	r.fail(history.RecordTurn(r.StateDir, r.in.Session, turn))
	return a
}

func isWork(d report.Deed) bool { return d.Kind != report.Asked }

func requestIn(deeds []report.Deed) string {
	var asked []string
	for _, d := range deeds {
		if d.Kind == report.Asked {
			asked = append(asked, d.Text)
		}
	}
	return strings.Join(asked, "\n\n")
}

func (r *reporter) maskLines(lines []report.Line) {
	const longest = 400
	var all strings.Builder
	for _, l := range lines {
		all.WriteString(text.Line(text.Clean(l.Text)) + "\n")
	}
	masked := strings.Split(r.hidePasswords(all.String()), "\n") // Once for all, since it reads the disk.
	for i := range min(len(lines), len(masked)) {
		lines[i].Text = text.Clip(r.mask(masked[i]), longest)
		lines[i].Subject = r.mask(lines[i].Subject)
	}
}

// closeReturned says on each card that the owner sent back what has become of its facts.
func (r *reporter) closeReturned(now workTree) {
	for _, id := range r.state.Returned {
		var card cards.Card
		r.fail(r.Store.View(func(tx *cards.Tx) error {
			card, _ = tx.Card(id) // It may have been pruned.
			return nil
		}))
		outcome, fixed := "The agent has answered.", false
		for _, sent := range history.Turns(r.StateDir, r.in.Session, card.Created, 1) {
			seen := report.Turn{Deeds: history.Deeds(r.StateDir, r.in.Session, sent.Began), Tree: now.tree}
			outcome, fixed = seen.Outcome(sent.Report, sent.Ended, now.since.After(sent.Ended))
		}
		outcome = text.Clip(r.hidePasswords(outcome), 600)
		r.update(func(tx *cards.Tx) error {
			tx.SetWorked(id, fixed, outcome)
			return nil
		})
	}
	r.state.Returned = nil
}

// show puts the report in the terminal, where the scope check has lines of its own.
func (r *reporter) show(a *account) {
	if a == nil || a.idle || !r.speaks() {
		return
	}
	lead := "beckon: "
	for _, l := range a.lines {
		if l.Topic != report.OfScope {
			r.tell(lead + l.String())
			lead = "  "
		}
	}
}

// forCard returns the report and the diff as a notice carries them.
func (r *reporter) forCard(a *account) (lines *cards.Report, diff string) {
	if a == nil {
		return nil, ""
	}
	if a.tree != nil && len(a.tree.Changes) > 0 {
		diff = r.hidePasswords(cards.CutDiff(a.diff(), cards.MaxDiffBytes))
	}
	return history.CardReport(a.lines), diff
}
