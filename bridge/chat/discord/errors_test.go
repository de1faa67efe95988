package discord

import (
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"beckon/bridge"
	"beckon/internal/test/fake/fakechat"
	"beckon/internal/test/testkit"
)

// answering returns a chat whose every request gets the same response, and a count of those requests.
func answering(t *testing.T, status int, body string, header http.Header) (*Chat, *atomic.Int32) {
	var requests atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		for name, values := range header {
			w.Header().Set(name, values[0])
		}
		w.WriteHeader(status)
		fmt.Fprint(w, strings.ReplaceAll(body, "ECHO", r.URL.Path+" "+r.Header.Get("Authorization")))
	}))
	t.Cleanup(server.Close)
	chat := connect(t, "bot-secret", server.URL, "7")
	chat.pin("9")
	return chat, &requests
}

func TestARefusalSaysWhetherToTryAgain(t *testing.T) {
	for _, c := range []struct {
		status, code int
		want         error
		words        string
	}{
		{401, 0, bridge.ErrFatal, "Reset Token"}, {404, 10013, bridge.ErrFatal, "discord.owner"},
		{403, 50007, nil, "allow direct messages"}, {403, 50278, nil, "add it to a server"},
		{404, 10008, bridge.ErrGone, ""}, {404, 10003, bridge.ErrGone, ""}, {400, 50035, bridge.ErrRejected, "50035"},
		{400, 30046, nil, "30046"}, {400, 40003, nil, "40003"}, {502, 0, nil, "502"}, {302, 0, nil, "302"},
	} {
		chat, requests := answering(t, c.status, fmt.Sprintf(`{"code":%d,"message":"ECHO"}`, c.code), nil)
		err := chat.Edit(t.Context(), "1", bridge.Message{Text: "x"})
		for _, kind := range []error{bridge.ErrFatal, bridge.ErrGone, bridge.ErrRejected} {
			if err == nil || errors.Is(err, kind) != errors.Is(c.want, kind) || requests.Load() != 1 {
				t.Fatalf("%+v: got %v after %d requests", c, err, requests.Load())
			}
		}
		testkit.Contains(t, err.Error(), c.words)
		testkit.Lacks(t, err.Error(), "bot-secret")
	}
}

func TestASendToAChannelThatIsGoneOpensTheDMAgain(t *testing.T) {
	chat, _ := answering(t, http.StatusNotFound, `{"code":10003}`, nil)
	_, err := chat.Send(t.Context(), bridge.Message{Text: "x"})
	if err == nil || errors.Is(err, bridge.ErrGone) || chat.pinned != "" {
		t.Errorf("got %v, with %q pinned", err, chat.pinned)
	}
}

func TestOnlyADMWithTheOwnerAloneIsPinned(t *testing.T) {
	for _, field := range []string{
		`"type":3`, `"type":0`, `"guild_id":"1"`, `"recipients":[{"id":"8"}]`, `"recipients":[{"id":"7"},{"id":"8"}]`,
	} {
		chat, _ := answering(t, http.StatusOK, `{"id":"9",`+field+`}`, nil)
		chat.pin("")
		if _, err := chat.Send(t.Context(), bridge.Message{Text: "x"}); !errors.Is(err, bridge.ErrFatal) {
			t.Errorf("%s: got %v", field, err)
		}
	}
}

func TestRateLimitsAreKeptTo(t *testing.T) {
	for _, c := range []struct {
		status int
		body   string
		header http.Header
	}{
		{429, `{"retry_after":599.5}`, http.Header{"Retry-After": {"1"}}},
		{429, "<html>error code: 1015</html>", http.Header{"Retry-After": {"600"}}},
		{200, `{"id":"1"}`, http.Header{"X-Ratelimit-Remaining": {"0"}, "X-Ratelimit-Reset-After": {"599.5"}}},
	} {
		chat, requests := answering(t, c.status, c.body, c.header)
		for try := range 2 {
			_, err := chat.Send(t.Context(), bridge.Message{Text: "x"})
			limit, limited := errors.AsType[*bridge.RateLimitError](err)
			if limited != (try > 0 || c.status == 429) || limited && limit.RetryAfter < 5*time.Minute ||
				requests.Load() != 1 {
				t.Errorf("%+v: got %v after %d requests", c, err, requests.Load())
			}
		}
	}
}

func TestErrorsAndTheLogHideTheTokens(t *testing.T) {
	const token = "bot-secret"
	rejected := connect(t, token, fakechat.NewDiscord(t).URL, "").Listen(t.Context(), newInbox())
	if !errors.Is(rejected, bridge.ErrFatal) {
		t.Errorf("got %v, want a fatal error", rejected)
	}
	unreachable := connect(t, token, "http://127.0.0.1:1", "7")
	_, refused := unreachable.Send(t.Context(), bridge.Message{Text: "x"})
	_, malformed := New(token+"\nx", "", "", nil)

	var log strings.Builder
	echoing, _ := answering(t, http.StatusInternalServerError, `{"message":"ECHO"}`, nil)
	for _, chat := range []*Chat{unreachable, echoing} {
		chat.log = slog.New(slog.NewTextHandler(&log, nil))
		(&listener{chat: chat}).acknowledge(t.Context(), interaction{ID: "1", Token: "tap-secret"})
	}
	all := fmt.Sprint(rejected, refused, malformed, log.String())
	testkit.Contains(t, all, "token was rejected", "connection refused", "not a Discord bot token",
		"/v9/interactions/1/[masked]/callback")
	testkit.Lacks(t, all, "-secret")
}

func TestOnlyAGlobalRateLimitHoldsOtherActions(t *testing.T) {
	for body, want := range map[string]int{
		`{"retry_after":600}`: 2, `{"retry_after":600,"global":true}`: 1, `<html>error code: 1015`: 1,
	} {
		chat, requests := answering(t, http.StatusTooManyRequests, body, http.Header{"Retry-After": {"600"}})
		_, sendErr := chat.Send(t.Context(), bridge.Message{Text: "x"})
		editErr := chat.Edit(t.Context(), "1", bridge.Message{Text: "x"})
		if int(requests.Load()) != want {
			t.Errorf("%s: got %v and %v after %d requests", body, sendErr, editErr, requests.Load())
		}
	}
}
