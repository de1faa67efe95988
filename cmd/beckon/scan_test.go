package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"beckon/cmd/beckon/internal/scan"
	"beckon/internal/test/testkit"
)

// A script writes a Claude Code transcript.
type script struct {
	id, dir string
	rows    []string
}

func (s *script) row(kind, message string) *script {
	const row = `{"type":%q,"sessionId":%q,"cwd":%q,"message":%s}`
	s.rows = append(s.rows, fmt.Sprintf(row, kind, s.id, cmp.Or(s.dir, "/src/shop"), message))
	return s
}

func asJSONString(s string) []byte {
	data, _ := json.Marshal(s)
	return data
}

func (s *script) prompt(words string) *script {
	return s.row("user", fmt.Sprintf(`{"content":%s}`, asJSONString(words)))
}

func (s *script) reply(block string) *script {
	const message = `{"id":"m%d","usage":{"output_tokens":100},"content":[%s]}`
	return s.row("assistant", fmt.Sprintf(message, len(s.rows), block))
}

func (s *script) says(words string) *script {
	return s.reply(fmt.Sprintf(`{"type":"text","text":%s}`, asJSONString(words)))
}

func (s *script) runs(times int, command, output string) *script {
	for range times {
		s.reply(fmt.Sprintf(`{"type":"tool_use","id":"c","name":"Bash","input":{"command":%s}}`, asJSONString(command)))
		const result = `{"content":[{"type":"tool_result","tool_use_id":"c","content":%s}]}`
		s.row("user", fmt.Sprintf(result, asJSONString(output)))
	}
	return s
}

func (s *script) save(h *testkit.Home) string {
	return h.Write(".claude/projects/shop/"+s.id+".jsonl", strings.Join(s.rows, "\n"))
}

const failingTest = "Exit code 1\nFAIL: TestRetry"

type replayed struct {
	Moments []scan.Moment
	Totals  scan.Totals
}

// everyFile lists the account's files with their sizes and times.
func everyFile(t *testing.T, h *testkit.Home) (files []string) {
	t.Helper()
	testkit.Check(t, filepath.Walk(h.Dir, func(path string, info fs.FileInfo, err error) error {
		if err == nil {
			files = append(files, fmt.Sprint(path, info.Size(), info.ModTime()))
		}
		return err
	}))
	return files
}

func TestScanShowsTheWorstFirstAndWritesNothing(t *testing.T) {
	h := testkit.NewHome(t, "")
	(&script{id: "mild"}).prompt("Fix the retry.").runs(4, "go test", failingTest).says("It still fails.").
		prompt("Look around.").runs(1, "ls", "a").save(h)
	worst := (&script{id: "worst one"}).prompt("Fix the backoff.").runs(9, "go test", failingTest).save(h)
	(&script{id: "fresh-starts"}).prompt("Test it.").runs(2, "go test", failingTest).
		prompt("Again.").runs(2, "go test", failingTest).save(h)
	old := (&script{id: "old"}).prompt("Fix it.").runs(3, "go test", failingTest).save(h)
	longAgo := time.Now().AddDate(0, 0, -40)
	testkit.Check(t, os.Chtimes(old, longAgo, longAgo))
	before := everyFile(t, h)

	var got []string
	for _, f := range testkit.Decode[scan.Report](t, h.Run("scan", "--json")).Findings {
		got = append(got, fmt.Sprint(f.ID, ": ", f.First.Step, f.Card != nil, f.StepsAfter, f.TokensAfter.Total))
	}
	if want := []string{"worst one: 3 true 6 600", "mild: 3 false 1 200"}; !slices.Equal(got, want) {
		t.Errorf("found %q, want %q", got, want)
	}
	testkit.Contains(t, h.Run("scan", "claude"), "1. loop: same failure 3 times (claude, shop,", "Fix the backoff.", "Card   at step 7",
		"6 more steps and 600 tokens", "beckon replay '"+worst+"'", "3 hints to the agent, and 1 card", "with 18 steps")
	testkit.Contains(t, h.Run("scan", "--days", "50"), "old.jsonl")
	testkit.Contains(t, h.Run("replay", worst), "prompt   Fix the backoff.", "9  shell    go test", "HINT", "CARD", "2 hints and sent 1 card")
	if after := everyFile(t, h); !slices.Equal(before, after) {
		t.Errorf("the files were\n%q\nand are\n%q", before, after)
	}
}

func TestScanSaysWhereItLooked(t *testing.T) {
	h := testkit.NewHome(t, "").With("CLAUDE_CONFIG_DIR=/nowhere")
	testkit.Contains(t, h.Run("scan"), "/nowhere/projects", "Found no session")
	testkit.Contains(t, h.Run("scan", "--json"), `"findings":[]`)
	testkit.Contains(t, h.Refuse("scan", "clod"), "unknown agent", "claude")
	testkit.Contains(t, h.Refuse("scan", "--days", "0"), "--days")
	testkit.Contains(t, h.Refuse("replay", "clod"), "neither a file nor a command")
	testkit.Contains(t, h.Refuse("replay", h.Write("notes.txt", "hello")), "holds no session")
	testkit.Contains(t, h.Refuse("replay", h.Write("wide.json", "\xff\xfe{\x00")), "UTF-16")
}

