package chat_test

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"beckon/bridge"
	"beckon/internal/test/fake/fakechat"
	"beckon/internal/test/testkit"
)

const png = "\x89PNG\r\n\x1a\n and the rest"

func TestAFileArrivesWithItsCaptionWhichAReplyQuotes(t *testing.T) {
	onEach(t, func(t *testing.T, r *rig) {
		const caption = "‹bold›shop‹/bold› <!here> ‹code›a.png‹/code›\n#k7f2"
		picture := bridge.Upload{Name: "a \"b\"\n.png", Content: []byte(png), Image: true}
		_, err := r.chat.SendFile(t.Context(), picture, styled(caption))
		testkit.Check(t, err)
		_, err = r.chat.SendFile(t.Context(), bridge.Upload{Name: "b.png", Content: []byte("odd"), Image: true},
			bridge.Message{})
		testkit.Check(t, err)
		first, second := r.AwaitFile(`a "b" .png`), r.AwaitFile("b.png")
		if string(first.File.Content) != png || !first.File.Image || first.Marked() != caption ||
			string(second.File.Content) != "odd" || second.Text != "" || r.Pushes() != 2 {
			t.Errorf("got:\n%s", r.Phone())
		}
		r.listen()
		r.Reply(first, "looks wrong")
		if got := r.received("looks wrong"); len(got) != 1 || got[0].Reply.Text != styled(caption).Text {
			t.Errorf("got %+v", got[0].Reply)
		}
		testkit.Contains(t, r.Phone(), "── bot, push\n(picture a", "── owner, reply\nlooks wrong")
	})
}

func TestAnUploadsFailureSaysWhatCanBeDone(t *testing.T) {
	onEach(t, func(t *testing.T, r *rig) {
		send := func(size int64) error {
			file := bridge.Upload{Name: "a", Content: make([]byte, size)}
			_, err := r.chat.SendFile(t.Context(), file, bridge.Message{})
			return err
		}
		if err := send(r.chat.Info().UploadLimit + 1); !errors.Is(err, bridge.ErrTooLarge) {
			t.Errorf("too large: %v", err)
		}
		if err := send(0); !errors.Is(err, bridge.ErrRejected) {
			t.Errorf("empty: %v", err)
		}
		r.Fail(fakechat.Upload, fakechat.Cut, fakechat.BadGateway, fakechat.RateLimit)
		isPassing(t, send(1))
		isPassing(t, send(1))
		if _, limited := errors.AsType[*bridge.RateLimitError](send(1)); !limited || len(r.Files()) > 0 {
			t.Error("a rate limit went unnoticed")
		}
	})
}

func isPassing(t *testing.T, err error) {
	t.Helper()
	final := []error{bridge.ErrFatal, bridge.ErrGone, bridge.ErrRejected, bridge.ErrTooLarge, bridge.ErrUnavailable}
	if err == nil || slices.ContainsFunc(final, func(kind error) bool { return errors.Is(err, kind) }) {
		t.Errorf("got %v, want an error that passes", err)
	}
	testkit.Lacks(t, fmt.Sprint(err), "fake-token", "fake.token")
}

func filesOf(events []bridge.Inbound) (files []bridge.Attachment) {
	for _, in := range events {
		files = append(files, in.Files...)
	}
	return files
}

func TestTheOwnersFilesAreFetchedOnlyWhenAskedForEvenAfterARestart(t *testing.T) {
	onEach(t, func(t *testing.T, r *rig) {
		r.listen()
		sent := []fakechat.File{
			{Name: "a.png", Content: []byte(png), Image: true},
			{Name: "b.html", Type: "text/html", Content: bytes.Repeat([]byte("<p>"), 6<<20)},
			{Name: "c.ogg", Content: []byte("OggS"), Voice: true},
		}
		r.Do(fakechat.Act{Text: "look", Files: sent[:2]})
		r.Do(fakechat.Act{Files: sent[2:]})
		r.Type("last")
		events := r.received("last")
		files := filesOf(events)
		if len(files) != 3 || events[0].Text != "look" || events[0].Relayed || r.Downloads() > 0 {
			t.Fatalf("got %+v after %d downloads", events, r.Downloads())
		}
		if r.Name == "Telegram" && (events[0].Album == "" || events[0].Album != events[1].Album) {
			t.Errorf("the album is not one: %+v", events)
		}
		r.connect()
		for i, file := range files {
			var got bytes.Buffer
			testkit.Check(t, r.chat.Download(t.Context(), file, &got, int64(len(sent[i].Content))))
			if !bytes.Equal(got.Bytes(), sent[i].Content) || file.Voice != sent[i].Voice || file.Type == "" {
				t.Errorf("%+v has %d bytes", file, got.Len())
			}
			testkit.Lacks(t, file.Ref, "fake-token", "fake.token")
		}
	})
}

func TestADownloadsFailureSaysWhatCanBeDone(t *testing.T) {
	onEach(t, func(t *testing.T, r *rig) {
		const size = 100_000
		r.listen()
		r.Do(fakechat.Act{Text: "look", Files: []fakechat.File{{Name: "a", Content: make([]byte, size)}}})
		file := filesOf(r.received("look"))[0]
		err := r.chat.Download(t.Context(), file, io.Discard, size-1)
		if !errors.Is(err, bridge.ErrTooLarge) || r.Downloads() > 0 {
			t.Errorf("got %v after %d downloads", err, r.Downloads())
		}
		file.Size = 1
		var part strings.Builder
		err = r.chat.Download(t.Context(), file, &part, size-1)
		if !errors.Is(err, bridge.ErrTooLarge) || part.Len() >= size {
			t.Errorf("a false size gave %v after %d bytes", err, part.Len())
		}
		for _, fault := range []fakechat.Fault{fakechat.BadGateway, fakechat.CutAfter, fakechat.RateLimit} {
			r.Fail(fakechat.Download, fault)
			isPassing(t, r.chat.Download(t.Context(), file, io.Discard, size))
		}
	})
}
