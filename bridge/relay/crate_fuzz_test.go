package relay

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/nats-io/nats.go"

	"beckon/cards"
	"beckon/internal/test/testkit"
)

// Each line is a crate. Whatever they hold, only files that match their ids are kept, and a real one still arrives.
func FuzzCrates(f *testing.F) {
	const content = "a voice note"
	idOf := func(content []byte) string { return fmt.Sprintf("%.16x", sha256.Sum256(content)) }
	file := cards.File{ID: idOf([]byte(content)), Size: int64(len(content))}
	part := func(id string, size, offset int64, data string) string {
		c := cargo{Run: "run", Trip: "trip", File: id, Size: size, Offset: offset, Data: []byte(data)}
		return string(encode(crate{Cargo: c, Version: version}))
	}
	f.Add(part(file.ID, file.Size, 0, "a voice") + part(file.ID, file.Size, 7, " note"))
	f.Add(part(file.ID, file.Size, 0, "another") + part(file.ID, file.Size, 9, "gap"))
	f.Add(part(file.ID, 99, 0, "more than the file has") + part("../cards.db", 1, 0, "a"))
	f.Add(part(file.ID, 0, 0, "") + `{"cargo":{"trip":"trip","is_answer":true},"version":1}`)
	f.Fuzz(func(t *testing.T, crates string) {
		dir := t.TempDir()
		// The link is not connected, so the answers go nowhere.
		to := &ferry{
			End: End{Store: cards.Open(dir)}, link: &link{}, rations: map[string]ration{},
			subject: beatSubject, accepts: func(peer) bool { return true },
		}
		subject := beatSubject("laptop")
		for line := range strings.Lines(crates) {
			to.take(&nats.Msg{Subject: subject, Data: []byte(line)})
		}
		paths, err := filepath.Glob(filepath.Join(dir, "files", "*"))
		testkit.Check(t, err)
		whole := slices.DeleteFunc(slices.Clone(paths), func(p string) bool { return filepath.Ext(p) != "" })
		if len(paths) > len(whole)+1 {
			t.Errorf("more than one file is unfinished: %q", paths)
		}
		for _, path := range whole {
			kept, err := os.ReadFile(path)
			if err != nil || idOf(kept) != filepath.Base(path) {
				t.Errorf("%s holds %q, %v", path, kept, err)
			}
		}

		// As a sender does, it asks, and goes on from the answer. It has to begin again if what was there is spoiled.
		next := cargo{File: file.ID, Size: file.Size}
		for range 4 {
			held, _ := to.unload(machineIn(subject), next)
			next.Offset = held % file.Size
			next.Data = []byte(content[next.Offset:])
		}
		if kept, err := to.Store.ReadFile(file); string(kept) != content {
			t.Errorf("the real file is %q, %v", kept, err)
		}
	})
}
