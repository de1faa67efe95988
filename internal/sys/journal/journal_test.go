package journal

import (
	"bytes"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"beckon/internal/test/testkit"
)

func TestWritersThatFindTheFileFullTogetherKeepItsEntries(t *testing.T) {
	const rounds, writers = 300, 8
	path, full := filepath.Join(t.TempDir(), "j.jsonl"), bytes.Repeat([]byte("1\n"), maxBytes/2)
	for range rounds {
		testkit.Check(t, os.WriteFile(path, full, 0o600))
		var writing sync.WaitGroup
		for range writers {
			writing.Go(func() {
				if err := Append(path, 2); err != nil {
					t.Error(err)
				}
			})
		}
		writing.Wait()
		if old, _ := os.ReadFile(path + ".old"); !bytes.HasPrefix(old, full) {
			t.Fatalf("the full file was replaced by one of %d bytes", len(old))
		}
	}
}
