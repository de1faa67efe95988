// Package relayrun puts the relay through a seeded run of faults. The hub is the real `beckon serve`,
// facing a fake Telegram. The machines are real spokes with real stores, in this process.
package relayrun

import (
	"context"
	"fmt"
	"log/slog"
	"os"
	"regexp"
	"strconv"
	"sync"
	"testing"
	"time"

	"beckon/bridge"
	"beckon/bridge/relay"
	"beckon/cards"
	"beckon/config"
	"beckon/internal/sys/proc"
	"beckon/internal/test/fake/fakechat"
	"beckon/internal/test/fake/fakenet"
	"beckon/internal/test/testkit"
)

func TestMain(m *testing.M) { testkit.Main(m) }

type fleet struct {
	t        testing.TB
	server   *fakenet.NATS
	dm       *fakechat.Telegram
	home     *testkit.Home
	hub      *testkit.Process
	hubWire  *fakenet.Wire
	machines []*machine
	// peakMiB is the most that any run of the hub has had resident. It stays 0 where there is no /proc.
	peakMiB float64
}

func newFleet(t testing.TB, size int) *fleet {
	f := &fleet{t: t, server: fakenet.NewNATS(t), dm: fakechat.NewTelegram(t)}
	f.hubWire, f.dm.Forgetful = f.server.Wire(), true
	f.home = testkit.NewHome(t, fmt.Sprintf("%s[relay]\nurl = %q\nname = \"hub\"\n", f.dm.Config, f.hubWire.URL))
	f.hub = f.home.Start("serve")
	f.home.Run("relay", "wait")
	for i := range size {
		m := &machine{
			t:     t,
			name:  fmt.Sprint("m", i),
			store: cards.Open(t.TempDir()),
			wire:  f.server.Wire(),
			wake:  make(chan struct{}, 1),
		}
		testkit.Check(t, m.store.Update(func(tx *cards.Tx) error {
			bridge.Extend(tx).StartServing("", []bridge.Link{{Address: bridge.RelayChat}}, time.Now())
			origin := cards.Origin{
				Session: session,
				Repo:    "shop-api",
				Agent:   "claude",
				Task:    "Move the orders to a database",
			}
			tx.RegisterSession(origin, proc.Process{}, true)
			return nil
		}))
		m.start()
		t.Cleanup(func() { m.wire.Cut(); m.stop() })
		f.machines = append(f.machines, m)
	}
	f.awaitCalm()
	return f
}

func (f *fleet) notePeak() {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", f.hub.PID()))
	if match := regexp.MustCompile(`VmHWM:\s*(\d+)`).FindSubmatch(status); match != nil {
		kib, _ := strconv.ParseFloat(string(match[1]), 64)
		f.peakMiB = max(f.peakMiB, kib/1024)
	}
}

// awaitCalm returns once every machine is online and has confirmed all its orders.
func (f *fleet) awaitCalm() {
	testkit.Eventually(f.t, "the machines to settle", func() bool {
		time.Sleep(200 * time.Millisecond)
		settled := 0
		for _, m := range testkit.Decode[bridge.Status](f.t, f.home.Run("status", "--json")).Relay.Machines {
			if m.Online && m.Queued == 0 {
				settled++
			}
		}
		return settled == len(f.machines)
	})
}

// Every machine's session has the same id, which must not matter.
const session = "s1"

type machine struct {
	t     testing.TB
	name  string
	store *cards.Store
	wire  *fakenet.Wire
	// wake stands in for the watch on the store's bell: a process may have only so many.
	wake chan struct{}
	stop func()
}

func (m *machine) start() {
	ctx, cancel := context.WithCancel(context.Background())
	end := relay.End{
		Store:  m.store,
		Config: config.Relay{URL: m.wire.URL, Name: m.name},
		Log:    slog.New(slog.DiscardHandler),
	}
	spoke := &relay.Spoke{End: end}
	var running sync.WaitGroup
	running.Go(func() {
		if err := spoke.Run(ctx, m.wake); err != nil {
			m.t.Errorf("%s stopped: %v", m.name, err)
		}
	})
	m.stop = func() { cancel(); running.Wait() }
}

func (m *machine) ask(title string, urgency cards.Urgency) string {
	card, err := m.store.Raise(cards.Card{
		Title: title, Urgency: urgency, Default: "pg", Origin: cards.Origin{Session: session},
		Summary: "The orders no longer fit in memory, and the choice decides how the service is deployed.",
		Options: []cards.Option{
			{Key: "pg", Label: "Postgres", Consequence: "needs a server"},
			{Key: "lite", Label: "SQLite", Consequence: "one file"},
		},
	})
	if err != nil {
		m.t.Error(err)
	}
	m.ring()
	return card.ID
}

func (m *machine) ring() {
	select {
	case m.wake <- struct{}{}:
	default:
	}
}

func (m *machine) card(id string) (c cards.Card) {
	testkit.Check(m.t, m.store.View(func(tx *cards.Tx) (err error) { c, err = tx.Card(id); return err }))
	return c
}
