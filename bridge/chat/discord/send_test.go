package discord

import (
	"errors"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"beckon/bridge"
	"beckon/internal/test/fake/fakechat"
	"beckon/internal/test/testkit"
)

func TestOnlyWhatCouldBeMarkupIsEscaped(t *testing.T) {
	for _, plain := range []string{
		"1 Postgres: needs a server (recommended). Tap, or reply! #k7f2", "#k7f2 at 12:30:45",
		"» snake_case_name in C:\\dir",
		"a | b > c < d ~/e [masked] <b>f</b>", "--force -1 a - b", "me@a.example v1.2",
	} {
		if got := escape(plain, ""); got != plain {
			t.Errorf("%q became %q", plain, got)
		}
	}
	for given, want := range map[string]string{
		"**a** `b` _c_ d__e":           "\\*\\*a\\*\\* \\`b\\` \\_c\\_ d\\_\\_e",
		"~~a~~ || b \\*":               `\~\~a\~\~ \|\| b \\\*`,
		"# a\n  - b\n> c\n-# d\n12. e": "\\# a\n  \\- b\n\\> c\n\\-# d\n12\\. e",
		"[a](https://b) discord.gg/c":  `[a]\(https\://b) discord\.gg/c`,
		"<@1> <#2> <t:3> @here":        "\\<@1> \\<#2> \\<t:3> @\u200bhere",
		"main.go:100:5 :smile:":        `main.go\:100:5 \:smile:`,
	} {
		if got := escape(given, ""); got != want {
			t.Errorf("%q became %q, want %q", given, got, want)
		}
	}
}

func TestTheOwnerSeesAnyTextAsItWasGiven(t *testing.T) {
	pieces := strings.Split("\\,*,_,~,|,`,[,],(,),<,>,#,-,.,:,/,@,+, ,\n"+
		",a,1,é,😀,100,t:,://,everyone,discord,gg,<@1>,> ,# ", ",")
	random := rand.New(rand.NewPCG(1, 2))
	fake, chat := paired(t)
	sent, err := chat.Send(t.Context(), bridge.Message{Text: " \n"})
	testkit.Check(t, err)
	for range 1000 {
		text := "x\n"
		for range random.IntN(60) {
			text += pieces[random.IntN(len(pieces))]
		}
		testkit.Check(t, chat.Edit(t.Context(), sent.ID, bridge.Message{Text: text}))
		shown := fake.Find()[0].Marked()
		if shown != strings.TrimSpace(text) || plainText(escape(text, "")) != text {
			t.Fatalf("%q is shown as %q, and quoted as %q", text, shown, plainText(escape(text, "")))
		}
	}
}

func TestASendThatIsTriedAgainLeavesOneMessage(t *testing.T) {
	fake, chat := paired(t)
	m := bridge.Message{Text: "x", Silent: true, Key: strings.Repeat("k", 40)}
	fake.Fail(fakechat.Send, fakechat.CutAfter)
	if _, err := chat.Send(t.Context(), m); err == nil {
		t.Fatal("the lost response went unnoticed")
	}
	sent, err := chat.Send(t.Context(), m)
	testkit.Check(t, err)
	testkit.Check(t, chat.Edit(t.Context(), sent.ID, m))
	m.Key += "2"
	_, err = chat.Send(t.Context(), m)
	testkit.Check(t, err)
	if all := fake.Find(); len(all) != 2 || all[0].ID != sent.ID || !all[0].Silent {
		t.Errorf("got %+v", all)
	}
}

func TestButtonsKeepWithinTheLimits(t *testing.T) {
	fake, chat := paired(t)
	for _, label := range []string{"a", strings.Repeat("😀", 100)} {
		m := bridge.Message{Text: "x"}
		for i := range maxRows * maxAcross {
			m.Buttons = append(m.Buttons, bridge.Button{Label: label, Token: strconv.Itoa(i)})
			_, err := chat.Send(t.Context(), m)
			testkit.Check(t, err)
			if shown := fake.Await().Buttons; len(shown) != i+1 || shown[i].Data != strconv.Itoa(i) {
				t.Fatalf("got %+v", shown)
			}
		}
		m.Buttons = append(m.Buttons, bridge.Button{Label: label, Token: "too many"})
		if _, err := chat.Send(t.Context(), m); !errors.Is(err, bridge.ErrRejected) {
			t.Errorf("got %v", err)
		}
	}
}
