package claude

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"beckon/bridge/agent"
	"beckon/detect"
	"beckon/internal/test/testkit"
)

func batchOf(t *testing.T, transcript, tool, response string) agent.Input {
	t.Helper()
	const payload = `{"hook_event_name":"PostToolBatch","transcript_path":%q,` +
		`"tool_calls":[{"tool_name":%q,"tool_use_id":"call-1","tool_response":%q}]}`
	in, err := new(Client).Decode(fmt.Appendf(nil, payload, transcript, tool, response))
	testkit.Check(t, err)
	return in
}

func TestAHookGoesByTheExitCode(t *testing.T) {
	if e := batchOf(t, "", "Bash", "Error: an old warning").Calls[0]; e.Result != detect.Succeeded {
		t.Errorf("a log line failed the command: %+v", e)
	}
	if e := recorded(t, "PostToolBatch.Bash.exit-3").Calls[0]; e.ExitCode != 3 {
		t.Errorf("got %+v", e)
	}
	const cancelled = "<tool_use_error>Cancelled: parallel tool call Bash(make) errored</tool_use_error>"
	if calls := batchOf(t, "", "Bash", cancelled).Calls; len(calls) > 0 {
		t.Errorf("a cancelled call is the step %+v", calls)
	}
}

func TestAHookHearsARefusalButNoOutputThatCopiesOne(t *testing.T) {
	const refusal = refusedByOwner + " proceed. To tell you how to proceed, the user said:\nUse make."
	const row = `{"type":"user","message":{"content":[{"type":"tool_result","tool_use_id":"call-1","is_error":%t}]}}`
	for _, c := range []struct {
		tool    string
		flagged bool
		said    string
	}{
		{"Edit", false, "Use make."}, {"Bash", true, "Use make."}, {"Bash", false, ""}, {"mcp__x__y", true, ""},
	} {
		transcript := filepath.Join(t.TempDir(), "s.jsonl")
		testkit.Check(t, os.WriteFile(transcript, fmt.Appendf(nil, row, c.flagged), 0o600))
		if got := batchOf(t, transcript, c.tool, refusal).Results[0].Said; got != c.said {
			t.Errorf("%+v: the owner said %q", c, got)
		}
	}
}
