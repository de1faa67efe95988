package slack

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"beckon/bridge"
	"beckon/internal/test/fake/fakechat"
	"beckon/internal/test/testkit"
)

// typedWith is the least that a message from the owner can say. A later field overrides an earlier one.
func typedWith(outer, inner string) string {
	return fmt.Sprintf(`{"type":"event_callback",%s"event":{"type":"message","channel":"D4242","user":"U4242",`+
		`"ts":"1.000001","text":%q,%s"x":0}}`,
		outer, outer+inner, inner)
}

func TestOnlyWhatTheOwnerTypedInTheDMIsFirstHand(t *testing.T) {
	fake, chat := start(t)
	b := listen(t, chat)
	for _, outer := range []string{`"team_id":"T2",`, `"is_ext_shared_channel":true,`, `"team_id":7,`} {
		fake.Push("events_api", typedWith(outer, ""))
	}
	for _, inner := range []string{
		`"team":"T2",`, `"user_team":"T2",`, `"source_team":"T2",`, `"channel":"D666",`, `"channel":"",`,
		`"channel_type":"mpim",`,
		`"bot_id":"B2",`, `"app_id":"A2",`, `"subtype":"me_message",`, `"edited":{},`, `"user":"U666",`,
		`"user":"U700100",`, `"type":"unheard_of",`,
		`"attachments":[{"text":"x"}],`, `"attachments":[{"from_url":"x","is_share":true}],`,
		`"attachments":[{"from_url":"x","is_msg_unfurl":true}],`,
	} {
		fake.Push("events_api", typedWith("", inner))
	}
	fake.Push("unheard_of", `{}`)
	fake.Push("events_api", `null`)
	typed := []string{
		"", `"subtype":"thread_broadcast",`, `"attachments":[{"from_url":"x"}],`, `"blocks":"of the wrong type",`,
	}
	for _, inner := range typed {
		fake.Push("events_api", typedWith("", inner))
	}
	settle(t, fake)
	equal(t, b.firstHand(), typed...)
}

func TestOnlyATapInTheDMIsFirstHand(t *testing.T) {
	fake, chat := start(t)
	b := listen(t, chat)
	for _, field := range []string{
		`"team":{"id":"T2"}`, `"user":{"team_id":"T2"}`, `"channel":{"id":"C1"}`,
		`"type":"view_submission"`, `"actions":[]`,
		`"container":{"channel_id":"C1"}`, `"container":{"type":"view"}`,
		`"container":{"is_ephemeral":true}`, `"team":null`,
	} {
		fake.Push("interactive", fmt.Sprintf(
			`{"type":"block_actions","user":{"id":"U4242"},"container":{"channel_id":"D4242","message_ts":"1.2"},`+
				`"actions":[{"value":%q}],%s}`, field, field))
	}
	settle(t, fake)
	equal(t, b.firstHand(), `"team":null`)
}

func TestAChangeIsAnEditOnlyIfTheOwnerChangedTheWords(t *testing.T) {
	fake, chat := start(t)
	b := listen(t, chat)
	testkit.Check(t, chat.Edit(t.Context(), send(t, chat, "the bot's own").ID, bridge.Message{Text: "and its edit"}))
	fake.Push("events_api", typedWith("", `"subtype":"message_changed","previous_message":{"ts":"1.1","text":"a link"},
		"message":{"user":"U4242","ts":"1.1","text":"a link","attachments":[{"from_url":"x"}]},`))
	fake.Do(fakechat.Act{Text: "changed", Edited: true})
	settle(t, fake)
	got := b.all()
	if len(got) != 1 || !got[0].Edited || got[0].Text != "changed" || got[0].Sender != fakechat.SlackOwner {
		t.Errorf("got %+v", got)
	}
}

