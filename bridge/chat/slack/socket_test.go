package slack

import (
	"context"
	"runtime"
	"slices"
	"sync/atomic"
	"testing"

	"beckon/bridge"
	"beckon/internal/test/fake/fakechat"
	"beckon/internal/test/testkit"
)

func TestAnEventIsAcknowledgedOnlyOnceItIsStored(t *testing.T) {
	fake, chat := start(t)
	b := listen(t, chat)
	b.mu.Lock()
	b.refusals = 1
	b.mu.Unlock()
	fake.Push("events_api", typedWith("", `"text":"in no history",`))
	settle(t, fake)
	equal(t, b.firstHand(), "in no history")
}

func TestAReplyWhoseParentCannotBeFetchedWaitsForIt(t *testing.T) {
	fake, chat := start(t)
	b := listen(t, chat)
	fake.Fail(fakechat.Receive, fakechat.BadGateway)
	fake.Reply(send(t, chat, "a card"), "2")
	settle(t, fake)
	got := b.all()
	if len(got) == 0 || slices.ContainsFunc(got, func(in bridge.Inbound) bool { return in.Reply.Text != "a card" }) {
		t.Errorf("got %+v", got)
	}
}

func TestARivalIsToldFromOurOwnLastConnection(t *testing.T) {
	fake, chat := start(t)
	b := listen(t, chat)
	fake.Refresh()
	awaitHealth(t, b, 2)
	fake.Do(fakechat.Act{On: "1.1", Data: "after the refresh"})
	fake.AwaitToasts(1)
	if b.reports(bridge.ErrRival) > 0 {
		t.Error("a refresh was taken for a rival")
	}
	second := listen(t, connect(t, fake.URL, fakechat.SlackOwner))
	testkit.Eventually(t, "the second program to see the first", func() bool {
		return second.reports(bridge.ErrRival) > 0
	})

	fake, chat = start(t)
	b = listen(t, chat)
	fake.AddRival()
	testkit.Eventually(t, "a rival to be seen at a refresh", func() bool { return b.reports(bridge.ErrRival) > 0 })
}

// cutter has its connection cut once it is up, and ends the listening when told of that.
type cutter struct {
	bridge.InboxFunc
	cut, stop func()
}

func (c cutter) Report(problem error) {
	if problem == nil {
		c.cut()
	} else {
		c.stop()
	}
}

// Each turn is a Listen of its own, which spares the test the pauses between tries.
func TestEachConnectionEndsInSightAndLeavesNothingRunning(t *testing.T) {
	const turns = 500
	fake, chat := start(t)
	var opened atomic.Int32
	afterEach(chat, func(method string) {
		if method == openSocket {
			opened.Add(1)
		}
	})
	before := runtime.NumGoroutine()
	for i := range turns {
		ctx, stop := context.WithCancel(t.Context())
		cut := []func(){fake.Disconnect, fake.Refresh, stop}[i%3]
		testkit.Check(t, chat.Listen(ctx, cutter{cut: cut, stop: stop}))
		stop()
	}
	fake.Disconnect()
	testkit.Eventually(t, "the goroutines to end", func() bool { return runtime.NumGoroutine() <= before })
	if opened.Load() > turns {
		t.Errorf("connected %d times in %d turns", opened.Load(), turns)
	}
}
