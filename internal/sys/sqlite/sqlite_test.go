package sqlite_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"beckon/internal/sys/sqlite"
	"beckon/internal/test/testkit"
)

// fixture returns what testdata/make.py wrote.
func fixture(t testing.TB) (database, log []byte) {
	t.Helper()
	database, err := os.ReadFile("testdata/notes.db")
	testkit.Check(t, err)
	log, err = os.ReadFile("testdata/notes.db-wal")
	testkit.Check(t, err)
	return database, log
}

func topic(t testing.TB, dir string, database, log []byte, name string) (rows []sqlite.Row, err error) {
	t.Helper()
	path := filepath.Join(dir, "notes.db")
	testkit.Check(t, os.WriteFile(path, database, 0o600))
	testkit.Check(t, os.WriteFile(path+"-wal", log, 0o600))
	db, err := sqlite.Open(path)
	if err != nil {
		return nil, err
	}
	defer db.Close()
	err = db.Where("note", "topic", name, func(r sqlite.Row) error { rows = append(rows, r); return nil })
	return rows, err
}

func TestWhereGivesEveryRowInOrder(t *testing.T) {
	database, log := fixture(t)
	for first := range 7 {
		rows, err := topic(t, t.TempDir(), database, log, fmt.Sprint("topic", first))
		if err != nil || len(rows) != 100 {
			t.Fatalf("topic %d has %d rows: %v", first, len(rows), err)
		}
		for i, r := range rows {
			n, times := first+7*i, 1
			if n%50 == 0 {
				times = n
			}
			m := int64(n - 1)
			if r.Text("id") != fmt.Sprint("id", n) || r.Int("n") != m*m*m*m*m ||
				r.Text("body") != strings.Repeat(fmt.Sprint(n, ";"), times) {
				t.Fatalf("row %d is %s, %d, %q", n, r.Text("id"), r.Int("n"), r.Text("body"))
			}
		}
	}
}

func TestOnlyWholeCommitsOfTheLogCount(t *testing.T) {
	database, log := fixture(t)
	torn := slices.Clone(log)
	torn[len(torn)-1]++
	for name, c := range map[string]struct {
		log  []byte
		want string
	}{
		"whole": {log, "logged,last"},
		"cut":   {log[:len(log)-9], "logged,"},
		"torn":  {torn, "logged,"},
		"empty": {nil, ","},
	} {
		rows, err := topic(t, t.TempDir(), database, c.log, "topic1")
		testkit.Check(t, err)
		if got := rows[0].Text("state") + "," + rows[1].Text("state"); got != c.want {
			t.Errorf("with the log %s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestReopeningSeesWhatTheLogHasGained(t *testing.T) {
	database, log := fixture(t)
	path := filepath.Join(t.TempDir(), "notes.db")
	testkit.Check(t, os.WriteFile(path, database, 0o600))
	db, err := sqlite.Open(path)
	testkit.Check(t, err)
	for _, c := range []struct {
		log  []byte
		want string
	}{{log[:len(log)-9], "logged"}, {log, "loggedlast"}, {log, "loggedlast"}, {nil, ""}} {
		db.Close()
		testkit.Check(t, os.WriteFile(path+"-wal", c.log, 0o600))
		db, err = db.Reopen()
		testkit.Check(t, err)
		var got strings.Builder
		testkit.Check(t, db.Where("note", "topic", "topic1", func(r sqlite.Row) error {
			got.WriteString(r.Text("state"))
			return nil
		}))
		if got.String() != c.want {
			t.Errorf("with %d bytes of log: got %q, want %q", len(c.log), &got, c.want)
		}
	}
	db.Close()
}

func TestACutDatabaseIsAnError(t *testing.T) {
	database, _ := fixture(t)
	for _, size := range []int{0, 50, 600, len(database) / 2} {
		if _, err := topic(t, t.TempDir(), database[:size], nil, "topic1"); err == nil {
			t.Errorf("%d bytes gave no error", size)
		}
	}
}

// FuzzDamage fails by a panic or a hang.
func FuzzDamage(f *testing.F) {
	database, log := fixture(f)
	for at := 16; at < len(database); at += 509 {
		f.Add(uint32(at), []byte{0xff, 0xff, 0xff, 0, 0, 0, 2})
	}
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, at uint32, damage []byte) {
		damaged := slices.Clone(database)
		copy(damaged[int(at)%len(damaged):], damage)
		_, _ = topic(t, dir, damaged, log, "topic1")
	})
}
