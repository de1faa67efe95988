package bridge_test

import (
	"context"
	"errors"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"beckon/bridge"
	"beckon/bridge/chat/slack"
	"beckon/cards"
	"beckon/internal/test/fake/fakechat"
	"beckon/internal/test/testkit"
)

// awaitMail returns a session's mail once there is so much, and all else has been handled.
func (r *rig) awaitMail(session string, n int) (letters []cards.Letter) {
	r.t.Helper()
	read := func() bool {
		r.do(func(tx *cards.Tx) { letters = tx.Mailbox(session) })
		return len(letters) >= n
	}
	testkit.Eventually(r.t, "the mail", read)
	r.drain()
	if read(); len(letters) != n {
		r.t.Fatalf("%s has %d letters, want %d", session, len(letters), n)
	}
	return letters
}

func (r *rig) wantFiles(l cards.Letter, words string, contents ...string) {
	r.t.Helper()
	var got []string
	for _, f := range l.Files {
		content, err := os.ReadFile(f.Path)
		testkit.Check(r.t, err)
		got = append(got, string(content))
	}
	if l.Typed != words || !slices.Equal(got, contents) {
		r.t.Errorf("got %q with %.80q, want %q with %.80q", l.Typed, got, words, contents)
	}
}

// longPart is as an app cuts a paste: at a line's end, a little short of the limit.
func (r *rig) longPart(start string) string {
	return start + strings.Repeat("\nat worker.go:12", (r.connect().Info().Limit-100)/16)
}

func logFile(content string) []fakechat.File {
	return []fakechat.File{{Name: "build.log", Content: []byte(content)}}
}

func permissionCard() cards.Card {
	return cards.Card{
		Kind: cards.Dialog, Title: "Run it?", Origin: cards.Origin{Session: "s1"},
		Options: []cards.Option{{Key: cards.Allow}, {Key: cards.Deny}},
		Prompt:  &cards.Prompt{Grants: true, Detail: "rm -r build"},
	}
}

func TestThePartsOfAPasteAreOneAnswer(t *testing.T) {
	conform(t, func(_ *testing.T, r *rig) {
		_, m := r.ask(freeText("What does the log say?"))
		first := r.longPart("recall failed:")
		r.Reply(m, first)
		r.Type("stop reason: killed")
		r.Type("thanks")
		r.wantMail("s1", "answer:"+first+"\nstop reason: killed", "steer:thanks")
	})
}

func TestWhatNamesItsOwnTargetIsNoPartOfAPaste(t *testing.T) {
	r := onOne(t)
	id, _ := r.ask(question("Which database?"))
	long := r.longPart("tell s2 read this")
	for _, next := range []string{id + " 2", "tell s1 wait"} {
		r.Type(long)
		r.Type(next)
	}
	pasted := "steer:" + strings.TrimPrefix(long, "tell s2 ")
	r.wantMail("s2", pasted, pasted)
	r.wantMail("s1", "answer:lite", "steer:wait")
}

func TestALongMessageWithNoSecondPartGoesByItself(t *testing.T) {
	conform(t, func(_ *testing.T, r *rig) {
		long := r.longPart("diff --git a/x b/x")
		r.Type(long)
		r.wantFiles(r.awaitMail("s1", 1)[0], long)
	})
}

func TestAnEditOfOnePartOfAParkedPasteKeepsTheOthers(t *testing.T) {
	r := onOne(t)
	long := r.longPart("tell me why")
	r.Type(long)
	last := r.Write(fakechat.Act{Text: "the edn"})
	which := r.Await("Which session")
	r.Rewrite(last, "the very end")
	r.Tap(which, "repo-s2")
	r.wantMail("s2", "steer:"+long+"\nthe very end")
}

func TestAPasteTooLongForMailArrivesWholeThroughARestart(t *testing.T) {
	r := onOne(t)
	first, exact, last := r.longPart("tell s2 read this"), strings.Repeat("ab", 2048), r.longPart("cd")
	r.Type(first)
	r.Type("status s2 is not it" + exact[19:])
	testkit.Eventually(t, "a part to be taken", func() (taken bool) {
		r.do(func(tx *cards.Tx) { taken = !bridge.Extend(tx).LastAct().At.IsZero() })
		return taken
	})
	r.stop()
	r.Type(last)
	r.nextSecond()
	r.start()
	l := r.awaitMail("s2", 1)[0]
	r.wantFiles(l, l.Typed, strings.TrimPrefix(first, "tell s2 ")+"\nstatus s2 is not it"+exact[19:]+last+"\n")
}

