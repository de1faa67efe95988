// Package judge asks the optional model whether a working agent is stalled, drifting or
// already done. `serve` asks and leaves the odds in a file, so no hook ever waits.
package judge

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/natefinch/atomic"

	"beckon/bridge/stats"
	"beckon/bridge/turn"
	"beckon/cards"
	"beckon/config"
	"beckon/detect/llm"
	"beckon/internal/text"
)

// These are in steps.
const (
	// window is how many the model is shown.
	window = 25
	// Suspicious work is judged after at least minGap new steps, and any work after window.
	minGap = 6
	// Stale is how far the agent may have gone on for the odds still to be about what it is doing.
	Stale = 8
)

// Opinion is the judge's latest on one session.
type Opinion struct {
	Version int `json:"version"`
	// Turn is when the judged turn began, Last is the time of the last step that was shown, and Steps is its number in the turn.
	Turn  time.Time `json:"turn"`
	Last  time.Time `json:"last"`
	Steps int       `json:"steps"`
	llm.Odds
}

func path(stateDir, session string) string {
	return filepath.Join(cards.Open(stateDir).SessionDir(session), "opinion.json")
}

// Latest returns the zero value if there is none that can be read.
func Latest(stateDir, session string) (o Opinion) {
	data, _ := os.ReadFile(path(stateDir, session))
	if json.Unmarshal(data, &o) != nil || o.Version != 1 {
		return Opinion{}
	}
	return o
}

// Judge is the work that `serve` repeats.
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
	steps := stats.Steps(j.StateDir, o.Session, 4*window)
	steps = slices.DeleteFunc(steps, func(s stats.Step) bool { return s.Subagent != "" })
	if len(steps) == 0 {
		return nil
	}
	last := steps[len(steps)-1]
	steps = slices.DeleteFunc(steps[max(0, len(steps)-window):], func(s stats.Step) bool { return !s.Turn.Equal(last.Turn) })
	judged := Latest(j.StateDir, o.Session).Last
	fresh := slices.IndexFunc(steps, func(s stats.Step) bool { return s.Time.After(judged) })
	shown := digest(steps)
	if fresh < 0 || !due(shown[fresh:]) {
		return nil
	}
	odds, err := j.Model.Judge(ctx, j.task(o), shown)
	if err != nil && !errors.Is(err, llm.ErrUnfit) {
		return err
	}
	data, err := json.Marshal(Opinion{Version: 1, Turn: last.Turn, Last: last.Time, Steps: last.Number, Odds: odds})
	if err != nil {
		return err
	}
	return atomic.WriteFile(path(j.StateDir, o.Session), bytes.NewReader(data))
}

// task prefers the whole request, with the replies that have widened it, to the start that a card shows.
func (j Judge) task(o cards.Origin) string {
	const longest = 2000
	if t, err := turn.ForSession(j.StateDir, j.Config, o.Session).Load(); err == nil && len(t.Request) > 0 {
		return text.ClipMiddle(strings.Join(t.Request, "\n"), longest)
	}
	return o.Task
}

func digest(steps []stats.Step) (shown []llm.Step) {
	for i, s := range steps {
		repeat := s.Output != 0 && slices.ContainsFunc(steps[:i], func(earlier stats.Step) bool { return earlier.Output == s.Output })
		shown = append(shown, llm.Step{Tool: s.Tool, Text: s.Text, Failed: s.Failed, Repeat: repeat})
	}
	return shown
}

// due is true of a full window of new steps, and of fewer if half of the latest failed or gave nothing new.
func due(fresh []llm.Step) bool {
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
