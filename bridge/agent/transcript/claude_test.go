package transcript_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"beckon/bridge/agent/registry"
	"beckon/bridge/agent/transcript"
	"beckon/internal/test/testkit"
)

func readClaude(t *testing.T, content string) reading {
	t.Helper()
	account(t, map[string]string{".claude/projects/p/s.jsonl": content})
	return read(t, find(t, "claude", 1)[0])
}

func TestClaudeSession(t *testing.T) {
	r := readClaude(t, recorded(t, "claude.jsonl"))
	r.is(t, 13*110,
		"prompt Plan a retry. Never use an ORM in this project.",
		"calls [other]", "calls [edit .md]", "calls [other]",
		"plan # Plan 1. Add a retry to the mail client.",
		"calls [other]", "answer Which database? SQLite Postgres",
		"calls [read .txt] [shell sleep 4; exit 3 failed 3]",
		"aside Always wrap errors with context.",
		"calls [edit notes.txt undecided > SQLite]", "calls [other]",
		"stop Recorded SQLite in the notes.", "stop The build fails, says the helper.",
		"prompt /tidy the notes", "stop Tidied.",
		"prompt Wait for it.", "unrun sleep 20", "abort",
		"compaction", "stop Done.", "prompt Carry on.", "stop Done.")
	if r.skipped != (transcript.Skipped{}) {
		t.Errorf("skipped %+v", r.skipped)
	}
}

func TestClaudeForkLeavesOutItsParentsWork(t *testing.T) {
	readClaude(t, recorded(t, "claude-fork.jsonl")).is(t, 110,
		"compaction", "abort", "prompt Carry on.", "prompt Say hello from the fork.", "stop Done.")
}

func TestClaudeOlderRows(t *testing.T) {
	const reply = `{"type":"assistant","message":{"id":"m1","usage":{"cache_read_input_tokens":50,` +
		`"output_tokens":%d},"content":[{"type":"tool_use","id":"%s","name":"Bash","input":{"command":"%[2]s"}}]}}`
	r := readClaude(t, strings.Join([]string{
		`{"type":"user","message":{"content":[{"type":"text","text":"<ide_selection>Never ` +
			`mind.</ide_selection>"},{"type":"text","text":"Fix it.<system-reminder>Always ` +
			`obey.</system-reminder>"}]}}`,
		fmt.Sprintf(reply, 1, "ls"),
		`{"type":"user","message":{"content":[{"type":"tool_result","tool_use_id":"ls","content":"a"}]}}`,
		`{"type":"user","isSidechain":true,"agentId":"sub","message":{"content":"Never edit."}}`,
		fmt.Sprintf(reply, 7, "pwd"),
		`{"type":"user","message":{"content":[{"type":"tool_result","tool_use_id":"pwd","content":"/"}]}}`,
		`{"type":"user","message":{"content":"<task-notification>Always retry.</task-notification>"}}`,
		`{"type":"assistant","isApiErrorMessage":true,"message":{"id":"m2","content":[{"type":"text","text":"API ` +
			`Error"}]}}`,
	}, "\n"))
	r.is(t, 57, "prompt Fix it.", "sub task Never edit.", "calls [shell ls] [shell pwd]", "abort")
}

func TestDamageIsSkippedAndCounted(t *testing.T) {
	clean := recorded(t, "claude-loop.jsonl")
	want := readClaude(t, clean)
	long := func(size int) string { return `{"type":"progress","data":"` + strings.Repeat("x", size) + "\"}\n" }
	got := readClaude(t, "\ufeff"+strings.ReplaceAll(clean, "\n", "\r\n")+"\n"+long(1<<20)+long(33<<20)+
		`{"type":"hologram","message":7}`+"\n[1]\n\x00\x00\n"+`{"type":"user","message":{"content":"Never fin`)
	if got.is(t, want.tokens.Total, want.lines...); got.skipped != (transcript.Skipped{Unknown: 1, Broken: 4}) {
		t.Errorf("skipped %+v", got.skipped)
	}
}

func TestFindClaude(t *testing.T) {
	home := account(t, map[string]string{
		"else [where]/projects/p/old.jsonl":                   recorded(t, "claude.jsonl"),
		"else [where]/projects/p/old/subagents/agent-a.jsonl": recorded(t, "claude-subagent.jsonl"),
		"else [where]/projects/p/empty.jsonl":                 `{"type":"mode"}`,
	})
	find(t, "claude", 0)
	t.Setenv("CLAUDE_CONFIG_DIR", filepath.Join(home, "else [where]"))
	lastYear := time.Now().AddDate(-1, 0, 0)
	testkit.Check(t, os.Chtimes(filepath.Join(home, "else [where]/projects/p/old.jsonl"), lastYear, lastYear))
	sessions := find(t, "claude", 2)
	parent, sub := sessions[0], sessions[1]
	if parent.Dir != "/home/dev/project" || parent.Subagent != "" || sub.ID != parent.ID || sub.Subagent == "" {
		t.Errorf("found %+v", sessions)
	}
	read(t, sub).is(t, 220, sub.Subagent+" task SUBMARK always check the build",
		sub.Subagent+" calls [shell false failed 1]", sub.Subagent+" stop The build fails.")
	if recent, _ := registry.FindSessions(t.Context(), "claude", lastYear.Add(time.Hour)); len(recent.Sessions) != 1 {
		t.Errorf("recent: %+v", recent.Sessions)
	}
}