func TestAnEditIsACorrectionAndNeverASecondAnswer(t *testing.T) {
	conform(t, func(_ *testing.T, r *rig) {
		port, m := r.ask(freeText("Which port?"))
		answer := r.Write(fakechat.Act{On: m.ID, Text: "8080"})
		r.want(port, cards.StatusAnswered, "answer:8080")
		r.registerSession("s2", false)
		host, _ := r.ask(fromSecond(freeText("Which host?")))
		r.Preview(answer)
		r.Rewrite(answer, "9090")
		r.Await("goes on as a correction", "#"+port)
		r.want(port, cards.StatusAnswered, "answer:8080", "edit:9090")
		r.want(host, cards.StatusOpen)

		told := r.Write(fakechat.Act{Text: "tell s2 run the test"})
		r.drain()
		r.Rewrite(told, "tell s2 run the tests")
		r.awaitMail("s2", 2)
		r.wantMail("s2", "steer:run the test", "edit:run the tests")
	})
}

func TestACorrectionSaysWhichOfSeveralRepliesItCorrects(t *testing.T) {
	t.Parallel()
	r := newRig(t, onTelegram)
	r.start()
	_, m := r.ask(freeText("Shall I push?"))
	first := r.Write(fakechat.Act{On: m.ID, Text: "Yes, to main"})
	r.Reply(m, "Then delete the branch")
	r.drain()
	r.Rewrite(first, "Stop")
	if got := r.awaitMail("s1", 3)[2]; got.Was != "Yes, to main" {
		t.Errorf("got %+v", got.Mail)
	}
	r.Await("nothing is halted")
}

func TestAnEditReplacesParkedWordsAndRunsNoCommand(t *testing.T) {
	r := onOne(t)
	parked := r.Write(fakechat.Act{Text: "tell deploy to prod"})
	which := r.Await("Which session")
	r.Rewrite(parked, "tell deploy to staging")
	r.Await("replaced the words that wait")
	r.Tap(which, "repo-s2")
	r.Rewrite(parked, "tell deploy to staging")
	r.Rewrite(parked, "tell deploy to test")
	r.wantMail("s2", "steer:deploy to staging", "edit:deploy to test")

	r.Rewrite(r.Write(fakechat.Act{Text: "status"}), "stop all")
	r.Await("An edit runs no command")
	if r.halted("s1") {
		t.Error("the edit was run")
	}

	r.Do(fakechat.Act{Edited: true, Text: "typed and edited offline"})
	r.Tap(r.Await("edited before beckon had read it"), "repo-s1")
	r.wantMail("s1", "steer:typed and edited offline")
}

func TestAnAlbumKeepsItsCaptionAndItsPlaceThroughFaults(t *testing.T) {
	conform(t, func(t *testing.T, r *rig) {
		r.Do(fakechat.Act{Stranger: true, Files: logFile("a stranger's")})
		r.drain()
		if r.Downloads() > 0 {
			t.Error("a stranger's file was fetched")
		}
		r.Fail(fakechat.Download, fakechat.BadGateway, fakechat.BadGateway)
		r.Type("first")
		r.Do(fakechat.Act{Text: "status", Files: append(logFile("one"), logFile("two")...)})
		r.Type("last")
		testkit.Eventually(t, "a download to fail", func() bool { return r.Downloads() > 0 })
		r.stop()
		r.start()
		mail := r.awaitMail("s1", 3)
		r.wantFiles(mail[0], "first")
		r.wantFiles(mail[1], "status", "one", "two")
		r.wantFiles(mail[2], "last")
	})
}

func TestAReplyThatWaitsForItsFileStillBeatsTheDeadline(t *testing.T) {
	r := onOne(t)
	draft := freeText("What does the log say?")
	draft.Deadline = time.Now().Add(time.Hour)
	id, m := r.ask(draft)
	r.stop()
	r.Do(fakechat.Act{On: m.ID, Text: "this", Files: logFile("one")})
	r.Fail(fakechat.Download, fakechat.BadGateway)
	r.ahead.Add(int64(time.Hour))
	r.start()
	r.want(id, cards.StatusAnswered, "answer:this")
}

