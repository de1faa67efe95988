package main

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"beckon/internal/test/testkit"
)

// claudeRows writes what Claude Code records, a second apart.
type claudeRows struct {
	strings.Builder
	dir, agent string
	second     int
}

func (r *claudeRows) add(role, message string) {
	r.second++
	const form = `{"type":%q,"sessionId":"s1","agentId":%q,"isSidechain":%t,"cwd":%q,"uuid":"u%d",` +
		`"timestamp":"2026-01-01T10:00:%02dZ","message":{"id":"m%d","role":%q,%s}}` + "\n"
	fmt.Fprintf(r, form, role, r.agent, r.agent != "", r.dir, r.second, r.second, r.second, role, message)
}

func (r *claudeRows) call(tool, input, output string, failed bool) {
	id := fmt.Sprint("t", r.second)
	r.add("assistant", fmt.Sprintf(`"content":[{"type":"tool_use","id":%q,"name":%q,"input":%s}]`, id, tool, input))
	const result = `"content":[{"type":"tool_result","tool_use_id":%q,"content":%q,"is_error":%t}]`
	r.add("user", fmt.Sprintf(result, id, output, failed))
}

func TestReplayShowsEachTurnsReportWithItsSubagentsWork(t *testing.T) {
	h := testkit.NewHome(t, "")
	main, sub := &claudeRows{dir: h.Project}, &claudeRows{dir: h.Project, agent: "a1", second: 10}
	main.add("user", `"content":"Fix the retry backoff"`)
	edit := fmt.Sprintf(`{"file_path":%q,"old_string":"a","new_string":"b"}`, h.Project+"/retry.go")
	main.call("Edit", edit, "ok", false)
	main.call("Agent", `{"prompt":"Run the tests"}`, "Started.", false)
	sub.call("Bash", `{"command":"go test ./..."}`, "Exit code 1\n--- FAIL: TestQueue (0.01s)", true)
	main.second = 20
	main.add("assistant", `"stop_reason":"end_turn","content":[{"type":"text","text":"Changed it."}]`)
	h.Write("s1.jsonl", main.String())
	path := filepath.Join(h.Dir, "s1.jsonl")

	testkit.Contains(t, h.Run("replay", path), "report   Edited retry.go; no commit seen", "This leaves out a subagent")
	h.Write("s1/subagents/agent-a1.jsonl", sub.String())
	output := h.Run("replay", path, "--json")
	testkit.Contains(t, output, `{"detector":"report","action":"fact",`+
		`"evidence":"go test ./... failed (TestQueue), and was not run again","mark":"✗","wrong":true}`)
	testkit.Lacks(t, output, "This leaves out")
}

func TestReplayFollowsTheShellsFolderAndCountsARefusalAsNoHint(t *testing.T) {
	h := testkit.NewHome(t, "")
	rows := &claudeRows{dir: h.Project}
	rows.add("user", `"content":"Fix the retry backoff"`)
	rows.call("Bash", `{"command":"git status -s"}`, " M cart.go", false)
	rows.call("Bash", `{"command":"git reset --hard"}`, "", false)
	rows.call("Bash", `{"command":"cd web"}`, "", false)
	rows.call("Bash", `{"command":"npm test"}`, "Exit code 1", true)
	rows.call("Bash", `{"command":"cd ../api && npm test"}`, "", false)
	rows.add("assistant", `"stop_reason":"end_turn","content":[{"type":"text","text":"Changed it."}]`)
	h.Write("s1.jsonl", rows.String())
	testkit.Contains(t, h.Run("replay", filepath.Join(h.Dir, "s1.jsonl")),
		"✗ npm test (in web) failed", "given 0 hints and sent 0 cards. The guard would have refused 1 command.")
}

func TestTheDemoEndsOnAReport(t *testing.T) {
	h := testkit.NewHome(t, "")
	h.Repo() // This puts git on its PATH.
	testkit.Contains(t, h.Run("demo"), "$ git clean -fd\nbeckon  to the agent:",
		"1 file, +3 −1, not committed", "✗ go test ./... failed (TestQueue), and was not run again", "[ Send back ]")
}

func TestTheReportCommandsJSONHasTheTurnsReport(t *testing.T) {
	h := testkit.NewHome(t, "")
	repo := h.Repo()
	repo.Write("mail/retry.go", "package mail\n")
	repo.Commit("Start")
	h.Run("start", "--prompt", "Fix the retry in mail/retry.go")
	repo.Write("mail/retry.go", "package mail\n\n// TODO: retry\n")
	testkit.Contains(t, h.Run("report", "--json"), `"report":{"lines":[{"text":"1 file, +2 −0, not committed"},`+
		`{"mark":"!","text":"mail/retry.go: 1 TODO added","wrong":true}]}`)
}
