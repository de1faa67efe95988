package discord

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"reflect"
	"slices"
	"strconv"
	"testing"
	"time"

	"beckon/bridge"
	"beckon/internal/test/fake/fakechat"
	"beckon/internal/test/testkit"
)

func readHistory(t *testing.T, chat *Chat, box *inbox) (err error) {
	bookmark, err := source{chat}.History(t.Context(), box, box.reading)
	if err == nil {
		box.reading.Bookmark = bookmark
	}
	return err
}

func TestALongHistoryComesOldestFirstAndOnce(t *testing.T) {
	fake, chat := paired(t)
	box := newInbox()
	fake.Type("before the chat was served")
	time.Sleep(time.Millisecond) // Timestamps are no finer.
	box.reading.Since = time.Now()
	testkit.Check(t, readHistory(t, chat, box))

	var want []string
	for i := range 10_000 {
		want = append(want, strconv.Itoa(i))
		fake.Type(want[i])
		if i == 50 {
			_, err := chat.Send(t.Context(), bridge.Message{Text: "the bot's own"})
			testkit.Check(t, err)
		}
	}
	fake.Do(fakechat.Act{Edited: true, Text: "edited"})
	box.refuse = "299" // It starts the fourth page.
	if readHistory(t, chat, box) == nil {
		t.Error("a message that was not stored was passed over")
	}
	for range 2 {
		testkit.Check(t, readHistory(t, chat, box))
	}
	if !slices.Equal(wordsOf(box.got), append(want, "edited")) || !slices.Equal(wordsOf(firstHand(box.got)), want) {
		t.Errorf("got %d messages, %d of them first-hand", len(box.got), len(firstHand(box.got)))
	}
}

func TestHistoryAndTheSocketAgreeOnAMessage(t *testing.T) {
	fake, chat := paired(t)
	box := newInbox()
	stop := listen(t, chat, box)
	fake.AwaitListener()
	testkit.Check(t, chat.CatchUp(t.Context()))
	fake.Type("twice")
	fake.Do(fakechat.Act{On: "1", Data: "a tap behind it"})
	box.await(t, "a tap behind it")
	stop()
	again := newInbox()
	testkit.Check(t, readHistory(t, chat, again))
	if len(again.got) != 1 || !reflect.DeepEqual(again.got[0], box.got[0]) {
		t.Errorf("history has %+v, and the socket gave %+v", again.got, box.got)
	}
}

func TestHistoryOfAnEmulatorWithSmallIDsAndFewFields(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodPost {
			fmt.Fprint(w, `{"id":9}`)
			return
		}
		_, _ = io.WriteString(w, `[{"id":11,"author":{"id":7},"content":"second"}, {"id":"10","content":{}},
			{"id":3,"author":{"id":1,"bot":true},"content":"the bot's own"},
			{"id":"2","author":{"id":"7"},"content":"first"},
			{"id":1,"author":{"id":7},"content":"old","timestamp":"2020-01-01T00:00:00Z"}]`)
	}))
	defer server.Close()
	chat, box := connect(t, "abc", server.URL, "7"), newInbox()
	for range 2 {
		testkit.Check(t, readHistory(t, chat, box))
	}
	if !slices.Equal(wordsOf(firstHand(box.got)), []string{"first", "second"}) || len(box.got) != 2 ||
		box.reading.Bookmark != "11" {
		t.Errorf("got %+v up to %q", box.got, box.reading.Bookmark)
	}
}
