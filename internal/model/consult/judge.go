// Package consult puts the optional model to work: it judges working sessions, reviews finished turns,
// tends memory, and words an answer.
// Only `serve` and a person's commands use it, so no hook ever waits for a model.
package consult

import (
	"context"
	"errors"
	"slices"
	"strings"

	"beckon/cards"
	"beckon/config"
	"beckon/internal/history"
	"beckon/internal/model/llm"
	"beckon/internal/sys/text"
	"beckon/internal/turn"
)

// These are in steps.
const (
	// window is how many the model is shown.
	window = 25
	// Suspicious work is judged after at least minGap new steps, and any work after window.
	minGap = 6
)

// Judge asks whether a working agent is stalled, drifting or already done, and leaves the odds for its hook.
type Judge struct {
	StateDir string
	Config   config.Config
	Model    *llm.Model
}

// Run judges each working session that is due.
func (j Judge) Run(ctx context.Context) error {
	var live []cards.Session
	err := cards.Open(j.StateDir).View(func(tx *cards.Tx) error {
		live = tx.LiveSessions()
		return nil
	})
	for _, s := range live {
		if s.Working && !s.Halted && err == nil {
			err = j.session(ctx, s.Origin)
		}
	}
	return err
}

func (j Judge) session(ctx context.Context, o cards.Origin) error {
	steps := history.Calls(j.StateDir, o.Session, 4*window)
	steps = slices.DeleteFunc(steps, func(s history.Call) bool { return s.Subagent != "" })
	if len(steps) == 0 {
		return nil
	}
	last := steps[len(steps)-1]
	steps = steps[max(0, len(steps)-window):]
	steps = slices.DeleteFunc(steps, func(s history.Call) bool { return !s.Turn.Equal(last.Turn) })
	judged := history.LatestOpinion(j.StateDir, o.Session).Last
	fresh := slices.IndexFunc(steps, func(s history.Call) bool { return s.Time.After(judged) })
	shown := digest(steps)
	if fresh < 0 || !due(shown[fresh:]) {
		return nil
	}
	odds, err := j.Model.Judge(ctx, j.task(o), shown)
	if err != nil && !errors.Is(err, llm.ErrUnfit) {
		return err
	}
	opinion := history.Opinion{
		Turn: last.Turn, Last: last.Time, Steps: last.Number,
		Stalled: odds.Stalled, Drifting: odds.Drifting, Done: odds.Done,
	}
	return errors.Join(history.RecordOpinion(j.StateDir, o.Session, opinion), worthLogging(err))
}

// task prefers the whole request, with the replies that have widened it, to the start that a card shows.
func (j Judge) task(o cards.Origin) string {
	const longest = 2000
	if t, err := turn.ForSession(j.StateDir, j.Config, o.Session).Load(); err == nil && len(t.Request) > 0 {
		return text.ClipMiddle(strings.Join(t.Request, "\n"), longest)
	}
	return o.Task
}

func digest(steps []history.Call) (shown []llm.JudgedCall) {
	for i, s := range steps {
		hasSameOutput := func(earlier history.Call) bool { return earlier.Output == s.Output }
		repeat := s.Output != 0 && slices.ContainsFunc(steps[:i], hasSameOutput)
		shown = append(shown, llm.JudgedCall{Tool: s.Tool, Text: s.Text, Failed: s.Failed, Repeat: repeat})
	}
	return shown
}

// due is true of a full window of new steps, and of fewer if half of the latest failed or gave nothing new.
func due(fresh []llm.JudgedCall) bool {
	if len(fresh) < minGap {
		return false
	}
	odd := 0
	for _, s := range fresh[len(fresh)-minGap:] {
		if s.Failed || s.Repeat {
			odd++
		}
	}
	return len(fresh) >= window || 2*odd >= minGap
}
