package state_test

import (
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"beckon/internal/state"
	"beckon/internal/sys/journal"
	"beckon/internal/test/testkit"
)

func write(t *testing.T, path, content string) {
	t.Helper()
	testkit.Check(t, os.MkdirAll(filepath.Dir(path), 0o700))
	testkit.Check(t, os.WriteFile(path, []byte(content), 0o600))
}

// pathsOf calls every method that returns a path.
func pathsOf[T state.Dir | state.Session](folder T) (paths []string) {
	digest := strings.Repeat("a", 32)
	particular := map[string][]string{
		"KeptFile":    {digest},
		"PartialFile": {digest, "laptop"},
		"Inbox":       {"s1"},
		"InboxFile":   {"s1", digest, ".png"},
		"RulesOf":     {digest[:16]},
	}
	value := reflect.ValueOf(folder)
	for i := range value.NumMethod() {
		method := value.Method(i)
		words, isParticular := particular[value.Type().Method(i).Name]
		if !isParticular {
			words = slices.Repeat([]string{digest[:24]}, method.Type().NumIn())
		}
		var args []reflect.Value
		for _, word := range words {
			args = append(args, reflect.ValueOf(word))
		}
		if path, ok := method.Call(args)[0].Interface().(string); ok {
			paths = append(paths, path)
		}
	}
	return paths
}

func TestAPurgeKnowsEveryPathThatHasAMethod(t *testing.T) {
	dir := state.Dir(t.TempDir())
	session := dir.Session("s1")
	for _, path := range slices.Concat(pathsOf(dir), pathsOf(session), []string{session.Agent("")}) {
		if path != session.Dir() && path != dir.Inbox("s1") && !slices.Contains(dir.Folders(), path) {
			write(t, path, `{"version":1,"day":"2026-01-02"}`)
		}
	}
	if own, foreign := dir.Sort(); foreign != nil || !slices.Contains(own, session.Dir()) {
		t.Errorf("a purge would remove %q, and leave %q", own, foreign)
	}
}

func TestAPurgeKnowsAllThatAFullJournalLeaves(t *testing.T) {
	dir := state.Dir(t.TempDir())
	for _, path := range []string{dir.Verdicts(), dir.Session("s1").Steps()} {
		for range 2 {
			testkit.Check(t, journal.Append(path, strings.Repeat("x", 1<<20)))
		}
	}
	if _, foreign := dir.Sort(); foreign != nil {
		t.Errorf("a purge would leave %q", foreign)
	}
}

func TestAPurgeTakesDraftsAndLeavesWhatOnlyLooksLikeItsOwn(t *testing.T) {
	for name, isOwn := range map[string]bool{
		"off.json1234": true, "installed/claude-b960898390211234": true, "sessions/s1/main.json77": true,
		"cards.db2": false, "off.json.bak": false, "model.json": false, "memory/notes.db": false,
		"sessions/s1/notes.txt": false, "trees/oak": false, "page/index.html": false,
		"files/report.pdf": false, "inbox/cur/letter.txt": false, "inbox/s1/0123456789abcdef.png": true,
	} {
		dir := t.TempDir()
		write(t, filepath.Join(dir, name), `{"version":1,"layers":3}`)
		own, foreign := state.Dir(dir).Sort()
		if len(own)+len(foreign) != 1 || (own != nil) != isOwn {
			t.Errorf("%s: a purge would remove %q, and leave %q", name, own, foreign)
		}
	}
}

type counter struct {
	state.Format
	Count int `json:"count"`
}

func TestAFileIsSavedWithItsVersionAndReadBack(t *testing.T) {
	for _, save := range []func(string, int, state.File) error{state.Save, state.SaveInPlace} {
		path := filepath.Join(t.TempDir(), "counter.json")
		testkit.Check(t, save(path, 2, &counter{Count: 123456}))
		testkit.Check(t, save(path, 2, &counter{Count: 7}))
		data, err := os.ReadFile(path)
		testkit.Check(t, err)
		var loaded counter
		testkit.Check(t, state.Load(path, 2, &loaded))
		if string(data) != `{"version":2,"count":7}` || loaded.Count != 7 {
			t.Errorf("saved %s, and loaded %+v", data, loaded)
		}
	}
}

func TestLoadTellsMissingFromNewerFromDamaged(t *testing.T) {
	path := filepath.Join(t.TempDir(), "counter.json")
	testkit.Check(t, state.Load(path, 1, new(counter)))
	for content, want := range map[string]error{
		`{"version":2,"count":7}`:       state.ErrNewer,
		`{"count":"seven","version":2}`: state.ErrNewer,
		`{"version":1,"count":"seven"}`: state.ErrDamaged,
		`{"version":1,"cou`:             state.ErrDamaged,
		``:                              state.ErrDamaged,
	} {
		write(t, path, content)
		if err := state.Load(path, 1, new(counter)); !errors.Is(err, want) || !strings.Contains(err.Error(), path) {
			t.Errorf("%s: got %v, want %v with the path", content, err, want)
		}
	}
}
