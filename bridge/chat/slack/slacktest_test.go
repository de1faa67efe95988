package slack

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/slack-go/slack/slacktest"

	"beckon/bridge"
	"beckon/internal/test/testkit"
)

// The library's own server owes nothing to our fake. The routes that it lacks say as little as an emulator might.
func TestARoundTripWithTheLibrarysServer(t *testing.T) {
	server := slacktest.NewTestServer(func(routes slacktest.Customize) {
		for method, fields := range map[string]string{
			"conversations.open": `"channel":{"id":"D1"}`,
			"conversations.history": `"messages":[{"ts":"1","user":"U1","text":"old"},{"ts":"5","user":7},{"ts":"6",` +
				`"user":"U1","text":"typed"}]`,
			"conversations.replies": `"messages":[{"ts":"7.5","thread_ts":"3","user":"U1","text":"replied"}]`,
		} {
			routes.Handle("/"+method, func(w http.ResponseWriter, _ *http.Request) {
				fmt.Fprintf(w, `{"ok":true,%s}`, fields)
			})
		}
	})
	server.Start()
	t.Cleanup(server.Stop)
	chat := connect(t, strings.TrimSuffix(server.GetAPIURL(), "/"), "U1")
	_, err := chat.Check(t.Context())
	testkit.Check(t, err)

	from := bridge.Reading{Since: time.Unix(2, 0), Open: []string{"3"}}
	equal(t, read(t, chat, &from).firstHand(), "typed", "replied")
	equal(t, read(t, chat, &from).firstHand())

	server.SendToWebsocket(`{"type":"hello"}`)
	b := listen(t, chat)
	card, err := chat.Send(t.Context(), bridge.Message{
		Text: "Which?", Buttons: []bridge.Button{{Label: "This", Token: "token"}},
	})
	testkit.Check(t, err)
	server.SendToWebsocket(fmt.Sprintf(`{"type":"interactive","envelope_id":"e1","payload":{"type":"block_actions",
		"user":{"id":"U1"},"channel":{"id":"D1"},"message":{"ts":%q},"actions":[{"block_id":"b","value":"token"}]}}`,
		card.ID))
	testkit.Eventually(t, "the acknowledgement", func() bool {
		return slices.Contains(server.GetSeenInboundMessages(), `{"envelope_id":"e1"}`)
	})
	if got := b.all(); len(got) != 1 || got[0].Token != "token" || got[0].Message != card || !got[0].Direct {
		t.Errorf("got %+v", got)
	}
}
