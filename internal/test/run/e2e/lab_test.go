//go:build e2e

// Package e2e tests beckon with programs that we did not write. Run it with .ci/e2e.
package e2e

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"beckon/internal/test/fake/agentmodel"
	"beckon/internal/test/fake/fakechat"
	"beckon/internal/test/testkit"
)

func TestMain(m *testing.M) {
	interfaces, err := net.Interfaces()
	for _, i := range interfaces {
		if i.Flags&net.FlagUp != 0 && i.Flags&net.FlagLoopback == 0 {
			err = fmt.Errorf("%s is up", i.Name)
		}
	}
	if err != nil || os.Getenv("NODE_MODULES") == "" {
		fmt.Println("these tests need their clients and a loopback-only network; run .ci/e2e:", err)
		os.Exit(1)
	}
	testkit.Main(m)
}

// lab is a user who has Claude Code, beckon's hooks and a running bridge.
type lab struct {
	*testkit.Home
	model  *agentmodel.Model
	dm     *fakechat.Telegram
	claude string
}

const apiKey = "a-dummy-key-for-the-scripted-model"

func newLab(t *testing.T, config, settings string, turns ...agentmodel.Turn) *lab {
	t.Helper()
	l := newAccount(t, config, settings, turns...)
	l.Run("install", "claude", "--yes")
	l.startBridge()
	return l
}

// startBridge waits, since a hook holds nothing for a chat that is not yet in reach.
func (l *lab) startBridge() *testkit.Process {
	serve := l.Start("serve")
	testkit.Eventually(l.T, "the bridge", func() bool {
		return strings.Contains(l.Run("status", "--json"), `"receiving":true`)
	})
	return serve
}

// newAccount is a lab that has neither the hooks nor the bridge yet.
func newAccount(t *testing.T, config, settings string, turns ...agentmodel.Turn) *lab {
	t.Helper()
	t.Parallel()
	l := &lab{model: agentmodel.New(t, turns...), dm: fakechat.NewTelegram(t)}
	l.claude = filepath.Join(testkit.Getenv("NODE_MODULES"), ".bin", "claude")
	home := testkit.NewHome(t, config+"\n[notify]\ngrace = \"0s\"\n"+l.dm.Config)
	l.Home = home.With(
		"PATH="+filepath.Dir(testkit.Binary(t))+":"+filepath.Dir(l.claude)+":/usr/bin:/bin",
		"SHELL=/bin/bash", "TERM=xterm-256color", "LANG=C.UTF-8", "CLAUDE_CODE_TMPDIR="+filepath.Join(home.Dir, "tmp"),
		"ANTHROPIC_API_KEY="+apiKey, "ANTHROPIC_BASE_URL="+l.model.URL,
		"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1", "DISABLE_AUTOUPDATER=1",
	)
	// The answers to the client's first-run questions.
	l.Write(".claude.json", fmt.Sprintf(
		`{"hasCompletedOnboarding":true,"theme":"dark","customApiKeyResponses":{"approved":[%q]},`+
			`"projects":{%q:{"hasTrustDialogAccepted":true}}}`,
		apiKey[len(apiKey)-20:], l.Project))
	l.Write("shop-api/check.sh", "#!/bin/sh\necho 'error: expected 3, got 2' >&2\nexit 1\n")
	if settings != "" {
		l.Write(".claude/settings.json", settings)
	}
	return l
}

// print starts `claude -p`.
func (l *lab) print(prompt string, args ...string) *testkit.Process {
	flags := []string{"-p", prompt, "--permission-mode", "default"}
	return testkit.Start(l.T, l.Command(l.claude, append(flags, args...)...))
}

// terminal is an interactive Claude Code in a tmux of its own.
type terminal struct{ *lab }

func (l *lab) interactive(args ...string) terminal {
	l.T.Helper()
	term := terminal{l}
	start := []string{"new-session", "-d", "-x", "160", "-y", "60", l.claude, "--permission-mode", "default"}
	term.tmux(append(start, args...)...)
	l.T.Cleanup(func() {
		if l.T.Failed() {
			l.T.Logf("the screen:\n%s\nthe hooks' log:\n%s", term.screen(), l.Read("beckon/state/hook.log"))
		}
		term.tmux("kill-server")
	})
	term.await("❯")
	return term
}

func (t terminal) tmux(args ...string) string {
	program, err := exec.LookPath("tmux")
	testkit.Check(t.T, err)
	flags := []string{"-u", "-f", os.DevNull, "-S", filepath.Join(t.Dir, "tmux")}
	output, _ := t.Command(program, append(flags, args...)...).Output()
	return string(output)
}

func (t terminal) screen() string { return t.tmux("capture-pane", "-p", "-J", "-S", "-200") }

func (t terminal) await(text string) {
	t.T.Helper()
	testkit.Eventually(t.T, text+" on the screen", func() bool {
		time.Sleep(100 * time.Millisecond)
		return strings.Contains(t.screen(), text)
	})
}

func (t terminal) enter(prompt string) {
	t.T.Helper()
	t.tmux("send-keys", "-l", prompt)
	t.await(prompt)
	time.Sleep(time.Second) // The client takes an Enter that comes sooner as part of a paste.
	t.tmux("send-keys", "Enter")
}
