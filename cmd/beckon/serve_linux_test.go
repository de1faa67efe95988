package main

import (
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"beckon/cards"
	"beckon/internal/test/fake/fakechat"
	"beckon/internal/test/testkit"
)

// A limit of zero on the size of files fails every write, as a full disk does.
func limitFiles(t *testing.T, p *testkit.Process, size uint64) {
	testkit.Check(t, unix.Prlimit(p.PID(), unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: size, Max: unix.RLIM_INFINITY}, nil))
}

func TestAFullDiskAcknowledgesNothingAndLosesNothingTyped(t *testing.T) {
	t.Parallel()
	fakechat.Each(t, func(t *testing.T, dm *fakechat.DM) {
		h := testkit.NewHome(t, dm.Config)
		serve := h.Start("serve")
		id := ask(h).ID
		m := dm.Await("#" + id)
		dm.AwaitListener()
		testkit.Eventually(t, "the send to be stored", func() bool { return len(show(h, id).Sent) > 0 })

		limitFiles(t, serve, 0)
		var acknowledged atomic.Bool
		dm.Reply(m, "mind the indexes")
		dm.Do(fakechat.Act{On: m.ID, Data: m.Data("SQLite"), Acknowledged: func() { acknowledged.Store(true) }})
		testkit.Eventually(t, "the cause in the log", func() bool {
			return strings.Contains(serve.Output(), "file too large")
		})
		full := h.Command("/bin/sh", "-c", `ulimit -f 0; exec "$@"`, "sh", testkit.Binary(t), "answer", id, "lite")
		reason, err := full.CombinedOutput()
		testkit.Contains(t, string(reason), "cards.db", "file too large")
		card := show(h, id)
		if err == nil || acknowledged.Load() || card.Status != cards.StatusOpen || len(card.Mail) > 0 {
			t.Fatalf("error %v, acknowledged %v, card %+v", err, acknowledged.Load(), card)
		}

		limitFiles(t, serve, unix.RLIM_INFINITY)
		dm.Await("#"+id, "mind the indexes")
	})
}

func TestAfterSleepServeReconnectsAndCatchesUp(t *testing.T) {
	t.Parallel()
	const sleep = 11 * time.Second // Just past what serve takes for sleep.
	dms := []*fakechat.DM{fakechat.NewTelegram(t).DM, fakechat.NewDiscord(t).DM, fakechat.NewSlack(t).DM}
	h := testkit.NewHome(t, dms[0].Config+dms[1].Config+dms[2].Config)
	serve := h.Start("serve")
	id := ask(h).ID
	for _, dm := range dms {
		dm.Await("#" + id)
	}
	awaitReceiving(h)

	serve.Signal(t, syscall.SIGSTOP)
	for _, dm := range dms {
		dm.Disconnect()
		dm.Reply(dm.Await("#"+id), "typed in "+dm.Name)
	}
	time.Sleep(sleep)
	serve.Signal(t, syscall.SIGCONT)

	for _, dm := range dms {
		dm.Await("#"+id, "typed in Telegram", "typed in Discord", "typed in Slack")
		testkit.Eventually(t, "waking to be noticed", func() bool {
			return strings.Contains(serve.Output(), "catching up with "+dm.Name)
		})
	}
	dms[1].Await("may have missed taps")
	if mail := show(h, id).Mail; len(mail) != len(dms) {
		t.Errorf("the mail is %+v", mail)
	}
}
