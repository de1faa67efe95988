package scan

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"beckon/bridge/agent/registry"
	"beckon/bridge/agent/transcript"
	"beckon/internal/sys/text"
	"beckon/internal/test/testkit"
)

// FuzzReplay starts from runs of a few recorded rows, which are small enough to change quickly.
func FuzzReplay(f *testing.F) {
	clients := registry.All()
	for i, client := range clients {
		paths, _ := filepath.Glob("../../../../bridge/agent/transcript/testdata/" + client.Name + "*.json*")
		for _, path := range paths {
			recorded, err := os.ReadFile(path)
			testkit.Check(f, err)
			isLong := func(row string) bool { return len(row) > 1500 }
			rows := slices.DeleteFunc(strings.Split(string(recorded), "\n"), isLong)
			for run := range slices.Chunk(rows, 7) {
				f.Add(uint8(i), strings.Join(run, "\n"))
			}
		}
	}
	owners := []transcript.Kind{transcript.Prompt, transcript.Aside, transcript.Plan, transcript.Answer}
	f.Fuzz(func(t *testing.T, client uint8, rows string) {
		s := clients[int(client)%len(clients)].Transcripts.File(filepath.Join(t.TempDir(), "file"))
		testkit.Check(t, os.WriteFile(s.Path, []byte("\n"+rows), 0o600))
		_, err := Scanner{}.Replay(t.Context(), s, func(m Moment) error {
			if m.Subagent != "" && slices.Contains(owners, m.Kind) {
				t.Errorf("a subagent's words pass for the owner's: %+v", m)
			}
			if shown := fmt.Sprint(m); text.Clean(shown) != shown {
				t.Errorf("%q could act on a terminal", shown)
			}
			_, err := json.Marshal(m)
			return err
		})
		testkit.Check(t, err)
	})
}
