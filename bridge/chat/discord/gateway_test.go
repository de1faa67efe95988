package discord

import (
	"errors"
	"fmt"
	"runtime"
	"strconv"
	"testing"
	"time"

	"beckon/bridge"
	"beckon/internal/test/fake/fakechat"
	"beckon/internal/test/testkit"
)

func TestReconnectingLosesNoTextAndLeavesNothingRunning(t *testing.T) {
	const connections = 500
	fake, chat := paired(t)
	chat.logins.burst = 2 * connections
	box, before := newInbox(), runtime.NumGoroutine()
	for i := range connections {
		fake.Type("while down " + strconv.Itoa(i))
		stop := listen(t, chat, box)
		box.await(t, "while down "+strconv.Itoa(i))
		fake.AwaitListener()
		if i%2 == 0 {
			fake.Disconnect()
		}
		stop()
	}
	fake.Disconnect()
	testkit.Eventually(t, "the goroutines to end", func() bool { return runtime.NumGoroutine() <= before })
}

func TestASessionThatEndsIsReplaced(t *testing.T) {
	for name, end := range map[string]func(*fakechat.Discord){
		"cut":                (*fakechat.Discord).Disconnect,
		"asked to reconnect": func(fake *fakechat.Discord) { fake.PushFrame(`{"op":7}`) },
		"made invalid":       func(fake *fakechat.Discord) { fake.PushFrame(`{"op":9,"d":false}`) },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			fake, chat := paired(t)
			box := newInbox()
			listen(t, chat, box)
			fake.AwaitListener()
			end(fake)
			box.awaitProblem(t, "Gateway")
			fake.AwaitListener()
			fake.Do(fakechat.Act{On: "1", Data: "tapped"})
			box.await(t, "tapped")
		})
	}
}

func TestAConnectionIsGivenUpAtTheFirstUnansweredHeartbeat(t *testing.T) {
	t.Parallel()
	fake, chat := paired(t)
	chat.answerTimeout = 500 * time.Millisecond
	fake.IgnoreHeartbeats()
	box := newInbox()
	listen(t, chat, box)
	box.awaitProblem(t, "dropped")
}

func TestALoginThatStallsIsGivenUp(t *testing.T) {
	for name, frames := range map[string][]string{
		"silence": nil, "reconnect": {`{"op":7}`}, "heartbeat acknowledged": {`{"op":11}`},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			fake, chat := paired(t)
			chat.openTimeout = time.Second
			fake.StallLogin(frames...)
			box := newInbox()
			listen(t, chat, box)
			box.awaitProblem(t, "no session began")
			fake.AwaitListener()
		})
	}
}

func TestListenEndsThoughALoginIsStalled(t *testing.T) {
	fake, chat := paired(t)
	chat.openTimeout = time.Hour
	fake.StallLogin(`{"op":7}`)
	box := newInbox()
	stop := listen(t, chat, box)
	testkit.Eventually(t, "a login", func() bool { return fake.Logins() > 0 })
	stop()
	testkit.Check(t, box.reported())
}

func TestALoginThatIsTurnedAwayIsFollowedByAPause(t *testing.T) {
	fake, chat := paired(t)
	fake.StallLogin(`{"op":9,"d":false}`)
	_, err := chat.openGateway(t.Context())
	if limit, ok := errors.AsType[*bridge.RateLimitError](err); !ok || limit.RetryAfter != loginGap {
		t.Errorf("got %v", err)
	}
}

func TestOnlySomeCloseCodesAreFatalAndTheyNameTheFix(t *testing.T) {
	for code, fix := range map[int]string{
		4004: "Reset Token", 4010: "its own bot", 4011: "its own bot", 4012: "update beckon", 4013: "update beckon",
		4014: "check the intents",
	} {
		fake, chat := paired(t)
		fake.RefuseLogin(4000)
		fake.RefuseLogin(code)
		err := chat.Listen(t.Context(), newInbox())
		testkit.Contains(t, fmt.Sprint(err), strconv.Itoa(code), fix)
		if !errors.Is(err, bridge.ErrFatal) || fake.Logins() != 2 {
			t.Errorf("got %v after %d logins", err, fake.Logins())
		}
	}
}

func TestLoginsAreRationed(t *testing.T) {
	b, logins := budget{burst: loginBurst}, 0
	for now, end := time.Now(), time.Now().Add(24*time.Hour); now.Before(end); now = now.Add(time.Second) {
		if b.wait(now) == 0 {
			b.spend(now)
			logins++
		}
	}
	if logins <= loginBurst || logins >= 500 {
		t.Errorf("%d logins were allowed in a day", logins)
	}

	fake, chat := paired(t)
	chat.logins.burst = 1
	box := newInbox()
	listen(t, chat, box)
	fake.AwaitListener()
	fake.Disconnect()
	box.awaitProblem(t, "dropped too often")
	fake.Type("typed meanwhile")
	testkit.Check(t, chat.CatchUp(t.Context()))
	box.await(t, "typed meanwhile")
	if fake.Logins() != 1 {
		t.Errorf("got %d logins", fake.Logins())
	}
}