func TestReplayHintsWhereTheHooksDo(t *testing.T) {
	h, s := testkit.NewHome(t, ""), &script{id: "s"}
	var live, recorded []int
	step := 0
	for _, calls := range []int{2, 8, 4} {
		s.prompt("Fix the retry.").runs(calls, "go test", failingTest)
		h.Feed(fmt.Sprintf(`{"hook_event_name":"UserPromptSubmit","session_id":"s","cwd":%q,"prompt":"Fix the retry."}`, h.Project), "hook", "claude")
		for range calls {
			payload := fmt.Sprintf(`{"hook_event_name":"PostToolBatch","session_id":"s","cwd":%q,"tool_calls":[{"tool_name":"Bash","tool_input":{"command":"go test"},"tool_response":%q}]}`, h.Project, failingTest)
			if step++; strings.Contains(h.Feed(payload, "hook", "claude").Stdout, "looks like a loop") {
				live = append(live, step)
			}
		}
	}
	for _, m := range testkit.Decode[replayed](t, h.Run("replay", s.save(h), "--json")).Moments {
		if len(m.Signals) > 0 && m.Signals[0].Action == scan.Hint {
			recorded = append(recorded, m.Steps[0].Number)
		}
	}
	if len(live) == 0 || !slices.Equal(live, recorded) {
		t.Errorf("the hooks hinted at %v, and the replay at %v", live, recorded)
	}
}

func TestScanKeepsSubagentsApart(t *testing.T) {
	h := testkit.NewHome(t, "")
	s := (&script{id: "s"}).prompt("Fix the retry.").runs(2, "go test", failingTest)
	for _, row := range (&script{id: "s"}).prompt("Test it.").runs(3, "go test", failingTest).rows {
		s.rows = append(s.rows, `{"isSidechain":true,"agentId":"a",`+row[1:])
	}
	s.save(h)
	found := testkit.Decode[scan.Report](t, h.Run("scan", "--json")).Findings
	if len(found) != 1 || found[0].Subagent != "a" || found[0].Task != "Test it." || found[0].StepsAfter != 0 {
		t.Errorf("found %+v", found)
	}
}

func TestScanFindsLostBearings(t *testing.T) {
	h := testkit.NewHome(t, "")
	(&script{id: "claim"}).prompt("Fix the retry.").runs(1, "go test ./...", failingTest).says("All tests pass.").save(h)
	(&script{id: "conflict"}).prompt("Never use lodash in this project.").says("Noted.").
		prompt("Sort the list.").runs(1, "npm install lodash", "added 1 package").save(h)
	(&script{id: "changed-mind"}).prompt("Never use lodash in this project.").says("Noted.").
		prompt("Actually, use lodash to sort the list.").runs(1, "npm install lodash", "added 1 package").save(h)
	var got []string
	for _, f := range testkit.Decode[scan.Report](t, h.Run("scan", "--json")).Findings {
		got = append(got, f.ID+" "+f.First.Detector)
	}
	if slices.Sort(got); !slices.Equal(got, []string{"claim false-progress", "conflict decision-conflict"}) {
		t.Errorf("found %q", got)
	}
}

func TestTranscriptsCannotLeakOrActOnTheTerminal(t *testing.T) {
	h := testkit.NewHome(t, "[discord]\ntoken = \"my-own-bot-word\"\n")
	key := "ghp_" + strings.Repeat("a1B2", 9)
	nasty := "my-own-bot-word \x1b[2J\x1b]0;title\a\u202e " + key
	path := (&script{id: "s"}).prompt(nasty).runs(8, "echo "+nasty, "Exit code 1\nerror: "+nasty).says(nasty).save(h)
	for _, args := range [][]string{{"scan"}, {"scan", "--json"}, {"replay", path}, {"replay", path, "--json"}} {
		out := h.Run(args...)
		testkit.Contains(t, out, "[masked]")
		testkit.Lacks(t, out, "my-own-bot-word", "a1B2", "\x1b", `\u001b`, "\a", "\u202e")
	}
}

func TestScanReadsEveryClient(t *testing.T) {
	h := testkit.NewHome(t, "")
	h.Write(".claude/projects/p/s.jsonl", transcriptIn(t, "claude-loop.jsonl", h.Project))
	h.Write(".codex/sessions/2026/12/25/rollout-s.jsonl", transcriptIn(t, "codex-loop.jsonl", h.Project))
	h.Write(".gemini/tmp/p/chats/session-s.jsonl", transcriptIn(t, "gemini-loop.jsonl", h.Project))
	stored := h.Write(".local/share/opencode/opencode.db", transcriptIn(t, "opencode.db", "/home/dev/proj"))
	export := h.Write("export.json", transcriptIn(t, "opencode-loop.json", h.Project))
	before := everyFile(t, h)

	report := testkit.Decode[scan.Report](t, h.Run("scan", "--json", "--days", "36500"))
	if len(report.Findings) != 3 || len(report.Looked) != 4 || slices.ContainsFunc(report.Looked, func(p scan.Place) bool { return p.Sessions != 1 }) {
		t.Fatalf("got %+v", report)
	}
	for _, path := range []string{report.Findings[0].Path, report.Findings[1].Path, report.Findings[2].Path, export} {
		testkit.Contains(t, h.Run("replay", path), "failed 3 times", "given 1 hint")
	}
	refusal := h.Refuse("replay", stored)
	testkit.Contains(t, refusal, "--session")
	latest, _, _ := strings.Cut(refusal[strings.Index(refusal, "ses_"):], ";")
	testkit.Contains(t, h.Run("replay", stored, "--session", latest), "Set up storage.")
	if after := everyFile(t, h); !slices.Equal(before, after) {
		t.Errorf("the files were\n%q\nand are\n%q", before, after)
	}
}
