package userrun

import (
	"slices"
	"testing"

	"beckon/internal/fakechat"
	"beckon/internal/testkit"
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
	u.sh(`for agent in claude codex gemini opencode; do beckon install $agent --yes; beckon install $agent --project --yes; done`)
	u.steer()
	u.sh(`beckon replay git; beckon remember 'use pnpm, not npm'; beckon start --prompt Build; beckon report; beckon off --all`)
	u.sh(`printf '[web]\nlisten = "127.0.0.1:1"\n' >> ~/.config/beckon/config.toml; beckon open --print; echo broken | beckon hook claude`)

	used := u.files()
	testkit.Contains(t, u.sh("beckon uninstall --purge"), "Would remove the service", "Nothing was changed")
	testkit.Contains(t, u.sh("! beckon uninstall claude --purge --yes"), "nothing was removed", "Codex CLI has beckon's hooks too")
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
	said := u.sh("export BECKON_HOME=~/trial; beckon ask Why; beckon install codex --yes; beckon uninstall --purge --yes")
	testkit.Contains(t, said, "The service stays", "settings.json stay", "Removed the hooks for Codex")
	if u.sh("beckon doctor"); !slices.Equal(u.files(), before) {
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
