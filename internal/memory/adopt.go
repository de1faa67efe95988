package memory

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"beckon/internal/sys/gitdir"
)

// Former returns the memory of the latest other repository that was seen at dir, which need not exist any more.
func (s *Store) Former(dir string) (*Store, error) {
	dir = gitdir.Resolve(dir)
	names := []string{nameOf(filepath.Join(dir, ".git"))}
	for _, t := range s.dir.place(dir).Sightings {
		names = append(names, t.Memory)
	}
	for _, name := range slices.Backward(names) {
		if name != s.memoryName() && !s.dir.written(name).IsZero() {
			return &Store{dir: s.dir, path: s.dir.path(name + ".db"), root: dir, secrets: s.secrets}, nil
		}
	}
	return nil, fmt.Errorf("no other repository has had memory at %s; give the top folder that it had", dir)
}

// Adopt makes another memory this repository's, in all its work trees, and returns it. Any repository that
// has it keeps it too. What this one has remembered is added to it, and its own file is removed.
func (s *Store) Adopt(other *Store) (*Store, error) {
	if s.id.Key == "" {
		return nil, errors.New("this folder no longer exists")
	}
	if err := s.notePlace(); err != nil {
		return nil, err
	}
	adopted := *s
	adopted.path = other.path
	// A file that cannot be used must not take the place of one that can.
	onlyOpen := func(*tx) error { return nil }
	if err := errors.Join(s.view(onlyOpen), other.view(onlyOpen)); err != nil {
		return nil, err
	}
	if err := s.handOver(other); err != nil {
		return nil, err
	}
	if err := s.dir.rename(s.memoryName(), other.memoryName()); err != nil {
		return nil, err
	}
	if err := s.handOver(other); err != nil { // A hook may have written meanwhile.
		return nil, err
	}
	return &adopted, s.remove()
}

// rename points every sighting that has one memory at another.
func (md memoryDir) rename(from, to string) error {
	release, err := md.lock(lockTimeout)
	if err != nil {
		return err
	}
	defer release()
	for _, name := range md.names(".place") {
		p, changed := md.readPlace(name), false
		for i, t := range p.Sightings {
			if t.Memory == from {
				p.Sightings[i].Memory, changed = to, true
			}
		}
		if !changed {
			continue
		}
		if err := md.savePlace(p); err != nil {
			return err
		}
	}
	return nil
}

// handOver leaves out what a replay of git has read, since only another one can index its diffs again.
func (s *Store) handOver(to *Store) error {
	var records []Record
	err := s.Each(func(r Record) error {
		if r.Source != Commit && r.Source != Changelog {
			records = append(records, r)
		}
		return nil
	})
	if err != nil {
		return err
	}
	if _, err := to.Add(records...); err != nil {
		return err
	}
	return s.handOverForgotten(to)
}

func (s *Store) handOverForgotten(to *Store) error {
	forgotten := map[string][]byte{}
	err := s.view(func(t *tx) error {
		return t.bucket(forgottenBucket).ForEach(func(key, value []byte) error {
			forgotten[string(key)] = slices.Clone(value)
			return nil
		})
	})
	if err != nil || len(forgotten) == 0 {
		return err
	}
	return to.update(func(t *tx) error {
		for key, value := range forgotten {
			t.put(forgottenBucket, []byte(key), value)
		}
		return nil
	})
}

func (s *Store) remove() error {
	return errors.Join(os.RemoveAll(s.path), os.RemoveAll(s.path+".trail"))
}
