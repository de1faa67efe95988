package codex

import (
	"context"
	"fmt"
	"strings"
	"time"

	"beckon/bridge/agent"
	"beckon/bridge/agent/install"
	"beckon/bridge/agent/internal/wire"
)

const toTrust = "start `codex`, and trust beckon's hooks when it asks you to review them"

// The sandbox keeps a command from beckon's state. The rule has only the full
// path, since the agent may be able to put a `beckon` of its own on PATH.
const rules = `# %s
prefix_rule(pattern=[%q, ["%s"]], decision="allow")
`

func plan(_ context.Context, executable string) install.Plan {
	command := agent.Quote(executable) + " hook codex"
	allowed := fmt.Sprintf(rules, install.OwnNotice, executable, strings.Join(agent.OfferedCommands(), `", "`))
	return install.Plan{
		Settings: install.Hooks{Agent: name, Executable: executable, RefusesBOM: true, Groups: groups(command)},
		Rules:    install.OwnFile(allowed), RulesPath: "rules/beckon.rules",
		Hook: []string{"/bin/sh", "-c", command}, Start: wire.SelfTest, Verify: verifyTrust,
		Next: "Now " + toTrust + ". Until then they do not run, and `codex exec` does not say so.",
	}
}

// groups must not change without need: any change to a hook takes away the user's trust in it.
func groups(command string) []install.Group {
	const (
		usual, brief = 10 * time.Second, 3 * time.Second // Codex allows the last two events no more.
		// tokens is enough for the most that the engine writes, in any language. Codex would cut it at 2,500.
		tokens = 10_000
	)
	group := func(event string, timeout time.Duration, contextLimit int, more ...install.Handler) install.Group {
		handler := install.Handler{
			Type: "command", Command: command, Timeout: int(timeout.Seconds()), ContextLimit: contextLimit,
		}
		return install.Group{Event: event, Handlers: append([]install.Handler{handler}, more...)}
	}
	watcher := install.Handler{Type: "command", Command: command + " --watch", Timeout: 365 * 24 * 60 * 60, Async: true}
	return []install.Group{
		group("SessionStart", usual, tokens),
		group("UserPromptSubmit", usual, tokens, watcher),
		group("PreToolUse", agent.HoldLife, tokens).Waiting(),
		group("PostToolUse", usual, tokens),
		group("PermissionRequest", agent.HoldLife, 0),
		group("Stop", agent.HoldLife, 0),
		group("SubagentStop", usual, 0),
		group("Interrupt", brief, 0),
		group("SessionEnd", brief, 0),
	}
}
