package opencode

import (
	"bufio"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"beckon/bridge/agent/transcript"
	"beckon/internal/sys/sqlite"
)

// transcripts reads the client's database, and what `opencode export` prints.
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
				s.ID, s.Dir = cmp.Or(info.ParentID, info.ID), info.Directory
				if info.ParentID != "" {
					s.Subagent = info.ID
				}
				found = []transcript.Session{s}
			})
			return found, err
		},
		Read: func(s transcript.Session, out *transcript.Stream) error {
			r := &reader{out: out}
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

func storedSessions(file transcript.Session) (sessions []transcript.Session, err error) {
	err = inDatabase(file, func(db *sqlite.DB) error {
		return db.Each("session", func(row sqlite.Row) error {
			s := file
			s.Shared, s.Database, s.Size = true, db, 0
			s.ID, s.Dir, s.Changed = row.Text("id"), row.Text("directory"), millis(row.Int("time_updated"))
			if parent := row.Text("parent_id"); parent != "" {
				s.ID, s.Subagent = parent, s.ID
			}
			sessions = append(sessions, s)
			return nil
		})
	})
	return sessions, err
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

type exportInfo struct{ ID, ParentID, Directory string }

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
		var m message
		e.room.N = transcript.MaxRow
		whole = transcript.IsUsable(e.Decode(&m))
		if whole {
			r.take(m)
		}
	}
	if !whole || !e.skip(json.Delim(']')) {
		r.out.Skipped.Broken++
	}
}
