package main

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"beckon/bridge"
	"beckon/cmd/beckon/internal/setup"
	"beckon/internal/test/fake/fakechat"
	"beckon/internal/test/testkit"
)

// failures returns what the doctor finds, as "name: detail; fix" lines.
func failures(h *testkit.Home) string {
	h.T.Helper()
	r := h.Feed("", "doctor", "--json")
	diagnosis, lines := testkit.Decode[setup.Diagnosis](h.T, r.Stdout), ""
	for _, c := range diagnosis.Checks {
		if c.OK == (c.Fix != "") {
			h.T.Errorf("a failure, and only a failure, has a fix: %+v", c)
		}
		if !c.OK {
			lines += c.Name + ": " + c.Detail + "; " + c.Fix + "\n"
		}
	}
	if healthy := lines == ""; diagnosis.OK != healthy || (r.Code == 0) != healthy {
		h.T.Errorf("exit code %d with %s", r.Code, r.Stdout)
	}
	return lines
}

func TestTheDoctorNamesEachFaultAndItsFix(t *testing.T) {
	const config = "beckon/config.toml"
	replace := func(h *testkit.Home, file, old, with string) {
		h.Write(file, strings.ReplaceAll(h.Read(file), old, with))
	}
	type patient struct {
		*testkit.Home
		dm    *fakechat.Telegram
		serve *testkit.Process
	}
	for want, harm := range map[string]func(p patient){
		`config: |did you mean "mode"`: func(p patient) { p.Write(config, "mdoe = 1\n"+p.Read(config)) },
		"file modes: |chmod go-rwx":    func(p patient) { _ = os.Chmod(filepath.Join(p.Dir, config), 0o644) },
		"store: |damaged":              func(p patient) { p.serve.Kill(); p.Write("beckon/state/cards.db", "garbage") },
		"hooks: |not registered":       func(p patient) { p.Run("uninstall", "claude", "--yes") },
		"hooks: |registered for Stop;": func(p patient) { replace(p.Home, settingsFile, `"Stop"`, `"Halt"`) },
		"hooks: |switches all hooks": func(p patient) {
			p.Write(settingsFile, `{"disableAllHooks":true,`+p.Read(settingsFile)[1:])
		},
		"hooks: |/gone/beckon, which is missing|beckon install": func(p patient) {
			replace(p.Home, settingsFile, testkit.Binary(p.T), "/gone/beckon")
		},
		"serve: |not running|service install": func(p patient) { p.serve.Kill() },
		"serve: |another version": func(p patient) {
			p.serve.Kill()
			serveAnotherBuild(p.T, p.Home)
		},
		"telegram token: |rejected|beckon setup": func(p patient) {
			replace(p.Home, config, "fake-token", "revoked-one")
		},
		"telegram receiving: |another bot": func(p patient) { replace(p.Home, config, "4242", "4243") },
		"telegram receiving: |502": func(p patient) {
			p.dm.Fail(fakechat.Receive, slices.Repeat([]fakechat.Fault{fakechat.BadGateway}, 100)...)
			p.dm.Disconnect()
		},
		"telegram receiving: |second listener": func(p patient) { p.dm.AddRival() },
	} {
		t.Run(want, func(t *testing.T) {
			t.Parallel()
			p := patient{dm: fakechat.NewTelegram(t)}
			p.Home = testkit.NewHome(t, p.dm.Config)
			p.Run("install", "claude", "--yes")
			p.serve = p.Start("serve")
			awaitReceiving(p.Home)
			if found := failures(p.Home); found != "" {
				t.Fatalf("before any harm: %s", found)
			}
			harm(p)
			testkit.Eventually(t, "the fault to show", func() bool {
				found := failures(p.Home)
				testkit.Lacks(t, found, "fake-token", "revoked-one")
				return !slices.ContainsFunc(strings.Split(want, "|"), func(part string) bool {
					return !strings.Contains(found, part)
				})
			})
		})
	}
}

func TestStatusShowsEachSession(t *testing.T) {
	h := testkit.NewHome(t, "")
	testkit.Contains(t, h.Run("status", "--json"), `"serving":false`, `"chats":[]`, `"sessions":[]`)
	hook(h, "s1", "UserPromptSubmit", `"prompt":"fix the retry backoff"`, `"cwd":"`+h.Project+`"`)
	wantState := func(want string) {
		t.Helper()
		s := testkit.Decode[bridge.Status](t, h.Run("status", "--json")).Sessions
		if len(s) != 1 || s[0].State != want {
			t.Errorf("got %+v, want %s", s, want)
		}
	}
	wantState("working")
	hook(h, "s1", "Stop")
	wantState("idle")
	ask(h, "--session", "s1")
	wantState("waiting")
	testkit.Contains(t, h.Run("status"), "shop-api", "waiting", "fix the retry backoff", "no chat is paired")
}

