package gitdir

import (
	"fmt"
	"path/filepath"
	"time"
)

// An Identity tells one clone from every other. Commits, remotes and config have no part in it, since any repository
// can have those of another. It is taken from the folder that the clone's work trees share.
type Identity struct {
	// Key stays the same when the folder is renamed, if the file system keeps birth times.
	Key    string    `json:"key"`
	Folder string    `json:"folder"`
	Born   time.Time `json:"born,omitzero"`
	// Plain marks a folder that is no repository.
	Plain bool `json:"plain,omitempty"`
}

// Identify returns the top of the work tree around dir, and its repository's identity.
// Outside a repository, it returns those of dir itself. Dir must be as Resolve returns it.
func Identify(dir string) (root string, id Identity) {
	root = Root(dir)
	if root == "" {
		return dir, IdentifyPlain(dir)
	}
	common := ownCommon(root)
	if common == "" {
		return root, IdentifyPlain(root)
	}
	return root, identify(common, false)
}

// IdentifyPlain returns the identity that a folder has while it is no repository.
func IdentifyPlain(dir string) Identity { return identify(dir, true) }

func identify(folder string, plain bool) Identity {
	inode := Stat(folder)
	id := Identity{Folder: folder, Born: inode.Born, Plain: plain}
	switch {
	case !inode.Born.IsZero(): // A number is used again, but never with the same birth. A device's changes with a boot.
		id.Key = fmt.Sprint(inode.Number, inode.Born.UnixNano())
	case plain:
		id.Key = folder
	default:
		id.Key = fmt.Sprint(folder, " ", firstTime(folder).UnixNano())
	}
	return id
}

// lasting names what git makes with a repository and seldom changes, the most lasting first.
func lasting() []string {
	return []string{"description", "info/exclude", "hooks", "refs", "refs/tags", "objects/info", "config", "HEAD"}
}

func firstTime(folder string) time.Time {
	for _, name := range lasting() {
		if at := modified(filepath.Join(folder, name)); !at.IsZero() {
			return at
		}
	}
	return time.Time{}
}

// A Likeness is what a clone takes along when it is moved to another file system, where it gets another Key.
type Likeness struct {
	Identity
	Taken time.Time `json:"taken"`
	// Times has when some lasting files changed, in microseconds. A move keeps them, and a stranger cannot guess them.
	Times  map[string]int64 `json:"times,omitempty"`
	Reflog reflogMark       `json:"reflog,omitzero"`
}

// Likeness returns how the clone looks now.
func (id Identity) Likeness() Likeness {
	l := Likeness{Identity: id, Taken: time.Now(), Times: map[string]int64{}}
	names := []string{"."}
	if !id.Plain {
		names, l.Reflog = lasting(), markReflog(id.Folder)
	}
	for _, name := range names {
		if at := modified(filepath.Join(id.Folder, name)); !at.IsZero() {
			l.Times[name] = at.UnixMicro()
		}
	}
	return l
}

// IsThere reports whether the clone is still where it was.
func (id Identity) IsThere() bool {
	return !modified(id.Folder).IsZero() && identify(id.Folder, id.Plain).Key == id.Key
}

// Became reports whether the clone has left its place, and is now the other, under a new Key.
func (l Likeness) Became(other Likeness) bool {
	if l.Plain != other.Plain {
		return false
	}
	inPlace := l.Folder == other.Folder && l.Born.Equal(other.Born) // Some file systems number anew on each mount.
	if inPlace && !l.Born.IsZero() {
		return true
	}
	livedBeside := copiesAreNewborn && !other.Born.IsZero() && other.Born.Add(clockTick).Before(l.Taken)
	return !livedBeside && l.sharesTime(other, inPlace) && !l.IsThere() && !l.Reflog.contradicts(other.Folder)
}

// clockTick is the most by which a file's times lag behind the clock.
const clockTick = 10 * time.Millisecond

// sharesTime counts a whole second only in place, since archives and images give many files the same one.
func (l Likeness) sharesTime(other Likeness, inPlace bool) bool {
	for name, at := range l.Times {
		if other.Times[name] == at && (inPlace || at%time.Second.Microseconds() != 0) {
			return true
		}
	}
	return false
}
