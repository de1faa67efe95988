package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"beckon/cards"
	"beckon/internal/fakechat"
	"beckon/internal/testkit"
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

func TestKillingServeLosesNothingAndRepeatsNothing(t *testing.T) {
	t.Parallel()
	dm := fakechat.NewTelegram(t)
	dm.Forgetful = true
	h := testkit.NewHome(t, dm.Config)
	random := rand.New(rand.NewPCG(1, 2))
	serve := h.Start("serve")
	crash := func() {
		time.Sleep(time.Duration(random.IntN(8000)) * time.Microsecond)
		serve.Kill()
		serve = h.Start("serve")
	}
	for i := range 25 {
		id := ask(h).ID
		crash()
		m := dm.Await("#" + id)
		again := dm.Reply(m, fmt.Sprint("note ", i))
		dm.Tap(m, "SQLite")
		crash()
		again()
		dm.Tap(m, "Postgres")
		dm.Await("#"+id, "Answered: SQLite")
		testkit.Eventually(t, "all to be confirmed", func() bool { return dm.Unconfirmed() == 0 })
		if mail := show(h, id).Mail; len(mail) != 2 || mail[0].Text != fmt.Sprint("note ", i) || mail[1].Option != "lite" {
			t.Fatalf("card %d got %+v", i, mail)
		}
	}
}

func TestSetupGoesFromATokenToAnAnsweredCard(t *testing.T) {
	dm := fakechat.NewTelegram(t)
	h := testkit.NewHome(t, "# mine\nmode = \"stop\"\n")
	cmd := h.Command(testkit.Binary(t), "setup", "--api-url", dm.URL)
	cmd.Stdin = strings.NewReader("nonsense\n1:revoked-one\n  " + fakechat.TelegramToken + " \r\ny\n")
	dm.Do(fakechat.Act{Stranger: true, Text: "/start"})
	setup := testkit.Start(t, cmd)

	var code []string
	testkit.Eventually(t, "the link", func() bool {
		code = regexp.MustCompile(`https://t.me/fake_beckon_bot\?start=(\w+)\n`).FindStringSubmatch(setup.Output())
		return code != nil
	})
	dm.Do(fakechat.Act{Stranger: true, Text: "/start GUESS"})
	dm.Do(fakechat.Act{Stranger: true, InGroup: true, Text: "/start " + code[1]})
	dm.Type("/start " + code[1])
	dm.Do(fakechat.Act{Stranger: true, Text: "/start " + code[1]})
	dm.Tap(dm.Await("test card"), "It works")
	if exit := setup.Wait(t); exit != 0 || len(dm.Find()) != 1 {
		t.Fatalf("exit code %d, and the DM holds %+v", exit, dm.Find())
	}
	testkit.Contains(t, dm.Find()[0].Text, "Answered: It works")
	testkit.Contains(t, setup.Output(), "█", "does not work")
	testkit.Lacks(t, setup.Output(), fakechat.TelegramToken, "revoked-one")
	testkit.Contains(t, h.Read("beckon/config.toml"), "# mine\nmode = \"stop\"\n", dm.Config)
	testkit.Contains(t, h.Read(settingsFile), "PostToolBatch")

	h.Start("serve")
	id := ask(h).ID
	dm.Tap(dm.Await("Which database?"), "SQLite")
	testkit.Eventually(t, "the answer", func() bool { return show(h, id).Status == cards.StatusAnswered })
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
