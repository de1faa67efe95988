package discord

import (
	"errors"
	"fmt"
	"slices"
	"testing"

	"beckon/bridge"
	"beckon/internal/test/fake/fakechat"
	"beckon/internal/test/testkit"
)

const (
	inDM    = `"channel_id":"` + fakechat.DiscordChannel + `"`
	byOwner = `{"id":"` + fakechat.DiscordOwner + `"}`
)

func TestWhatTheOwnerDidNotDoInTheDMIsReportedSo(t *testing.T) {
	fake, chat := paired(t)
	box := newInbox()
	listen(t, chat, box)
	fake.AwaitListener()
	for _, field := range []string{
		`"channel_id":"9"`, `"guild_id":"9"`, `"member":{}`, `"channel_type":3`, `"webhook_id":"9"`,
		`"application_id":"9"`,
		`"author":{"bot":true}`, `"author":{"system":true}`, `"author":{"id":"9"}`, `"flags":16384`, `"flags":2`,
		`"message_reference":{"type":1}`, `"message_snapshots":[{}]`, `"edited_timestamp":"2026-01-01T00:00:00Z"`,
		`"type":6`, `"flags":"of the wrong type"`,
	} {
		fake.Push("MESSAGE_CREATE", fmt.Sprintf(`{"id":"1",%s,"author":%s,"content":%q,%s}`,
			inDM, byOwner, field, field))
	}
	for _, field := range []string{
		`"channel_id":"9"`, `"guild_id":"9"`, `"member":{}`, `"context":0`, `"context":2`, `"channel":{"type":3}`,
		`"channel":{"id":"9"}`,
		`"message":{"channel_id":"9"}`, `"user":{"bot":true}`, `"user":{"id":"9"}`, `"type":2`,
	} {
		fake.Push("INTERACTION_CREATE", fmt.Sprintf(`{"id":"1",%s,"user":%s,"data":{"custom_id":%q},%s}`,
			inDM, byOwner, field, field))
	}
	fake.Push("MESSAGE_UPDATE", `{"id":"1",`+inDM+`,"author":`+byOwner+`,"content":"a link's preview"}`)
	fake.Push("INTERACTION_CREATE",
		`{"id":2,`+inDM+`,"user":`+byOwner+`,"message":{"id":1},"data":{"custom_id":"tapped"}}`)
	fake.Push("MESSAGE_CREATE",
		`{"id":3,`+inDM+`,"guild_id":null,"author":`+byOwner+`,"components":[{"type":99}],"content":"typed"}`)
	if got := wordsOf(firstHand(box.await(t, "typed"))); !slices.Equal(got, []string{"tapped", "typed"}) {
		t.Errorf("got %q", got)
	}
}

func TestAReplyQuotesOnlyTheBotsOwnWordsAsTheyWereGiven(t *testing.T) {
	const text = "beckon · *a* https://b.example @everyone #k7f2"
	fake, chat := paired(t)
	box := newInbox()
	sent, err := chat.Send(t.Context(), bridge.Message{Text: text})
	testkit.Check(t, err)
	listen(t, chat, box)
	fake.AwaitListener()
	fake.Do(fakechat.Act{On: sent.ID, Text: "to the bot"})
	first := box.await(t, "to the bot")[0]
	if *first.Reply != (bridge.Quoted{Message: sent, Text: text}) || first.Message.Order <= sent.Order {
		t.Errorf("got %+v, in reply to %+v", first, first.Reply)
	}

	fake.Do(fakechat.Act{On: first.Message.ID, Text: "to myself"})
	fake.Push("MESSAGE_CREATE", `{"id":"1",`+inDM+`,"author":`+byOwner+
		`,"content":"elsewhere","message_reference":{"message_id":"`+sent.ID+`","channel_id":"9"}}`)
	want := map[string]bridge.Quoted{"to the bot": *first.Reply, "to myself": {Message: first.Message}, "elsewhere": {}}
	for _, in := range box.await(t, "elsewhere") {
		if in.Reply == nil || *in.Reply != want[in.Text] {
			t.Errorf("%q replies to %+v", in.Text, in.Reply)
		}
	}
}

func TestATapIsAcknowledgedOnlyOnceItIsStored(t *testing.T) {
	fake, chat := paired(t)
	box := newInbox()
	box.refuse = "not stored"
	stop := listen(t, chat, box)
	fake.AwaitListener()
	fake.Do(fakechat.Act{On: "1", Data: "not stored"})
	fake.Do(fakechat.Act{On: "1", Data: "denied", Stranger: true})
	fake.AwaitToasts(1)
	if errors.Is(box.reported(), bridge.ErrRival) {
		t.Error("a rival was reported too soon")
	}
	fake.AddRival()
	fake.Do(fakechat.Act{On: "1", Data: "contested"})
	box.awaitProblem(t, bridge.ErrRival.Error())
	stop()
	got, acknowledged := wordsOf(box.got), len(fake.AwaitToasts(2))
	if !slices.Equal(got, []string{"denied", "contested"}) || acknowledged != 2 {
		t.Errorf("got %q, with %d acknowledged", got, acknowledged)
	}
}
