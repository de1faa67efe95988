package claude

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"beckon/bridge/agent"
	"beckon/bridge/agent/install"
	"beckon/bridge/agent/internal/grant"
	"beckon/internal/sys/self"
	"beckon/internal/sys/userfile"
)

// pluginVariable is set by the hooks of the plugin in examples/claude-plugin.
const pluginVariable = "BECKON_PLUGIN"

func viaPlugin() bool { return os.Getenv(pluginVariable) != "" }

// isOwnAsk reports whether a call is `beckon ask` or `beckon show`, and can do nothing else. A plugin cannot
// add the allow rules that install does, and without them the owner would be asked whether they may be asked.
func (c call) isOwnAsk() bool {
	var args struct {
		Command   string `json:"command"`
		NoSandbox bool   `json:"dangerouslyDisableSandbox"`
	}
	if c.Name != "Bash" || json.Unmarshal(c.Input, &args) != nil || args.NoSandbox {
		return false
	}
	words := grant.PlainWords(args.Command)
	if len(words) < 2 {
		return false
	}
	executable, _ := os.Executable() // Without it, beckon is still known by its usual name.
	program, _ := grant.Unquote(words[0].Parts)
	isBeckon := program != "" && (program == "beckon" || program == executable)
	return isBeckon && slices.Contains(agent.OfferedCommands(), words[1].Lit())
}

// inspectPlugin returns the settings file that enables the plugin in the working folder, if any, and what keeps it
// from working.
func inspectPlugin(ctx context.Context) (file string, problem *install.Problem) {
	user, _ := userSettings() // With no home folder there is no such file.
	enabled := map[string]string{}
	// A later one overrules.
	for _, path := range []string{user, filepath.Join(".claude", "settings.json"), projectSettings} {
		var settings struct{ EnabledPlugins map[string]bool }
		source, _ := userfile.Read(path, install.MaxSettings)
		// The client ignores a malformed file too.
		_ = json.Unmarshal(bytes.TrimPrefix(source, []byte("\ufeff")), &settings)
		for id, on := range settings.EnabledPlugins {
			delete(enabled, id)
			if on && strings.HasPrefix(id, "beckon@") {
				enabled[id] = path
			}
		}
		if off := switchedOff(ctx, path, source); off != nil {
			problem = off
		}
	}
	for _, path := range enabled {
		file = max(file, path)
	}
	if file == "" {
		return "", nil
	}
	if problem == nil {
		problem = pluginProblem(ctx)
	}
	return file, problem
}

func pluginProblem(ctx context.Context) *install.Problem {
	const fix = "put this beckon first on the PATH that Claude Code starts with"
	path, err := exec.LookPath("beckon")
	if err != nil {
		return &install.Problem{What: "its hooks do nothing, since beckon is not on PATH", Fix: fix}
	}
	if self.BuildOf(path) != self.Build() {
		return &install.Problem{What: "its hooks run " + path + ", which is another version of beckon", Fix: fix}
	}
	if s := (settings{version: clientVersion(ctx)}); !s.has(fullSince) {
		return &install.Problem{
			What: fmt.Sprintf("it needs Claude Code %s, and this is %s", fullSince[1:], s.version[1:]),
			Fix:  "update Claude Code, or remove the plugin and run `beckon install claude --yes`",
		}
	}
	if pluginLacksGuard() {
		return &install.Problem{
			What: "it is from an earlier beckon, and has no hook before shell commands, so the guard stops nothing",
			Fix:  "run `claude plugin marketplace update beckon` and `claude plugin update beckon@beckon`",
		}
	}
	return nil
}

// pluginLacksGuard looks at the client's own copy of the plugin.
func pluginLacksGuard() bool {
	var installed struct {
		Plugins map[string][]struct{ InstallPath string }
	}
	user, _ := userSettings() // With no home folder there is no such file.
	path := filepath.Join(filepath.Dir(user), "plugins", "installed_plugins.json")
	list, _ := userfile.Read(path, install.MaxSettings)
	_ = json.Unmarshal(list, &installed) // What cannot be read is not known to be old.
	for _, plugin := range installed.Plugins["beckon@beckon"] {
		hooks, err := userfile.Read(filepath.Join(plugin.InstallPath, "hooks", "hooks.json"), install.MaxSettings)
		if err == nil && !bytes.Contains(hooks, []byte(beforeCall)) {
			return true
		}
	}
	return false
}
