package setup

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"

	"beckon/bridge/agent"
	"beckon/bridge/agent/claude"
	"beckon/bridge/agent/codex"
	"beckon/bridge/agent/gemini"
	"beckon/bridge/agent/install"
	"beckon/bridge/agent/opencode"
	"beckon/internal/sys/jsonedit"
	"beckon/internal/sys/tomldepth"
)

// userFolders are where each client keeps the user's own settings.
type userFolders struct{ claude, codex, gemini, opencode string }

func clientFolders() userFolders {
	of := func(t install.Target) string {
		settings, _ := t.UserSettings() // With no home folder nothing is found there.
		return filepath.Dir(settings)
	}
	return userFolders{
		claude:   of(claude.Target()),
		codex:    of(codex.Target()),
		gemini:   of(gemini.Target()),
		opencode: filepath.Dir(of(opencode.Target())), // Its hooks are in a folder of plugins.
	}
}

func (u userFolders) all() []string { return []string{u.claude, u.codex, u.gemini, u.opencode} }

// clientSettings has the parts of any client's settings in which the user may have put beckon.
type clientSettings struct {
	// MCPServers is the name in Claude Code, Gemini CLI and Codex, and MCP is OpenCode's.
	MCPServers mcpServers `toml:"mcp_servers"`
	MCP        mcpServers `toml:"-"`

	// The rest are Claude Code's.
	Projects       map[string]struct{ MCPServers mcpServers } `toml:"-"`
	Permissions    struct{ Allow []string }                   `toml:"-"`
	EnabledPlugins map[string]bool                            `toml:"-"`
}

type mcpServers map[string]struct {
	// Command is a string, or in OpenCode a list.
	Command any
	Args    []string
}

// own returns the names of those that run `beckon mcp`, whatever the user has called them.
func (servers mcpServers) own() (names []string) {
	runsBeckon := regexp.MustCompile(`(^|[ /\\[])beckon(\.exe)?[ "'[]+mcp\b`)
	for _, name := range slices.Sorted(maps.Keys(servers)) {
		server := servers[name]
		if name == "beckon" || runsBeckon.MatchString(fmt.Sprintln(server.Command, server.Args)) {
			names = append(names, name)
		}
	}
	return names
}

// readSettings returns what it can: a part of another shape leaves the other parts to be read.
func readSettings(path string) (settings clientSettings) {
	const limit = 64 << 20 // Claude Code keeps its history beside its MCP servers.
	source := readRegular(path, limit)
	if filepath.Ext(path) == ".toml" {
		if tomldepth.Check(string(source)) == nil {
			_ = toml.Unmarshal(source, &settings)
		}
		return settings
	}
	trailingComma := regexp.MustCompile(`,(\s*[]}])`) // OpenCode allows them. The text is only searched, never saved.
	_ = json.Unmarshal(trailingComma.ReplaceAll(jsonedit.Uncommented(source), []byte("$1")), &settings)
	return settings
}

// leftovers collects a line for each thing that stays, once even if a project is the home folder.
type leftovers struct {
	lines []string
	seen  []string
}

// read returns nothing for a file that it has read before.
func (l *leftovers) read(path string) clientSettings {
	if slices.Contains(l.seen, path) || !exists(path) {
		return clientSettings{}
	}
	l.seen = append(l.seen, path)
	return readSettings(path)
}

func (l *leftovers) add(format string, args ...any) {
	l.lines = append(l.lines, fmt.Sprintf(format, args...))
}

// clientLeftovers names MCP entries and the Claude Code plugin, in the user's settings and in each project's.
func clientLeftovers(projects []string) []string {
	var l leftovers
	user := clientFolders()
	home, _ := os.UserHomeDir()
	claudeState := filepath.Join(cmp.Or(os.Getenv("CLAUDE_CONFIG_DIR"), home), ".claude.json")
	known := l.read(claudeState)
	l.servers(known.MCPServers, claudeState, "claude mcp remove --scope user", "")
	for _, dir := range slices.Sorted(maps.Keys(known.Projects)) {
		l.servers(known.Projects[dir].MCPServers, claudeState, "claude mcp remove --scope local", dir)
	}
	l.serversIn(filepath.Join(user.codex, "config.toml"), "codex mcp remove", "")
	l.serversIn(filepath.Join(user.gemini, "settings.json"), "gemini mcp remove --scope user", "")
	l.openCode(user.opencode)
	l.claudeSettings(filepath.Join(user.claude, "settings.json"), "user", "")

	for _, dir := range projects {
		l.serversIn(filepath.Join(dir, ".mcp.json"), "claude mcp remove --scope project", dir)
		l.serversIn(filepath.Join(dir, ".codex", "config.toml"), "", "")
		l.serversIn(filepath.Join(dir, ".gemini", "settings.json"), "gemini mcp remove --scope project", dir)
		l.openCode(dir)
		l.openCode(filepath.Join(dir, ".opencode"))
		l.claudeSettings(filepath.Join(dir, ".claude", "settings.json"), "project", dir)
		l.claudeSettings(filepath.Join(dir, ".claude", "settings.local.json"), "local", dir)
	}

	var marketplaces map[string]json.RawMessage
	source := readRegular(filepath.Join(user.claude, "plugins", "known_marketplaces.json"), install.MaxSettings)
	if json.Unmarshal(source, &marketplaces) == nil && marketplaces["beckon"] != nil {
		l.add("The Claude Code plugin's marketplace stays; remove it with `claude plugin marketplace remove beckon`.")
	}
	return l.lines
}

func (l *leftovers) openCode(dir string) {
	l.serversIn(filepath.Join(dir, "opencode.json"), "", "")
	l.serversIn(filepath.Join(dir, "opencode.jsonc"), "", "")
}

func (l *leftovers) serversIn(path, remover, dir string) {
	settings := l.read(path)
	l.servers(settings.MCPServers, path, remover, dir)
	l.servers(settings.MCP, path, remover, dir)
}

// servers takes the client's command that removes one, if it has any, and the folder to run that in, if it matters.
func (l *leftovers) servers(servers mcpServers, path, remover, dir string) {
	for _, name := range servers.own() {
		how := "delete it there"
		if remover != "" {
			how = removeWith(remover+" "+agent.Quote(name), dir)
		}
		l.add("The MCP entry %q in %s stays; %s.", name, path, how)
	}
}

func (l *leftovers) claudeSettings(path, scope, dir string) {
	settings := l.read(path)
	for _, id := range slices.Sorted(maps.Keys(settings.EnabledPlugins)) { // One that is disabled is still installed.
		if !strings.HasPrefix(id, "beckon@") {
			continue
		}
		command := "claude plugin uninstall beckon"
		if scope != "user" {
			command += " --scope " + scope
		}
		l.add("The Claude Code plugin stays; %s.", removeWith(command, dir))
	}
	for _, rule := range settings.Permissions.Allow {
		if rule == "mcp__beckon" || strings.HasPrefix(rule, "mcp__beckon__") {
			l.add("The rule %q in %s stays; delete it from permissions.allow.", rule, path)
		}
	}
}

func removeWith(command, dir string) string {
	if dir != "" {
		command = "cd " + agent.Quote(dir) + " && " + command
	}
	return "remove it with `" + command + "`"
}
