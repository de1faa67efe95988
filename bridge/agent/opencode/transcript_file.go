package opencode

import (
	"bufio"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"beckon/bridge/agent/transcript"
	"beckon/internal/sys/sqlite"
)

// transcripts reads the client's database, and what its `export` command prints.
func transcripts() transcript.Format {
	return transcript.Format{
		Client: name,
		Locate: func(home string) (string, string) {
			data := cmp.Or(os.Getenv("XDG_DATA_HOME"), filepath.Join(home, ".local", "share"))
			folder := filepath.Join(data, "opencode")
			database := cmp.Or(os.Getenv("OPENCODE_DB"), "opencode*.db")
			if !filepath.IsAbs(database) {
				database = filepath.Join(folder, database)
			}
			return filepath.Dir(database), filepath.Base(database)
		},
		Sessions: func(s transcript.Session) (found []transcript.Session, err error) {
			if sqlite.Is(s.Path) {
				return storedSessions(s)
			}
			err = readExport(s.Path, func(info exportInfo, _ *export) {
				s.ID, s.Dir = cmp.Or(info.ParentID, info.ID), cmp.Or(info.Directory, info.Location.Directory)
				if info.ParentID != "" {
					s.Subagent = info.ID
				}
				found = []transcript.Session{s}
			})
			return found, err
		},
		Read: func(s transcript.Session, out *transcript.Stream) error {
			r := &reader{out: out}
			if s.Table == v2Sessions {
				return inDatabase(s, func(db *sqlite.DB) error { return r.readStoredV2(db, s) })
			}
			if s.Database != nil {
				return inDatabase(s, func(db *sqlite.DB) error { return r.readStored(db, s.Key()) })
			}
			return readExport(s.Path, func(_ exportInfo, rest *export) { r.readExported(rest) })
		},
	}
}

func inDatabase(s transcript.Session, read func(*sqlite.DB) error) (err error) {
	var db *sqlite.DB
	if s.Database != nil {
		db, err = s.Database.Reopen()
	} else {
		db, err = sqlite.Open(s.Path)
	}
	if err == nil {
		defer db.Close()
		err = read(db)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", s.Path, err)
	}
	return nil
}

// The tables of sessions. OpenCode 2 copies those of OpenCode 1 into its own, and leaves the originals.
const v1Sessions, v2Sessions = "session", "session_v2"

// storedSessions gives a session that is in both tables once: the original, unless it has gone on in the copy.
func storedSessions(file transcript.Session) (sessions []transcript.Session, err error) {
	places := map[string]int{}
	add := func(s transcript.Session) {
		if i, has := places[s.Key()]; !has {
			places[s.Key()] = len(sessions)
			sessions = append(sessions, s)
		} else if s.Changed.After(sessions[i].Changed) {
			sessions[i] = s
		}
	}
	err = inDatabase(file, func(db *sqlite.DB) error {
		file.Shared, file.Database, file.Size = true, db, 0
		tables := slices.DeleteFunc([]string{v1Sessions, v2Sessions}, func(t string) bool { return !db.Has(t) })
		if len(tables) == 0 {
			return errors.New("the database has no table of OpenCode's sessions")
		}
		for _, file.Table = range tables {
			err := db.Each(file.Table, func(row sqlite.Row) error {
				add(sessionIn(file, row))
				return nil
			})
			if err != nil {
				return err
			}
		}
		return nil
	})
	return sessions, err
}

func sessionIn(s transcript.Session, row sqlite.Row) transcript.Session {
	s.ID, s.Dir, s.Changed = row.Text("id"), row.Text("directory"), millis(row.Int("time_updated"))
	if parent := row.Text("parent_id"); parent != "" {
		s.ID, s.Subagent = parent, s.ID
	}
	if row.Text("fork_session_id") != "" {
		s.Forked = millis(row.Int("time_created"))
	}
	return s
}

func (r *reader) readStored(db *sqlite.DB, session string) error {
	return db.Where("message", "session_id", session, func(row sqlite.Row) error {
		info, ok := transcript.Decode[messageInfo]([]byte(row.Text("data")))
		if !ok {
			r.out.Skipped.Broken++
			return nil
		}
		m := message{Info: info}
		err := db.Where("part", "message_id", row.Text("id"), func(row sqlite.Row) error {
			if part, ok := transcript.Decode[messagePart]([]byte(row.Text("data"))); ok {
				m.Parts = append(m.Parts, part)
			} else {
				r.out.Skipped.Broken++
			}
			return nil
		})
		if err != nil {
			return err
		}
		r.take(m)
		return r.out.Err()
	})
}

type exportInfo struct {
	ID, ParentID, Directory string
	// Location is where OpenCode 2 has the folder.
	Location struct{ Directory string }
}

// An export is one JSON object, which is decoded a message at a time.
type export struct {
	*json.Decoder
	room *io.LimitedReader
}

// readExport calls read with the session's description and the rest of the file, if it begins as an export does.
func readExport(path string, read func(exportInfo, *export)) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	buffered := bufio.NewReader(file)
	if err := transcript.SkipBOM(buffered); err != nil {
		return fmt.Errorf("%s %w", path, err)
	}
	room := &io.LimitedReader{R: buffered, N: transcript.MaxRow}
	e, info := &export{json.NewDecoder(room), room}, exportInfo{}
	if e.skip(json.Delim('{'), "info") && transcript.IsUsable(e.Decode(&info)) && info.ID != "" {
		read(info, e)
	}
	return nil
}

func (e *export) skip(tokens ...json.Token) bool {
	for _, want := range tokens {
		if got, _ := e.Token(); got != want {
			return false
		}
	}
	return true
}

// readExported stops at a message that is broken, since nothing then marks where the next begins.
func (r *reader) readExported(e *export) {
	whole := e.skip("messages", json.Delim('['))
	for whole && e.More() && r.out.Open() {
		var m struct { // It is of one version or the other.
			message
			v2Message
		}
		e.room.N = transcript.MaxRow
		whole = transcript.IsUsable(e.Decode(&m))
		if whole && m.Type != "" {
			r.takeV2(m.v2Message)
		} else if whole {
			r.take(m.message)
		}
	}
	if !whole || !e.skip(json.Delim(']')) {
		r.out.Skipped.Broken++
	}
}
