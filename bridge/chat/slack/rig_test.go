package slack

import (
	"context"
	"errors"
	"log/slog"
	"net/http"
	"path"
	"slices"
	"sync"
	"testing"

	"beckon/bridge"
	"beckon/internal/test/fake/fakechat"
	"beckon/internal/test/testkit"
)

func TestMain(m *testing.M) { testkit.Main(m) }

func connect(t *testing.T, url, owner string) *Chat {
	chat, err := New(fakechat.SlackBotToken, fakechat.SlackAppToken, url, owner, slog.New(slog.DiscardHandler))
	testkit.Check(t, err)
	return chat
}

func start(t *testing.T) (*fakechat.Slack, *Chat) {
	fake := fakechat.NewSlack(t)
	return fake, connect(t, fake.URL, fakechat.SlackOwner)
}

func send(t *testing.T, chat *Chat, words string) fakechat.Message {
	sent, err := chat.Send(t.Context(), bridge.Message{Text: words})
	testkit.Check(t, err)
	return fakechat.Message{ID: sent.ID}
}

// afterEach calls a function with each method that the chat has just called.
func afterEach(chat *Chat, do func(method string)) {
	web := chat.web
	chat.web = func(request *http.Request) (*http.Response, error) {
		defer do(path.Base(request.URL.Path))
		return web(request)
	}
}

// inbox keeps all that it is given, and knows no message.
type inbox struct {
	bridge.InboxFunc
	mu       sync.Mutex
	events   []bridge.Inbound
	problems []error
	// refusals is how many more events it will fail to store.
	refusals int
}

func (b *inbox) Receive(in bridge.Inbound) (string, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.refusals > 0 {
		b.refusals--
		return "", errors.New("the disk is full")
	}
	b.events = append(b.events, in)
	return "", nil
}

func (b *inbox) Report(problem error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.problems = append(b.problems, problem)
}

// reports counts the reports of a problem, or with nil of good health.
func (b *inbox) reports(problem error) int {
	b.mu.Lock()
	defer b.mu.Unlock()
	return len(slices.DeleteFunc(slices.Clone(b.problems), func(err error) bool { return !errors.Is(err, problem) }))
}

func (b *inbox) all() []bridge.Inbound {
	b.mu.Lock()
	defer b.mu.Unlock()
	return slices.Clone(b.events)
}

// firstHand returns the words and tokens that would count, had their sender been the owner.
func (b *inbox) firstHand() (words []string) {
	for _, in := range b.all() {
		if in.Direct && !in.Relayed && !in.Edited {
			words = append(words, in.Text+in.Token)
		}
	}
	return words
}

func run(t *testing.T, chat *Chat) *inbox {
	b, done := &inbox{}, make(chan error)
	ctx, cancel := context.WithCancel(context.Background())
	go func() { done <- chat.Listen(ctx, b) }()
	t.Cleanup(func() {
		cancel()
		testkit.Check(t, <-done)
	})
	return b
}

// listen returns once history has been read, so that what follows comes by the socket alone.
func listen(t *testing.T, chat *Chat) *inbox {
	b := run(t, chat)
	awaitHealth(t, b, 1)
	return b
}

func awaitHealth(t *testing.T, b *inbox, times int) {
	t.Helper()
	testkit.Eventually(t, "the chat to be receiving", func() bool { return b.reports(nil) >= times })
}

func settle(t *testing.T, fake *fakechat.Slack) {
	t.Helper()
	testkit.Eventually(t, "every event to be acknowledged", func() bool { return fake.Unacknowledged() == 0 })
}

func equal(t *testing.T, got []string, want ...string) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
