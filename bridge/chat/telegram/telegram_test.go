package telegram

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"beckon/bridge"
	"beckon/internal/test/fake/fakechat"
	"beckon/internal/test/testkit"
)

func TestMain(m *testing.M) { testkit.Main(m) }

func connect(t *testing.T, token, url string) *Chat {
	chat, err := New(token, url, fakechat.TelegramOwner, slog.New(slog.DiscardHandler))
	testkit.Check(t, err)
	return chat
}

func listen(t *testing.T, fake *fakechat.Telegram, receive bridge.InboxFunc) *Chat {
	chat := connect(t, fakechat.TelegramToken, fake.URL)
	done := make(chan error)
	go func() { done <- chat.Listen(t.Context(), receive) }()
	t.Cleanup(func() { testkit.Check(t, <-done) })
	return chat
}

func TestMessagesThatTheOwnerDidNotTypeInTheDMAreReportedSo(t *testing.T) {
	fake := fakechat.NewTelegram(t)
	var firstHand []string
	chat := listen(t, fake, func(in bridge.Inbound) (string, error) {
		if in.Direct && !in.Relayed && !in.Edited {
			firstHand = append(firstHand, in.Text+in.Token)
		}
		return "", nil
	})
	const owner = `"from":{"id":4242},"chat":{"id":4242,"type":"private"}`
	for _, field := range []string{
		`"forward_date":1`, `"forward_origin":{}`, `"via_bot":{}`, `"sender_chat":{}`, `"business_connection_id":"b"`,
		`"guest_query_id":"g"`, `"sender_business_bot":{}`, `"is_from_offline":true`, `"edit_date":1`,
		`"date":"of the wrong type"`,
	} {
		fake.Push(fmt.Sprintf(`"message":{"message_id":1,%s,"text":%q,%s}`, owner, field, field))
	}
	fake.Push(`"business_message":{"message_id":1,` + owner + `,"text":"business"}`)
	fake.Push(`"callback_query":{"id":"1","from":{"id":4242},"inline_message_id":"i","data":"inline"}`)
	fake.Push(`"message":{"message_id":1,` + owner + `,"text":"typed"}`)
	testkit.Check(t, chat.CatchUp(t.Context()))
	if !slices.Equal(firstHand, []string{"typed"}) {
		t.Errorf("got %q", firstHand)
	}
}

func TestAnUpdateIsConfirmedOnlyAfterItIsStored(t *testing.T) {
	fake := fakechat.NewTelegram(t)
	var got []string
	chat := listen(t, fake, func(in bridge.Inbound) (string, error) {
		got = append(got, in.Text)
		if fake.Unconfirmed() == 0 {
			t.Errorf("%q was confirmed before it was stored", in.Text)
		}
		if len(got) == 1 {
			return "", errors.New("the disk is full")
		}
		return "", nil
	})
	fake.Type("first")
	testkit.Check(t, chat.CatchUp(t.Context()))
	fake.RestartIDs()
	fake.Type("with a lower id")
	testkit.Check(t, chat.CatchUp(t.Context()))
	if !slices.Equal(got, []string{"first", "first", "with a lower id"}) || fake.Unconfirmed() != 0 {
		t.Errorf("got %q, with %d unconfirmed", got, fake.Unconfirmed())
	}
}

func TestErrorsAreClearAndHideTheToken(t *testing.T) {
	const token = "1:wrong-secret"
	err := connect(t, token, fakechat.NewTelegram(t).URL).Listen(context.Background(), bridge.InboxFunc(nil))
	if !errors.Is(err, bridge.ErrFatal) {
		t.Errorf("got %v, want a fatal error", err)
	}
	_, unreachable := connect(t, token, "http://127.0.0.1:1").Send(t.Context(), bridge.Message{Text: "x"})
	_, malformed := New(token+"\n/x", "", 0, nil)
	all := fmt.Sprint(err, unreachable, malformed)
	testkit.Contains(t, all, "token was rejected", "connection refused", "not a Telegram bot token")
	testkit.Lacks(t, all, "wrong-secret")
}

func TestLinksMentionsAndCommandsCannotBeTapped(t *testing.T) {
	fake := fakechat.NewTelegram(t)
	_, err := connect(t, fakechat.TelegramToken, fake.URL).Send(t.Context(),
		bridge.Message{Text: "😀 ask @someone to /stop at evil.example/x or tg://y, " +
			"192.0.2.9/x 😀.com and/or v1.2.3 not."})
	testkit.Check(t, err)
	got := fake.Await().Styled("code")
	want := []string{"@someone", "/stop", "evil.example/x", "tg://y", "192.0.2.9/x", "😀.com"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAnEmptyResponseIsNoSuccess(t *testing.T) {
	for _, body := range []string{`{"ok":true}`, `{"ok":true,"result":null}`, `{}`, ``, `<html>`} {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			fmt.Fprint(w, body)
		}))
		chat := connect(t, fakechat.TelegramToken, server.URL)
		_, sendErr := chat.Send(t.Context(), bridge.Message{Text: "x"})
		_, pollErr := (&poller{chat: chat}).poll(t.Context())
		server.Close()
		if sendErr == nil || pollErr == nil || errors.Is(sendErr, bridge.ErrFatal) {
			t.Errorf("%q: got %v and %v", body, sendErr, pollErr)
		}
	}
}

func TestAPollThatShouldNotWaitNeitherRepeatsAnOffsetNorConfirmsMore(t *testing.T) {
	for _, offset := range []int64{0, 1, 5000} {
		p := &poller{offset: offset}
		last := p.nextOffset(longPoll)
		for range 3 {
			next := p.nextOffset(0)
			if next == last || next < 0 || next > max(offset, 1) {
				t.Errorf("at %d, %d follows %d", offset, next, last)
			}
			last = next
		}
	}
}

func TestFilesPastTelegramsOwnLimits(t *testing.T) {
	fake := fakechat.NewTelegram(t)
	chat, caption := connect(t, fakechat.TelegramToken, fake.URL), strings.Repeat("😀", 600)
	_, err := chat.SendFile(t.Context(), bridge.Upload{Name: "a", Content: []byte("a")}, bridge.Message{Text: caption})
	testkit.Check(t, err)
	if len(fake.Find(caption)) != 1 || len(fake.Files()) != 1 || fake.Pushes() != 1 {
		t.Errorf("got:\n%s", fake.Phone())
	}
	fake.Do(fakechat.Act{Files: []fakechat.File{{Name: "big", Content: make([]byte, 21<<20)}}})
	err = chat.Download(t.Context(), bridge.Attachment{Ref: "1"}, io.Discard, 50<<20)
	if !errors.Is(err, bridge.ErrTooLarge) || !strings.Contains(err.Error(), "20 MB") {
		t.Errorf("got %v", err)
	}
}
