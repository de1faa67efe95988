package discord

import (
	"strings"
	"testing"

	"beckon/cards"
	"beckon/internal/test/fake/fakechat"
	"beckon/internal/test/testkit"
)

func TestAFileWhoseAddressHasExpiredIsStillFetched(t *testing.T) {
	fake, chat := paired(t)
	box := newInbox()
	fake.Do(fakechat.Act{Files: []fakechat.File{{Name: "a.log", Content: []byte("a log")}}})
	testkit.Check(t, readHistory(t, chat, box))
	fake.ExpireAddresses()
	var got strings.Builder
	testkit.Check(t, chat.Download(t.Context(), box.got[0].Files[0], &got, 100))
	if got.String() != "a log" {
		t.Errorf("got %q", got.String())
	}
}

func TestALongPasteIsTheOwnersWordsOrElseStaysAFile(t *testing.T) {
	fake, chat := paired(t)
	box, paste := newInbox(), strings.Repeat("é", 3000)
	listen(t, chat, box)
	fake.AwaitListener()
	fake.Do(fakechat.Act{Stranger: true, Text: paste})
	fake.Do(fakechat.Act{InGroup: true, Text: paste})
	fake.Type(strings.Repeat("x", cards.MaxReplyLen+1))
	fake.Type("so far")
	for _, in := range box.await(t, "so far") {
		if in.Text != "so far" && (in.Text != "" || len(in.Files) != 1) || fake.Downloads() > 0 {
			t.Errorf("got %+v after %d downloads", in, fake.Downloads())
		}
	}
	fake.Type(paste)
	for _, in := range box.await(t, paste) {
		if in.Text == paste && len(in.Files) > 0 {
			t.Errorf("it is a file too: %+v", in.Files)
		}
	}
}
