package turn

import (
	"errors"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"time"

	"beckon/detect/scope"
)

// Settled reports whether all of the turn's work has been checked, and no risk is with the agent or the owner.
func (t *Turn) Settled() bool {
	r := t.Review
	return !r.Due && len(r.SentBack)+len(r.Raised) == 0 && t.Writes().Count() <= r.Writes
}

func (store Store) hasCopies() bool {
	_, err := os.Stat(store.copies())
	return err == nil
}

// DropCopies deletes the copies of dirty files.
func (store Store) DropCopies() error { return os.RemoveAll(store.copies()) }

// DropCopiesIfSettled is for a turn that has ended.
func (store Store) DropCopiesIfSettled() error {
	if !store.hasCopies() {
		return nil
	}
	t, err := store.Load()
	if errors.Is(err, ErrNoBaseline) || err == nil && t.Settled() {
		return store.DropCopies()
	}
	return err
}

// dirtyFiles gives each snapshot by its path from the outermost root.
func (t *Turn) dirtyFiles() iter.Seq2[string, snapshot] {
	return func(yield func(string, snapshot) bool) {
		for _, tree := range t.Trees {
			for name, s := range tree.Dirty {
				if !yield(tree.Prefix+name, s) {
					return
				}
			}
		}
	}
}

func (s snapshot) wasCopied() bool { return s.Digest != "" && s.Opaque == "" }

func (t *Turn) lacksCopy(s snapshot) bool {
	if !s.wasCopied() {
		return false
	}
	_, err := os.Stat(filepath.Join(t.store.copies(), s.Digest))
	return err != nil
}

// LacksCopies reports whether any that the baseline took is gone.
func (t *Turn) LacksCopies() bool {
	for _, s := range t.dirtyFiles() {
		if t.lacksCopy(s) {
			return true
		}
	}
	return false
}

// CopyAgain makes up for the dropped copies of files that are still as they were at the prompt.
func (t *Turn) CopyAgain() {
	c := copier{Store: t.store, until: time.Now().Add(promptTimeout), used: map[string]bool{}}
	for name, s := range t.dirtyFiles() {
		if !t.lacksCopy(s) || time.Now().After(c.until) {
			continue
		}
		if now := readFile(filepath.Join(t.Root, filepath.FromSlash(name))); now.digest == s.Digest {
			c.keep(name, now) // If it fails, a change to the file is reported as not checked.
		}
	}
}

// A verdict is one file's, and holds for as long as the file is in that state.
type verdict struct {
	State string
	File  scope.File
	// These are the parts that a File does not store.
	Risks, Seals []string
	From, Gap    string
}

// keepVerdicts lets `beckon report` give the same result once the copies are gone.
func (t *Turn) keepVerdicts(changes []change, files []scope.File) {
	t.Verdicts = nil
	copied := false
	for _, s := range t.dirtyFiles() {
		copied = copied || s.wasCopied()
	}
	for _, c := range changes {
		i := slices.IndexFunc(files, func(f scope.File) bool { return f.Path == c.Path })
		if copied && i >= 0 && c.after != "" {
			f := files[i]
			t.Verdicts = append(t.Verdicts, verdict{c.after, f, f.Risks, f.Seals, f.From, t.store.mask(f.Gap)})
		}
	}
}

// restoreVerdicts covers every file that is as it was, since a file is judged partly by the others.
// The judged changes begin with the same files as the changes.
func (t *Turn) restoreVerdicts(changes []change, files []scope.File, judged []scope.Change) {
	if len(t.Verdicts) == 0 || !slices.ContainsFunc(changes, func(c change) bool { return c.Opaque == notCopied }) ||
		!t.LacksCopies() {
		return
	}
	for _, v := range t.Verdicts {
		c := slices.IndexFunc(changes, func(c change) bool { return c.Path == v.File.Path && c.after == v.State })
		f := slices.IndexFunc(files, func(f scope.File) bool { return f.Path == v.File.Path })
		if c < 0 || f < 0 {
			continue
		}
		files[f] = v.File
		files[f].Risks, files[f].Seals, files[f].From, files[f].Gap = v.Risks, v.Seals, v.From, v.Gap
		if judged[c].Opaque == notCopied {
			judged[c].Opaque = settled
		}
	}
}
