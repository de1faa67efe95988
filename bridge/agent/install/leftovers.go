package install

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/BurntSushi/toml"

	"beckon/bridge/agent"
	"beckon/internal/sys/jsonedit"
	"beckon/internal/sys/tomldepth"
	"beckon/internal/sys/userfile"
)

// Leftovers collects a line for each thing of beckon's that a purge leaves in a client's own files.
type Leftovers struct {
	Lines []string
	seen  []string
}

// Add adds a line.
func (l *Leftovers) Add(format string, args ...any) {
	l.Lines = append(l.Lines, fmt.Sprintf(format, args...))
}

// Read decodes what it can of a JSON or TOML file. It reads a file once, even if a project is the home folder.
func (l *Leftovers) Read(path string, settings any) {
	const limit = 64 << 20 // Claude Code keeps its history beside its MCP servers.
	if slices.Contains(l.seen, path) {
		return
	}
	l.seen = append(l.seen, path)
	source := ReadRegular(path, limit)
	if source == nil {
		return
	}
	if filepath.Ext(path) == ".toml" {
		if tomldepth.Check(string(source)) == nil {
			_ = toml.Unmarshal(source, settings)
		}
		return
	}
	// OpenCode allows trailing commas. The text is only searched, never saved.
	source = regexp.MustCompile(`,(\s*[]}])`).ReplaceAll(jsonedit.Uncommented(source), []byte("$1"))
	_ = json.Unmarshal(source, settings)
}

// Servers are a client's MCP servers, by name.
type Servers map[string]struct {
	// Command is a string, or in OpenCode a list.
	Command any
	Args    []string
}

// ServersIn is AddServers for those at the top of a settings file.
func (l *Leftovers) ServersIn(path, remover, dir string) {
	var settings struct {
		MCPServers Servers `toml:"mcp_servers"`
		MCP        Servers `toml:"-"`
	}
	l.Read(path, &settings)
	l.AddServers(settings.MCPServers, path, remover, dir)
	l.AddServers(settings.MCP, path, remover, dir)
}

// AddServers names those that run `beckon mcp`, whatever the user has called them. It takes the client's
// command that removes one, if it has any, and the folder to run that in, if it matters.
func (l *Leftovers) AddServers(servers Servers, path, remover, dir string) {
	for _, name := range slices.Sorted(maps.Keys(servers)) {
		runsBeckon := regexp.MustCompile(`(^|[ /\\[])beckon(\.exe)?[ "'[]+mcp\b`)
		if name != "beckon" && !runsBeckon.MatchString(fmt.Sprintln(servers[name].Command, servers[name].Args)) {
			continue
		}
		how := "delete it there"
		if remover != "" {
			how = RemoveWith(remover+" "+agent.Quote(name), dir)
		}
		l.Add("The MCP entry %q in %s stays; %s.", name, path, how)
	}
}

// RemoveWith tells the user to run a command, in a folder if one is given.
func RemoveWith(command, dir string) string {
	if dir != "" {
		command = "cd " + agent.Quote(dir) + " && " + command
	}
	return "remove it with `" + command + "`"
}

// ReadRegular returns nil for what is missing, unreadable, or no plain file: opening a pipe would wait for ever.
func ReadRegular(path string, limit int) []byte {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > int64(limit) {
		return nil
	}
	data, _ := userfile.Read(path, limit)
	return bytes.TrimPrefix(data, []byte("\ufeff"))
}
