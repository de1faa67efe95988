package slack

import (
	"reflect"
	"slices"
	"strconv"
	"testing"

	"beckon/bridge"
	"beckon/internal/test/fake/fakechat"
	"beckon/internal/test/testkit"
)

// read reads history once, and moves the bookmark.
func read(t *testing.T, chat *Chat, from *bridge.Reading) *inbox {
	t.Helper()
	b := &inbox{}
	bookmark, err := source{chat}.History(t.Context(), b, *from)
	testkit.Check(t, err)
	from.Bookmark = bookmark
	return b
}

func TestALongGapIsReadInOrderAndOnce(t *testing.T) {
	fake, chat := start(t)
	closed := send(t, chat, "a closed card")
	fake.Reply(closed, "before the gap")
	var from bridge.Reading
	equal(t, read(t, chat, &from).firstHand(), "before the gap")

	var want []string
	for i := range 5 * pageSize {
		want = append(want, strconv.Itoa(i))
		if i%3 == 0 {
			fake.Reply(closed, want[i])
		} else {
			fake.Type(want[i])
		}
	}
	fake.Do(fakechat.Act{Text: "edited", Edited: true})
	fake.Do(fakechat.Act{Text: "shared", Forwarded: true})
	fake.Fail(fakechat.Receive, fakechat.RateLimit)
	b := read(t, chat, &from)
	equal(t, b.firstHand(), want...)
	got := b.all()
	if len(got) != len(want)+2 || got[0].Reply.Text != "a closed card" || !got[len(want)].Edited ||
		!got[len(want)+1].Relayed {
		t.Errorf("got %d events, from %+v", len(got), got[0])
	}
	equal(t, read(t, chat, &from).firstHand())
}

func TestAnOpenCardIsReadHoweverOldAndALongHistoryIsNot(t *testing.T) {
	fake, chat := start(t)
	old := send(t, chat, "an open card")
	for range 10_000 {
		fake.Type("long ago")
	}
	unanswered := send(t, chat, "another open card")
	notice := send(t, chat, "a notice")
	deleted := send(t, chat, "deleted")
	from := bridge.Reading{Bookmark: deleted.ID, Open: []string{unanswered.ID, old.ID, "1.000001"}}
	fake.Reply(old, "first")
	fake.Reply(notice, "second")
	fake.Reply(deleted, "third")
	fake.Delete(deleted)
	requests := 0
	afterEach(chat, func(string) { requests++ })
	equal(t, read(t, chat, &from).firstHand(), "first", "second", "third")
	if requests != 6 {
		t.Errorf("made %d requests, want two for pages and four for threads", requests)
	}
}

func TestRepliesThatArriveDuringAReadingAreNotSkipped(t *testing.T) {
	fake, chat := start(t)
	first, second := send(t, chat, "first"), send(t, chat, "second")
	from := bridge.Reading{Open: []string{second.ID, first.ID}}
	var want []string
	afterEach(chat, func(string) {
		for _, on := range []string{second.ID, "", first.ID} {
			if len(want) < 30 {
				want = append(want, strconv.Itoa(len(want)))
				fake.Do(fakechat.Act{On: on, Text: want[len(want)-1]})
			}
		}
	})
	var got []string
	for range 4 {
		got = append(got, read(t, chat, &from).firstHand()...)
	}
	equal(t, got, want...)
}

func TestAMessageHasOneIDByEitherWay(t *testing.T) {
	fake, chat := start(t)
	b := listen(t, chat)
	fake.Type("see https://a.example/x & more")
	settle(t, fake)
	live, later := b.all()[0], read(t, chat, &bridge.Reading{}).all()[0]
	isSame := reflect.DeepEqual(live, later)
	if !isSame || live.Text != "see https://a.example/x & more" || live.Message.Order != live.At.UnixMicro() {
		t.Errorf("got %+v, then %+v", live, later)
	}
}

func TestManyOpenCardsTakeFewRequestsAndTheOldestIsStillRead(t *testing.T) {
	t.Parallel()
	fake, chat := start(t)
	var open []string
	for range 600 {
		open = slices.Insert(open, 0, send(t, chat, "a card").ID)
	}
	requests, box, from := 0, &inbox{}, bridge.Reading{Bookmark: open[0], Open: open}
	afterEach(chat, func(string) { requests++ })
	_, err := source{chat}.History(t.Context(), box, from)
	testkit.Check(t, err)
	if requests > 30 {
		t.Errorf("one reading took %d requests", requests)
	}
	fake.Reply(fakechat.Message{ID: open[len(open)-1]}, "on the oldest")
	_, err = source{chat}.History(t.Context(), box, from)
	testkit.Check(t, err)
	if len(box.events) != 1 {
		t.Errorf("got %+v", box.events)
	}
}
