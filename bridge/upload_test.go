package bridge_test

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"beckon/bridge"
	"beckon/bridge/markdown"
	"beckon/cards"
	"beckon/internal/test/fake/fakechat"
	"beckon/internal/test/testkit"
)

// withFile is the notice of a file that the agent sends.
func (r *rig) withFile(name, content string) cards.Card {
	file, err := r.store.KeepFile(name, []byte(content))
	testkit.Check(r.t, err)
	origin := cards.Origin{Session: "s1"}
	return cards.Card{Kind: cards.Notice, Title: "The agent sent a file", File: &file, Origin: origin}
}

// awkward is a real chat, whose uploads or styles can be made to fail.
type awkward struct {
	bridge.Chat
	bridge.FileChat
	beforeUpload func(context.Context) error
	noStyles     bool
}

func (a awkward) SendFile(ctx context.Context, file bridge.Upload, caption bridge.Message) (bridge.Posted, error) {
	if err := a.beforeUpload(ctx); err != nil {
		return bridge.Posted{}, err
	}
	return a.FileChat.SendFile(ctx, file, caption)
}

func (a awkward) Send(ctx context.Context, m bridge.Message) (bridge.Posted, error) {
	if a.noStyles && len(m.Styles) > 0 {
		return bridge.Posted{}, bridge.ErrRejected
	}
	return a.Chat.Send(ctx, m)
}

func (r *rig) restartAs(a awkward) {
	r.stop()
	a.Chat = r.connect()
	a.FileChat, _ = a.Chat.(bridge.FileChat)
	r.run(&bridge.Router{Store: r.store, Chats: []bridge.Chat{a}, Log: quietLog, Markdown: markdown.Parse})
}

func TestRefusedFormattingFallsBackToMarks(t *testing.T) {
	conform(t, func(t *testing.T, r *rig) {
		r.restartAs(awkward{noStyles: true})
		_, m := r.ask(turn("Run `make`, ~~not go~~.\n\n✓ all passed\n```\n✓ so did this\n```"))
		testkit.Contains(t, m.Text, "\n» Run `make`, ~~not go~~.\n»\n» ✓ all passed\n", "\n» ✓ so did this\n\n"+changed)
		r.Tap(m, "Send back")
		r.Await("Sent back.")
	})
}

func TestAnAgentsFileMakesNoPush(t *testing.T) {
	conform(t, func(t *testing.T, r *rig) {
		const picture = "\x89PNG\r\n\x1a\n pixels"
		r.Fail(fakechat.Upload, fakechat.BadGateway, fakechat.Cut)
		id := r.raise(r.withFile("shot.png", picture))
		if !r.connect().Info().Silence { // There it waits for a push that is made anyway.
			r.raise(turn("Done."))
			r.Await("Done.")
		}
		m := r.AwaitFile("shot.png")
		if string(m.File.Content) != picture || r.connect().Info().Silence && r.Pushes() > 0 {
			t.Errorf("it came as %+v, with %d pushes", m.File, r.Pushes())
		}
		r.Reply(m, "the logo is off")
		r.want(id, cards.StatusNoted, "steer:the logo is off")
		if len(r.Files()) != 1 {
			t.Errorf("the edit of its card sent it again: %+v", r.Files())
		}
	})
}

func TestAnErrandsResultComesAtOnceEvenWhenMuted(t *testing.T) {
	conform(t, func(t *testing.T, r *rig) {
		r.Type("/mute 1h")
		r.drain()
		result := func(card cards.Card) cards.Card {
			card.Kind, card.Title, card.Solicited, card.Errand = cards.Notice, "Here it is", true, "file"
			return card
		}
		r.raise(result(r.withFile("main.go", "package main // *not* `Markdown`")))
		testkit.Contains(t, strings.Join(r.Await("File: main.go").Styled("block"), ""), "// *not* `Markdown`")
		r.raise(result(r.withFile("empty.go", "")))
		r.Await("empty.go (empty)")
		r.raise(result(cards.Card{Diff: "-old\n+new"}))
		testkit.Contains(t, strings.Join(r.Await("+new").Styled("block"), ""), "-old\n+new")
		long := strings.Repeat("+a line\n", 5000)
		r.raise(result(cards.Card{Diff: long}))
		if got := r.AwaitFile(".diff").File.Content; !bytes.Equal(got, []byte(long)) {
			t.Errorf("it has %d of %d bytes", len(got), len(long))
		}
	})
}