func TestTheTerminalSaysWhenACardGoesNowhere(t *testing.T) {
	h := testkit.NewHome(t, fakechat.NewTelegram(t).Config)
	testkit.Contains(t, h.Feed("", askDatabase...).Stderr, "no bridge is running")
	testkit.Contains(t, h.Run("show", awaitCard(h)), "Held      no bridge is running")
}

func TestOffHoldsOneRepositorysCardsUntilOn(t *testing.T) {
	s := newServed(t, "")
	s.Write("shop-api/.git/HEAD", "ref: refs/heads/main\n")
	testkit.Contains(t, s.With("CLAUDECODE=1").Refuse("off"), "is for the owner")
	testkit.Contains(t, s.Run("off"), "off in", "shop-api")
	held := ask(s.Home).ID
	elsewhere := *s.Home
	elsewhere.Project = s.Dir
	s.dm.Await("#" + ask(&elsewhere).ID)
	testkit.Contains(t, s.Run("show", held, "--json"), `"held":"beckon is off there`)
	if len(s.dm.Find("#"+held)) > 0 {
		t.Error("it was sent")
	}

	s.Run("off", "--all")
	testkit.Contains(t, s.Refuse("on"), "on --all")
	testkit.Contains(t, s.Run("on", "--all"), "on everywhere")
	s.dm.Await("#" + held)
}

func TestCommandsFindTheRepositoryFromAFolderEnteredThroughALink(t *testing.T) {
	h := testkit.NewHome(t, "")
	h.Write("shop-api/.git/HEAD", "ref: refs/heads/main\n")
	link := filepath.Join(h.Dir, "shortcut")
	testkit.Check(t, os.Symlink(filepath.Dir(h.Write("shop-api/docs/guide.md", "")), link))
	linked := h.With("PWD=" + link) // As a shell sets it.
	linked.Project = link
	if origin := ask(linked).Origin; origin.Repo != "shop-api" || origin.Branch != "main" {
		t.Errorf("the card is from %+v", origin)
	}
	testkit.Contains(t, linked.Run("off"), "off in", "shop-api")
}

func TestTheServiceIsInstalledAndRemoved(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("it stands in for systemd")
	}
	h := testkit.NewHome(t, "[telegram]\ntoken_env = \"BOT\"\n").With("BOT=1:secret-token")
	t.Parallel()
	const unit = ".config/systemd/user/beckon.service"
	h.Write("bin/systemctl", "#!/bin/sh\necho \"$*\" >> \"$HOME/calls\"\n"+
		"[ \"$2\" != reset-failed ] && [ ! -e \"$HOME/broken\" ]\n")
	testkit.Contains(t, h.Run("service", "status", "--json"), `"installed":false,"running":false`)
	testkit.Contains(t, h.Run("service", "install"), "started it", "not up yet", "takes a token from BOT")
	testkit.Contains(t, h.Read(unit), `ExecStart="`+testkit.Binary(t)+`" serve`,
		`Environment="BECKON_HOME=`+h.Beckon+`"`, "Restart=on-failure")
	testkit.Lacks(t, h.Read(unit), "secret-token")
	testkit.Contains(t, h.Read("calls"), "--user daemon-reload\n",
		"--user enable "+filepath.Join(h.Dir, unit)+"\n--user restart beckon.service\n")
	testkit.Contains(t, h.Run("service", "status"), "is running")

	testkit.Contains(t, h.With("CLAUDECODE=1").Refuse("service", "uninstall"), "is for the owner")
	h.Run("service", "uninstall")
	if h.Read(unit) != "" || !strings.Contains(h.Read("calls"), "stop beckon.service\n--user disable") {
		t.Error("it was left behind")
	}
	h.Write("broken", "")
	testkit.Contains(t, h.Refuse("service", "install"), "did not start")
	testkit.Contains(t, h.Run("service", "status"), "is not running")
}

func serveAnotherBuild(t testing.TB, h *testkit.Home) {
	binary, _ := os.ReadFile(testkit.Binary(t))
	other := h.Write("other/beckon", string(binary)+"\n")
	_ = os.Chmod(other, 0o700)
	testkit.Eventually(t, "the copy to be runnable", func() bool { return h.Command(other, "list").Run() == nil })
	testkit.Start(t, h.Command(other, "serve"))
}

func TestAFileIsNotGivenToABridgeOfAnotherVersion(t *testing.T) {
	t.Parallel()
	dm := fakechat.NewTelegram(t).DM
	h := testkit.NewHome(t, dm.Config)
	serveAnotherBuild(t, h)
	awaitServed(dm)
	testkit.Contains(t, h.Refuse("send", h.Write("tmp/log.txt", "ok\n")), "was not sent", "service install")
}
