package gemini

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"beckon/bridge/agent"
	"beckon/bridge/agent/install"
	"beckon/bridge/agent/internal/wire"
	"beckon/internal/sys/jsonedit"
)

const hookName = "beckon"

func plan(_ context.Context, executable string) install.Plan {
	// If beckon is moved or deleted, the shell's exit code 127 would block every call and prompt.
	command := agent.Quote(executable) + " hook gemini || true"
	group := func(event, matcher string, timeout time.Duration) install.Group {
		handler := install.Handler{
			Name: hookName, Type: "command", Command: command, Timeout: int(timeout.Milliseconds()),
		}
		return install.Group{Event: event, Matcher: matcher, Handlers: []install.Handler{handler}}
	}
	const usual = 10 * time.Second
	groups := []install.Group{
		group("SessionStart", "", usual),
		group("BeforeAgent", "", usual),
		group("BeforeTool", shellTool+"|"+agentTool, agent.HoldLife).Waiting(),
		group("AfterTool", "", usual),
		group("Notification", "", usual),
		group("AfterAgent", "", agent.HoldLife),
		group("SessionEnd", "", usual),
	}
	return install.Plan{
		Settings: install.Hooks{Agent: name, Executable: executable, Comments: true, RefusesBOM: true, Groups: groups},
		Rules:    policy(executable), RulesPath: "policies/beckon.toml",
		Hook: []string{"/bin/sh", "-c", command}, Start: wire.SelfTest, Verify: switchedOff,
		Next: "Restart running sessions. Gemini CLI runs hooks only in folders that you have trusted.",
	}
}

// policy lets the agent run the commands that it is offered. It is not in tools.allowed,
// where naming one command would deny all others.
func policy(executable string) install.OwnFile {
	// The pattern is matched against the command as a JSON string.
	path := strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(agent.Quote(executable))
	commands := strings.Join(agent.OfferedCommands(), "|")
	pattern := fmt.Sprintf(`%s=[\w-]+ (beckon|%s) (%s) `, sessionVariable, regexp.QuoteMeta(path), commands)
	return install.OwnFile(fmt.Sprintf(`# %s
[[rule]]
toolName = %q
commandRegex = %q
decision = "allow"
priority = 100
`, install.OwnNotice, shellTool, pattern))
}

func switchedOff(_ context.Context, path string, source []byte) *install.Problem {
	var settings struct {
		HooksConfig struct {
			Enabled  *bool
			Disabled []string
		}
	}
	// Malformed settings have been reported.
	_ = json.Unmarshal(jsonedit.Uncommented(bytes.TrimPrefix(source, []byte("\ufeff"))), &settings)
	switch config := settings.HooksConfig; {
	case config.Enabled != nil && !*config.Enabled:
		return &install.Problem{What: path + " switches all hooks off", Fix: "remove hooksConfig.enabled from it"}
	case slices.Contains(config.Disabled, hookName):
		return &install.Problem{
			What: path + " switches beckon's hooks off", Fix: "remove beckon from hooksConfig.disabled in it",
		}
	}
	return nil
}
