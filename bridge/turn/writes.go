package turn

import (
	"path/filepath"
	"time"

	"beckon/detect"
	"beckon/detect/shell"
	"beckon/internal/journal"
)

// A Write is a batch of calls that could have changed files. All sessions share one journal of them.
type Write struct {
	Version int    `json:"version"`
	Session string `json:"session"`
	// Dir is where the calls ran, some time between From and To.
	Dir  string    `json:"dir"`
	From time.Time `json:"from"`
	To   time.Time `json:"to"`
	// Edited has the files that edit tools wrote, and Reach what the commands could have.
	Edited []string `json:"edited,omitempty"`
	shell.Reach
	// Background means that a command may have gone on after To.
	Background bool `json:"background,omitempty"`
}

// WriteOf describes calls that ended just now and began after a past moment. It reports false if they changed nothing.
func WriteOf(calls []detect.Event, dir string, after time.Time) (w Write, writes bool) {
	w = Write{Version: 1, Dir: dir, From: after, To: time.Now()}
	for _, call := range calls {
		switch {
		case call.Tool == detect.Edit && call.Result != detect.Failed && call.Path != "":
			if !filepath.IsAbs(call.Path) {
				call.Path = filepath.Join(dir, call.Path)
			}
			w.Edited = append(w.Edited, call.Path)
		case call.Tool == detect.Shell:
			line := shell.Parse(call.Input)
			reach := line.Reach(dir)
			w.Paths, w.Packages, w.Anywhere = append(w.Paths, reach.Paths...), w.Packages || reach.Packages, w.Anywhere || reach.Anywhere
			w.Background = w.Background || !reach.None() && (line.Background || call.Background)
		case call.MayWrite:
			w.Anywhere = true
		}
	}
	return w, len(w.Edited) > 0 || !w.None()
}

func (k Keeper) journal() string { return filepath.Join(k.stateDir, "writes.jsonl") }

// Record notes a write of the keeper's session.
func (k Keeper) Record(w Write) error {
	w.Session = k.session
	return journal.Append(k.journal(), w)
}

// Writes are those of one turn, newest first.
type Writes struct{ own, others []Write }

// Count is how many the turn's own session made.
func (w Writes) Count() int { return len(w.own) }

// Writes reads the journal back to the turn's start.
func (t *Turn) Writes() (writes Writes) {
	for w := range journal.Newest[Write](t.keeper.journal()) {
		switch {
		case w.To.Before(t.Began.Add(-time.Minute)): // Hooks that run together can append out of order.
			return writes
		case w.To.Before(t.Began):
		case w.Session == t.keeper.session:
			writes.own = append(writes.own, w)
		default:
			writes.others = append(writes.others, w)
		}
	}
	return writes
}
