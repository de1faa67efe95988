package memory_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	bolt "go.etcd.io/bbolt"

	"beckon/internal/memory"
	"beckon/internal/test/testkit"
)

func newStore(t testing.TB) *memory.Store {
	return memory.For(t.TempDir(), t.TempDir(), "our-own-bot-token")
}

func add(t testing.TB, s *memory.Store, records ...memory.Record) []memory.Record {
	t.Helper()
	added, err := s.Add(records...)
	testkit.Check(t, err)
	return added
}

func on(day int, r memory.Record) memory.Record {
	r.Time = time.Date(2024, 1, day, 0, 0, 0, 0, time.UTC)
	return r
}

func commit(message string, files ...string) memory.Record {
	return on(1, memory.FromCommit("ref of "+message, message, time.Time{}, files))
}

func wantInForce(t *testing.T, s *memory.Store, want ...string) {
	t.Helper()
	records, err := s.InForce()
	testkit.Check(t, err)
	var got []string
	for _, r := range records {
		got = append(got, r.Decision)
	}
	if !slices.Equal(got, want) {
		t.Errorf("in force: %q, want %q", got, want)
	}
}

func search(t *testing.T, s *memory.Store, q memory.Query) (decisions []string) {
	t.Helper()
	hits, err := s.Search(q)
	testkit.Check(t, err)
	for _, h := range hits {
		decisions = append(decisions, h.Decision)
	}
	return decisions
}

func TestReadingCreatesNothing(t *testing.T) {
	state := filepath.Join(t.TempDir(), "state")
	s := memory.For(state, t.TempDir())
	wantInForce(t, s)
	search(t, s, memory.Query{Text: "anything"})
	add(t, s, memory.FromTurn("what does this do?", "It parses.", nil, false))
	if _, err := s.Forget("abc"); !errors.Is(err, memory.ErrNotFound) {
		t.Errorf("Forget: %v", err)
	}
	if _, err := os.Stat(state); err == nil {
		t.Error("the state folder was created")
	}
}

func TestWorkTreesShareMemory(t *testing.T) {
	repo, state, linked := testkit.NewRepo(t), t.TempDir(), filepath.Join(t.TempDir(), "linked")
	repo.Write("src/a.go", "package a")
	repo.Commit("Start")
	head := strings.TrimSpace(repo.Sh("git worktree add -q '" + linked + "'; git pack-refs --all; git rev-parse HEAD"))
	there := memory.For(state, filepath.Join(linked, "src"))
	note := memory.FromNote("keep it small")
	note.Files = []string{filepath.Join(there.Root(), "src", "a.go")}
	if r := add(t, there, note)[0]; r.Head != head || r.Files[0] != "src/a.go" {
		t.Errorf("stored %+v at %s", r, head)
	}
	wantInForce(t, memory.For(state, repo.Dir), "keep it small")
	wantInForce(t, memory.For(state, testkit.NewRepo(t).Dir))
}

func TestAddMasksAndBounds(t *testing.T) {
	s, token := newStore(t), "ghp_"+strings.Repeat("a1", 18)
	r := commit("Use \x1b[31m" + token + " and our-own-bot-token in parseURL() of " +
		"net/url.go\n\n" + strings.Repeat("long ", 500))
	r.Rejected, r.Evidence.Code = []string{token}, "x := 1\npassword=hunter2hunter2\n"
	got := add(t, s, r)[0]
	testkit.Lacks(t, fmt.Sprint(got), token, "our-own-bot-token", "\x1b")
	if len(got.Rationale) > memory.MaxText+3 || !slices.Contains(got.Symbols, "parseURL") ||
		!slices.Contains(got.Files, "net/url.go") {
		t.Errorf("stored %+v", got)
	}
	if found := search(t, s, memory.Query{Text: "hunter2hunter2 " + token}); found != nil {
		t.Errorf("a secret finds %q", found)
	}
	if again := add(t, s, r, r); again != nil {
		t.Errorf("added again: %v", again)
	}
}

func TestForgetMendsTheChain(t *testing.T) {
	s := newStore(t)
	records := []memory.Record{
		on(1, memory.FromNote("use npm for installs")), on(2, memory.FromNote("use yarn for installs")),
		on(3, memory.FromNote("use pnpm for installs")), commit("Drop yarn"),
	}
	added := add(t, s, records...)
	forget := func(i int) {
		_, err := s.Forget(added[i].ID)
		testkit.Check(t, err)
	}
	forget(1)
	wantInForce(t, s, "use pnpm for installs")
	forget(2)
	forget(3)
	wantInForce(t, s, "use npm for installs")
	if back := add(t, s, records...); back != nil || search(t, s, memory.Query{Text: "yarn pnpm"}) != nil {
		t.Errorf("a replay brought back %v", back)
	}
	add(t, s, memory.FromNote("use yarn for installs"))
	wantInForce(t, s, "use yarn for installs")
}

func TestUnusableFileIsLeftAlone(t *testing.T) {
	for want, spoil := range map[string]func(path string) error{
		"damaged": func(path string) error { return os.WriteFile(path, []byte(strings.Repeat("junk", 5000)), 0o600) },
		"upgrade beckon": func(path string) error {
			db, err := bolt.Open(path, 0o600, nil)
			testkit.Check(t, err)
			err = db.Update(func(tx *bolt.Tx) error {
				return tx.Bucket([]byte("meta")).Put([]byte("format"), []byte("2"))
			})
			return errors.Join(err, db.Close())
		},
	} {
		s := newStore(t)
		add(t, s, commit("Start"))
		testkit.Check(t, spoil(s.Path()))
		before, _ := os.ReadFile(s.Path())
		_, err := s.Add(commit("More"))
		after, _ := os.ReadFile(s.Path())
		if !errors.Is(err, memory.ErrUnusable) || !slices.Equal(before, after) {
			t.Fatalf("%s: %v", want, err)
		}
		testkit.Contains(t, err.Error(), want)
	}
}

func TestWritersAtOnceLoseNothing(t *testing.T) {
	const writers, each = 3, 800 // Past the end of the index's first segment.
	s := newStore(t)
	var group sync.WaitGroup
	for w := range writers {
		group.Go(func() {
			var records []memory.Record
			for i := range each {
				records = append(records, commit(fmt.Sprintf("Change w%dn%d", w, i)))
			}
			if _, err := s.Add(records...); err != nil {
				t.Error(err)
			}
		})
	}
	group.Wait()
	var all []memory.Record
	testkit.Check(t, s.Each(func(r memory.Record) error { all = append(all, r); return nil }))
	if len(all) != writers*each {
		t.Fatalf("%d records", len(all))
	}
	for _, r := range []memory.Record{all[0], all[2046], all[2047], all[len(all)-1]} {
		q := memory.Query{Text: strings.Fields(r.Decision)[1]}
		found := search(t, s, q)
		_, err := s.Forget(r.ID)
		if err != nil || !slices.Equal(found, []string{r.Decision}) || search(t, s, q) != nil {
			t.Errorf("%s found %q; Forget: %v", q.Text, found, err)
		}
	}
}
