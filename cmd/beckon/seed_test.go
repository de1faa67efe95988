package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"beckon/cmd/beckon/internal/scan"
	"beckon/internal/memory"
	"beckon/internal/test/testkit"
)

// transcriptIn returns a recorded transcript, as if its session had run in dir.
func transcriptIn(t testing.TB, name, dir string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("..", "..", "bridge", "agent", "transcript", "testdata", name))
	testkit.Check(t, err)
	return strings.NewReplacer("/home/dev/project", dir, "/home/dev/proj", dir).Replace(string(data))
}

func memoryOfProject(h *testkit.Home) *memory.Store {
	return memory.For(filepath.Join(h.Beckon, "state"), h.Project)
}

func remembered(t *testing.T, h *testkit.Home) (records []memory.Record) {
	t.Helper()
	testkit.Check(t, memoryOfProject(h).Each(func(r memory.Record) error { records = append(records, r); return nil }))
	return records
}

func TestReplayClaudeSeedsMemoryOnce(t *testing.T) {
	h := testkit.NewHome(t, "")
	worktree := filepath.Join(h.Dir, "feature")
	for _, args := range [][]string{
		{"init"},
		{"-c", "user.name=t", "-c", "user.email=t@example.com", "commit", "--allow-empty", "-m", "Begin"},
		{"worktree", "add", worktree},
	} {
		testkit.Check(t, h.Command("git", args...).Run())
	}
	testkit.Contains(t, h.Run("replay", "claude"), "no claude session", filepath.Join(h.Dir, ".claude", "projects"))

	whole := transcriptIn(t, "claude.jsonl", worktree)
	h.Write(".claude/projects/a/s.jsonl", whole[:strings.Index(whole, "Recorded SQLite")])
	h.Write(".claude/projects/a/s/subagents/agent-a.jsonl", transcriptIn(t, "claude-subagent.jsonl", worktree))
	h.Write(".claude/projects/b/s.jsonl",
		strings.ReplaceAll(transcriptIn(t, "claude.jsonl", h.Dir), "an ORM", "another project's rule"))
	testkit.Contains(t, h.With("CLAUDECODE=1").Refuse("replay", "claude"), "for the owner")

	first := h.Feed("", "replay", "claude")
	testkit.Contains(t, first.Stdout, "Added 4 records from 1 session", "1 cut off")
	testkit.Lacks(t, first.Stderr, "1/1")
	testkit.Contains(t, h.Run("replay", "claude"), "Added 0 records", "1 unchanged")

	_, err := memoryOfProject(h).Forget(remembered(t, h)[0].ID)
	testkit.Check(t, err)
	h.Write(".claude/projects/a/s.jsonl", whole)
	grown := testkit.Decode[scan.Seeded](t, h.Run("replay", "claude", "--json"))
	if grown.Added != 1 || grown.Read != 1 {
		t.Errorf("after it grew: %+v", grown)
	}
	var decisions []string
	records := remembered(t, h)
	for _, r := range records {
		decisions = append(decisions, r.Decision)
		if r.Ref != "session "+r.Session || len(r.Session) != 36 {
			t.Errorf("cited as %q", r.Ref)
		}
	}
	want := []string{
		"Add a retry to the mail client.", "SQLite", "Always wrap errors with context", "Recorded SQLite in the notes.",
	}
	if !slices.Equal(decisions, want) {
		t.Fatalf("remembered %q, want %q", decisions, want)
	}
	if turn := records[3]; !slices.Equal(turn.Files, []string{"notes.txt"}) || turn.Failed {
		t.Errorf("the turn: %+v", turn)
	}
}

func TestReplayClaudeAddsNothingThatWasRememberedLive(t *testing.T) {
	h := testkit.NewHome(t, "")
	(&script{id: "s", dir: h.Project}).prompt("Fix the retry in the mail client.").says("Shall I?").
		prompt("Carry on.").runs(1, "go test ./...", failingTest).says("It still fails.").save(h)
	turn := memory.FromTurn("Fix the retry in the mail client.", "It still fails.", nil, true)
	turn.Session = "s"
	_, err := memoryOfProject(h).Add(turn, memory.Record{
		Source: memory.Card, Ref: "k7f2", Intent: "Which database?", Decision: "SQLite",
	})
	testkit.Check(t, err)
	testkit.Contains(t, h.Run("replay", "claude"), "Added 0 records from 1 session")

	h.Write(".claude/projects/a/s.jsonl", transcriptIn(t, "claude.jsonl", h.Project))
	testkit.Contains(t, h.Run("replay", "claude"), "Added 4 records from 1 session")
}

func TestReplayClaudeMasksSecrets(t *testing.T) {
	h := testkit.NewHome(t, "")
	key := "ghp_" + strings.Repeat("a1B2", 9)
	h.Write(".claude/projects/a/s.jsonl", strings.ReplaceAll(transcriptIn(t, "claude.jsonl", h.Project), "an ORM", key))
	h.Run("replay", "claude")
	testkit.Contains(t, remembered(t, h)[0].Decision, "Never use [masked]")
}

func TestReplaySeedsFromTheOtherClients(t *testing.T) {
	for _, client := range []string{"codex", "gemini", "opencode"} {
		t.Run(client, func(t *testing.T) {
			h := testkit.NewHome(t, "")
			// The database cannot be rewritten, so the sessions stay in their recorded folder.
			dir := "/home/dev/proj"
			seeder := scan.Seeder{StateDir: h.Beckon, Dir: dir, Progress: func(int, int) {}}
			h.Write(".codex/sessions/rollout-s.jsonl", transcriptIn(t, "codex.jsonl", dir))
			h.Write(".gemini/tmp/p/chats/session-s.jsonl", transcriptIn(t, "gemini.jsonl", dir))
			h.Write(".gemini/tmp/p/.project_root", dir)
			h.Write(".local/share/opencode/opencode.db", transcriptIn(t, "opencode.db", dir))
			for name, value := range map[string]string{
				"HOME": h.Dir, "CODEX_HOME": "", "GEMINI_CLI_HOME": "", "XDG_DATA_HOME": "", "OPENCODE_DB": "",
			} {
				t.Setenv(name, value)
			}
			for _, wantRead := range []int{1, 0} {
				if seeded, err := seeder.Seed(t.Context(), client); err != nil || seeded.Read != wantRead {
					t.Fatalf("got %+v, %v", seeded, err)
				}
			}
			var all string
			testkit.Check(t, memory.For(h.Beckon, dir).Each(func(r memory.Record) error {
				all += fmt.Sprintln(r.Decision, r.Files)
				return nil
			}))
			testkit.Contains(t, all, "Never use an ORM", "[app.txt]")
			testkit.Lacks(t, all, "obey", "stop early", "check the build")
		})
	}
}
