//go:build e2e

package e2e

import (
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"beckon/internal/test/testkit"
)

func TestThePurgesAdviceRemovesWhatTheClientsAdded(t *testing.T) {
	l := newAccount(t, "", "")
	path := []string{filepath.Dir(l.claude), filepath.Dir(testkit.Getenv("NODE")), "/usr/bin:/bin"}
	l.Home = l.With("PATH="+strings.Join(path, ":"), "GEMINI_API_KEY="+apiKey, "GEMINI_CLI_NO_RELAUNCH=1")
	l.Write(".gemini/trustedFolders.json", `{"`+l.Project+`":"TRUST_FOLDER"}`)
	sh := func(command string) {
		if output, err := l.Command("sh", "-c", command).CombinedOutput(); err != nil {
			t.Fatalf("%s: %v\n%s", command, err, output)
		}
	}
	added := []string{
		"claude mcp add --scope user beckon -- beckon mcp",
		"claude mcp add --scope local owner -- beckon mcp",
		"claude mcp add --scope project team -- beckon mcp",
		"codex mcp add beckon -- beckon mcp",
		"gemini mcp add --scope user --trust beckon beckon mcp",
		"gemini mcp add --scope project team beckon mcp",
	}
	for _, command := range added {
		sh(command)
	}
	l.addPlugin(false)
	sh("claude plugin install beckon@beckon --scope local")

	advice := regexp.MustCompile("remove it with `(.*)`")
	said := l.Run("uninstall", "--purge", "--yes")
	commands := advice.FindAllStringSubmatch(said, -1)
	if len(commands) != len(added)+3 { // The plugin twice, and its marketplace.
		t.Errorf("it said:\n%s", said)
	}
	for _, command := range commands {
		sh(command[1])
	}
	testkit.Lacks(t, l.Run("uninstall", "--purge"), "MCP", "plugin")
}
