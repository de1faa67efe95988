package turn

import (
	"context"
	"os"
	"path"
	"path/filepath"
	"slices"
	"time"

	"github.com/djherbis/times"

	"beckon/detect/scope"
	"beckon/internal/sys/git"
)

// attribute leaves out another session's candidates, and sets apart those that no call explains:
// the owner may be editing too.
func (t *Turn) attribute(candidates []candidate, ours, theirs claims, r *Report) (own, unexplained []candidate) {
	for _, c := range candidates {
		mine, other := certain, none // Without hooks, the turn's own calls are unknown.
		if t.IsHooked() {
			mine, other = ours.on(c), theirs.on(c)
		}
		c.claim = mine
		hasTime := c.left == nil // A switch of branch resets the time of a file that it leaves.
		switch {
		case other > mine:
		case mine == none && (hasTime || len(ours.all) == 0):
			unexplained = append(unexplained, c)
		case c.mixed:
			const reason = "not checked: " + mixedIn
			r.addFile(scope.File{Path: c.path, Verdict: scope.Unverified, Reason: reason, Gap: mixedIn})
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
	// possible rests only on when the file changed.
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
	typed   map[uint16]bool
	untyped map[string]bool
	// roams means that some call could have written a manifest without naming it.
	roams bool
}

func (t *Turn) claimsOf(writes []Write) claims {
	repo := git.Repo{Root: t.Root}
	c := claims{
		repo: repo, began: t.Began, all: writes,
		edited: map[string]bool{}, named: map[string][]Write{}, typed: map[uint16]bool{}, untyped: map[string]bool{},
	}
	// Naming a path reads the disk, so they are gathered first.
	isUntyped, byPath, byDir := map[string]bool{}, map[string][]Write{}, map[string][]Write{}
	for _, w := range writes {
		for _, path := range w.Edited {
			isUntyped[path] = isUntyped[path] || w.Typed[path] == nil
			for _, sum := range w.Typed[path] {
				c.typed[sum] = true
			}
		}
		for _, path := range w.Paths {
			byPath[path] = append(byPath[path], w)
		}
		if w.Anywhere || w.Packages {
			c.roams = true
			byDir[w.Dir] = append(byDir[w.Dir], w)
		}
	}
	for path, writes := range byPath {
		if name, inside := repo.Name(path); inside {
			c.named[name] = append(c.named[name], writes...)
		}
	}
	for dir, writes := range byDir {
		if _, inside := repo.Name(filepath.Join(dir, "file")); inside {
			c.loose = append(c.loose, writes...)
		}
	}
	for path, untyped := range isUntyped {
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
	for _, dir := range foldersOf(name) {
		writes := c.named[dir]
		if len(writes) > 0 && dir != "." && file.isNew() {
			writes = c.all
		}
		if slices.ContainsFunc(writes, during) {
			return likely
		}
	}
	installs := func(w Write) bool { return w.Packages && during(w) }
	roams := func(w Write) bool {
		// A server that was left running would otherwise answer for each later save of the owner's.
		w.Background = false
		return w.Anywhere && during(w)
	}
	switch {
	case scope.IsPackaging(name) && slices.ContainsFunc(c.loose, installs):
		return likely
	case slices.ContainsFunc(c.loose, roams):
		return possible
	}
	return none
}

// foldersOf returns each folder that holds the file, down to ".".
func foldersOf(name string) (dirs []string) {
	for name != "." && name != "/" {
		name = path.Dir(name)
		dirs = append(dirs, name)
	}
	return dirs
}

// reaches reports whether a command named the file, or a folder that holds it.
func (c claims) reaches(name string) bool {
	return slices.ContainsFunc(append(foldersOf(name), name), func(named string) bool { return c.named[named] != nil })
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
