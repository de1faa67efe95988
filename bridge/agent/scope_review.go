package agent

import (
	"errors"
	"slices"

	"beckon/cards"
	"beckon/detect/scope"
	"beckon/detect/watch"
	"beckon/internal/history"
	"beckon/internal/turn"
)

// review checks the turn at its stop. Risky changes go back to the agent once, and then to the owner.
func (s *scopeCheck) review() {
	wrote := s.state.Wrote
	s.state.Wrote, s.state.Asked = false, nil
	t, err := s.turns().Load()
	if errors.Is(err, turn.ErrNoBaseline) {
		if wrote {
			s.sayUnchecked("this turn has no baseline, as its prompt was not seen")
		}
		return
	}
	if err != nil {
		s.fail(err)
		return
	}
	t.End(s.in.LastWords)
	t.Review.TurnedBack = false
	if writes := t.Writes(); writes.Count() != t.Review.Writes || t.Review.Due {
		t.Review.Writes = writes.Count()
		t.Review.Due = false
		s.check(t, writes)
	}
	s.fail(t.Save())
}

func (s *scopeCheck) check(t *turn.Turn, writes turn.Writes) {
	const shownFiles = 8
	card, err := s.readCard(t)
	if err != nil {
		s.fail(err)
		return
	}
	ctx, cancel := gitContext()
	defer cancel()
	report := t.Check(ctx, writes)
	s.changed, s.checked = report.Changed(), &report
	isNews := len(report.Files)+len(report.NotChecked) > 0 || t.Review.Report != ""
	if isNews {
		s.journal.record(history.Check(t.Began, report.Files, len(report.NotChecked) > 0))
	}
	if !s.speaks() { // The turn's review says what the agent and the owner have been shown.
		return
	}
	if shown := report.Brief(shownFiles); isNews && shown != t.Review.Report {
		t.Review.Report, s.state.Report = shown, shown
	}
	risky := report.Risky()
	switch risks := risksOf(risky); {
	case !containsAll(t.Review.SentBack, risks) && s.maySendBack:
		t.Review.SentBack = append(t.Review.SentBack, risks...)
		t.Review.Due = true
		s.episodes.carry(sendBackFinding(risky), episode{})
	case !containsAll(t.Review.Raised, risks):
		s.raise(t, report, card)
	case !report.Blind(slices.Concat(t.Review.SentBack, t.Review.OnCard)):
		s.followUp(t, risks, card)
	}
}

// workTree returns what git shows of the turn. It checks again only if this hook's review has not.
func (s *scopeCheck) workTree() workTree {
	t, err := s.turns().Load()
	if err != nil { // The review reports a fault here.
		return workTree{}
	}
	ctx, cancel := gitContext()
	defer cancel()
	var checked turn.Report
	if s.checked != nil {
		checked = *s.checked
	} else if writes := t.Writes(); writes.Count() > 0 {
		checked = t.Check(ctx, writes)
	}
	tree := t.Tree(ctx, checked)
	if tree != nil && !s.speaks() { // In shadow mode the scope check shows nothing.
		for i := range tree.Changes {
			tree.Changes[i].Outside = false
		}
	}
	return workTree{tree: tree, since: t.Began, diff: func() string { return checked.Diff(checked.Files) }}
}

func (s *scopeCheck) showReport() {
	s.tell(s.state.Report)
	s.state.Report = ""
}

// risksOf returns a key for each risk of each file.
func risksOf(files []scope.File) (risks []string) {
	for _, f := range files {
		risks = append(risks, f.Keys()...)
	}
	return risks
}

func containsAll(all, some []string) bool {
	return !slices.ContainsFunc(some, func(s string) bool { return !slices.Contains(all, s) })
}

// readCard returns the turn's card, if it has one, after taking in a Keep.
func (s *scopeCheck) readCard(t *turn.Turn) (card cards.Card, err error) {
	if t.Review.Card == "" {
		return card, nil
	}
	err = s.Store.View(func(tx *cards.Tx) error {
		card, _ = tx.Card(t.Review.Card) // It may have been pruned.
		return nil
	})
	if card.Answer != nil && card.Answer.Option == watch.Accept {
		t.KeepCard()
		s.journal.record(history.Entry{Detector: history.Scope, Action: history.Kept})
		return cards.Card{}, nil
	}
	return card, err
}

// raise puts the risks on a new card. It takes over those of the last one, if that is still open.
func (s *scopeCheck) raise(t *turn.Turn, report turn.Report, last cards.Card) {
	risky := report.Risky()
	if last.Status != cards.StatusOpen {
		risky = slices.DeleteFunc(risky, func(f scope.File) bool { return containsAll(t.Review.Raised, f.Keys()) })
	}
	isExplained := s.lastWords(explanationLen) != ""
	raised := s.episodes.carry(alertFinding(risky, s.hidePasswords(report.Diff(risky)), isExplained), episode{})
	if raised.Card == "" {
		t.Review.Due = true
		return
	}
	t.Review.Card = raised.Card
	t.Review.OnCard = risksOf(risky)
	t.Review.Raised = append(t.Review.Raised, t.Review.OnCard...)
	t.Review.Seals = nil
	for _, f := range risky {
		t.Review.Seals = append(t.Review.Seals, f.Seals...)
	}
}

// followUp says on the card what became of its risks.
func (s *scopeCheck) followUp(t *turn.Turn, standing []string, card cards.Card) {
	f := watch.Finding{Script: scopeScript()}
	if len(standing) == 0 {
		if len(t.Review.SentBack) > 0 {
			f.Action = history.Undone
		}
		t.Review.SentBack, t.Review.Raised = nil, nil // If it comes back, that is news again.
	}
	stands := slices.ContainsFunc(t.Review.OnCard, func(risk string) bool { return slices.Contains(standing, risk) })
	reverting := card.Answer != nil && card.Answer.Option == cards.Revert
	switch {
	case stands && reverting:
		f.Outcome = "The agent has ended its turn, and this is not yet reverted."
	case !stands && reverting:
		f.Outcome = "The agent has reverted it."
	case !stands && card.Status == cards.StatusOpen:
		f.Outcome = "It has since been undone, or asked for."
	}
	s.episodes.carry(f, episode{Card: card.ID})
}
