package turn

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/djherbis/times"

	"beckon/detect"
	"beckon/detect/scope"
	"beckon/detect/shell"
	"beckon/internal/git"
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

// A claim is how surely some calls made a change.
type claim int

const (
	none claim = iota
	possible
	likely
	certain
)

// claims answers for the writes of one or more sessions in one work tree.
type claims struct {
	repo git.Repo
	// edited has the names that edit tools wrote, and named the writes whose commands name a file or folder.
	edited map[string]bool
	named  map[string][]Write
	loose  []Write
}

func claimsOf(writes []Write, repo git.Repo) claims {
	c := claims{repo: repo, edited: map[string]bool{}, named: map[string][]Write{}}
	for _, w := range writes {
		for _, path := range w.Edited {
			if target, err := filepath.EvalSymlinks(path); err == nil {
				path = target
			}
			if name, inside := repo.Name(path); inside {
				c.edited[name] = true
			}
		}
		for _, path := range w.Paths {
			if name, inside := repo.Name(path); inside {
				c.named[name] = append(c.named[name], w)
			}
		}
		if _, inside := repo.Name(filepath.Join(w.Dir, "file")); inside && (w.Anywhere || w.Packages) {
			c.loose = append(c.loose, w)
		}
	}
	return c
}

func (c claims) on(name string) claim {
	if c.edited[name] || len(c.named[name]) > 0 {
		return certain
	}
	modified, exact := modifiedAt(c.repo.Path(name))
	during := func(w Write) bool {
		const slack = 50 * time.Millisecond // A file's time comes from a coarser clock.
		return modified.After(w.From.Add(-slack)) && (!exact || w.Background || modified.Before(w.To.Add(slack)))
	}
	for dir, writes := range c.named {
		if (dir == "." || strings.HasPrefix(name, dir+"/")) && slices.ContainsFunc(writes, during) {
			return likely
		}
	}
	switch {
	case slices.ContainsFunc(c.loose, func(w Write) bool { return w.Packages && during(w) }) && scope.IsPackaging(name):
		return likely
	case slices.ContainsFunc(c.loose, func(w Write) bool { return w.Anywhere && during(w) }):
		return possible
	}
	return none
}

// modifiedAt gives, for a file that is gone, its folder's time. The change was no later than that.
func modifiedAt(path string) (modified time.Time, exact bool) {
	if info, err := os.Lstat(path); err == nil {
		// A move keeps a file's own time, and sets the time of its last change of status.
		if spec := times.Get(info); spec.HasChangeTime() {
			return spec.ChangeTime(), true
		}
		return info.ModTime(), true
	}
	for dir := filepath.Dir(path); dir != path; path, dir = dir, filepath.Dir(dir) {
		if info, err := os.Lstat(dir); err == nil {
			return info.ModTime(), false
		}
	}
	return modified, false
}
