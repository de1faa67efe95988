package main

import (
	"strings"
	"testing"

	"beckon/internal/test/testkit"
)

// Each script runs with 384 MiB of data and 10 s of processor time, past which the kernel ends a process.
// huge makes a file of 8 GiB that takes no disk, and many repeats a text.
func TestInputPastALimitIsRefusedWithinACapOnMemoryAndTime(t *testing.T) {
	if testkit.Raced() {
		t.Skip("the race detector needs more memory than the cap")
	}
	const caps = `ulimit -d 393216; ulimit -t 10
		huge() { mkdir -p "$(dirname "$1")"; truncate -s 8G "$1"; }
		many() { yes "$2" | head -n "$1" | tr -d '\n'; }
		mkdir -p "$BECKON_HOME" ~/.claude ~/.gemini ~/.codex
	`
	for name, c := range map[string]struct{ script, want string }{
		"config": {`huge $BECKON_HOME/config.toml; beckon list`, "limit of 16 KiB"},
		"nested config": {
			`{ echo -n a=; many 5000 '{a='; } > $BECKON_HOME/config.toml; beckon list`, "nested more than 32",
		},
		"dotted config": {
			`{ many 8000 a.; echo a=1; } > $BECKON_HOME/config.toml; beckon list`, "nested more than 32",
		},
		"token file": {
			`huge ~/token; printf '[telegram]\nowner=1\ntoken_file="../token"' > $BECKON_HOME/config.toml; ` +
				`beckon serve`,
			"limit of 16 KiB",
		},
		"settings":        {`huge ~/.claude/settings.json; beckon install claude --yes`, "limit of 4 MiB"},
		"nested settings": {`many 4000000 [ > ~/.gemini/settings.json; beckon install gemini --yes`, "left alone"},
		"settings' events": {
			`{ echo '{"hooks":{'; seq -f '"E%.0f":[],' 100000; echo '"E":[]}}'; } > ~/.codex/hooks.json; ` +
				`beckon install codex --yes`,
			"more than 100 events",
		},
		"instructions": {`huge AGENTS.md; beckon init`, "limit of 4 MiB"},
		"hook input":   {`head -c 400M /dev/zero | beckon hook claude`, "limit of 32 MiB"},
		"nested hook": {
			`{ echo '{"hook_event_name":"Stop","x":'; many 20000000 [; } | beckon hook claude`,
			"not a Claude Code event",
		},
		"nested manifest": {
			`git init -q 2>/dev/null; beckon start --prompt Tidy; { many 100000 a.; echo a=1; } > Cargo.toml; ` +
				`beckon report`,
			"nested more than 32",
		},
		"long table name": {
			`git init -q 2>/dev/null; beckon start --prompt Tidy; { echo "[$(many 130000 a)]"; ` +
				`seq -f 'k%.0f=1' 12000; } > Cargo.toml; beckon report`,
			"too large",
		},
		"prompt":      {`beckon start --prompt - < /dev/zero`, "limit of 1 MiB"},
		"MCP message": {`head -c 400M /dev/zero | beckon mcp`, "limit of 2 MiB"},
		"recorded session": {
			`head -c 1M /dev/zero | gzip > part.gz; cat $(yes part.gz | head -n 4000) > steps.gz; ` +
				`beckon replay steps steps.gz`,
			"64 MiB",
		},
		"transcript row": {
			`{ echo '{"type":"user","sessionId":"s","message":{"content":"Hi"}}'; } > s.jsonl; ` +
				`truncate -s 1G s.jsonl; beckon replay s.jsonl`,
			"1 cut off or unreadable",
		},
		"options": {`beckon ask Which $(seq -f '--option=%.0f' 20000) --default 1`, "at most 10 options"},
		"card":    {`text=$(many 100000 x); beckon ask $text --summary $text --fact $text`, "256 KiB"},
		"reply":   {`beckon ask Why; beckon steer $(beckon list | tail -n 1 | cut -c-4) $(many 100000 x)`, "8192"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			h := testkit.NewHome(t, "")
			// A hook exits with 0.
			output, _ := h.Command("/bin/sh", "-c", "PATH=$PATH:/usr/bin:/bin\n"+caps+c.script).CombinedOutput()
			if said := string(output); !strings.Contains(said, c.want) || len(said) > 1000 {
				t.Errorf("want a short message with %q, got: %.1000s", c.want, said)
			}
		})
	}
}
