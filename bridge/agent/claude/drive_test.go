package claude

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"beckon/bridge/agent"
	"beckon/internal/test/testkit"
)

func TestOnlyAnAtThatWouldAttachSomethingIsEscaped(t *testing.T) {
	dir := t.TempDir()
	testkit.Check(t, os.WriteFile(filepath.Join(dir, "notes.md"), nil, 0o600))
	for _, mention := range []string{
		"@/etc/hosts", "@~/a", "@.env", `@"a b"`, "@notes.md", "@notes.md#L3,", "@x/../../y", "@agent-plan", "@db:rows",
	} {
		for _, before := range []string{"", "see ", "a\n", "見て。"} {
			if got := withoutAttachments(before+mention, dir); got != before+`\`+mention+escapedNote {
				t.Errorf("got %q", got)
			}
		}
	}
	const plain = "@dataclass, @types/node, me@notes.md, @ann: 2 @ 3 @"
	if got := withoutAttachments(plain, dir); got != plain {
		t.Errorf("got %q", got)
	}
}

func TestOnlyATerminalGoesOnByItselfAfterALimit(t *testing.T) {
	for _, c := range []struct {
		job, settings string
		wait          time.Duration
		goesOn        bool
	}{
		{wait: time.Hour, goesOn: true},
		{wait: time.Hour, job: "/jobs/1"},
		{wait: time.Hour, settings: `{"autoContinueAtUsageLimit":false}`},
		{wait: 30 * time.Hour},
	} {
		dir, resets := t.TempDir(), time.Now().Add(c.wait).Unix()
		t.Setenv("CLAUDE_CONFIG_DIR", dir)
		t.Setenv("CLAUDE_CODE_ENTRYPOINT", "cli")
		t.Setenv("CLAUDE_JOB_DIR", c.job)
		path := filepath.Join(dir, "session.jsonl")
		const said = `{"type":"assistant","message":{"content":[{"type":"text","text":%q}]},` +
			`"quotaLimits":{"resetsAt":%d}}`
		rows := fmt.Sprintf(said+"\n", "Limit", resets)
		testkit.Check(t, os.WriteFile(filepath.Join(dir, "settings.json"), []byte(c.settings), 0o600))
		time.AfterFunc(60*time.Millisecond, func() { _ = os.WriteFile(path, []byte(rows), 0o600) }) // It comes late.
		if limit := usageLimit(path, "Limit", false); limit.Resets.Unix() != resets || limit.GoesOn != c.goesOn {
			t.Errorf("%+v gave %+v", c, limit)
		}
		testkit.Check(t, os.WriteFile(path, fmt.Appendf([]byte(rows), said+"\n", "Busy", 0), 0o600))
		if limit := usageLimit(path, "Busy", false); !limit.Resets.IsZero() {
			t.Errorf("an earlier turn's limit was taken: %+v", limit)
		}
	}
}

func TestThePromptAfterALimitIsNotTheOwners(t *testing.T) {
	const prompt = "Your claude.ai usage limit has reset. Continue the task you were working on"
	if promptMoment(prompt) != agent.Notified || strings.TrimSpace(asTyped(prompt)) != "" {
		t.Error("it was taken for the owner's")
	}
}
