package turn

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/djherbis/times"

	"beckon/detect/scope"
	"beckon/internal/sys/git"
)

// attribute leaves out another session's candidates, and sets apart those that no call explains: the owner may be editing too.
func (t *Turn) attribute(candidates []candidate, ours, theirs claims, r *Report) (own, unexplained []candidate) {
	for _, c := range candidates {
		mine, other := certain, none // Without hooks, the turn's own calls are unknown.
		if t.IsHooked() {
			mine, other = ours.on(c), theirs.on(c)
		}
		switch {
		case other > mine:
		case mine == none && (c.left == nil || len(ours.all) == 0): // A switch of branch resets the time of a file that it leaves.
			unexplained = append(unexplained, c)
		case c.mixed:
			r.addFile(scope.File{Path: c.path, Verdict: scope.Unverified, Reason: "not checked: " + mixedIn, Gap: mixedIn})
		default:
			own = append(own, c)
		}
	}
	return own, unexplained
}

const mixedIn = "a pull, a stash or a switch of branch changed it too"

// listUnexplained adds those whose content did change.
func (t *Turn) listUnexplained(ctx context.Context, candidates []candidate, writes Writes, r *Report) error {
	reason := "changed, but by no call of this session"
	if slices.ContainsFunc(writes.own, func(w Write) bool { return w.Background && w.Anywhere }) {
		reason += ", unless by one that it left running"
	}
	changes, paths, err := t.read(ctx, candidates)
	for _, c := range changes {
		paths = append(paths, c.Path)
	}
	for _, path := range paths {
		r.Files = append(r.Files, scope.File{Path: path, Verdict: scope.Unverified, Reason: reason})
	}
	return err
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
	repo  git.Repo
	began time.Time
	// edited has the names that edit tools wrote, and named the writes whose commands name a file or folder.
	edited     map[string]bool
	named      map[string][]Write
	loose, all []Write
	// typed has the sums of the words in the edits, and untyped the names with an edit whose words are not known.
	typed   []uint16
	untyped map[string]bool
	// roams means that some call could have written a manifest without naming it.
	roams bool
}

func (t *Turn) claimsOf(writes []Write) claims {
	repo := git.Repo{Root: t.Root}
	c := claims{repo: repo, began: t.Began, all: writes, edited: map[string]bool{}, named: map[string][]Write{}, untyped: map[string]bool{}}
	edits := map[string]bool{} // Whether each path is untyped. Naming one reads the disk, so it is done once.
	for _, w := range writes {
		for _, path := range w.Edited {
			edits[path], c.typed = edits[path] || w.Typed[path] == nil, append(c.typed, w.Typed[path]...)
		}
		for _, path := range w.Paths {
			if name, inside := repo.Name(path); inside {
				c.named[name] = append(c.named[name], w)
			}
		}
		if w.Anywhere || w.Packages {
			c.roams = true
			if _, inside := repo.Name(filepath.Join(w.Dir, "file")); inside {
				c.loose = append(c.loose, w)
			}
		}
	}
	for path, untyped := range edits {
		if name, inside := repo.Name(path); inside && untyped {
			c.untyped[name] = true
		}
		if target, err := filepath.EvalSymlinks(path); err == nil {
			path = target
		}
		if name, inside := repo.Name(path); inside {
			c.edited[name] = true
		}
	}
	return c
}

// slack allows for a file's time, which comes from a coarser clock.
const slack = 50 * time.Millisecond

func (c claims) on(file candidate) claim {
	name := file.path
	if c.edited[name] || len(c.named[name]) > 0 {
		return certain
	}
	modified, exact := modifiedAt(c.repo.Path(name))
	if !exact && !file.by.IsZero() && file.by.Before(modified) {
		modified = file.by
	}
	// A file that moves with its folder keeps its times, so a new one may be older than the call that put it there.
	during := func(w Write) bool {
		late := exact && !w.Background && modified.After(w.To.Add(slack))
		return !late && (modified.After(w.From.Add(-slack)) || file.isNew() && modified.Before(c.began))
	}
	for dir, writes := range c.named {
		inside := strings.HasPrefix(name, dir+"/")
		if (inside || dir == ".") && slices.ContainsFunc(writes, during) || inside && file.isNew() && slices.ContainsFunc(c.all, during) {
			return likely
		}
	}
	switch {
	case slices.ContainsFunc(c.loose, func(w Write) bool { return w.Packages && during(w) }) && scope.IsPackaging(name):
		return likely
	// A server that was left running would otherwise answer for every later save of the owner's.
	case slices.ContainsFunc(c.loose, func(w Write) bool { w.Background = false; return w.Anywhere && during(w) }):
		return possible
	}
	return none
}

// typedIn returns a test of whether a name could have come from the edits of a file. It is nil if something else may have written it.
func (c claims) typedIn(name string) func(string) bool {
	if !c.edited[name] || c.untyped[name] || c.roams {
		return nil
	}
	for path := range c.named {
		if path == "." || strings.HasPrefix(name+"/", path+"/") {
			return nil
		}
	}
	return func(s string) bool {
		return slices.ContainsFunc(wordSums(s), func(sum uint16) bool { return slices.Contains(c.typed, sum) })
	}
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