func TestAFileIsParkedLikeTextAndNeverAnswersAPermission(t *testing.T) {
	conform(t, func(_ *testing.T, r *rig) {
		r.registerSession("s2", false)
		r.Do(fakechat.Act{Files: logFile("one")})
		r.Tap(r.Await("Which session"), "repo-s2")
		r.wantFiles(r.awaitMail("s2", 1)[0], "", "one")

		id, m := r.ask(permissionCard())
		r.Do(fakechat.Act{On: m.ID, Text: "allow", Files: logFile("two")})
		r.Await("answers nothing", "#"+id)
		r.wantFiles(r.awaitMail("s1", 1)[0], "allow", "two")
		r.want(id, cards.StatusOpen)
	})
}

func TestAFileOverTheLimitIsNotFetchedAndItsCaptionWaits(t *testing.T) {
	conform(t, func(t *testing.T, r *rig) {
		r.Do(fakechat.Act{Text: "delete these", Files: logFile(strings.Repeat("x", cards.MaxFileSize+1))})
		refusal := r.Await("build.log", "over the limit of 20 MB")
		r.wantMail("s1")
		if r.Downloads() > 0 {
			t.Error("it was fetched")
		}
		r.Tap(refusal, "Send the rest")
		r.wantFiles(r.awaitMail("s1", 1)[0], "delete these")
	})
}

func TestSlackWithTheOldManifestSaysWhatToAdd(t *testing.T) {
	t.Parallel()
	r := newRig(t, func(t *testing.T) (*fakechat.DM, func() bridge.Chat) {
		fake := fakechat.NewSlack(t)
		fake.UseOldManifest()
		chat, err := slack.New(fakechat.SlackBotToken, fakechat.SlackAppToken, fake.URL, fakechat.SlackOwner, quietLog)
		testkit.Check(t, err)
		return fake.DM, func() bridge.Chat { return chat }
	})
	r.start()
	r.Do(fakechat.Act{Files: logFile("one")})
	r.Await("was not passed on", "files:read")
	r.Type("go on")
	r.wantMail("s1", "steer:go on")
}

// hearing restarts the router with a transcriber.
func (r *rig) hearing(transcribe func(audio []byte) (string, error)) {
	r.stop()
	r.run(&bridge.Router{
		Store: r.store, Chats: []bridge.Chat{r.connect()}, Log: quietLog,
		Voice: func(_ context.Context, _ string, audio []byte) (string, error) { return transcribe(audio) },
	})
}

func voiceNote(words string) []fakechat.File {
	return []fakechat.File{{Name: "voice-message.ogg", Voice: true, Content: []byte(words)}}
}

func TestAVoiceNoteIsShownBackAndNeverGrantsChoosesOrCommands(t *testing.T) {
	conform(t, func(_ *testing.T, r *rig) {
		r.Do(fakechat.Act{Files: voiceNote("hello")})
		r.Await("voice notes are off", "[voice]")
		r.hearing(func(audio []byte) (string, error) { return string(audio), nil })
		r.Do(fakechat.Act{Files: voiceNote("stop all")})
		r.Await("Heard in your voice note", "stop all")
		permission, first := r.ask(permissionCard())
		database, second := r.ask(question("Which database?"))
		r.Do(fakechat.Act{On: first.ID, Files: voiceNote("allow")})
		r.Do(fakechat.Act{On: second.ID, Files: voiceNote("SQLite")})
		r.awaitMail("s1", 3)
		r.wantMail("s1", "voice:stop all", "voice:allow", "voice:SQLite")
		r.want(permission, cards.StatusOpen)
		r.want(database, cards.StatusOpen, "voice:SQLite")
	})
}

func TestAStopOvertakesASlowMessageAndOutlastsIt(t *testing.T) {
	t.Parallel()
	r := newRig(t, onTelegram)
	r.start()
	var tries atomic.Int32
	heard := make(chan struct{})
	r.hearing(func(audio []byte) (string, error) {
		if tries.Add(1) == 1 {
			return "", errors.New("the server is busy")
		}
		<-heard
		return string(audio), nil
	})
	r.Do(fakechat.Act{Files: voiceNote("deploy it")})
	r.Tap(r.Await("could not be transcribed: the server is busy"), "Try again")
	r.Await("Trying again")
	r.Type("stop")
	r.Await("Stopping this session")
	close(heard)
	r.Await("Your voice note", "deploy it")
	if !r.halted("s1") {
		t.Error("the older message lifted the halt")
	}
}
