package memory

import (
	"maps"
	"path/filepath"
	"slices"
	"time"

	"beckon/internal/sys/gitdir"
	"beckon/internal/sys/lockfile"
)

// For returns the memory, under beckon's state folder, of the repository around dir, which all its work trees share.
// Outside a repository, the folder has its own. For a folder that is gone, it is that of the last one there.
// It reads one small file, unless the repository is new to this place.
// The given secrets are masked, along with the common kinds.
func For(stateDir, dir string, secrets ...string) *Store {
	dir = gitdir.Resolve(dir)
	if isGone(dir) {
		return At(stateDir, dir, time.Now(), secrets...)
	}
	s := &Store{dir: memoryDirIn(stateDir), secrets: secrets}
	s.root, s.id = gitdir.Identify(dir)
	t, known := s.dir.place(s.root).holder(s.id)
	switch {
	case known:
	case isGone(stateDir): // There is nothing to find, and the first write notes the place.
		t.Memory = nameByPath(s.id)
	default:
		t, s.err = s.settle()
	}
	s.path = s.dir.path(t.Memory + ".db")
	return s
}

// At is For the repository that was around dir at an earlier time. It may since have moved, or given way to another.
func At(stateDir, dir string, when time.Time, secrets ...string) *Store {
	md, dir := memoryDirIn(stateDir), gitdir.Resolve(dir)
	absent := func(root, name string) *Store {
		return &Store{dir: md, path: md.path(name + ".db"), root: root, secrets: secrets}
	}
	root, id := gitdir.Identify(dir)
	for folder := dir; ; folder = filepath.Dir(folder) {
		present := folder == root && !isGone(root)
		t, seen := md.place(folder).sightingAt(when)
		byPath := nameOf(filepath.Join(folder, ".git"))
		switch {
		case seen && present && t.Key == id.Key:
			return For(stateDir, root, secrets...)
		case seen && (!t.Plain || folder == dir):
			return absent(folder, t.Memory)
		case present && !gitdir.Stat(root).Born.After(when):
			return For(stateDir, root, secrets...)
		case present && For(stateDir, root).memoryName() != byPath: // It was made since, so it is another.
			return absent(folder, byPath)
		case present:
			return absent(folder, nameOf(byPath))
		case isGone(folder) && !md.written(byPath).IsZero() && len(md.place(folder).Sightings) == 0:
			return absent(folder, byPath)
		case folder == filepath.Dir(folder):
			return absent(dir, nameOf(filepath.Join(dir, ".git")))
		}
	}
}

func (md memoryDir) lock(timeout time.Duration) (release func(), err error) {
	return lockfile.Acquire(md.path("places.lock"), timeout)
}

// settle finds the memory of a repository that is new to its place, and notes it there.
// With an error it names one that is nobody's.
func (s *Store) settle() (sighting, error) {
	nobody := sighting{Memory: nameOf(s.id.Key)}
	release, err := s.dir.lock(lockTimeout)
	if err != nil {
		return nobody, err
	}
	defer release()
	p := s.dir.place(s.root)
	if t, known := p.holder(s.id); known { // Another process was first.
		return t, nil
	}
	all, t := s.dir.sightings(), s.newSighting()
	t.Memory = recognise(t, all)
	if t.Memory == "" {
		t.Memory, t.Inferred, err = s.findByPath(all)
	}
	if err != nil {
		return nobody, err
	}
	if t.Memory == "" {
		t.Memory = s.unusedName(all)
	}
	p.Sightings = append(s.dir.needed(p, all), t)
	_ = s.dir.savePlace(p) // Reading works without it, and a write tries again.
	return t, nil
}

func (s *Store) newSighting() sighting {
	return sighting{Likeness: s.id.Likeness(), Since: time.Now(), Tree: gitdir.IdentifyPlain(s.root).Key}
}

// recognise returns the memory of the sighting that the newcomer is, or "". The last seen are first in all.
func recognise(newcomer sighting, all []sighting) string {
	ofRepository := map[string]bool{}
	for _, t := range all {
		if t.Key == newcomer.Key {
			return t.Memory
		}
		ofRepository[t.Memory] = ofRepository[t.Memory] || !t.Plain
	}
	tried := map[string]bool{}
	for _, t := range all {
		sameFolder := t.Tree == newcomer.Tree
		switch {
		case sameFolder && newcomer.Plain: // Such as a work tree whose repository has moved away from it.
			return t.Memory
		case sameFolder && !ofRepository[t.Memory]: // It has had its git init.
			return t.Memory
		case tried[t.Memory] || t.Plain && ofRepository[t.Memory]:
		case t.Became(newcomer.Likeness):
			return t.Memory
		default:
			tried[t.Memory] = true // It has left its earlier places, so a copy would pass for it by those.
		}
	}
	return ""
}

func (s *Store) unusedName(all []sighting) string {
	name := nameByPath(s.id)
	for !s.dir.written(name).IsZero() || slices.ContainsFunc(all, func(t sighting) bool { return t.Memory == name }) {
		name = nameOf(name + s.id.Key)
	}
	return name
}

// notePlace comes before each write. It keeps the likeness fresh, by which the repository is known after a move.
func (s *Store) notePlace() error {
	if s.id.Key == "" || !s.id.IsThere() {
		return nil
	}
	now := s.newSighting()
	t, known := s.dir.place(s.root).holder(s.id)
	if known && t.Reflog == now.Reflog && maps.Equal(t.Times, now.Times) {
		return nil
	}
	release, err := s.dir.lock(s.file().Timeout)
	if err != nil {
		if known { // The last likeness will do.
			return nil
		}
		return err
	}
	defer release()
	p := s.dir.place(s.root)
	if _, known := p.holder(s.id); known {
		p.Sightings[len(p.Sightings)-1].Likeness = now.Likeness
	} else {
		now.Memory = s.memoryName()
		p.Sightings = append(p.Sightings, now)
	}
	return s.dir.savePlace(p)
}
