package history

import (
	"slices"
	"time"

	"beckon/cards"
	"beckon/detect/report"
)

// A Chapter is one turn of a session's story.
type Chapter struct {
	Began time.Time `json:"began"`
	Ended time.Time `json:"ended,omitzero"`
	State Progress  `json:"state"`
	// Error is what ended a turn that failed.
	Error string `json:"error,omitempty"`
	// Request is the owner's words. Another machine's turn has only the Task that its session then had.
	Request string `json:"request,omitempty"`
	Task    string `json:"task,omitempty"`
	Answer  string `json:"answer,omitempty"`
	// Report has only what its steps show, if the turn is not finished.
	Report *cards.Report `json:"report,omitempty"`
	// Card is the notice that told the owner of it, if any did.
	Card string `json:"card,omitempty"`
}

// IsUntold reports whether the turn has finished with a report, and no notice of it.
func (c Chapter) IsUntold() bool { return c.State == finished && c.Report != nil && c.Card == "" }

// Progress is how far a turn got.
type Progress string

const (
	running  Progress = "running"
	finished Progress = "finished"
	broken   Progress = "failed" // An API error or a usage limit ended it.
	cutShort Progress = "cut"    // It was halted or interrupted, or its session ended.
)

// Story returns a session's turns, oldest first.
func (p Past) Story(s cards.Session) []Chapter {
	if s.Machine() != "" {
		return p.storyFromCards(s)
	}
	story, deeds := []Chapter{}, p.Deeds
	for _, t := range p.Turns {
		after := indexOr(deeds, func(d report.Deed) bool { return d.Time.After(t.Ended) })
		chapter := Chapter{
			Began: t.Began, Ended: t.Ended, State: finished,
			Request: t.Request, Answer: t.Answer, Report: CardReport(t.Report),
		}
		// The last request before its end is its own, unless it had none. Any before that were cut short.
		earlier := p.unfinished(deeds[:after])
		if last := len(earlier) - 1; last >= 0 && t.Request != "" {
			chapter.Began = earlier[last].Began
			if last > 0 {
				chapter.Request = earlier[last].Request
			}
			earlier = earlier[:last]
		}
		story = append(story, earlier...)
		if len(story) > 0 && !chapter.Began.After(story[len(story)-1].Ended) { // Its report reaches further back.
			chapter.Began = story[len(story)-1].Ended.Add(time.Millisecond)
		}
		story, deeds = append(story, chapter), deeds[after:]
	}
	story = append(story, p.unfinished(deeds)...)
	p.addNotices(story)
	p.addErrors(story)
	return withPresent(story, s, p.lastSignOfEnd())
}

func indexOr[T any](list []T, is func(T) bool) int {
	if at := slices.IndexFunc(list, is); at >= 0 {
		return at
	}
	return len(list)
}

// unfinished makes a turn of each request among some deeds, with the words that came while it ran.
func (p Past) unfinished(deeds []report.Deed) (story []Chapter) {
	for {
		deeds = deeds[indexOr(deeds, func(d report.Deed) bool { return d.Kind == report.Asked }):]
		if len(deeds) == 0 {
			return story
		}
		chapter := Chapter{Began: deeds[0].Time, State: cutShort, Request: deeds[0].Text}
		end := p.endAfter(chapter.Began)
		own := deeds[:indexOr(deeds, func(d report.Deed) bool { return !end.IsZero() && d.Time.After(end) })]
		beginsAnother := func(d report.Deed) bool {
			return d.Kind == report.Asked && d.Time.After(chapter.Began) && p.beganAt(d.Time)
		}
		if next := slices.IndexFunc(own, beginsAnother); next >= 0 { // A client that is killed ends no turn.
			own, end = own[:next], time.Time{}
		}
		for _, d := range own[1:] {
			if d.Kind == report.Asked {
				chapter.Request += "\n\n" + d.Text
			}
		}
		chapter.Ended = end
		if end.IsZero() {
			chapter.Ended = own[len(own)-1].Time
		}
		if lines := (report.Turn{Deeds: own}).Lines(); len(lines) > 0 {
			chapter.Report = CardReport(lines)
		}
		story, deeds = append(story, chapter), deeds[len(own):]
	}
}

// beganAt reports whether a turn is known to have begun at this very moment, which is then that of its request.
func (p Past) beganAt(moment time.Time) bool {
	return slices.ContainsFunc(p.Entries, func(e Entry) bool { return e.Turn.Equal(moment) }) ||
		slices.ContainsFunc(p.Calls, func(c Call) bool { return c.Turn.Equal(moment) })
}

// endAfter returns when the main agent's turn that ran at a moment ended, or the zero time if that is not known.
func (p Past) endAfter(moment time.Time) time.Time {
	for _, e := range p.Entries {
		if e.Action == Ended && e.Subagent == "" && !e.end().Before(moment) {
			return e.end()
		}
	}
	return time.Time{}
}

func (p Past) lastSignOfEnd() (last time.Time) {
	for _, e := range p.Entries {
		if e.Action == Ended && e.Subagent == "" {
			last = e.end()
		}
	}
	return last
}

// withPresent marks the turn that runs now, and adds it if no request began it.
func withPresent(story []Chapter, s cards.Session, lastEnd time.Time) []Chapter {
	if !s.Working {
		return story
	}
	if len(story) > 0 {
		last := &story[len(story)-1]
		if last.State == cutShort && last.Began.After(lastEnd) {
			last.State, last.Ended = running, time.Time{}
			return story
		}
		lastEnd = last.Ended
	}
	present := Chapter{Began: lastEnd.Add(time.Millisecond), State: running, Task: s.Origin.Task}
	if lastEnd.IsZero() {
		present.Began = s.Began
	}
	return append(story, present)
}

// addNotices gives each notice to the last turn that had finished by then. It may have gained an objection since.
func (p Past) addNotices(story []Chapter) {
	for _, c := range p.Cards {
		for i, chapter := range slices.Backward(story) {
			if c.Report != nil && chapter.State == finished && !chapter.Ended.After(c.Created) {
				story[i].Card, story[i].Report = c.ID, c.Report
				break
			}
		}
	}
}

// addErrors marks the turns that an error ended. The entry for such an end has it as its evidence.
func (p Past) addErrors(story []Chapter) {
	for _, e := range p.Entries {
		if e.Action != Ended || e.Subagent != "" || e.Evidence == "" {
			continue
		}
		for i, chapter := range story {
			if !chapter.Ended.Before(e.Turn) && !chapter.Ended.After(e.end()) {
				story[i].State, story[i].Error = broken, e.Evidence
			}
		}
	}
}

// storyFromCards has only the turns that the session's machine has reported.
func (p Past) storyFromCards(s cards.Session) []Chapter {
	story, began := []Chapter{}, s.Began
	for _, c := range p.Cards {
		if began.IsZero() || began.After(c.Created) {
			began = c.Created
		}
		if !EndsTurn(c) {
			continue
		}
		chapter := Chapter{
			Began: began, Ended: c.Created, State: finished,
			Task: c.Origin.Task, Answer: c.Summary, Report: c.Report, Card: c.ID,
		}
		if c.Failed {
			chapter.State, chapter.Error = broken, c.Title
		}
		story, began = append(story, chapter), c.Created.Add(time.Millisecond)
	}
	return withPresent(story, s, time.Time{})
}

// EndsTurn reports whether a card is the notice of a turn's end.
func EndsTurn(c cards.Card) bool { return c.Report != nil || c.Failed }
