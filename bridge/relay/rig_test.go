package relay

import (
	"context"
	"log/slog"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/nats-io/nats.go"

	"beckon/bridge"
	"beckon/bridge/chat/telegram"
	"beckon/cards"
	"beckon/config"
	"beckon/internal/sys/proc"
	"beckon/internal/test/fake/fakechat"
	"beckon/internal/test/fake/fakenet"
	"beckon/internal/test/testkit"
)

func TestMain(m *testing.M) { testkit.Main(m) }

const testBeat = 300 * time.Millisecond

// A machine runs a router with its end of the relay. A hub has a DM.
type machine struct {
	t         *testing.T
	store     *cards.Store
	wire      *fakenet.Wire
	config    config.Relay
	notify    config.Notify
	dm        *fakechat.Telegram
	ephemeral bool

	cancel context.CancelFunc
	// result waits for the router to end.
	result func() error
}

func newMachine(t *testing.T, server *fakenet.NATS, name string) *machine {
	m := &machine{t: t, store: cards.Open(t.TempDir()), wire: server.Wire()}
	m.config = config.Relay{URL: m.wire.URL, Name: name}
	m.do(func(tx *cards.Tx) {
		origin := cards.Origin{
			Session: "s1",
			Repo:    "shop",
			Dir:     "/home/private/shop",
			Host:    "liar",
			Task:    "work of " + name,
		}
		tx.RegisterSession(origin, proc.Process{}, false)
	})
	return m
}

func newHub(t *testing.T, server *fakenet.NATS, name string) *machine {
	m := &machine{t: t, store: cards.Open(t.TempDir()), wire: server.Wire(), dm: fakechat.NewTelegram(t)}
	m.config = config.Relay{URL: m.wire.URL, Name: name}
	return m
}

// pair is a running hub and spoke that have found each other.
func pair(t *testing.T) (server *fakenet.NATS, hub, laptop *machine) {
	t.Parallel()
	server = fakenet.NewNATS(t)
	return server, newHub(t, server, "home").start().up(), newMachine(t, server, "laptop").start().up()
}

func (m *machine) start() *machine {
	log := slog.New(slog.DiscardHandler)
	end := End{Store: m.store, Config: m.config, Log: log, Beat: testBeat}
	router := &bridge.Router{Store: m.store, Notify: m.notify, Log: log, Machine: m.config.Name, Spoke: m.dm == nil}
	router.Relay = (&Spoke{End: end, Ephemeral: m.ephemeral})
	if m.dm != nil {
		chat, err := telegram.New(fakechat.TelegramToken, m.dm.URL, fakechat.TelegramOwner, log)
		testkit.Check(m.t, err)
		router.Chats, router.Relay = []bridge.Chat{chat}, &Hub{End: end, Notify: m.notify, Fetch: router.CatchUp}
	}
	release, err := m.store.Claim()
	testkit.Check(m.t, err)
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Minute)
	result := sync.OnceValue(func() error { defer release(); return router.Run(ctx) })
	go func() { _ = result() }()
	m.cancel, m.result = cancel, result
	m.t.Cleanup(func() { cancel(); _ = result() })
	return m
}

func (m *machine) stop() {
	m.t.Helper()
	m.cancel()
	testkit.Check(m.t, m.result())
}

// kill stops it with no goodbye.
func (m *machine) kill() {
	m.wire.Cut()
	m.stop()
	m.wire.Mend()
}

func (m *machine) do(change func(*cards.Tx)) {
	m.t.Helper()
	testkit.Check(m.t, m.store.Update(func(tx *cards.Tx) error { change(tx); return nil }))
}

func (m *machine) await(what string, holds func(*cards.Tx) bool) {
	m.t.Helper()
	testkit.Eventually(m.t, what+" on "+m.config.Name, func() (held bool) {
		time.Sleep(10 * time.Millisecond)
		m.do(func(tx *cards.Tx) { held = holds(tx) })
		return held
	})
}

func (m *machine) up() *machine {
	m.t.Helper()
	m.await("the relay to be up", func(tx *cards.Tx) bool { return bridge.Extend(tx).Relay().Up })
	return m
}

func (m *machine) awaitProblem(part string) {
	m.t.Helper()
	m.await("a problem with "+part, func(tx *cards.Tx) bool {
		return strings.Contains(bridge.Extend(tx).Relay().Problem, part)
	})
}

func (m *machine) awaitNoOrders() {
	m.t.Helper()
	m.await("all orders to be confirmed", func(tx *cards.Tx) bool { return len(tx.Mirrors().OwedMachines()) == 0 })
}

func question(title string) cards.Card {
	return cards.Card{
		Title: title, Default: "pg", Origin: cards.Origin{Session: "s1"},
		Options: []cards.Option{{Key: "pg", Label: "Postgres"}, {Key: "lite", Label: "SQLite"}},
	}
}

func (m *machine) raise(draft cards.Card) string {
	m.t.Helper()
	card, err := m.store.Raise(draft)
	testkit.Check(m.t, err)
	return card.ID
}

func (m *machine) card(id string) (c cards.Card) {
	m.do(func(tx *cards.Tx) { c, _ = tx.Card(id) })
	return c
}

// wantMail waits for as much mail as is wanted, given as "kind:option or text", and checks it.
func (m *machine) wantMail(id string, want ...string) {
	m.t.Helper()
	m.await("mail", func(tx *cards.Tx) bool { c, _ := tx.Card(id); return len(c.Mail) >= len(want) })
	var got []string
	for _, mail := range m.card(id).Mail {
		got = append(got, string(mail.Kind)+":"+mail.Option+mail.Text)
	}
	if !slices.Equal(got, want) {
		m.t.Errorf("the mail is %q, want %q", got, want)
	}
}

// connect is a client of the test's own.
func connect(t *testing.T, server *fakenet.NATS, options ...nats.Option) *nats.Conn {
	t.Helper()
	conn, err := nats.Connect(server.Wire().URL, append(options, nats.NoReconnect())...)
	testkit.Check(t, err)
	t.Cleanup(conn.Close)
	return conn
}
