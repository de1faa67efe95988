package web

import (
	"maps"
	"slices"
	"sync"
	"time"

	"beckon/cards"
)

// A need is why a session wants the owner.
type need string

const (
	waiting need = "waiting" // It has an open card, or a prompt at the desk.
	halted  need = "halted"
	stuck   need = "stuck"   // Its trouble has outlasted their answer.
	asks    need = "asks"    // Its last turn ended on a question.
	failing need = "failing" // Its last turn left a check failing.
)

// rank is lower for a need that is more pressing.
func (n need) rank() int { return slices.Index([]need{waiting, halted, stuck, asks, failing, ""}, n) }

// needOf takes the session's cards, oldest first.
func needOf(s session, raised []cards.Card) need {
	var (
		alert    cards.Card
		isAsking = s.kept.Question != ""
		report   *cards.Report
	)
	for _, c := range raised {
		switch {
		case c.Status == cards.StatusOpen && !c.Steered() && c.Decided().IsZero() && s.State != "halted":
			return waiting
		case c.Created.Before(s.kept.Typed): // They have been back at its desk since.
		case c.Kind == cards.Alert:
			alert = c
		case c.Report != nil:
			alert, report = cards.Card{}, c.Report // The turn of any earlier alert is over.
			isAsking = s.kept.Question != "" || c.Asks && len(c.Mail) == 0
		}
	}
	if s.kept.Untold.Report != nil {
		isAsking, report = s.kept.Question != "", s.kept.Untold.Report
	}
	hasFailed := func(l cards.ReportLine) bool { return l.Mark == "✗" }
	switch {
	case s.State == "ended" || s.State == "off":
		return ""
	case s.State == "halted":
		return halted
	case s.kept.WaitsAtDesk():
		return waiting
	case s.kept.Working && alert.Worked != nil && !*alert.Worked:
		return stuck
	case s.kept.Working:
		return ""
	case isAsking:
		return asks
	case report != nil && slices.ContainsFunc(report.Lines, hasFailed):
		return failing
	}
	return ""
}

// A shortlist remembers which closed cards needOf can use: each session's last alert and last report. An open inbox
// asks every few seconds, and hooks wait while cards are read, so it must not read a thousand of them each time.
type shortlist struct {
	mu   sync.Mutex
	ids  []string
	asOf time.Time
}

// read returns those, the open cards, and any that have closed since it was last called, oldest first.
func (l *shortlist) read(tx *cards.Tx) (found []cards.Card) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if time.Since(l.asOf) > time.Minute {
		found = latestCards(tx)
	} else {
		found = tx.OpenSince(l.asOf.Add(-time.Second))
		others := slices.DeleteFunc(l.ids, func(id string) bool {
			return slices.ContainsFunc(found, func(c cards.Card) bool { return c.ID == id })
		})
		found = append(found, tx.Cards(others)...)
		slices.SortFunc(found, func(a, b cards.Card) int { return a.Created.Compare(b.Created) })
	}
	type role struct {
		session string
		kind    cards.Kind
	}
	last := map[role]string{}
	for _, c := range found {
		if c.Kind == cards.Alert || c.Report != nil {
			last[role{c.Origin.Session, c.Kind}] = c.ID
		}
	}
	maps.DeleteFunc(last, func(r role, _ string) bool {
		s, known := tx.Session(r.session)
		return !known || !s.Ended.IsZero()
	})
	l.ids, l.asOf = slices.Collect(maps.Values(last)), time.Now()
	return found
}
