package history

import (
	"slices"
	"time"

	"beckon/cards"
	"beckon/detect/report"
	"beckon/internal/state"
	"beckon/internal/sys/journal"
	"beckon/internal/sys/text"
)

// MaxRequestLen and maxAnswerLen bound what is kept of a turn's words.
const (
	MaxRequestLen = 2000
	maxAnswerLen  = 8000
)

// Turn is a finished turn. Its texts are masked.
type Turn struct {
	Version int `json:"version"`
	// Began is as far back as its report reaches.
	Began   time.Time     `json:"began"`
	Ended   time.Time     `json:"ended"`
	Request string        `json:"request,omitempty"`
	Answer  string        `json:"answer,omitempty"`
	Report  []report.Line `json:"report"`
}

// RecordTurn adds a turn to a session's journal.
func RecordTurn(stateDir, session string, t Turn) error {
	t.Version = version
	t.Request, t.Answer = text.ClipMiddle(t.Request, MaxRequestLen), text.ClipMiddle(t.Answer, maxAnswerLen)
	return journal.Append(state.Dir(stateDir).Session(session).Turns(), t)
}

// Turns returns at most so many of a session's turns that had ended by a moment: the latest, oldest first.
func Turns(stateDir, session string, by time.Time, most int) (turns []Turn) {
	if cards.CheckSessionID(session) != nil {
		return nil
	}
	for t := range journal.Newest[Turn](state.Dir(stateDir).Session(session).Turns()) {
		if len(turns) == most || t.Version > version {
			break
		}
		if !t.Ended.After(by) {
			turns = append(turns, t)
		}
	}
	slices.Reverse(turns)
	return turns
}

// CardReport returns a report as cards and JSON carry it.
func CardReport(lines []report.Line) *cards.Report {
	r := &cards.Report{Lines: []cards.ReportLine{}}
	for _, l := range lines {
		r.Lines = append(r.Lines, cards.ReportLine{Mark: l.Mark, Text: l.Text, Wrong: l.Wrong()})
	}
	return r
}

// A batch has the deeds of one hook.
type batch struct {
	Version int           `json:"version"`
	Deeds   []report.Deed `json:"deeds"`
}

// RecordDeeds adds to a session's journal of them, which its subagents share.
func RecordDeeds(stateDir, session string, deeds []report.Deed) error {
	if len(deeds) == 0 {
		return nil
	}
	return journal.Append(state.Dir(stateDir).Session(session).Deeds(), batch{version, deeds})
}

// Deeds returns a session's since a moment, oldest first.
func Deeds(stateDir, session string, since time.Time) (deeds []report.Deed) {
	for b := range journal.Newest[batch](state.Dir(stateDir).Session(session).Deeds()) {
		if b.Version > version || len(b.Deeds) == 0 || b.Deeds[0].Time.Before(since) {
			break
		}
		slices.Reverse(b.Deeds)
		deeds = append(deeds, b.Deeds...)
	}
	slices.Reverse(deeds)
	return deeds
}
