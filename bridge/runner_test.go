package bridge_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"beckon/bridge"
	"beckon/cards"
	"beckon/internal/sys/proc"
	"beckon/internal/test/fake/fakechat"
	"beckon/internal/test/testkit"
)

// onAll serves every platform at once, from one store.
func onAll(t *testing.T) (r *rig, dms []*fakechat.DM) {
	t.Parallel()
	r = newRig(t, onTelegram)
	router := &bridge.Router{Store: r.store, Log: quietLog}
	for _, p := range platforms {
		dm, connect := p(t)
		dms, router.Chats = append(dms, dm), append(router.Chats, connect())
	}
	r.run(router)
	return r, dms
}

func TestACardGoesToEveryChatAndTheFirstAnswerWins(t *testing.T) {
	r, dms := onAll(t)
	for _, first := range dms {
		id := r.raise(question("Which database?"))
		var copies []fakechat.Message
		for _, dm := range dms {
			copies = append(copies, dm.Await("#"+id))
		}
		first.Tap(first.Await("#"+id), "SQLite")
		first.Await("#"+id, "Answered: SQLite")
		for i, dm := range dms {
			if dm != first {
				dm.Await("#"+id, "Answered elsewhere (in "+first.Name+"): SQLite")
				dm.Reply(copies[i], "postgres")
				dm.Await("#"+id, "Too late")
			}
		}
		r.do(func(tx *cards.Tx) {
			card, _ := tx.Card(id)
			if len(card.Mail) != 1 || card.Answer.Via != first.Name || len(card.Sent) != len(dms) {
				t.Errorf("got %+v", card)
			}
		})
	}
}

func TestOneChatsTroubleStopsNoOther(t *testing.T) {
	r, dms := onAll(t)
	for _, op := range []fakechat.Op{fakechat.Send, fakechat.Edit, fakechat.Receive} {
		dms[0].Fail(op, slices.Repeat([]fakechat.Fault{fakechat.BadGateway}, 1000)...)
	}
	id := r.raise(question("Which database?"))
	dms[1].Tap(dms[1].Await("#"+id), "SQLite")
	for _, dm := range dms[1:] {
		dm.Await("#"+id, "Answered")
	}
}

func TestWhatWasTypedDuringAGapCountsOnce(t *testing.T) {
	conform(t, func(_ *testing.T, r *rig) {
		id, m := r.ask(question("Which database?"))
		r.stop()
		r.Reply(m, "one")
		r.Type(id + " two")
		r.start()
		r.Await("two")
		r.Disconnect()
		r.Reply(m, "three")
		r.Await("three")
		r.stop()
		r.start()
		r.want(id, cards.StatusOpen, "steer:one", "steer:two", "steer:three")
	})
}

func TestAfterALongGapTheDMSaysThatTapsMayBeLost(t *testing.T) {
	conform(t, func(t *testing.T, r *rig) {
		r.stop()
		connect := r.connect
		r.connect = func() bridge.Chat { return briefTaps{connect()} }
		r.start()
		r.drain()
		r.stop()
		r.start()
		r.drain()
		testkit.Eventually(t, "it to be receiving", func() (receiving bool) {
			r.do(func(tx *cards.Tx) { receiving = bridge.Extend(tx).Links()[0].Receiving })
			return receiving
		})
		r.ask(question("Which database?"))
		r.drain()
		if len(r.Find("missed taps")) > 0 {
			t.Error("it warned when there was nothing to tap")
		}
		r.stop()
		r.start()
		r.Await("may have missed taps")
	})
}

// briefTaps makes any gap a long one.
type briefTaps struct{ bridge.Chat }

func (b briefTaps) Info() bridge.Info {
	info := b.Chat.Info()
	info.TapLife = time.Nanosecond
	return info
}

func TestASecondListenerIsReported(t *testing.T) {
	conform(t, func(_ *testing.T, r *rig) {
		_, m := r.ask(question("Which database?"))
		r.AwaitListener()
		r.AddRival()
		r.Tap(m, "SQLite")
		r.Await("another program is listening")
	})
}

func TestTheServerNoticesWhatNoHookCan(t *testing.T) {
	t.Parallel()
	r := newRig(t, onTelegram)
	r.notify.Silence = time.Nanosecond
	client := testkit.Start(t, exec.Command("sleep", "600"))
	for _, id := range []string{"doomed", "silent", "asking"} {
		r.registerSession(id, false)
	}
	testkit.Check(t, os.MkdirAll(r.store.SessionDir("silent"), 0o700))
	testkit.Check(t, os.WriteFile(filepath.Join(r.store.SessionDir("silent"), "main.json"), nil, 0o600))
	r.do(func(tx *cards.Tx) {
		tx.RegisterSession(cards.Origin{Session: "doomed"}, proc.Find(client.PID()), false)
		tx.EditSession("doomed", func(s *cards.Session) { s.Working = true })
		tx.EditSession("silent", func(s *cards.Session) { s.Working = true })
		tx.EditSession("asking", func(s *cards.Session) { s.Question = "Shall I drop the table?" })
	})
	r.start()
	r.Await("repo-asking", "waiting for your answer", "Shall I drop the table?")
	r.Await("repo-silent", "has been silent")
	client.Kill()
	r.Await("repo-doomed", "died in the middle of a turn")
	r.drain()
	if len(r.Find("repo-")) != 3 {
		t.Errorf("something was said twice: %+v", r.Find())
	}
}
