package discord

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"beckon/bridge"
	"beckon/internal/test/fake/fakechat"
	"beckon/internal/test/testkit"
)

func TestMain(m *testing.M) { testkit.Main(m) }

func connect(t *testing.T, token, url, owner string) *Chat {
	chat, err := New(token, url, owner, slog.New(slog.DiscardHandler))
	testkit.Check(t, err)
	return chat
}

func paired(t *testing.T) (*fakechat.Discord, *Chat) {
	fake := fakechat.NewDiscord(t)
	return fake, connect(t, fakechat.DiscordToken, fake.URL, fakechat.DiscordOwner)
}

// inbox keeps all that it is told, repeats included.
type inbox struct {
	bridge.InboxFunc
	mu       sync.Mutex
	got      []bridge.Inbound
	problems []error
	reading  bridge.Reading
	// refuse is a text or token that fails to be stored, once.
	refuse string
}

func newInbox() *inbox { return &inbox{reading: bridge.Reading{Since: time.Now().Add(-time.Minute)}} }

func (b *inbox) Receive(in bridge.Inbound) (string, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.refuse != "" && in.Text+in.Token == b.refuse {
		b.refuse = ""
		return "", errors.New("the disk is full")
	}
	b.got = append(b.got, in)
	return "", nil
}

func (b *inbox) Report(problem error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if problem != nil {
		b.problems = append(b.problems, problem)
	}
}

func (b *inbox) Reading() (bridge.Reading, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.reading, nil
}

func (b *inbox) SaveBookmark(bookmark string) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.reading.Bookmark = bookmark
	return nil
}

// await returns all the events, once there is one with this text or token.
func (b *inbox) await(t *testing.T, words string) (got []bridge.Inbound) {
	t.Helper()
	testkit.Eventually(t, words, func() bool {
		b.mu.Lock()
		defer b.mu.Unlock()
		got = slices.Clone(b.got)
		return slices.Contains(wordsOf(got), words)
	})
	return got
}

// reported returns the problems so far, as one error.
func (b *inbox) reported() error {
	b.mu.Lock()
	defer b.mu.Unlock()
	return errors.Join(b.problems...)
}

func (b *inbox) awaitProblem(t *testing.T, part string) {
	t.Helper()
	testkit.Eventually(t, "a report with "+part, func() bool {
		err := b.reported()
		return err != nil && strings.Contains(err.Error(), part)
	})
}

func wordsOf(events []bridge.Inbound) (words []string) {
	for _, in := range events {
		words = append(words, in.Text+in.Token)
	}
	return words
}

func firstHand(events []bridge.Inbound) []bridge.Inbound {
	return slices.DeleteFunc(slices.Clone(events), func(in bridge.Inbound) bool {
		return !in.Direct || in.Relayed || in.Edited
	})
}

func listen(t *testing.T, chat *Chat, box *inbox) (stop func()) {
	ctx, cancel := context.WithCancel(t.Context())
	done := make(chan error)
	go func() { done <- chat.Listen(ctx, box) }()
	stop = sync.OnceFunc(func() {
		cancel()
		testkit.Check(t, <-done)
	})
	t.Cleanup(stop)
	return stop
}

func TestTheAddressOutlivesATokenAndHoldsNoSecret(t *testing.T) {
	address := func(token string) string { return connect(t, token, "", "7").Info().Address }
	first, _, _ := strings.Cut(fakechat.DiscordToken, ".")
	for _, token := range []string{fakechat.DiscordToken, " Bot " + first + ".after.reset\n"} {
		if got := address(token); got != "discord:"+fakechat.DiscordBot+":7" {
			t.Errorf("%q gives %q", token, got)
		}
	}
	if odd := address("xyz"); odd != address("Bot xyz") || odd == address("xyy") || strings.Contains(odd, "xyz") {
		t.Errorf("got %q", odd)
	}
}

func TestPairingFindsWhoWroteInTheirOwnDM(t *testing.T) {
	fake := fakechat.NewDiscord(t)
	chat, box := connect(t, "Bot "+fakechat.DiscordToken, fake.URL, ""), newInbox()
	name, err := chat.Check(t.Context())
	testkit.Check(t, err)
	link, err := chat.InviteURL(t.Context())
	testkit.Check(t, err)
	testkit.Contains(t, name+" "+link, "fake_beckon_bot https://discord.com/oauth2/authorize?client_id="+
		fakechat.DiscordBot+"&scope=bot&permissions=0")

	fake.Type("before anyone listened")
	listen(t, chat, box)
	fake.AwaitListener()
	fake.Do(fakechat.Act{InGroup: true, Text: "in a group"})
	fake.Push("MESSAGE_CREATE", `{"id":"5","channel_id":"6","author":{"id":"7"},"content":"from someone out of reach"}`)
	fake.Do(fakechat.Act{Stranger: true, Text: "from another"})
	fake.Type("the code")
	got := firstHand(box.await(t, "the code"))
	if !slices.Equal(wordsOf(got), []string{"from another", "the code"}) || got[1].Sender != fakechat.DiscordOwner {
		t.Errorf("got %+v", got)
	}
}
