package main

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"

	"beckon/detect/shell"
	"beckon/internal/test/testkit"
)

func allCommands(cmd *cobra.Command) []*cobra.Command {
	all := []*cobra.Command{cmd}
	for _, child := range cmd.Commands() {
		all = append(all, allCommands(child)...)
	}
	return all
}

// callsIn checks the flags and arguments of each call of beckon in a script, and returns the commands that it calls.
func callsIn(t *testing.T, script string) (paths string) {
	t.Helper()
	for _, call := range shell.Parse(script).Commands {
		if call.Program != "beckon" {
			continue
		}
		cmd, args, err := rootCommand().Find(call.Args)
		cmd.InitDefaultHelpFlag()
		if err == nil {
			err = cmd.ParseFlags(args)
		}
		if err == nil {
			err = cmd.ValidateArgs(cmd.Flags().Args())
		}
		if err != nil {
			t.Errorf("beckon %q: %v", call.Args, err)
		}
		paths += cmd.CommandPath() + "\n"
	}
	return paths
}

func TestEveryCommandHasHelpWithAnExampleThatItAccepts(t *testing.T) {
	manual, err := os.ReadFile("../../docs/commands.md")
	testkit.Check(t, err)
	for _, cmd := range allCommands(rootCommand()) {
		if path := cmd.CommandPath(); cmd.Short == "" || !strings.Contains(callsIn(t, cmd.Example)+cmd.Example, path) {
			t.Errorf("`%s` has the help %q and the example %q", path, cmd.Short, cmd.Example)
		}
		if cmd.HasParent() && !cmd.Parent().HasParent() &&
			!regexp.MustCompile("`(beckon )?"+cmd.Name()+"[ `]").Match(manual) {
			t.Errorf("docs/commands.md lacks `%s`", cmd.Name())
		}
	}
}

func manualPages(t *testing.T) map[string]string {
	top, _ := filepath.Glob("../../*.md")
	docs, _ := filepath.Glob("../../docs/*.md")
	reference, _ := filepath.Glob("../../docs/reference/*.md")
	pages := map[string]string{}
	for _, path := range slices.Concat(top, docs, reference) {
		page, err := os.ReadFile(path)
		testkit.Check(t, err)
		pages[path] = string(page)
	}
	if len(top) == 0 || len(docs) == 0 || len(reference) == 0 {
		t.Fatal("the manual was not found")
	}
	return pages
}

func TestTheManualsCommandsExist(t *testing.T) {
	for _, page := range manualPages(t) {
		for _, block := range regexp.MustCompile("(?s)```sh\n(.*?)```").FindAllStringSubmatch(page, -1) {
			callsIn(t, block[1])
		}
		for _, mention := range regexp.MustCompile("`beckon ([a-z][^`]*)`").FindAllStringSubmatch(page, -1) {
			if _, _, err := rootCommand().Find(strings.Fields(mention[1])); err != nil {
				t.Errorf("%s: %v", mention[0], err)
			}
		}
	}
}

func TestTheManualsLinksLeadSomewhere(t *testing.T) {
	pages := manualPages(t)
	for path, page := range pages {
		for _, link := range regexp.MustCompile(`\]\(([^):#]*)#?([\w-]*)\)`).FindAllStringSubmatch(page, -1) {
			target := path
			if link[1] != "" {
				target = filepath.Join(filepath.Dir(path), link[1])
			}
			heading := regexp.MustCompile(`(?mi)^#+ \W*` + strings.ReplaceAll(link[2], "-", `\W+`) + `\W*$`)
			if _, err := os.Stat(target); err != nil || link[2] != "" && !heading.MatchString(pages[target]) {
				t.Errorf("%s has a dead link: %s", path, link[0])
			}
		}
	}
}

func TestTheManualsIndexesNameEveryPage(t *testing.T) {
	pages := manualPages(t)
	for folder, index := range map[string]string{
		"../../docs":           "../../README.md",
		"../../docs/reference": "../../docs/reference/README.md",
	} {
		for path := range pages {
			link := strings.TrimPrefix(path, filepath.Dir(index)+"/")
			if filepath.Dir(path) == folder && path != index && !strings.Contains(pages[index], "]("+link+")") {
				t.Errorf("%s has no link to %s", index, link)
			}
		}
	}
}

func TestAMistakeGetsTheWayOut(t *testing.T) {
	h := testkit.NewHome(t, "")
	for line, want := range map[string]string{
		"statsu":             "status",
		"frob":               "`beckon help` lists",
		"service install":    "keep `beckon serve` running yourself",
		"answer k7f2":        "For example:\n  beckon answer k7f2 hold",
		"list all":           `"all" is one argument too many`,
		"list --jsno":        "beckon list --help",
		"service start":      "use one of: install, uninstall, status",
		"help nothing":       "unknown command",
		"completion csh":     "use one of: bash",
		"install claud":      "claude, codex, gemini, opencode",
		"ask x --deadline 3": "it has no unit",
		"scan --days 0":      "1 or more",
		"replay git":         "run this inside one",
	} {
		testkit.Contains(t, h.Refuse(strings.Fields(line)...), want)
	}
}

func TestTabCompletesCardsAndTheirOptions(t *testing.T) {
	h := testkit.NewHome(t, "")
	testkit.Contains(t, h.Run("__complete", "install", ""), "opencode")
	if strings.Contains(h.Run("__complete", "show", ""), "\t") || h.Read("beckon/state/cards.db") != "" {
		t.Error("completing in an empty account offered a card, or made a store")
	}
	id := ask(h, "--option", "$(reboot)|Other").ID
	testkit.Contains(t, h.Run("__complete", "answer", ""), id+"\tWhich database?")
	keys := h.Run("__complete", "answer", id, "")
	testkit.Contains(t, keys, "pg\tPostgres", "lite\tSQLite")
	testkit.Lacks(t, keys, "reboot")
	for _, name := range []string{"bash", "zsh", "fish", "powershell"} {
		testkit.Contains(t, h.Run("completion", name), "__complete")
	}
	testkit.Contains(t, h.Run("version"), h.Run("--version"))
}

func TestTheFirstScreenIsSmallAndStillNamesEveryCommand(t *testing.T) {
	h := testkit.NewHome(t, "")
	screen, all, offered := h.Run("help"), h.Run("help", "--all"), h.Run("__complete", "")
	if strings.Count(screen, "\n") > 24 || regexp.MustCompile(`.{81}`).MatchString(screen) {
		t.Errorf("it does not fit 80 by 24:\n%s", screen)
	}
	if h.Run() != screen || h.Run("--help") != screen {
		t.Error("`beckon` and `beckon --help` show another screen")
	}
	callsIn(t, strings.Join(regexp.MustCompile(`(?m)^  beckon \w+`).FindAllString(screen, -1), "\n"))
	for _, cmd := range rootCommand().Commands() {
		if !regexp.MustCompile(` ` + cmd.Name() + `\s`).MatchString(screen) {
			t.Errorf("the first screen lacks `%s`", cmd.Name())
		}
		testkit.Contains(t, all, cmd.Short)
		testkit.Contains(t, offered, cmd.Name()+"\t")
	}
	testkit.Contains(t, h.Run("help", "replay", "git"), "Examples:", "beckon replay git")
}