func TestTheAgentGetsWhatTheOwnerTyped(t *testing.T) {
	const emoji = `[{"type":"rich_text","elements":[{"type":"rich_text_section","elements":[
		{"type":"emoji","name":"+1","unicode":"1f44d"},
		{"type":"emoji","name":"+1","unicode":"1f44d-1f3fb","skin_tone":2},
		{"type":"emoji","name":"custom"}]}]}]`
	for sent, want := range map[string]string{
		"a &lt;b&gt; &amp;&amp; &amp;lt;":                   "a <b> && &lt;",
		"&lt;https://a.example|typed so&gt;":                "<https://a.example|typed so>",
		"<https://a.example/?x=1&amp;y=2>":                  "https://a.example/?x=1&y=2",
		"<http://main.py|main.py> <mailto:a@b.c|a@b.c>":     "main.py a@b.c",
		"<https://a.example|the docs> <tel:5551234|555-12>": "the docs (https://a.example) 555-12",
		"<@U1> <#C1|general> <!here> <!subteam^S1|@ops>":    "@U1 #general @here @ops",
		"an emulator's <tag> & <>":                          "an emulator's <tag> & <>",
		":+1: :+1::skin-tone-2: :custom:":                   "👍 👍🏻 :custom:",
	} {
		equal(t, []string{message{Text: sent, Blocks: []byte(emoji)}.typed()}, want)
	}
}

func TestAReplyQuotesOnlyWhatTheBotWrote(t *testing.T) {
	fake, chat := start(t)
	b := listen(t, chat)
	card, deleted := send(t, chat, "a <card> & its #id"), send(t, chat, "deleted")
	fake.Delete(deleted)
	fake.Type("the owner's own")
	settle(t, fake)
	parents := []string{card.ID, deleted.ID, b.all()[0].Message.ID, "1.000001"}
	for _, parent := range parents {
		fake.Do(fakechat.Act{On: parent, Text: "a reply"})
	}
	settle(t, fake)
	var repliedTo, quotes []string
	for _, in := range b.all()[1:] {
		repliedTo, quotes = append(repliedTo, in.Reply.Message.ID), append(quotes, in.Reply.Text)
	}
	equal(t, repliedTo, parents...)
	equal(t, quotes, "a <card> & its #id", "", "", "")
}

func TestWhilePairingAnyMemberOfTheWorkspaceHasADM(t *testing.T) {
	fake := fakechat.NewSlack(t)
	chat := connect(t, fake.URL, "")
	fake.Refuse("conversations.history", "missing_scope")
	b := listen(t, chat)
	fake.Type("one member")
	fake.Do(fakechat.Act{Text: "another", Stranger: true})
	fake.Do(fakechat.Act{Text: "in a group", InGroup: true})
	for _, inner := range []string{`"channel":"D666",`, `"user":"U404",`, `"user_team":"T2",`} {
		fake.Push("events_api", typedWith("", inner))
	}
	settle(t, fake)
	equal(t, b.firstHand(), "one member", "another")
	if got := b.all(); len(got) != 6 || !bridge.Pairs(got[0], "one member") || got[0].Sender != fakechat.SlackOwner {
		t.Errorf("got %+v", got)
	}
}

func TestOnEnterpriseGridTheOwnerMayBeOfAnotherWorkspace(t *testing.T) {
	fake, chat := start(t)
	fake.JoinGrid()
	fake.Type("from history")
	b := listen(t, chat)
	fake.Do(fakechat.Act{On: "1.1", Data: "tapped"})
	fake.Do(fakechat.Act{Stranger: true, Text: "a colleague"})
	fake.Push("events_api", typedWith(`"enterprise_id":"E2",`, ""))
	fake.Push("events_api", typedWith(`"is_ext_shared_channel":true,`, ""))
	settle(t, fake)
	equal(t, slices.Compact(slices.Sorted(slices.Values(b.firstHand()))), "from history", "tapped")
}

func FuzzAnyMessageCanBeRead(f *testing.F) {
	f.Add(`{"user":"U1","ts":"1.2","text":"<https://a|b> :x:","files":[{"id":"F"}],"edited":{"ts":"2"},` +
		`"blocks":[{"elements":[{"type":"rich_text_quote","elements":[{"type":"text","text":"a"}]}]}]}`)
	f.Fuzz(func(t *testing.T, raw string) {
		var m message
		if json.Unmarshal([]byte(raw), &m) != nil {
			return
		}
		if in := m.inbound(identity{}); len(in.Files) != len(m.Files) || in.Edited != (m.Edited != nil) {
			t.Errorf("got %+v", in)
		}
		long := summary(strings.Repeat(m.ownWords(), 50))
		if len(long) > textLimit || !utf8.ValidString(long) || strings.Contains(long, "<") {
			t.Errorf("got the summary %q", long)
		}
	})
}
