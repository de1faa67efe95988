package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"beckon/internal/test/fake/fakechat"
	"beckon/internal/test/testkit"
)

func TestServeRunsOnceAndStopsCleanly(t *testing.T) {
	dm := fakechat.NewTelegram(t)
	h := testkit.NewHome(t, dm.Config)
	config := filepath.Join(h.Beckon, "config.toml")
	testkit.Check(t, os.Chmod(config, 0o644))
	dm.Fail(fakechat.Send, fakechat.Cut)
	serve := h.Start("serve")
	ask(h, "--fact", "the bot is "+fakechat.TelegramToken)
	card := dm.Await("Which database?")
	testkit.Contains(t, h.Refuse("serve"), "already running")
	if code := serve.Terminate(t); code != 0 {
		t.Errorf("exit code %d", code)
	}
	testkit.Contains(t, serve.Output(), "will try again")
	testkit.Lacks(t, serve.Output()+card.Text+h.Read("beckon/state/cards.db"), fakechat.TelegramToken)
	if info, _ := os.Stat(config); info.Mode().Perm() != 0o600 {
		t.Errorf("the config has mode %v", info.Mode())
	}
}

func TestServeStopsOnABadToken(t *testing.T) {
	h := testkit.NewHome(t, strings.Replace(fakechat.NewTelegram(t).Config, "fake-token", "revoked-one", 1))
	reason := h.Refuse("serve")
	testkit.Contains(t, reason, "token was rejected", "@BotFather")
	testkit.Lacks(t, reason, "revoked-one")
}

func TestTheDemoPlaysByItselfAndLeavesNothing(t *testing.T) {
	h := testkit.NewHome(t, "")
	output := h.Run("demo")
	testkit.Contains(t, output, "[ Rethink ]", "The owner wrote", "picked up by the agent", "The correction worked")
	if hints := strings.Count(output, "looks like a loop"); hints != 2 {
		t.Errorf("%d hints", hints)
	}
	if left, _ := filepath.Glob(filepath.Join(h.Dir, "*", "*")); len(left) > 0 {
		t.Errorf("it left %q", left)
	}
}
