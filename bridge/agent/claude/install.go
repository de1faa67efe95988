package claude

import (
	"context"
	"encoding/json"
	"fmt"
	"os/exec"
	"regexp"
	"strings"
	"time"

	"beckon/bridge/agent/install"
	"beckon/bridge/agent/internal/wire"
)

// userSettings returns the path of the settings that apply in every project.
func userSettings() (string, error) {
	return install.Locate("CLAUDE_CONFIG_DIR", ".claude", "settings.json")()
}

// projectSettings is a project's personal settings. Its shared ones are no
// place for a path that exists only on this machine.
const projectSettings = ".claude/settings.local.json"

func plan(ctx context.Context, executable string) install.Plan {
	s := settings{executable: executable, version: clientVersion(ctx)}
	start := s.handler("SessionStart")
	p := install.Plan{
		Settings: s.hooks(),
		Hook:     append([]string{start.Command}, start.Args...),
		Start:    wire.SelfTest,
		Verify:   switchedOff,
		Next:     "Restart running sessions, so that replies can wake them.",
	}
	update := fmt.Sprintf("update it to %s or later, and install again", fullSince[1:])
	switch {
	case !s.has(oldestSupported):
		p.Unsupported = &install.Problem{What: "Claude Code " + s.version[1:] + " is too old for beckon", Fix: update}
	case !s.has(fullSince):
		p.Warning = "Claude Code " + s.version[1:] + " cannot be woken after Esc; " + update + "."
	}
	return p
}

func switchedOff(_ context.Context, path string, source []byte) *install.Problem {
	var switches struct{ DisableAllHooks bool }
	// Malformed settings have been reported.
	_ = json.Unmarshal([]byte(strings.TrimPrefix(string(source), "\ufeff")), &switches)
	if switches.DisableAllHooks {
		return &install.Problem{What: path + " switches all hooks off", Fix: "remove disableAllHooks from it"}
	}
	return nil
}

// clientVersion assumes a current client if none answers.
func clientVersion(ctx context.Context) string {
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	client := exec.CommandContext(ctx, "claude", "--version")
	client.WaitDelay = time.Second
	output, _ := client.Output()
	if version := regexp.MustCompile(`\d+\.\d+\.\d+`).Find(output); version != nil {
		return "v" + string(version)
	}
	return fullSince
}
