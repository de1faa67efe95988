package main

import (
	"os"
	"strings"
	"testing"

	"beckon/internal/test/fake/fakechat"
	"beckon/internal/test/testkit"
)

func TestLaunchdIsNotAskedToRetryABadToken(t *testing.T) {
	h := testkit.NewHome(t, strings.Replace(fakechat.NewTelegram(t).Config, "fake-token", "revoked-one", 1))
	serve := h.Start("serve", "--launchd")
	if code := serve.Wait(t); code != 0 {
		t.Errorf("exit code %d", code)
	}
	testkit.Contains(t, serve.Output(), "token was rejected", "beckon service install")
}

func TestLaunchdsLogIsBoundedEvenIfServeCannotStart(t *testing.T) {
	const name = "beckon/state/serve.log"
	h, full := testkit.NewHome(t, "mode = 7\n"), strings.Repeat("an old line\n", 100_000)
	log, err := os.OpenFile(h.Write(name, full), os.O_WRONLY|os.O_APPEND, 0) // As launchd opens it.
	testkit.Check(t, err)
	defer log.Close()
	serve := h.Command(testkit.Binary(t), "serve", "--launchd")
	serve.Stderr = log
	if serve.Run() == nil {
		t.Error("a config that may be mended at any time was not left for launchd to retry")
	}
	if now := h.Read(name); len(now) > 1000 || !strings.Contains(now, "mode") || h.Read(name+".old") != full {
		t.Errorf("the log has %d bytes, and the old one %d", len(now), len(h.Read(name+".old")))
	}
}
