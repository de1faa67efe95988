package scan_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"beckon/bridge/agent/registry"
	"beckon/cmd/beckon/internal/scan"
	"beckon/internal/test/testkit"
)

// BenchmarkReplay plays a recorded session that has been repeated to about 20 MB.
func BenchmarkReplay(b *testing.B) {
	for _, client := range []string{"claude", "codex"} {
		b.Run(client, func(b *testing.B) {
			data, err := os.ReadFile("../../../../bridge/agent/transcript/testdata/" + client + "-loop.jsonl")
			testkit.Check(b, err)
			path := filepath.Join(b.TempDir(), "session.jsonl")
			testkit.Check(b, os.WriteFile(path, []byte(strings.Repeat(string(data), 20e6/len(data))), 0o600))
			session, err := registry.OpenSession(path, "")
			testkit.Check(b, err)
			b.SetBytes(session.Size)
			for b.Loop() {
				_, err := scan.Scanner{}.Replay(b.Context(), session, func(scan.Moment) error { return nil })
				testkit.Check(b, err)
			}
		})
	}
}
