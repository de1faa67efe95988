package web

import (
	"slices"

	"beckon/cards"
	"beckon/internal/history"
)

// A need is why a session wants the owner.
type need string

const (
	waiting need = "waiting" // It has an open card, or a prompt at the desk.
	halted  need = "halted"
	stuck   need = "stuck"   // Its trouble has outlasted their answer.
	broken  need = "error"   // An API error or a usage limit ended its last turn.
	asks    need = "asks"    // Its last turn ended on a question.
	failing need = "failing" // Its last turn left a check failing.
)

// rank is lower for a need that is more pressing.
func (n need) rank() int {
	return slices.Index([]need{waiting, halted, stuck, broken, asks, failing, ""}, n)
}

// needOf takes the session's cards, oldest first.
func needOf(tx *cards.Tx, s session, raised []*cards.Card) need {
	var (
		alert    cards.Card
		isAsking = s.kept.Question != ""
		report   *cards.Report
		isBroken bool
	)
	for _, c := range raised {
		switch {
		case c.Status == cards.StatusOpen && !c.Steered() && c.Decided().IsZero() && s.State != "halted":
			return waiting
		case c.Created.Before(s.kept.Typed): // They have been back at its desk since.
		case c.Kind == cards.Alert:
			alert = *c
		case history.EndsTurn(*c):
			alert, report = cards.Card{}, c.Report // The turn of any earlier alert is over.
			isBroken = c.Failed
			isAsking = s.kept.Question != "" || c.Asks && len(c.Mail) == 0
		}
	}
	if s.kept.Untold.Report != nil {
		isAsking, report, isBroken = s.kept.Question != "", s.kept.Untold.Report, false
	}
	isReply := func(l cards.Letter) bool { return isUnreadWords(l.Mail) }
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
	case isBroken:
		return broken
	case isAsking && !slices.ContainsFunc(tx.Mailbox(s.ID), isReply):
		return asks
	case hasFailure(report):
		return failing
	}
	return ""
}

func hasFailure(report *cards.Report) bool {
	return report != nil && slices.ContainsFunc(report.Lines, func(l cards.ReportLine) bool { return l.Mark == "✗" })
}
