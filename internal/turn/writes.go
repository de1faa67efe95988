package turn

import (
	"errors"
	"iter"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"beckon/detect"
	"beckon/detect/scope"
	"beckon/detect/shell"
	"beckon/internal/sys/journal"
	"beckon/internal/sys/redact"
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
	// Typed has, for each manifest among Edited, checksums of the words in its edits.
	// It is nil for one whose words are not known.
	Typed map[string][]uint16 `json:"typed,omitempty"`
	// Spelt has checksums of the words in the commands that do not name what they write.
	Spelt []uint16 `json:"spelt,omitempty"`
	// Globs are the patterns that commands were told to edit or remove.
	Globs []string `json:"globs,omitempty"`
	// Resets means that git was told to put files back, or to clear untracked ones away.
	Resets bool `json:"resets,omitempty"`
	// Background means that a command may have gone on after To.
	Background bool `json:"background,omitempty"`
}

// WriteOf describes calls that ended just now and began after a past moment. It reports false if they changed nothing.
func WriteOf(calls []shell.Call, dir string, after time.Time, secrets ...string) (w Write, writes bool) {
	w = Write{Version: 1, Dir: dir, From: after, To: time.Now()}
	for _, call := range calls {
		switch {
		case call.Tool == detect.Edit && call.Result != detect.Failed && call.Path != "":
			if !filepath.IsAbs(call.Path) {
				call.Path = filepath.Join(dir, call.Path)
			}
			w.noteEdit(call.Event)
		case call.Tool == detect.Shell:
			w.noteCommand(call, secrets)
		case call.MayWrite:
			w.Anywhere = true
			w.spell(call.Input)
		}
	}
	return w, len(w.Edited) > 0 || !w.None()
}

func (w *Write) noteCommand(call shell.Call, secrets []string) {
	reach := call.Reach(w.Dir)
	if len(reach.Paths) > 0 { // What was taken for a path may be a secret.
		if masked := redact.Mask(call.Input, secrets...); masked != call.Input {
			reach = shell.Describe(detect.Event{Tool: detect.Shell, Input: masked, Dir: call.Dir}).Reach(w.Dir)
		}
	}
	if reach.Anywhere || reach.Packages {
		w.spell(call.Input)
	}
	for _, a := range call.Actions {
		w.Resets = w.Resets || resetsFiles(a)
		w.Globs = append(w.Globs, globsOf(a, secrets)...)
	}
	w.Paths = append(w.Paths, reach.Paths...)
	w.Entered = append(w.Entered, reach.Entered...)
	w.Brings = append(w.Brings, reach.Brings...)
	w.Packages = w.Packages || reach.Packages
	w.Anywhere = w.Anywhere || reach.Anywhere
	w.Background = w.Background || !reach.None() && call.Background
}

func resetsFiles(a shell.Action) bool {
	gitWrites := a.Is("git") && a.Does.Any(shell.MayWrite)
	return a.Does.Any(shell.Restores) || gitWrites && a.Has("clean stash checkout switch")
}

func globsOf(a shell.Action, secrets []string) []string {
	names := slices.Clone(a.Removed)
	for _, edit := range a.Edits {
		names = append(names, edit.Path)
	}
	return slices.DeleteFunc(names, func(name string) bool {
		return !strings.Contains(name, "*") || redact.Mask(name, secrets...) != name
	})
}

func (w *Write) spell(input string) {
	const mostBytes = 8 << 10 // This keeps the journal's lines short.
	w.Spelt = append(w.Spelt, wordSums(input[:min(len(input), mostBytes)])...)
}

func (w *Write) noteEdit(call detect.Event) {
	const mostBytes = 4 << 10 // This keeps the journal's lines short.
	known := w.Typed[call.Path] != nil || !slices.Contains(w.Edited, call.Path)
	w.Edited = append(w.Edited, call.Path)
	if !known || call.Input == "" || len(call.Input) > mostBytes || !scope.IsPackaging(filepath.Base(call.Path)) {
		delete(w.Typed, call.Path)
		return
	}
	if w.Typed == nil {
		w.Typed = map[string][]uint16{}
	}
	w.Typed[call.Path] = append(w.Typed[call.Path], wordSums(call.Input)...)
}

func (store Store) journal() string { return filepath.Join(store.stateDir, "writes.jsonl") }

// ownJournal has all the writes of the session's turn. The shared journal forgets the start of a long one.
func (store Store) ownJournal() string { return filepath.Join(store.dir, "writes.jsonl") }

// Record notes a write of the store's session.
func (store Store) Record(w Write) error {
	w.Session = store.session
	err := journal.AppendUnbounded(store.ownJournal(), w)
	w.Spelt, w.Globs = nil, nil
	return errors.Join(err, journal.Append(store.journal(), w))
}

// Writes are those of one turn, newest first.
type Writes struct{ own, others []Write }

// Count is how many the turn's own session made.
func (w Writes) Count() int { return len(w.own) }

func (w Writes) revisions() (all []string) {
	for _, write := range w.own {
		all = append(all, write.Brings...)
	}
	return all
}

// Writes reads the journals back to the turn's start.
func (t *Turn) Writes() Writes { return t.latestWrites(math.MaxInt) }

func (t *Turn) latestWrites(most int) (writes Writes) {
	for w := range t.writesIn(t.store.journal()) {
		if len(writes.own) == most {
			break
		}
		if w.Session == t.store.session {
			writes.own = append(writes.own, w)
		} else {
			writes.others = append(writes.others, w)
		}
	}
	var own []Write
	for w := range t.writesIn(t.store.ownJournal()) {
		if len(own) == most {
			break
		}
		own = append(own, w)
	}
	if len(own) >= len(writes.own) {
		writes.own = own
	}
	return writes
}

// writesIn yields those since the turn began, newest first.
func (t *Turn) writesIn(path string) iter.Seq[Write] {
	const disorder = time.Minute // Hooks that run together can append out of order.
	return func(yield func(Write) bool) {
		for w := range journal.Newest[Write](path) {
			if w.To.Before(t.Began.Add(-disorder)) || !w.To.Before(t.Began) && !yield(w) {
				return
			}
		}
	}
}
