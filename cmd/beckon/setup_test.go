package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"testing"

	"beckon/cards"
	"beckon/internal/test/fake/fakechat"
	"beckon/internal/test/testkit"
)

func TestSetupGoesFromATokenToAnAnsweredCard(t *testing.T) {
	platforms := map[string]struct{ wrong, tokens, prefix, code, guide string }{
		"Telegram": {
			"nonsense\n1:revoked-one\n",
			fakechat.TelegramToken,
			"/start ",
			`https://t.me/fake_beckon_bot\?start=(\w+)\n`,
			"█",
		},
		"Discord": {
			"nonsense\nOTAw.revoked-one.x\n", fakechat.DiscordToken, "", `direct message: (\w+)\n`, "oauth2/authorize",
		},
		"Slack": {
			"xoxb-1-revoked-one\nxapp-1-A1-1-x\n",
			fakechat.SlackBotToken + "\n" + fakechat.SlackAppToken,
			"",
			`Messages tab: (\w+)\n`,
			"socket_mode_enabled",
		},
	}
	fakechat.Each(t, func(t *testing.T, dm *fakechat.DM) {
		p := platforms[dm.Name]
		h := testkit.NewHome(t, "# mine\nmode = \"stop\"\n")
		answers, hooks, hook := "y\n", settingsFile, "PostToolBatch" // With no client in sight.
		if dm.Name == "Slack" {
			h.Write("bin/codex", "#!/bin/sh\n")
			h.Write(".gemini/settings.json", "{}")
			answers, hooks, hook = "n\ny\n", ".gemini/settings.json", "hook gemini"
		}
		cmd := h.Command(testkit.Binary(t), "setup", strings.ToLower(dm.Name), "--api-url", dm.URL)
		cmd.Stdin = strings.NewReader(p.wrong + "  " + p.tokens + " \r\n" + answers)
		dm.Do(fakechat.Act{Stranger: true, Text: "/start"})
		setup := testkit.Start(t, cmd)

		var code []string
		testkit.Eventually(t, "the code", func() bool {
			code = regexp.MustCompile(p.code).FindStringSubmatch(setup.Output())
			return code != nil
		})
		dm.AwaitListener()
		dm.Do(fakechat.Act{Stranger: true, Text: p.prefix + "GUESS"})
		dm.Type(p.prefix + code[1])
		dm.Do(fakechat.Act{Stranger: true, Text: p.prefix + code[1]})
		dm.Tap(dm.Await("test card"), "It works")
		if exit := setup.Wait(t); exit != 0 || len(dm.Find()) != 1 {
			t.Fatalf("exit code %d, and the DM holds %+v", exit, dm.Find())
		}
		testkit.Contains(t, dm.Find()[0].Text, "Answered: It works")
		testkit.Contains(t, setup.Output(), p.guide, "does not work")
		testkit.Lacks(t, setup.Output(), append(strings.Fields(p.tokens), "revoked-one")...)
		testkit.Contains(t, h.Read("beckon/config.toml"), "# mine\nmode = \"stop\"\n", "4242")
		testkit.Contains(t, h.Read(hooks), hook)
		if h.Read(".codex/hooks.json") != "" {
			t.Error("hooks were installed after a no")
		}

		h.Start("serve")
		id := ask(h).ID
		dm.Tap(dm.Await("Which database?"), "SQLite")
		testkit.Eventually(t, "the answer", func() bool { return show(h, id).Status == cards.StatusAnswered })
	})
}

func startPairing(t *testing.T, dm *fakechat.DM) *liveTest {
	unpaired := regexp.MustCompile(`(?m)^owner = .*\n`).ReplaceAllString(dm.Config, "")
	return &liveTest{Process: testkit.NewHome(t, unpaired).Start("setup"), t: t, dm: dm}
}

func TestPairingSaysWhyTheRightCodeWasRefusedAndRetiresOneThatOthersSaw(t *testing.T) {
	fakechat.Each(t, func(t *testing.T, dm *fakechat.DM) {
		t.Parallel()
		setup := startPairing(t, dm)
		phrase := func(nth int) string {
			var codes [][]string
			testkit.Eventually(t, "a new code", func() bool {
				codes = regexp.MustCompile(`(?:start=|: )([A-Z2-7]{10})\n`).FindAllStringSubmatch(setup.Output(), -1)
				return len(codes) >= nth
			})
			return map[string]string{"Telegram": "/start "}[dm.Name] + codes[nth-1][1]
		}
		dm.Do(fakechat.Act{InGroup: true, Text: phrase(1)})
		dm.Do(fakechat.Act{Stranger: true, Text: phrase(1)})
		setup.sees("refused: it was not in a one-to-one chat")
		dm.Do(fakechat.Act{Forwarded: true, Text: phrase(2)})
		dm.Do(fakechat.Act{Stranger: true, Text: phrase(2)})
		setup.sees("refused: it was forwarded")
		dm.Type("here: " + phrase(3))
		setup.sees("nothing around it: " + phrase(3))
		dm.Type(strings.TrimPrefix(phrase(3), "/start "))
		dm.Tap(dm.Await("test card"), "It works")
		setup.sees("4242 can answer")
		setup.sees("gave no agent the hooks") // Its input is closed, which is a no.
	})
}

func TestPairingShowsAFaultAtOnceAndTheCodeOnlyOnceConnected(t *testing.T) {
	t.Parallel()
	dm := fakechat.NewTelegram(t).DM
	dm.Fail(fakechat.Receive, slices.Repeat([]fakechat.Fault{fakechat.BadGateway}, 100)...)
	setup := startPairing(t, dm)
	setup.sees("Not receiving from Telegram: Telegram getUpdates: HTTP 502")
	testkit.Lacks(t, setup.Output(), "start=")
	dm.Heal()
	setup.sees("start=")
	dm.AddRival()
	setup.sees("another program is listening")
}

func TestPairingShowsThatOnlyTheSocketIsOutOfReach(t *testing.T) {
	t.Parallel()
	api := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprint(w, `{"ok":true,"team_id":"T1","user":"bot","url":"ws://127.0.0.1:1/link"}`)
	}))
	defer api.Close()
	h := testkit.NewHome(t, fmt.Sprintf("[slack]\nbot_token = %q\napp_token = %q\napi_url = %q\n",
		fakechat.SlackBotToken, fakechat.SlackAppToken, api.URL))
	setup := &liveTest{Process: h.Start("setup"), t: t}
	setup.sees("Not receiving from Slack")
	setup.sees("refused")
	testkit.Lacks(t, setup.Output(), "send this code")
}
