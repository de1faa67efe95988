package transcript

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/bmatcuk/doublestar/v4"
)

// Session is one recorded session, or the part of one that a subagent did.
type Session struct {
	Client string `json:"client"`
	// ID is the id that the client gives its hooks. A subagent has its parent's.
	ID       string `json:"session"`
	Subagent string `json:"subagent,omitempty"`
	// Dir is the folder that it began in, or empty if that is not recorded.
	Dir  string `json:"dir"`
	Path string `json:"path"`
	// Changed and Size move on as the session does.
	Changed time.Time `json:"changed"`
	Size    int64     `json:"-"`
}

// A client is one agent's way of keeping sessions.
type client struct {
	name string
	// folder is where they are kept, given the user's home, and pattern matches them in it.
	folder  func(home string) string
	pattern string
	// describe fills in a session from a row, and reports whether that row was this client's and said enough.
	describe func(row []byte, s *Session) bool
	read     func(s Session, out *stream) error
}

func clients() []client { return []client{claudeClient()} }

// Clients returns the names of those whose sessions can be read.
func Clients() (names []string) {
	for _, c := range clients() {
		names = append(names, c.name)
	}
	return names
}

func clientNamed(name string) (client, error) {
	i := slices.Index(Clients(), name)
	if i < 0 {
		return client{}, fmt.Errorf("unknown agent %q; beckon reads the sessions of: %s", name, strings.Join(Clients(), ", "))
	}
	return clients()[i], nil
}

// Found is what one client has recorded.
type Found struct {
	// Folder is where beckon looked.
	Folder string
	// Sessions are in the order of their last change.
	Sessions []Session
	// Problems says what could not be read. A missing folder is none.
	Problems []error
}

// Find returns a client's sessions that have changed since a time.
func Find(ctx context.Context, name string, since time.Time) (Found, error) {
	c, err := clientNamed(name)
	if err != nil {
		return Found{}, err
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return Found{}, err
	}
	found := Found{Folder: c.folder(home)}
	if _, err := os.ReadDir(found.Folder); err != nil {
		if !errors.Is(err, fs.ErrNotExist) {
			found.Problems = append(found.Problems, err)
		}
		return found, nil
	}
	err = doublestar.GlobWalk(os.DirFS(found.Folder), c.pattern, func(name string, _ fs.DirEntry) error {
		path := filepath.Join(found.Folder, name)
		if info, err := os.Stat(path); err != nil || info.ModTime().Before(since) {
			return nil
		}
		switch s, err := open(path, c); {
		case err == nil:
			found.Sessions = append(found.Sessions, s)
		case !errors.Is(err, errNoSession): // A client leaves such a file when it is closed before the first prompt.
			found.Problems = append(found.Problems, err)
		}
		return ctx.Err()
	}, doublestar.WithFilesOnly())
	slices.SortStableFunc(found.Sessions, func(a, b Session) int { return a.Changed.Compare(b.Changed) })
	return found, err
}

// Open recognises a transcript of any client by its content.
func Open(path string) (Session, error) { return open(path, clients()...) }

var errNoSession = errors.New("holds no session that beckon can read")

func open(path string, candidates ...client) (Session, error) {
	// maxPreamble is how many rows may come before the first that says whose session this is.
	const maxPreamble = 1000
	info, err := os.Stat(path)
	if err != nil {
		return Session{}, err
	}
	if !info.Mode().IsRegular() {
		return Session{}, fmt.Errorf("%s is not a regular file", path)
	}
	s, rows := Session{Path: path, Changed: info.ModTime(), Size: info.Size()}, 0
	err = eachRow(path, func(row []byte) bool {
		if i := slices.IndexFunc(candidates, func(c client) bool { return c.describe(row, &s) }); i >= 0 {
			s.Client = candidates[i].name
		}
		rows++
		return s.Client == "" && rows < maxPreamble
	})
	if err == nil && s.Client == "" {
		err = fmt.Errorf("%s %w", path, errNoSession)
	}
	return s, err
}
