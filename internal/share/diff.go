package share

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"time"

	"beckon/internal/sys/git"
	"beckon/internal/sys/gitdir"
)

// Change is how a work tree differs from where a session found it.
type Change struct {
	// Diff is unified and masked. It names each file that is left out, with the reason.
	Diff string
	// Files counts all that differ, and LeftOut those of them whose lines are not shown.
	Files, LeftOut int
	Added, Removed int
	// Since is the start of the id of the commit that it is from, or "" before the first commit.
	Since string
	// Committed means that commits are part of it, and Partial that commits before a pull or a switch may not be.
	Committed, Partial bool
}

// Diff returns what is not committed, untracked files too, with what was committed since a moment, if that is not zero.
// With a path, which is taken literally, it covers only that file or folder.
func (b Bounds) Diff(ctx context.Context, since time.Time, typed string) (Change, error) {
	if b.repo.Root == "" {
		return Change{}, errors.New("that session works in no git repository")
	}
	change, files, err := b.changedFiles(ctx, since)
	if err != nil {
		return change, err
	}
	if typed != "" {
		files, err = b.narrow(files, typed)
		if err != nil {
			return change, about(typed, err)
		}
	}
	return change, b.compare(ctx, files, &change)
}

// changedFiles returns, by name, each file that may differ. Only Path, Old and Nested are used.
func (b Bounds) changedFiles(ctx context.Context, since time.Time) (change Change, files []git.Delta, err error) {
	const shortID = 7
	status, err := b.repo.Status(ctx)
	if err != nil {
		return change, nil, err
	}
	byPath := map[string]git.Delta{}
	for _, e := range status.Entries {
		byPath[e.Path] = git.Delta{Path: e.Path, Old: e.Blob, Nested: e.Nested}
	}
	base := status.Head
	if stretch, found := gitdir.StretchSince(b.repo.Root, since); found && !since.IsZero() {
		base, change.Partial = stretch.Base, stretch.Broken
	}
	if base != status.Head {
		committed, err := b.repo.Diff(ctx, base, status.Head)
		if err != nil {
			return change, nil, err
		}
		for _, d := range committed {
			byPath[d.Path] = d
		}
	}
	change.Since, change.Committed = base[:min(len(base), shortID)], base != status.Head
	for _, path := range slices.Sorted(maps.Keys(byPath)) {
		files = append(files, byPath[path])
	}
	return change, files, nil
}

// narrow keeps the files at or under a path. That may be one which has been deleted.
func (b Bounds) narrow(files []git.Delta, typed string) ([]git.Delta, error) {
	for _, path := range b.readings(typed) {
		name, inside := b.repo.Name(path)
		isOther := func(d git.Delta) bool {
			return !inside || name != "." && d.Path != name && !strings.HasPrefix(d.Path, name+"/")
		}
		named := slices.DeleteFunc(slices.Clone(files), isOther)
		switch {
		case len(named) == 0 && !exists(path):
		case !inside:
			return nil, b.errOutside()
		default:
			return named, b.checkName(b.repo.Path(name))
		}
	}
	return nil, ErrNotFound
}
