package transcript_test

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"beckon/bridge/agent/registry"
	"beckon/bridge/agent/transcript"
	"beckon/internal/test/testkit"
)

func open(t *testing.T, path, key string) reading {
	t.Helper()
	s, err := registry.OpenSession(path, key)
	testkit.Check(t, err)
	return read(t, s)
}

func openText(t *testing.T, content string) reading {
	t.Helper()
	return open(t, filepath.Join(account(t, map[string]string{"file": content}), "file"), "")
}

func TestCodexSessions(t *testing.T) {
	open(t, "testdata/codex.jsonl", "").is(t, 990,
		"prompt Fix the login test. Never use an ORM in this project.",
		"calls [shell sh test.sh failed 1]", "calls [edit app.txt absent > two failed]",
		"calls [edit app.txt one > two]", "calls [other]",
		"calls [shell sleep 3; echo late; exit 2 failed 2] [shell sleep 4]",
		"stop Changed the value to two.", "stop Second answer.", "prompt Carry on.", "stop Nothing more.")
	open(t, "testdata/codex-dialogs.jsonl", "").is(t, 770,
		"prompt Plan a retry.", "calls [other]", "answer Which database? SQLite Postgres", "stop Here it is.",
		"prompt Implement the plan.", "plan # Plan 1. Add a retry.",
		"calls [edit app.txt one > two] [shell sh test.sh failed 1]", "calls [shell sleep 4]",
		"aside Always wrap errors.", "stop Implemented.",
		"prompt Wait.", "abort", "compaction", "calls [shell sleep 9]")
}

func TestGeminiSessions(t *testing.T) {
	open(t, "testdata/gemini.jsonl", "").is(t, 770,
		"prompt Fix the login test. Never use an ORM in this project.",
		"calls [shell sh test.sh failed 1]", "calls [edit app.txt one > two]", "calls [read .txt failed]",
		"calls [other]",
		"stop Nothing more.", "stop Script finished.", "prompt Carry on.", "stop Script finished.")
	open(t, "testdata/gemini-dialogs.jsonl", "").is(t, 330,
		"prompt Look at @app.txt and ask.", "calls [other]", "answer Which database? SQLite Postgres", "stop Noted.",
		"prompt Wait.", "unrun sleep 20", "abort")
}

func TestOpenCodeDatabaseAndExportAgree(t *testing.T) {
	export, err := registry.OpenSession("testdata/opencode.json", "")
	testkit.Check(t, err)
	for _, r := range []reading{read(t, export), open(t, "testdata/opencode.db", export.ID)} {
		r.is(t, 770,
			"prompt Set up storage. Never use an ORM in this project.", "calls [other]",
			"answer Which database? SQLite Postgres",
			"calls [edit app.txt absent > two failed]", "calls [edit app.txt one > two]", "calls [other]",
			"calls [shell sleep 5; exit 3 failed 3]",
			"aside Always wrap errors.", "stop Changed the value to two.", "prompt Wait.",
			"abort", "compaction")
	}
	if _, err := registry.OpenSession("testdata/opencode.db", ""); !errors.Is(err, transcript.ErrWhich) {
		t.Errorf("with no session named: %v", err)
	}
}

func TestAWakeUpIsNoPrompt(t *testing.T) {
	const wakeUp = "beckon has mail for this session. It comes as hook context."
	r := openText(t, strings.ReplaceAll(recorded(t, "codex.jsonl"), "Carry on.", wakeUp))
	testkit.Lacks(t, strings.Join(r.lines, "\n"), "has mail")
}

func TestEveryFormatAsItIsSavedOrCutOff(t *testing.T) {
	for _, name := range []string{
		"claude.jsonl", "codex.jsonl", "codex-dialogs.jsonl", "gemini.jsonl", "gemini-dialogs.jsonl", "opencode.json",
	} {
		t.Run(name, func(t *testing.T) {
			whole := recorded(t, name)
			want := openText(t, whole)
			saved := openText(t, "\ufeff"+strings.ReplaceAll(whole, "\n", "\r\n"))
			if saved.is(t, want.tokens.Total, want.lines...); saved.skipped != (transcript.Skipped{}) {
				t.Errorf("skipped %+v", saved.skipped)
			}
			cut := openText(t, whole[:strings.LastIndex(whole[:len(whole)/2], `":`)])
			if cut.skipped != (transcript.Skipped{Broken: 1}) || len(cut.lines) < 2 ||
				!slices.Equal(cut.lines[:2], want.lines[:2]) {
				t.Errorf("half of it gave %+v", cut)
			}
		})
	}
}

func TestFindFollowsEachClientsVariable(t *testing.T) {
	home := account(t, map[string]string{
		"c/sessions/2026/12/26/rollout-a.jsonl":        recorded(t, "codex-subagent.jsonl"),
		"c/archived_sessions/rollout-b.jsonl":          recorded(t, "codex.jsonl"),
		"g/.gemini/tmp/proj/.project_root":             "/home/dev/proj",
		"g/.gemini/tmp/proj/chats/session-a.jsonl":     recorded(t, "gemini.jsonl"),
		"g/.gemini/tmp/proj/chats/parent/worker.jsonl": recorded(t, "gemini-subagent.jsonl"),
		"x/opencode/opencode.db":                       recorded(t, "opencode.db"),
	})
	for _, c := range []struct{ client, variable, value, subagentsCall string }{
		{"codex", "CODEX_HOME", "c", "[shell sleep 2;"},
		{"gemini", "GEMINI_CLI_HOME", "g", "[shell false failed 1]"},
		{"opencode", "XDG_DATA_HOME", "x", "[shell false failed 1]"},
		{"opencode", "OPENCODE_DB", "x/opencode/opencode.db", "[shell false failed 1]"},
	} {
		t.Run(c.variable, func(t *testing.T) {
			find(t, c.client, 0)
			t.Setenv(c.variable, filepath.Join(home, c.value))
			sessions := find(t, c.client, 2)
			slices.SortFunc(sessions, func(a, b transcript.Session) int {
				return strings.Compare(a.Subagent, b.Subagent)
			})
			top, sub := sessions[0], sessions[1]
			if top.Subagent != "" || sub.Subagent == "" || sub.ID == sub.Subagent || top.Dir != "/home/dev/proj" ||
				sub.Dir != top.Dir {
				t.Errorf("found %+v", sessions)
			}
			did := fmt.Sprint(read(t, sub).lines)
			testkit.Contains(t, did, sub.Subagent+" calls "+c.subagentsCall)
			testkit.Lacks(t, did, "prompt", "abort")
		})
	}
}
