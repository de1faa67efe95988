package discord

import (
	"encoding/json"
	"testing"

	"beckon/bridge/chat/internal/httpapi"
)

// The fields are those of an event's object, and a later one overrides an earlier one.
func FuzzNoFieldBringsAServersEventIntoTheDM(f *testing.F) {
	f.Add(`"id":"1","channel_id":2,"author":{"id":"3"},"type":19,"edited_timestamp":"2026-01-01T00:00:00Z",` +
		`"message_reference":{"message_id":"4"},"referenced_message":{"author":{"id":"5"},"content":"\\*a ` + "`b`" +
		`"},"flags":8192,"attachments":[{"id":"6","filename":"a.ogg","size":7,"url":"b"}]`)
	f.Add(`"id":1,"type":3,"channel":{"id":"2","type":1},"context":1,"user":{"id":"3"},"data":{"custom_id":"a"}`)
	f.Fuzz(func(t *testing.T, fields string) {
		raw := []byte(`{` + fields + `,"guild_id":"9","webhook_id":"9","content":"*a* <@1>"}`)
		var m message
		if json.Unmarshal(raw, &m) == nil {
			e, ok := (&Chat{self: "5", client: httpapi.NewClient()}).typed(m)
			if ok && (e.channel != "" || !e.Relayed || e.Text != "*a* <@1>" || len(e.Files) < len(m.Attachments)) {
				t.Errorf("got the message %+v", e)
			}
		}
		var i interaction
		if json.Unmarshal(raw, &i) == nil {
			if e, _ := i.tapped(); e.channel != "" {
				t.Errorf("got the tap %+v", e)
			}
		}
	})
}