func TestASlowUploadHoldsUpNoCard(t *testing.T) {
	conform(t, func(_ *testing.T, r *rig) {
		began, finish := make(chan struct{}, 1), make(chan struct{})
		r.restartAs(awkward{beforeUpload: func(ctx context.Context) error {
			began <- struct{}{}
			select {
			case <-finish:
			case <-ctx.Done():
			}
			return ctx.Err()
		}})
		r.drain()
		r.raise(r.withFile("build.log", "a line"))
		<-began
		_, m := r.ask(question("Which database?"))
		r.Tap(m, "SQLite")
		r.Await("Answered: SQLite")
		close(finish)
		r.AwaitFile("build.log")
	})
}

func TestWhatCannotGoAsAFileIsSaidAndSentAsWords(t *testing.T) {
	for _, cause := range []error{bridge.ErrUnavailable, bridge.ErrTooLarge} {
		t.Run(cause.Error(), func(t *testing.T) {
			conform(t, func(t *testing.T, r *rig) {
				r.restartAs(awkward{beforeUpload: func(context.Context) error {
					return fmt.Errorf("%w: add files:write", cause)
				}})
				answer, count := findings(30_000)
				id := r.raise(turn(answer))
				r.Await(fmt.Sprintf("Finding %d:", count))
				r.Await("was not sent", "add files:write", "Here is its text")
				wantFindings(t, r.Find("#"+id), count)

				r.raise(r.withFile("shot.png", "\x89PNG\r\n\x1a\n\x00"))
				testkit.Lacks(t, r.Await("shot.png was not sent", "add files:write").Text, "its text")
				r.ask(question("Which database?"))
			})
		})
	}
}

func TestEachSessionHasATopicOfItsOwn(t *testing.T) {
	t.Parallel()
	r := newRig(t, onTelegram)
	r.EnableTopics()
	r.registerSession("s2", false)
	r.start()
	answer, _ := findings(6000)
	first := r.raise(turn(answer))
	r.Tap(r.Await(changed), "Diff")
	r.Await("The change:")
	r.stop()
	r.start()
	file := r.raise(r.withFile("build.log", "a line"))
	topic := r.AwaitFile("build.log").Topic
	for _, m := range slices.Concat(r.Find("#"+first), r.Find("#"+file)) {
		if m.Topic != topic {
			t.Errorf("this is not in the topic %q: %+v", topic, m)
		}
	}
	other := question("Which database?")
	other.Origin.Session = "s2"
	_, m := r.ask(other)
	if names := r.Topics(); len(names) != 2 || names[topic] != "repo-s1 [s1] · a task" || m.Topic == topic {
		t.Errorf("the topics are %v, and the other session's is %q", names, m.Topic)
	}

	sessionOf := func(topic string) (session string) {
		r.do(func(tx *cards.Tx) { session, _ = bridge.Extend(tx).TopicSession(r.connect().Info().Address, topic) })
		return session
	}
	r.stop()
	r.do(func(tx *cards.Tx) { tx.EndSession("s1") })
	for range 3 {
		r.ahead.Add(int64(cards.Retention + time.Hour))
		r.registerSession("s2", false)
		_, err := r.store.Prune()
		testkit.Check(t, err)
	}
	if sessionOf(topic) != "" || sessionOf(m.Topic) != "s2" {
		t.Errorf("after pruning, the topics stand for %q and %q", sessionOf(topic), sessionOf(m.Topic))
	}
}
