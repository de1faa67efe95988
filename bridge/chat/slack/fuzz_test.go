package slack

import (
	"encoding/json"
	"strings"
	"testing"

	slackapi "github.com/slack-go/slack"
	"github.com/slack-go/slack/slackutilsx"
	"github.com/slack-go/slack/socketmode"

	"beckon/bridge"
	"beckon/internal/test/testkit"
)

func FuzzStyledTextIsReadBackAsItWasGiven(f *testing.F) {
	f.Add("a <!here> *b*\n> c\n\nd😀\ne", []byte{0, 0, 3, 5, 14, 17, 4, 19, 24})
	f.Fuzz(func(t *testing.T, text string, styles []byte) {
		kinds := []bridge.StyleKind{bridge.Bold, bridge.Italic, bridge.Strike, bridge.Code, bridge.Block, bridge.Quote}
		m := bridge.Message{Text: strings.TrimSpace(strings.ToValidUTF8(text, ""))}
		for ; len(styles) >= 3; styles = styles[3:] {
			kind := kinds[int(styles[0])%len(kinds)]
			m.Styles = append(m.Styles, bridge.Style{Kind: kind, Start: int(styles[1]), End: int(styles[2])})
		}
		blocks, err := json.Marshal([]*slackapi.RichTextBlock{richBlock(m)})
		testkit.Check(t, err)
		testkit.Lacks(t, string(blocks), `"text":""`, `"elements":[]`) // Slack refuses both.
		if got := (message{Blocks: blocks, Files: []file{{}}}).ownWords(); got != m.Text {
			t.Errorf("%q went as %s, and came back as %q", m.Text, blocks, got)
		}
		if got := (message{Text: slackutilsx.EscapeMessage(m.Text), Blocks: blocks}).typed(); got != m.Text {
			t.Errorf("%q was typed, and read as %q", m.Text, got)
		}
	})
}

// The fields are those of an event's object, and a later one overrides an earlier one.
func FuzzNoFieldMakesAnotherTeamsEventDirect(f *testing.F) {
	f.Add(`"team_id":"T1","event":{"type":"message","user":"U1","ts":"1.2","text":"a","thread_ts":"1.1"}`)
	f.Add(`"event":{"type":"message","subtype":"message_changed","previous_message":{"ts":"1.2"},"message":` +
		`{"user":"U1","text":":x:","blocks":[{"elements":[{"type":"emoji","name":"x","unicode":"274c"}]}]}}`)
	f.Add(`"type":"block_actions","user":{"id":"U1"},"container":{"message_ts":"1.2"},"actions":[{"value":"a"}]`)
	f.Fuzz(func(t *testing.T, fields string) {
		payload := []byte(`{` + fields + `,"team_id":"T2","team":{"id":"T2"}}`)
		for _, kind := range []string{socketmode.RequestTypeEventsAPI, socketmode.RequestTypeInteractive} {
			e, _ := decode(identity{team: "T1", user: "U0"}, socketmode.Request{Type: kind, Payload: payload})
			if e != nil && (e.Direct || e.ID == "") {
				t.Errorf("got %+v", e)
			}
		}
	})
}
