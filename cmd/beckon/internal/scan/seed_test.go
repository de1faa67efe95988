package scan_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"beckon/bridge/agent"
	"beckon/bridge/agent/claude"
	"beckon/cmd/beckon/internal/scan"
	"beckon/config"
	"beckon/internal/memory"
	"beckon/internal/test/testkit"
)

func TestMain(m *testing.M) { testkit.Main(m) }

// A session does what Claude Code does: it runs the hooks, and writes a transcript.
type session struct {
	t     *testing.T
	dir   string
	state string
	turn  int
	rows  []string
}

func (s *session) hook(event, fields string) {
	payload := fmt.Sprintf(`{"hook_event_name":%q,"session_id":"s1","prompt_id":"p%d","cwd":%q,%s}`,
		event, s.turn, s.dir, fields)
	in, err := new(claude.Client).Decode([]byte(payload))
	testkit.Check(s.t, err)
	engine := agent.NewEngine(s.state, config.Config{Mode: config.Shadow})
	testkit.Check(s.t, engine.Handle(in, func(_ agent.Output, fault error) error { return fault }))
}

func (s *session) row(kind, fields string) {
	s.rows = append(s.rows, fmt.Sprintf(`{"type":%q,"sessionId":"s1","timestamp":%q,"cwd":%q,%s}`,
		kind, time.Now().Format(time.RFC3339Nano), s.dir, fields))
}

func (s *session) prompt(words string) {
	s.turn++
	s.hook("UserPromptSubmit", fmt.Sprintf(`"prompt":%q`, words))
	s.row("user", fmt.Sprintf(`"message":{"content":%q}`, words))
}

func (s *session) aside(words string) {
	s.hook("UserPromptSubmit", fmt.Sprintf(`"prompt":%q`, words))
	s.row("attachment", fmt.Sprintf(`"attachment":{"type":"queued_command","prompt":%q}`, words))
}

func (s *session) call(tool, input, output, details string) {
	s.hook("PostToolBatch", fmt.Sprintf(`"tool_calls":[{"tool_name":%q,"tool_input":%s,"tool_response":%q}]`,
		tool, input, output))
	s.row("assistant", fmt.Sprintf(`"message":{"content":[{"type":"tool_use","id":"c","name":%q,"input":%s}]}`,
		tool, input))
	s.row("user", fmt.Sprintf(
		`"message":{"content":[{"type":"tool_result","tool_use_id":"c","content":%q}]},"toolUseResult":%s`,
		output, details))
}

func (s *session) write(file string) {
	path := filepath.Join(s.dir, file)
	testkit.Check(s.t, os.WriteFile(path, []byte("package shop\n"), 0o600))
	s.call("Write", fmt.Sprintf(`{"file_path":%q,"content":"package shop\n"}`, path), "File created", "{}")
}

func (s *session) stop(words string) {
	s.hook("Stop", fmt.Sprintf(`"last_assistant_message":%q`, words))
	s.row("assistant", fmt.Sprintf(`"message":{"content":[{"type":"text","text":%q}]}`, words))
}

func remembered(t *testing.T, stateDir, dir string) (records []string) {
	testkit.Check(t, memory.For(stateDir, dir).Each(func(r memory.Record) error {
		records = append(records, fmt.Sprintln(r.Source, r.Ref, r.Text(), r.Rejected, r.Files, r.Failed, r.InForce()))
		return nil
	}))
	slices.Sort(records)
	return records
}

func TestATranscriptTeachesWhatItsHooksDid(t *testing.T) {
	repo := testkit.NewRepo(t)
	repo.Write("README.md", "A shop.\n")
	repo.Commit("Begin")
	s := &session{t: t, dir: repo.Dir, state: t.TempDir()}
	const questions = `"questions":[{"question":"Which database for the orders?",` +
		`"options":[{"label":"SQLite","description":"one file"},{"label":"Postgres"}]}]`

	s.prompt("Store the orders in orders.go. Never use an ORM in this project.")
	s.call("AskUserQuestion", "{"+questions+"}",
		`User has answered your questions: "Which database for the orders?"="SQLite". Go on.`,
		"{"+questions+`,"answers":{"Which database for the orders?":"SQLite"}}`)
	s.call("ExitPlanMode", `{"plan":"# Plan\n\nAdd a table of orders."}`, "User has approved your plan.", "{}")
	s.write("orders.go")
	s.aside("Always wrap errors with context.")
	s.stop("The orders are stored. Shall I run the tests?")
	s.prompt("Carry on.")
	s.call("Bash", `{"command":"go test ./..."}`, "Exit code 1\nFAIL: TestOrders", "{}")
	s.stop("TestOrders still fails.")
	s.prompt("No, use Postgres instead of SQLite.")
	s.call("Read", `{"file_path":"orders.go"}`, "package shop", "{}")
	s.stop("I have only looked.")
	live := remembered(t, s.state, repo.Dir)

	client := testkit.Repo{T: t, Dir: t.TempDir()}
	client.Write("projects/shop/s1.jsonl", strings.Join(s.rows, "\n"))
	t.Setenv("CLAUDE_CONFIG_DIR", client.Dir)
	for name, stateDir := range map[string]string{"the same memory": s.state, "an empty memory": t.TempDir()} {
		seeder := scan.Seeder{StateDir: stateDir, Dir: repo.Dir, Progress: func(int, int) {}}
		_, err := seeder.Seed(t.Context(), "claude")
		testkit.Check(t, err)
		if got := remembered(t, stateDir, repo.Dir); !slices.Equal(got, live) || len(live) != 7 {
			t.Errorf("replayed into %s:\n%slive:\n%s", name, strings.Join(got, ""), strings.Join(live, ""))
		}
	}
}
