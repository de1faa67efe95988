package main

import (
	"regexp"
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
		dm.Do(fakechat.Act{Stranger: true, InGroup: true, Text: p.prefix + code[1]})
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
