package activity

import (
	"os"
	"path/filepath"
	"testing"

	"beckon/cards"
	"beckon/internal/test/testkit"
)

// Neither a subagent's row nor one that is half written changes what a session is said to be doing.
func FuzzTranscript(f *testing.F) {
	f.Add(`{"type":"assistant","message":{"content":[{"text":"a"}],"usage":{"input_tokens":5}}}` + "\n" +
		`{"type":"system","subtype":"compact_boundary"}`)
	f.Add(`{"type":"event_msg","payload":{"item":{"type":"AgentMessage","content":[{"text":"a"}]}}}` + "\n" +
		`{"type":"event_msg","payload":{"info":{"last_token_usage":{"total_tokens":5},"model_context_window":9}}}`)
	f.Add(`{"type":"gemini","content":"a","tokens":{"total":5}}`)
	f.Fuzz(func(t *testing.T, rows string) {
		const later = `{"type":"assistant","isSidechain":true,"message":{"content":[{"text":"b"}],` +
			`"usage":{"input_tokens":7}}}` + "\n" + `{"type":"gemini","content":"c",`
		path := filepath.Join(t.TempDir(), "rows")
		read := func(rows string) (a cards.Activity) {
			testkit.Check(t, os.WriteFile(path, []byte(rows), 0o600))
			readTranscript(path, &a)
			return a
		}
		want, got := read(rows), read(rows+"\r\n"+later)
		if got.LastWords != want.LastWords || got.Tokens != want.Tokens || got.Window != want.Window {
			t.Errorf("got %+v, want %+v", got, want)
		}
	})
}
