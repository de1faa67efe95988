package bridge_test

import (
	"context"
	"log/slog"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"beckon/bridge"
	"beckon/bridge/chat/telegram"
	"beckon/bridge/markdown"
	"beckon/cards"
	"beckon/config"
	"beckon/internal/sys/proc"
	"beckon/internal/test/fake/fakechat"
	"beckon/internal/test/testkit"
)

func TestMain(m *testing.M) { testkit.Main(m) }

// A platform starts its fake, and returns a way to connect the real chat to it.
type platform func(t *testing.T) (*fakechat.DM, func() bridge.Chat)

var platforms = map[string]platform{"Telegram": onTelegram, "Discord": onDiscord, "Slack": onSlack}

var quietLog = slog.New(slog.DiscardHandler)

func onTelegram(t *testing.T) (*fakechat.DM, func() bridge.Chat) {
	fake := fakechat.NewTelegram(t)
	return fake.DM, telegramChat(t, fake)
}

func telegramChat(t *testing.T, fake *fakechat.Telegram) func() bridge.Chat {
	return func() bridge.Chat {
		chat, err := telegram.New(fakechat.TelegramToken, fake.URL, fakechat.TelegramOwner, quietLog)
		testkit.Check(t, err)
		return chat
	}
}

// rig is a router with a real store and a real chat library, facing a fake platform.
type rig struct {
	*fakechat.DM
	t       *testing.T
	store   *cards.Store
	connect func() bridge.Chat
	notify  config.Notify
	stop    func()
	// ahead is how far the store's clock has been put forward.
	ahead atomic.Int64
}

// conform runs a test on every platform, with the router running and the session "s1" live.
func conform(t *testing.T, test func(t *testing.T, r *rig)) {
	t.Parallel()
	for name, p := range platforms {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := newRig(t, p)
			r.start()
			test(t, r)
		})
	}
}

func newRig(t *testing.T, p platform) *rig {
	r := &rig{t: t}
	now := func() time.Time { return time.Now().Add(time.Duration(r.ahead.Load())) }
	r.store = cards.Open(t.TempDir()).WithClock(now)
	r.DM, r.connect = p(t)
	r.registerSession("s1", false)
	return r
}

// nextSecond moves on past the second to which a platform has dated the owner's last message.
func (r *rig) nextSecond() { r.ahead.Add(int64(2 * time.Second)) }

func (r *rig) start() {
	r.run(&bridge.Router{
		Store: r.store, Chats: []bridge.Chat{r.connect()}, Notify: r.notify, Log: quietLog, Markdown: markdown.Parse,
	})
}

func (r *rig) run(router *bridge.Router) {
	ctx, cancel := context.WithCancel(context.Background())
	done := make(chan struct{})
	go func() {
		defer close(done)
		if err := router.Run(ctx); err != nil {
			r.t.Errorf("the router stopped: %v", err)
		}
	}()
	r.stop = func() { cancel(); <-done }
	r.t.Cleanup(r.stop)
}

func (r *rig) do(change func(*cards.Tx)) {
	r.t.Helper()
	testkit.Check(r.t, r.store.Update(func(tx *cards.Tx) error { change(tx); return nil }))
}

func (r *rig) registerSession(session string, unattended bool) {
	r.do(func(tx *cards.Tx) {
		origin := cards.Origin{Session: session, Repo: "repo-" + session, Task: "a task"}
		tx.RegisterSession(origin, proc.Process{}, unattended)
	})
}

func (r *rig) typePrompt() { r.do(func(tx *cards.Tx) { tx.RecordTyping("s1") }) }

func question(title string) cards.Card {
	return cards.Card{
		Title: title,
		Options: []cards.Option{
			{Key: "pg", Label: "Postgres", Consequence: "needs a server"},
			{Key: "lite", Label: "SQLite"},
		},
		Default: "pg", Recommend: "lite", Origin: cards.Origin{Session: "s1"},
	}
}

func (r *rig) raise(draft cards.Card) string {
	r.t.Helper()
	card, err := r.store.Raise(draft)
	testkit.Check(r.t, err)
	return card.ID
}

// ask returns once the card is in the chat and the router knows that.
func (r *rig) ask(draft cards.Card) (id string, m fakechat.Message) {
	r.t.Helper()
	id = r.raise(draft)
	chat := r.connect().Info().Address
	var sent []bridge.Posted
	testkit.Eventually(r.t, "the send to be recorded", func() bool {
		r.do(func(tx *cards.Tx) { sent = bridge.Extend(tx).Post(chat, id).Messages })
		return len(sent) > 0
	})
	about := r.Find("#" + id) // Its parts and its file name it too.
	return id, about[slices.IndexFunc(about, func(m fakechat.Message) bool { return m.ID == sent[len(sent)-1].ID })]
}

// drain returns once all that was done so far has been handled, by asking for help and waiting for it.
func (r *rig) drain() {
	r.t.Helper()
	const help = "beckon writes here"
	before := len(r.Find(help))
	r.Type("help")
	testkit.Eventually(r.t, "the router to catch up", func() bool { return len(r.Find(help)) > before })
}

// want checks, after draining, a card's status and its mail as "kind:option or text".
func (r *rig) want(id string, status cards.Status, mail ...string) {
	r.t.Helper()
	r.drain()
	var card cards.Card
	r.do(func(tx *cards.Tx) { card, _ = tx.Card(id) })
	var got []string
	for _, m := range card.Mail {
		got = append(got, string(m.Kind)+":"+m.Option+m.Text)
	}
	if card.Status != status || !slices.Equal(got, mail) {
		r.t.Errorf("%q is %s with %q, want %s with %q", card.Title, card.Status, got, status, mail)
	}
}
