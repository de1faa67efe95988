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

	// Database is the closed one in which a Shared session was found.
	Database *sqlite.DB `json:"-"`
	// Table lists it there. Forked, if set, is when it began as a copy of another.
	Table  string    `json:"-"`
	Forked time.Time `json:"-"`

	format *Format
}

// Key picks the session out of a shared file, for Open.
func (s Session) Key() string { return cmp.Or(s.Subagent, s.ID) }

// Format is one client's way of keeping sessions.
type Format struct {
	Client string
	// Locate says where they are kept, given the user's home, and which files in there hold them.
	Locate func(home string) (folder, pattern string)
	// Sessions returns those in a file, which it is given as a Session. It finds none in another client's.
	Sessions func(file Session) ([]Session, error)
	Read     func(s Session, out *Stream) error
}

// File is the session in a file that is taken to be of this format, whatever it holds.
func (f Format) File(path string) Session { return Session{Client: f.Client, Path: path, format: &f} }

// Found is what one client has recorded.
type Found struct {
	// Folder is where beckon looked.
	Folder string
	// Sessions are in the order of their last change.
	Sessions []Session
	// Problems says what could not be read. A missing folder is none.
	Problems []error
}

// Find returns the client's sessions that have changed since a time.
func (f Format) Find(ctx context.Context, since time.Time) (Found, error) {
	home, err := os.UserHomeDir()
	if err != nil {
		return Found{}, err
	}
	folder, pattern := f.Locate(home)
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
		sessions, err := sessionsIn(path, f)
		if err != nil {
			found.Problems = append(found.Problems, err)
		}
		recent := slices.DeleteFunc(sessions, func(s Session) bool { return s.Changed.Before(since) })
		found.Sessions = append(found.Sessions, recent...)
		return ctx.Err()
	}, doublestar.WithFilesOnly())
	slices.SortStableFunc(found.Sessions, func(a, b Session) int { return a.Changed.Compare(b.Changed) })
	return found, err
}

// ErrWhich means that a file holds several sessions, and none was named.
var ErrWhich = errors.New("holds several sessions")

// Open recognises a transcript of any of these formats by its content. The key may be empty, unless the file holds
// several sessions.
func Open(formats []Format, path, key string) (Session, error) {
	sessions, err := sessionsIn(path, formats...)
	i := slices.IndexFunc(sessions, func(s Session) bool { return key == "" || key == s.Key() })
	switch {
	case err != nil:
		return Session{}, err
	case len(sessions) == 0:
		var clients []string
		for _, f := range formats {
			clients = append(clients, f.Client)
		}
		known := strings.Join(clients, ", ")
		return Session{}, fmt.Errorf("%s holds no session that beckon can read; it knows those of: %s", path, known)
	case i < 0:
		return Session{}, fmt.Errorf("%s holds no session %q", path, key)
	case key == "" && len(sessions) > 1:
		latest := slices.MaxFunc(sessions, func(a, b Session) int { return a.Changed.Compare(b.Changed) })
		return Session{}, fmt.Errorf("%s %w, of which the latest is %s", path, ErrWhich, latest.Key())
	}
	return sessions[i], nil
}

func sessionsIn(path string, candidates ...Format) ([]Session, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s is not a regular file", path)
	}
	for _, f := range candidates {
		file := f.File(path)
		file.Changed, file.Size = info.ModTime(), info.Size()
		if sessions, err := f.Sessions(file); len(sessions) > 0 || err != nil {
			return sessions, err
		}
	}
	return nil, nil
}

// DescribedBy finds a file's one session in the first row that describe accepts.
func DescribedBy[Row any](describe func(Row, *Session) bool) func(Session) ([]Session, error) {
	const maxPreamble = 1000
	return func(s Session) (found []Session, err error) {
		rows := 0
		err = eachRow(s.Path, func(data []byte) bool {
			if LooksWhole(data) { // Most lines of an export are not, and each failure to decode one has its cost.
				if row, ok := Decode[Row](data); ok && describe(row, &s) {
					found = []Session{s}
				}
			}
			rows++
			return found == nil && rows < maxPreamble
		})
		return found, err
	}
}
