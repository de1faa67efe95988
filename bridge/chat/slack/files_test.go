package slack

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"beckon/bridge"
	"beckon/internal/test/fake/fakechat"
	"beckon/internal/test/testkit"
)

func TestWithTheOldManifestOnlyFilesAreRefused(t *testing.T) {
	fake, chat := start(t)
	fake.UseOldManifest()
	b := listen(t, chat)
	fake.Do(fakechat.Act{Text: "look", Files: []fakechat.File{{Name: "a.html", Content: []byte("<p>")}}})
	settle(t, fake)
	var got strings.Builder
	_, sent := chat.SendFile(t.Context(), bridge.Upload{Name: "a", Content: []byte("a")}, bridge.Message{})
	for _, err := range []error{sent, chat.Download(t.Context(), b.all()[0].Files[0], &got, 100)} {
		testkit.Contains(t, fmt.Sprint(err), "files:read and files:write", "reinstall")
		if !errors.Is(err, bridge.ErrUnavailable) || errors.Is(err, bridge.ErrFatal) || got.Len() > 0 {
			t.Errorf("got %v and %q", err, got.String())
		}
	}
	send(t, chat, "the chat goes on")
}

func TestAFileThatCameWithOnlyItsIDIsLookedUp(t *testing.T) {
	fake, chat := start(t)
	fake.Do(fakechat.Act{Files: []fakechat.File{{Name: "a", Content: []byte("the first")}}})
	files := message{Files: []file{{ID: "F1"}, {ID: "F2"}}}.files()
	var got strings.Builder
	testkit.Check(t, chat.Download(t.Context(), files[0], &got, 100))
	if err := chat.Download(t.Context(), files[1], &got, 100); !errors.Is(err, bridge.ErrGone) {
		t.Errorf("got %v", err)
	}
	equal(t, []string{got.String()}, "the first")
}
