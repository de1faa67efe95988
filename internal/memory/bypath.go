package memory

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"beckon/internal/sys/git"
	"beckon/internal/sys/gitdir"
)

// The first release kept no note of places, and named each memory after a path. Such a file keeps its name, and
// goes to the repository that its records show to be theirs.

// nameByPath is, outside a repository, where git init would put one.
func nameByPath(id gitdir.Identity) string {
	if id.Plain {
		return nameOf(filepath.Join(id.Folder, ".git"))
	}
	return nameOf(id.Folder)
}

// findByPath returns the name of a memory that no sighting has and that is this repository's, or "".
func (s *Store) findByPath(all []sighting) (name string, inferred bool, err error) {
	name = nameByPath(s.id)
	taken := slices.ContainsFunc(all, func(t sighting) bool { return t.Memory == name && !t.Inferred })
	if !taken && !s.dir.written(name).IsZero() {
		own, err := s.owns(name)
		if own || err != nil {
			return name, false, err
		}
	}
	var unclaimed []string
	for _, name := range s.dir.names(".db") {
		if !slices.ContainsFunc(all, func(t sighting) bool { return t.Memory == name }) {
			unclaimed = append(unclaimed, name)
		}
	}
	name = s.broughtAlong(unclaimed)
	return name, name != "", nil
}

// owns judges the memory that is named after the repository's own path.
func (s *Store) owns(name string) (bool, error) {
	records, err := s.dir.withHeads(name)
	if errors.Is(err, ErrUnusable) {
		return true, nil // So that its owner is told.
	}
	if err != nil {
		return false, err
	}
	wasThere := !gitdir.Stat(filepath.Dir(s.id.Folder)).Born.After(s.dir.written(name))
	if s.id.Plain {
		return len(records) == 0 && !s.id.Born.After(s.dir.written(name)), nil
	}
	if len(records) == 0 {
		return wasThere, nil
	}
	var heads []string
	for _, r := range records {
		heads = appendNew(heads, r.Head)
	}
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Second)
	defer cancel()
	found := false
	err = git.Repo{Root: s.root}.Blobs(ctx, heads, 0, func(_ int, object git.Blob) bool {
		found = object.Size > 0
		// One that was made since must have the latest. An early commit may be a template's.
		return !found && wasThere
	})
	switch {
	case ctx.Err() != nil:
		return false, fmt.Errorf("look for the commits of %s: %w", s.dir.path(name+".db"), ctx.Err())
	case err != nil: // Git is missing, or refuses the repository.
		return wasThere, nil
	}
	return found, nil
}

// broughtAlong returns the memory that the repository had at a path that it has left, or "". A record must have been
// made on a commit while this very folder stood on it, having just made it, and the folder must have changed since.
func (s *Store) broughtAlong(names []string) (latest string) {
	if len(names) == 0 {
		return ""
	}
	stands, changed := s.id.OwnCommits(), gitdir.Stat(filepath.Dir(s.id.Folder)).Changed
	madeHere := func(r Record) bool {
		return r.Source != Commit && r.Time.After(s.id.Born) && slices.ContainsFunc(stands, func(on gitdir.Stand) bool {
			return on.Commit == r.Head && !r.Time.Before(on.From) && (on.Until.IsZero() || r.Time.Before(on.Until))
		})
	}
	for _, name := range names {
		written := s.dir.written(name)
		if len(stands) == 0 || changed.Before(written) || written.Before(s.dir.written(latest)) {
			continue
		}
		records, _ := s.dir.withHeads(name) // What cannot be read shows nothing.
		if slices.ContainsFunc(records, madeHere) {
			latest = name
		}
	}
	return latest
}

// withHeads returns the latest records of each source that say what HEAD was, newest first.
func (md memoryDir) withHeads(name string) (records []Record, err error) {
	const each = 100
	store := Store{path: md.path(name + ".db")}.WithShortTimeout()
	err = store.view(func(t *tx) error {
		for _, source := range Sources() {
			for _, key := range t.newest(string(source), each) {
				records = append(records, t.load(numberIn(key)).Record)
			}
		}
		return nil
	})
	slices.SortStableFunc(records, func(a, b Record) int { return b.Time.Compare(a.Time) })
	return slices.DeleteFunc(records, func(r Record) bool { return r.Head == "" }), err
}
