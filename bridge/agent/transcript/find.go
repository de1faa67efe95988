package transcript

import (
	"cmp"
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

	"beckon/internal/sys/sqlite"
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
	// Shared means that the file holds other sessions too.
	Shared bool `json:"shared,omitempty"`
	// Changed and Size move on as the session does.
	Changed time.Time `json:"changed"`
	Size    int64     `json:"-"`

	// database is the closed one in which a Shared session was found.
	database *sqlite.DB
}

// Key picks the session out of a shared file, for Open.
func (s Session) Key() string { return cmp.Or(s.Subagent, s.ID) }

// A client is one agent's way of keeping sessions.
type client struct {
	name string
	// locate says where they are kept, given the user's home, and which files in there hold them.
	locate func(home string) (folder, pattern string)
	// sessions returns those in a file, which it is given as a Session. It finds none in another client's.
	sessions func(file Session) ([]Session, error)
	read     func(s Session, out *stream) error
}

func clients() []client {
	return []client{claudeClient(), codexClient(), geminiClient(), opencodeClient()}
}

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
	folder, pattern := c.locate(home)
	found := Found{Folder: folder}
	if _, err := os.ReadDir(found.Folder); err != nil {
		if !errors.Is(err, fs.ErrNotExist) {
			found.Problems = append(found.Problems, err)
		}
		return found, nil
	}
	err = doublestar.GlobWalk(os.DirFS(found.Folder), pattern, func(name string, _ fs.DirEntry) error {
		path := filepath.Join(found.Folder, name)
		// A database's own time lags behind its log's.
		if info, err := os.Stat(path); err != nil || info.ModTime().Before(since) && filepath.Ext(path) == ".jsonl" {
			return nil
		}
		sessions, err := sessionsIn(path, c)
		if err != nil {
			found.Problems = append(found.Problems, err)
		}
		found.Sessions = append(found.Sessions, slices.DeleteFunc(sessions, func(s Session) bool { return s.Changed.Before(since) })...)
		return ctx.Err()
	}, doublestar.WithFilesOnly())
	slices.SortStableFunc(found.Sessions, func(a, b Session) int { return a.Changed.Compare(b.Changed) })
	return found, err
}

// ErrWhich means that a file holds several sessions, and none was named.
var ErrWhich = errors.New("holds several sessions")

// Open recognises a transcript of any client by its content. The key may be empty, unless the file holds several sessions.
func Open(path, key string) (Session, error) {
	sessions, err := sessionsIn(path, clients()...)
	i := slices.IndexFunc(sessions, func(s Session) bool { return key == "" || key == s.Key() })
	switch {
	case err != nil:
		return Session{}, err
	case len(sessions) == 0:
		return Session{}, fmt.Errorf("%s holds no session that beckon can read; it knows those of: %s", path, strings.Join(Clients(), ", "))
	case i < 0:
		return Session{}, fmt.Errorf("%s holds no session %q", path, key)
	case key == "" && len(sessions) > 1:
		latest := slices.MaxFunc(sessions, func(a, b Session) int { return a.Changed.Compare(b.Changed) })
		return Session{}, fmt.Errorf("%s %w, of which the latest is %s", path, ErrWhich, latest.Key())
	}
	return sessions[i], nil
}

func sessionsIn(path string, candidates ...client) ([]Session, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s is not a regular file", path)
	}
	for _, c := range candidates {
		if sessions, err := c.sessions(Session{Client: c.name, Path: path, Changed: info.ModTime(), Size: info.Size()}); len(sessions) > 0 || err != nil {
			return sessions, err
		}
	}
	return nil, nil
}

// describedBy finds a file's one session in the first row that describe accepts.
func describedBy[Row any](describe func(Row, *Session) bool) func(Session) ([]Session, error) {
	const maxPreamble = 1000
	return func(s Session) (found []Session, err error) {
		rows := 0
		err = eachRow(s.Path, func(data []byte) bool {
			if row, ok := decode[Row](data); ok && describe(row, &s) {
				found = []Session{s}
			}
			rows++
			return found == nil && rows < maxPreamble
		})
		return found, err
	}
}
