package slack

import (
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	"beckon/bridge"
	"beckon/internal/test/fake/fakechat"
	"beckon/internal/test/testkit"
)

func TestTheWrongKindOfTokenIsNamedButNotShown(t *testing.T) {
	for _, c := range []struct{ bot, app, want string }{
		{"xapp-secret", "xoxb-secret", "swapped"},
		{"xoxp-secret", "xapp-secret", "not a Slack bot token"},
		{"xoxb-secret\n", "xapp-secret", "not a Slack bot token"},
		{"xoxb-secret", "xoxb-secret", "not a Slack app token"},
		{"xoxb-secret", "", "not a Slack app token"},
	} {
		_, err := New(c.bot, c.app, "", "", nil)
		testkit.Contains(t, fmt.Sprint(err), c.want)
		testkit.Lacks(t, fmt.Sprint(err), "secret")
	}
}

func TestTheAddressHoldsNoSecretAndOutlivesAToken(t *testing.T) {
	address := func(bot, app string) string {
		chat, err := New(bot, app, "", "U1", nil)
		testkit.Check(t, err)
		return chat.Info().Address
	}
	equal(t, []string{address("xoxb-old", "xapp-1-A12-3-old"), address("xoxb-new", "xapp-1-A12-4-new")},
		"slack:A12:U1", "slack:A12:U1")
	short := address("xoxb-abc", "xapp-abc")
	if strings.Contains(short, "abc") || short == address("xoxb-xyz", "xapp-xyz") {
		t.Errorf("got %q", short)
	}
}

func TestCheckTriesBothTokensWithoutListening(t *testing.T) {
	fake, chat := start(t)
	if name, err := chat.Check(t.Context()); name != "fake_beckon_bot" || err != nil || fake.Listening() {
		t.Errorf("got %q, %v", name, err)
	}
	for want, tokens := range map[string][2]string{
		"bot token was rejected": {"xoxb-secret", fakechat.SlackAppToken},
		"app token was rejected": {fakechat.SlackBotToken, "xapp-secret"},
	} {
		chat, err := New(tokens[0], tokens[1], fake.URL, fakechat.SlackOwner, slog.New(slog.DiscardHandler))
		testkit.Check(t, err)
		_, checked := chat.Check(t.Context())
		for _, err := range []error{checked, chat.Listen(t.Context(), &inbox{})} {
			testkit.Contains(t, fmt.Sprint(err), bridge.ErrFatal.Error(), want)
			testkit.Lacks(t, fmt.Sprint(err), "secret")
		}
	}
}

func TestListeningStopsWithTheFixWhenOnlyThePersonCanHelp(t *testing.T) {
	for _, c := range []struct{ method, code, fix string }{
		{openSocket, "missing_scope", "connections:write"},
		{openSocket, "token_expired", "app-level token"},
		{"auth.test", "account_inactive", "OAuth & Permissions"},
		{"conversations.open", "user_not_found", "pair again"},
		{"conversations.history", "missing_scope", "im:history"},
	} {
		fake, chat := start(t)
		fake.Refuse(c.method, c.code)
		err := chat.Listen(t.Context(), &inbox{})
		if !errors.Is(err, bridge.ErrFatal) || !strings.Contains(err.Error(), c.fix) {
			t.Errorf("%v: got %v", c, err)
		}
	}
}

func TestAFailedEditSaysWhatCanBeDone(t *testing.T) {
	fake, chat := start(t)
	id, m := send(t, chat, "first").ID, bridge.Message{Text: "second"}
	for code, want := range map[string]error{
		"edit_window_closed": bridge.ErrGone, "invalid_blocks": bridge.ErrRejected,
		"messages_tab_disabled": bridge.ErrFatal, "internal_error": nil,
	} {
		fake.Refuse("chat.update", code)
		err := chat.Edit(t.Context(), id, m)
		for _, kind := range []error{bridge.ErrGone, bridge.ErrRejected, bridge.ErrFatal} {
			if err == nil || errors.Is(err, kind) != errors.Is(want, kind) {
				t.Errorf("%s: got %v, want %v", code, err, want)
			}
		}
	}
	fake.Refuse("chat.update", "")
	fake.Fail(fakechat.Edit, fakechat.RateLimit)
	limit, ok := errors.AsType[*bridge.RateLimitError](chat.Edit(t.Context(), id, m))
	if !ok || limit.RetryAfter != time.Second {
		t.Errorf("got %v, want a pause of a second", limit)
	}
}

func TestAnOddResponseIsAnErrorThatHidesTheTokens(t *testing.T) {
	for _, body := range []string{
		`{"ok":false}`, `<html>`, fmt.Sprintf(`{"error":"%s and %s"}`, fakechat.SlackBotToken, fakechat.SlackAppToken),
	} {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", "application/json")
			fmt.Fprint(w, body)
		}))
		_, chat := start(t)
		send(t, chat, "to pin the DM")
		chat.apiURL = server.URL + "/"
		_, checked := chat.Check(t.Context())
		_, sent := chat.Send(t.Context(), bridge.Message{Text: "x"})
		_, read := source{chat}.History(t.Context(), &inbox{}, bridge.Reading{})
		server.Close()
		_, unreachable := chat.Check(t.Context())
		for _, err := range []error{checked, sent, read, unreachable} {
			testkit.Contains(t, fmt.Sprint(err), "Slack ")
			testkit.Lacks(t, fmt.Sprint(err), fakechat.SlackBotToken, fakechat.SlackAppToken)
		}
	}
}

func TestTheLongestMessageArrivesWholeAndPlain(t *testing.T) {
	fake, chat := start(t)
	buttons := slices.Repeat([]bridge.Button{{Label: strings.Repeat("😀", 50), Token: "token"}}, 30)
	for _, words := range []string{
		"x" + strings.Repeat("😀", 999),
		strings.Repeat("<!here> *a*\n", 222),
		strings.Repeat("a\n", 2000),
		strings.Repeat("word ", 800),
	} {
		_, err := chat.Send(t.Context(), bridge.Message{Text: words, Buttons: buttons})
		testkit.Check(t, err)
		if got := fake.Find(words); len(got) != 1 || len(got[0].Buttons) != len(buttons) {
			t.Errorf("got %+v", got)
		}
	}
}
