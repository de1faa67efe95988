package transcript_test

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"beckon/bridge/agent/registry"
	"beckon/bridge/agent/transcript"
	"beckon/internal/test/testkit"
)

// readAs reads a file as one client's, whatever it holds.
func readAs(t *testing.T, client, content string) reading {
	known, err := registry.Named(client)
	testkit.Check(t, err)
	s := known.Transcripts.File(filepath.Join(t.TempDir(), "file"))
	testkit.Check(t, os.WriteFile(s.Path, []byte(content), 0o600))
	return read(t, s)
}

// fuzzReader starts from runs of a few recorded rows, which are small enough to change quickly.
func fuzzReader(f *testing.F, client string, seeds []string) {
	for _, seed := range seeds {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, rows string) {
		rows = "\n" + rows // So that it cannot begin with a byte-order mark of its own.
		plain := readAs(t, client, rows)
		saved := readAs(t, client, "\ufeff"+strings.ReplaceAll(rows, "\n", "\r\n"))
		if !slices.Equal(saved.lines, plain.lines) || saved.tokens != plain.tokens {
			t.Errorf("as saved on Windows it is %+v, not %+v", saved, plain)
		}
		if client != "opencode" {
			damaged := readAs(t, client, strings.ReplaceAll(rows, "\n", "\n{\"type\":\n"))
			if !strings.HasSuffix(rows, "\n") &&
				(!slices.Equal(damaged.lines, plain.lines) || damaged.skipped.Broken <= plain.skipped.Broken) {
				t.Errorf("among broken rows it is %+v, not %+v", damaged, plain)
			}
		}
	})
}

func runsOfRows(f *testing.F, names ...string) (seeds []string) {
	for _, name := range names {
		rows := slices.DeleteFunc(strings.Split(recorded(f, name), "\n"), func(row string) bool {
			return len(row) > 1500
		})
		for run := range slices.Chunk(rows, 7) {
			seeds = append(seeds, strings.Join(run, "\n"))
		}
	}
	return seeds
}

func FuzzClaudeTranscript(f *testing.F) {
	fuzzReader(f, "claude", runsOfRows(f, "claude.jsonl", "claude-subagent.jsonl"))
}

func FuzzCodexTranscript(f *testing.F) {
	fuzzReader(f, "codex", runsOfRows(f, "codex.jsonl", "codex-dialogs.jsonl"))
}

func FuzzGeminiTranscript(f *testing.F) {
	fuzzReader(f, "gemini", runsOfRows(f, "gemini.jsonl", "gemini-dialogs.jsonl"))
}

func FuzzOpenCodeExport(f *testing.F) {
	var seeds []string
	type export struct{ Messages []json.RawMessage }
	v1 := testkit.Decode[export](f, recorded(f, "opencode.json"))
	v2 := testkit.Decode[export](f, recorded(f, "opencode2.json"))
	for _, message := range append(v1.Messages, v2.Messages...) {
		var compact bytes.Buffer
		testkit.Check(f, json.Compact(&compact, message))
		seeds = append(seeds, `{"info":{"id":"s"},"messages":[`+compact.String()+"]}")
	}
	fuzzReader(f, "opencode", seeds)
}

func FuzzOpenCodeDatabase(f *testing.F) { fuzzDatabase(f, recorded(f, "opencode.db")) }

func FuzzOpenCode2Database(f *testing.F) { fuzzDatabase(f, recorded(f, "opencode-both.db")) }

// fuzzDatabase allows any error that names the file.
func fuzzDatabase(f *testing.F, database string) {
	for at := 100; at < len(database); at += 4096 {
		f.Add(uint32(at), "\xff\xff\x00\x00\x00\x02")
	}
	f.Fuzz(func(t *testing.T, at uint32, damage string) {
		damaged, path := []byte(database), filepath.Join(t.TempDir(), "opencode.db")
		copy(damaged[int(at)%len(damaged):], damage)
		testkit.Check(t, os.WriteFile(path, damaged, 0o600))
		t.Setenv("OPENCODE_DB", path)
		found, err := registry.FindSessions(t.Context(), "opencode", time.Time{})
		testkit.Check(t, err)
		for _, s := range found.Sessions {
			if _, err := s.Read(t.Context(), func(transcript.Entry) error { return nil }); err != nil {
				found.Problems = append(found.Problems, err)
			}
		}
		for _, problem := range found.Problems {
			testkit.Contains(t, problem.Error(), path)
		}
	})
}
