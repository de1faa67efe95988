package chat_test

import (
	"context"
	"log/slog"
	"slices"
	"strings"
	"sync"
	"testing"

	"beckon/bridge"
	"beckon/bridge/chat/discord"
	"beckon/bridge/chat/slack"
	"beckon/bridge/chat/telegram"
	"beckon/internal/test/fake/fakechat"
	"beckon/internal/test/testkit"
)

func TestMain(m *testing.M) { testkit.Main(m) }

type fileChat interface {
	bridge.Chat
	bridge.FileChat
}

// rig is a real chat facing its fake. It is also the inbox, which takes each event once, as the router does.
type rig struct {
	*fakechat.DM
	bridge.InboxFunc
	t    *testing.T
	chat fileChat
	stop func()

	mu       sync.Mutex
	events   []bridge.Inbound
	bookmark string
}

func onEach(t *testing.T, test func(t *testing.T, r *rig)) {
	t.Parallel()
	fakechat.Each(t, func(t *testing.T, dm *fakechat.DM) {
		t.Parallel()
		r := &rig{DM: dm, t: t}
		r.connect()
		test(t, r)
	})
}

func (r *rig) connect() {
	log := slog.New(slog.DiscardHandler)
	var err error
	switch r.Name {
	case "Telegram":
		r.chat, err = telegram.New(fakechat.TelegramToken, r.URL, fakechat.TelegramOwner, log)
	case "Discord":
		r.chat, err = discord.New(fakechat.DiscordToken, r.URL, fakechat.DiscordOwner, log)
	case "Slack":
		r.chat, err = slack.New(fakechat.SlackBotToken, fakechat.SlackAppToken, r.URL, fakechat.SlackOwner, log)
	}
	testkit.Check(r.t, err)
}

func (r *rig) listen() {
	ctx, cancel := context.WithCancel(context.Background())
	done, chat := make(chan error), r.chat
	go func() { done <- chat.Listen(ctx, r) }()
	r.stop = sync.OnceFunc(func() {
		cancel()
		testkit.Check(r.t, <-done)
	})
	r.t.Cleanup(r.stop)
	r.AwaitListener()
	r.catchUp()
}

func (r *rig) catchUp() { testkit.Check(r.t, r.chat.CatchUp(r.t.Context())) }

func (r *rig) Receive(in bridge.Inbound) (string, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if !slices.ContainsFunc(r.events, func(seen bridge.Inbound) bool { return seen.ID == in.ID }) {
		r.events = append(r.events, in)
	}
	return "", nil
}

func (r *rig) Reading() (bridge.Reading, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	from, err := r.InboxFunc.Reading()
	from.Bookmark = r.bookmark
	return from, err
}

func (r *rig) SaveBookmark(bookmark string) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.bookmark = bookmark
	return nil
}

// received returns the events so far, once one of them has a text that starts so.
func (r *rig) received(start string) (events []bridge.Inbound) {
	r.t.Helper()
	testkit.Eventually(r.t, start, func() bool {
		r.mu.Lock()
		defer r.mu.Unlock()
		events = slices.Clone(r.events)
		return slices.ContainsFunc(events, func(in bridge.Inbound) bool { return strings.HasPrefix(in.Text, start) })
	})
	return events
}

// styled reads a message from a text that is marked as fakechat.Message.Marked writes it.
func styled(marked string) (m bridge.Message) {
	var open []int
	for {
		words, rest, found := strings.Cut(marked, "‹")
		m.Text += words
		if !found {
			return m
		}
		var mark string
		mark, marked, _ = strings.Cut(rest, "›")
		if strings.HasPrefix(mark, "/") {
			m.Styles[open[len(open)-1]].End = len(m.Text)
			open = open[:len(open)-1]
			continue
		}
		kind, language, _ := strings.Cut(mark, " ")
		open = append(open, len(m.Styles))
		m.Styles = append(m.Styles, bridge.Style{Kind: bridge.StyleKind(kind), Start: len(m.Text), Language: language})
	}
}
