// Package scan runs beckon over the sessions that agents' clients have recorded:
// it shows where the detectors would have spoken, and it seeds memory.
package scan

import (
	"cmp"
	"context"
	"runtime"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/semaphore"

	"beckon/bridge/agent/registry"
	"beckon/bridge/agent/transcript"
)

// Report is what a scan found.
type Report struct {
	Looked []Place `json:"looked"`
	Totals
	Waiting Waiting `json:"waiting"`
	// Findings has the worst first.
	Findings []FlaggedTurn `json:"findings"`
	// Problems says what could not be read.
	Problems []string `json:"problems"`
}

// Place is where one client keeps its sessions. Sessions counts the recent ones, with their subagents.
type Place struct {
	Client   string `json:"client"`
	Folder   string `json:"folder"`
	Sessions int    `json:"sessions"`
}

// FlaggedTurn is a turn in which beckon would have spoken. A turn lasts until the owner's next prompt.
type FlaggedTurn struct {
	transcript.Session
	Task string `json:"task"`
	// First is the first hint, and Card is the first card, if it came to that.
	First Alarm  `json:"first"`
	Card  *Alarm `json:"card"`
	Hints int    `json:"hints"`
	// StepsAfter and TokensAfter are what the rest of the turn took, after the first hint.
	StepsAfter  int               `json:"steps_after"`
	TokensAfter transcript.Tokens `json:"tokens_after"`
}

// Alarm is a signal, and the step that it followed.
type Alarm struct {
	Step int       `json:"step"`
	Time time.Time `json:"time"`
	Signal
}

// Progress is told how many of the sessions have been read.
type Progress func(done, total int)

// Scan reads these clients' sessions that have changed since a time.
func (s Scanner) Scan(ctx context.Context, clients []string, since time.Time, progress Progress) (Report, error) {
	report := Report{Findings: []FlaggedTurn{}, Problems: []string{}}
	sessions, err := report.find(ctx, clients, since)
	if err != nil {
		return report, err
	}
	var (
		mu    sync.Mutex // Guards report, waits and done.
		waits []wait
		done  int
	)
	err = inParallel(ctx, sessions, func(session transcript.Session) {
		found, err := s.review(ctx, session)
		mu.Lock()
		defer mu.Unlock()
		report.add(found.totals)
		report.Findings = append(report.Findings, found.turns...)
		waits = append(waits, found.waits...)
		if err != nil {
			report.Problems = append(report.Problems, err.Error())
		}
		done++
		progress(done, len(sessions))
	})
	report.Waiting = sumUp(waits)
	slices.SortFunc(report.Findings, worstFirst)
	slices.Sort(report.Problems)
	return report, err
}

// inParallel reads on every core. Each reader may hold a very long row, so only a few large files are open at once.
func inParallel(ctx context.Context, sessions []transcript.Session, read func(transcript.Session)) error {
	var readers errgroup.Group
	readers.SetLimit(runtime.GOMAXPROCS(0))
	room := semaphore.NewWeighted(4 * transcript.MaxRow)
	for _, session := range sessions {
		longestRow := min(session.Size, transcript.MaxRow)
		if room.Acquire(ctx, longestRow) != nil {
			break
		}
		readers.Go(func() error {
			defer room.Release(longestRow)
			read(session)
			return nil
		})
	}
	_ = readers.Wait() // None fails.
	return ctx.Err()
}

func (r *Report) find(ctx context.Context, clients []string, since time.Time) ([]transcript.Session, error) {
	var sessions []transcript.Session
	for _, client := range clients {
		found, err := registry.FindSessions(ctx, client, since)
		if err != nil {
			return nil, err
		}
		ids := map[string]bool{}
		for _, session := range found.Sessions {
			ids[session.ID] = true
		}
		for _, problem := range found.Problems {
			r.Problems = append(r.Problems, problem.Error())
		}
		r.Looked = append(r.Looked, Place{client, found.Folder, len(ids)})
		sessions = append(sessions, found.Sessions...)
	}
	return sessions, nil
}

// worstFirst puts the turns that would have needed the owner first, and then those that went on the longest.
func worstFirst(a, b FlaggedTurn) int {
	switch {
	case a.Card != nil && b.Card == nil:
		return -1
	case a.Card == nil && b.Card != nil:
		return 1
	}
	return cmp.Or(
		b.StepsAfter-a.StepsAfter,
		cmp.Compare(b.TokensAfter.Total, a.TokensAfter.Total),
		b.First.Time.Compare(a.First.Time),
		cmp.Compare(a.Path, b.Path),
		cmp.Compare(a.ID, b.ID),
		a.First.Step-b.First.Step,
	)
}

// reviewed is what one session adds to a report.
type reviewed struct {
	totals Totals
	turns  []FlaggedTurn
	waits  []wait
}

func (s Scanner) review(ctx context.Context, session transcript.Session) (found reviewed, err error) {
	turns := map[string]*FlaggedTurn{} // The turn that each agent is in.
	end := func(turn *FlaggedTurn) {
		if turn != nil && turn.First.Action != "" {
			turn.Session, turn.Task = s.Describe(turn.Session), s.safe(turn.Task)
			found.turns = append(found.turns, *turn)
		}
	}
	found.totals, err = s.play(ctx, session, nil, func(e transcript.Entry, signals []Signal, soFar Totals) error {
		if e.Kind == transcript.Wait {
			found.waits = append(found.waits, wait{e.Dialog, e.Time.UnixNano(), e.Waited})
			return nil
		}
		turn := turns[e.Subagent]
		if turn == nil || e.Kind == transcript.Prompt || e.Kind == transcript.Task {
			end(turn)
			turn = &FlaggedTurn{Session: session, Task: e.Text}
			turn.Subagent, turns[e.Subagent] = e.Subagent, turn
		}
		turn.take(e, signals, soFar.Steps)
		return nil
	})
	for _, turn := range turns {
		end(turn)
	}
	return found, err
}

func (f *FlaggedTurn) take(e transcript.Entry, signals []Signal, step int) {
	if f.First.Action != "" {
		f.StepsAfter += len(e.Calls)
		f.TokensAfter.Add(e.Tokens)
	}
	for _, signal := range signals {
		alarm := Alarm{Step: step, Time: e.Time, Signal: signal}
		if f.First.Action == "" && (signal.Action == Hint || signal.Action == Card) {
			f.First = alarm
		}
		if signal.Action == Hint {
			f.Hints++
		} else if signal.Action == Card && f.Card == nil {
			f.Card = &alarm
		}
	}
}
