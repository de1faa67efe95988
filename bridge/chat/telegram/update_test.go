package telegram

import (
	"encoding/json"
	"testing"
	"unicode/utf8"

	"beckon/bridge"
	"beckon/internal/test/testkit"
)

const richReply = `{"message":{"message_id":1,"rich_message":{"blocks":[
	{"type":"heading","text":"Plan","size":1},
	{"type":"paragraph","text":["Read ",{"type":"url","text":{"type":"bold","text":"this"},"url":"https://a.example"},
		", ",{"type":"strikethrough","text":"not that"},{"type":"custom_emoji","alternative_text":"👍"}]},
	{"type":"list","items":[
		{"label":"1.","blocks":[{"type":"paragraph","text":{"type":"code","text":"make"}},
			{"type":"list","items":[{"label":"•","has_checkbox":true,
				"blocks":[{"type":"paragraph","text":"test"}]}]}]}]},
	{"type":"pre","text":"a\n\n b","language":"go"},
	{"type":"blockquote","blocks":[{"type":"paragraph","text":"quoted"}]},
	{"type":"table","cells":[[{"text":"a"},{}],[{"text":"b"},{"text":"c"}]],"caption":"Sizes"},
	{"type":"details","summary":"More","blocks":[{"type":"not_yet_invented","label":{},"text":"still read"}]},
	{"type":"photo","photo":[{"file_id":"p"}],"caption":{"text":"A picture"}}]}}}`

func TestARichReplyIsReadWhole(t *testing.T) {
	const want = "Plan\nRead this (https://a.example), ~~not that~~👍\n1. `make`\n  • [ ] test\n```go\na\n\n b\n```\n" +
		"> quoted\n| a |  |\n| b | c |\nSizes\nMore\nstill read\nA picture"
	in, _ := testkit.Decode[update](t, richReply).inbound()
	if in.Text != want || len(in.Files) != 1 || in.Files[0] != (bridge.Attachment{Ref: "p", Type: "image/jpeg"}) {
		t.Errorf("got %q with %+v", in.Text, in.Files)
	}
}

func TestWhatIsStruckOutStaysSo(t *testing.T) {
	got := typed("😀 use Postgres SQLite a.example", []entity{
		{Type: "bold", Length: 2}, {Type: "strikethrough", Offset: 7, Length: 8},
		{Type: "text_link", Offset: 23, Length: 9, URL: "http://a.example/"},
	})
	if got != "**😀** use ~~Postgres~~ SQLite a.example" {
		t.Errorf("got %q", got)
	}
}

func TestServiceMessagesAreNeitherTypedNorRepliedTo(t *testing.T) {
	for field, isTyped := range map[string]bool{
		`"forum_topic_created":{}`: false, `"pinned_message":{}`: false, `"sticker":{}`: true,
		`"text":"a","reply_to_message":{"message_id":1,"forum_topic_created":{}}`: true,
	} {
		in, ok := testkit.Decode[update](t, `{"message":{`+field+`}}`).inbound()
		if ok != isTyped || in.Reply != nil {
			t.Errorf("%s: got %+v, %t", field, in, ok)
		}
	}
}

func FuzzAnyUpdateCanBeRead(f *testing.F) {
	f.Add(richReply)
	f.Add(`{"edited_message":{"text":"a😀b","entities":[{"type":"text_link","offset":2,"length":2,"url":"c"}]}}`)
	f.Fuzz(func(t *testing.T, raw string) {
		var u update
		if json.Unmarshal([]byte(raw), &u) != nil {
			return
		}
		if in, ok := u.inbound(); ok && (in.ID == "" || !utf8.ValidString(in.Text)) {
			t.Errorf("got %+v", in)
		}
	})
}

func TestMarksThatTheAppTookForFormattingArePutBack(t *testing.T) {
	for want, sent := range map[string]message{
		"edit __init__.py": {Text: "edit init.py", Entities: []entity{{Type: "italic", Offset: 5, Length: 4}}},
		"a || b || c":      {Text: "a  b  c", Entities: []entity{{Type: "spoiler", Offset: 2, Length: 3}}},
		"run `ls`":         {Text: "run ls", Entities: []entity{{Type: "code", Offset: 4, Length: 2}}},
		"/compact":         {Text: "/compact", Entities: []entity{{Type: "code", Length: 8}}},
		"```go\nx\n```":    {Text: "x", Entities: []entity{{Type: "pre", Length: 1, Language: "go"}}},
		"> a\n> b\nc":      {Text: "a\nb\nc", Entities: []entity{{Type: "blockquote", Length: 3}}},
	} {
		if got := sent.inbound().Text; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
