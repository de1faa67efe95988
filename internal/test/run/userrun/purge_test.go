package userrun

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"beckon/internal/test/fake/fakechat"
	"beckon/internal/test/testkit"
)

func TestAPurgeLeavesTheHomeFolderAsItWas(t *testing.T) {
	const settings = "{\r\n\t\"theme\": \"dark\"\r\n}\r\n"
	u := newUser(t, fakechat.NewTelegram(t).DM)
	u.put("")
	repo := u.Repo()
	repo.Write("Makefile", "all:\n")
	repo.Commit("Start")
	u.Write(".gemini/settings.json", settings)
	u.Write(".codex/hooks.json", "{}")
	before := u.files()

	u.settle()
	u.sh(`for agent in claude codex gemini opencode; do ` +
		`beckon install $agent --yes; beckon install $agent --project --yes; done`)
	u.steer()
	u.sh(`beckon replay git; beckon remember 'use pnpm, not npm'; ` +
		`beckon start --prompt Build; beckon report; beckon off --all`)
	u.sh(`printf '[web]\nlisten = "127.0.0.1:1"\n' >> ~/.config/beckon/config.toml; ` +
		`beckon open --print; echo broken | beckon hook claude`)

	used := u.files()
	testkit.Contains(t, u.sh("beckon uninstall --purge"), "Would remove the service", "Nothing was changed")
	refusal := u.sh("! beckon uninstall claude --purge --yes")
	testkit.Contains(t, refusal, "nothing was removed", "Codex CLI has beckon's hooks too")
	testkit.Contains(t, u.sh("! CLAUDECODE=1 beckon uninstall --purge --yes"), "is for the owner")
	if !slices.Equal(u.files(), used) {
		t.Fatal("something was removed without leave")
	}
	u.sh("beckon uninstall --purge --yes")
	if after := u.files(); !slices.Equal(after, before) || u.Read(".gemini/settings.json") != settings {
		t.Errorf("it added %v, and took %v", without(after, before), without(before, after))
	}
}

func TestAPurgeOfATrialHomeLeavesTheUsualOneWorking(t *testing.T) {
	u := newUser(t, fakechat.NewTelegram(t).DM)
	u.put("")
	u.settle()
	before := u.files()
	said := u.sh("export BECKON_HOME=~/trial; beckon ask Why; " +
		"beckon install codex --yes; beckon uninstall --purge --yes")
	testkit.Contains(t, said, "The service stays", "settings.json stay", "Removed the hooks for Codex")
	u.sh("beckon doctor")
	if !slices.Equal(u.files(), before) {
		t.Errorf("the home folder had %v, and now has %v", before, u.files())
	}

	u.sh("systemctl --user stop; export BECKON_HOME=~/trial; beckon service install")
	testkit.Contains(t, u.sh("BECKON_HOME=~/trial beckon uninstall --purge --yes"), "Removed the service")
}

func without(names, others []string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return slices.Contains(others, name) })
}

func TestAPurgeSparesWhatElseIsInBeckonsFolder(t *testing.T) {
	h := testkit.NewHome(t, "[telegram]\ntoken_file = 'token'\n")
	mine := []string{"beckon/token", "beckon/notes.txt", "beckon/state/terraform.tfstate", "beckon/state/model.json",
		"beckon/state/sessions/mine/lock", "beckon/state/sessions/mine/notes.txt"}
	for _, name := range mine {
		h.Write(name, "1:not-made-by-beckon")
	}
	h.Run("ask", "Which database?")
	testkit.Contains(t, h.Run("uninstall", "--purge", "--yes"), "terraform.tfstate stays", "token stays")
	for _, name := range mine {
		if h.Read(name) == "" {
			t.Errorf("%s is gone", name)
		}
	}
	if h.Read("beckon/config.toml")+h.Read("beckon/state/cards.db") != "" {
		t.Error("beckon's own files are still there")
	}
}

