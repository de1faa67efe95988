package claude

import (
	"cmp"
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"beckon/bridge/agent/install"
)

// leftovers names MCP entries, rules for them, and the plugin.
func leftovers(l *install.Leftovers, user string, projects []string) {
	var state struct {
		MCPServers install.Servers
		Projects   map[string]struct{ MCPServers install.Servers }
	}
	home, _ := os.UserHomeDir() // With no home folder nothing is found there.
	statePath := filepath.Join(cmp.Or(os.Getenv("CLAUDE_CONFIG_DIR"), home), ".claude.json")
	l.Read(statePath, &state)
	l.AddServers(state.MCPServers, statePath, "claude mcp remove --scope user", "")
	for _, dir := range slices.Sorted(maps.Keys(state.Projects)) {
		l.AddServers(state.Projects[dir].MCPServers, statePath, "claude mcp remove --scope local", dir)
	}
	leftInSettings(l, filepath.Join(user, "settings.json"), "user", "")

	for _, dir := range projects {
		l.ServersIn(filepath.Join(dir, ".mcp.json"), "claude mcp remove --scope project", dir)
		leftInSettings(l, filepath.Join(dir, ".claude", "settings.json"), "project", dir)
		leftInSettings(l, filepath.Join(dir, projectSettings), "local", dir)
	}

	var marketplaces map[string]json.RawMessage
	l.Read(filepath.Join(user, "plugins", "known_marketplaces.json"), &marketplaces)
	if marketplaces["beckon"] != nil {
		l.Add("The Claude Code plugin's marketplace stays; remove it with `claude plugin marketplace remove beckon`.")
	}
}

func leftInSettings(l *install.Leftovers, path, scope, dir string) {
	var settings struct {
		Permissions    struct{ Allow []string }
		EnabledPlugins map[string]bool
	}
	l.Read(path, &settings)
	for _, id := range slices.Sorted(maps.Keys(settings.EnabledPlugins)) { // One that is disabled is still installed.
		if !strings.HasPrefix(id, "beckon@") {
			continue
		}
		command := "claude plugin uninstall beckon"
		if scope != "user" {
			command += " --scope " + scope
		}
		l.Add("The Claude Code plugin stays; %s.", install.RemoveWith(command, dir))
	}
	for _, rule := range settings.Permissions.Allow {
		if rule == "mcp__beckon" || strings.HasPrefix(rule, "mcp__beckon__") {
			l.Add("The rule %q in %s stays; delete it from permissions.allow.", rule, path)
		}
	}
}