// wantNamed checks that a purge and its dry run both say these things.
func wantNamed(t *testing.T, h *testkit.Home, lines ...string) (said string) {
	t.Helper()
	testkit.Contains(t, h.Run("uninstall", "--purge"), lines...)
	said = h.Run("uninstall", "--purge", "--yes")
	testkit.Contains(t, said, lines...)
	return said
}

func TestAPurgeNamesEachSectionThatInitWrote(t *testing.T) {
	h := testkit.NewHome(t, "")
	h.Repo()
	section := h.Run("init", "--print")
	h.Run("init", "../elsewhere/any.name", "../elsewhere/emptied.md")
	h.Write("elsewhere/emptied.md", "{}")
	h.Write("shop-api/README.md", "It starts at `<!-- beckon:start -->`.\n")

	// Nothing records these, as when they came with a clone.
	named := []string{
		"shop-api/AGENTS.md", "shop-api/.cursorrules", ".claude/CLAUDE.md", "asked/CLAUDE.md", "started/GEMINI.md",
	}
	for _, name := range named {
		h.Write(name, "\ufeff"+strings.ReplaceAll(section, "\n", "\r\n"))
	}
	for dir, args := range map[string][]string{"asked": {"ask", "Why?"}, "started": {"start", "--prompt", "Build"}} {
		testkit.Check(t, h.Command("git", "init", "-q", filepath.Join(h.Dir, dir)).Run())
		command := h.Command(testkit.Binary(t), args...)
		command.Dir = filepath.Join(h.Dir, dir)
		testkit.Check(t, command.Run())
	}

	var lines []string
	for _, name := range append(named, "elsewhere/any.name") {
		lines = append(lines, name+" stays; delete the lines from <!-- beckon:start --> to <!-- beckon:end -->.")
	}
	testkit.Lacks(t, wantNamed(t, h, lines...), "README.md", "emptied.md")
	if h.Read("elsewhere/emptied.md") != "{}" || !strings.Contains(h.Read("elsewhere/any.name"), "## beckon") {
		t.Error("a file of the user's was changed")
	}
}

func TestAPurgeNamesWhatTheUserAddedToTheirClients(t *testing.T) {
	h := testkit.NewHome(t, "[telegram]\nowner = 4242\n")
	const entry = `{"command": "/opt/bin/beckon", "args": ["mcp"]}`
	for name, content := range map[string]string{
		".claude.json": `{"mcpServers": {"beckon": ` + entry + `, "other": {"command": "ls", "args": ["/src/beckon"]}},
			"projects": {"/old shop": {"mcpServers": {"owner": ` + entry + `}}}}`,
		".claude/settings.json": `{"enabledPlugins": {"beckon@beckon": false},
			"permissions": {"allow": ["mcp__beckon"]}}`,
		".claude/plugins/known_marketplaces.json": `{"beckon": {}}`,
		".codex/config.toml":                      "[mcp_servers.ask]\ncommand = 'beckon'\nargs = ['mcp']\n",
		".gemini/settings.json": `{"mcp": {"allowed": []}, // Mine.
			"mcpServers": {"beckon": ` + entry + `}}`,
		"shop-api/opencode.json":               strings.Repeat("[", 5<<20),
		"shop-api/opencode.jsonc":              `{"mcp": {"dm": {"type": "local", "command": ["beckon", "mcp"]},}}`,
		"shop-api/.mcp.json":                   `{"mcpServers": {"beckon": ` + entry + `}}`,
		"shop-api/.claude/settings.local.json": `{"enabledPlugins": {"beckon@beckon": true}}`,
	} {
		h.Write(name, content)
	}
	said := wantNamed(t, h,
		"`claude mcp remove --scope user beckon`", "`cd '/old shop' && claude mcp remove --scope local owner`",
		"claude mcp remove --scope project beckon", "`codex mcp remove ask`", "`gemini mcp remove --scope user beckon`",
		`"dm" in `+filepath.Join(h.Project, "opencode.jsonc"), `The rule "mcp__beckon"`,
		"`claude plugin uninstall beckon`",
		"claude plugin uninstall beckon --scope local", "claude plugin marketplace remove beckon", "/deletebot")
	testkit.Lacks(t, said, `"other"`)
}
