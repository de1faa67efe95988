package bridge_test

import (
	"strings"
	"testing"
	"time"

	"beckon/bridge"
	"beckon/bridge/agent/registry"
	"beckon/cards"
	"beckon/internal/sys/proc"
	"beckon/internal/test/fake/fakechat"
	"beckon/internal/test/testkit"
)

func (r *rig) endAs(client, session string) {
	r.do(func(tx *cards.Tx) {
		tx.RegisterSession(cards.Origin{Session: session, Agent: client}, proc.Process{}, false)
		tx.EndSession(session)
	})
}

func TestAMistypedIDReachesNoSession(t *testing.T) {
	r := onOne(t)
	r.registerSession("4f2a", false)
	r.registerSession("4821", false)
	r.registerSession("QxZp", false)
	r.Type("use s1")
	for id, words := range map[string]string{
		"4f2s": "tell 4f2s drop the table", "4812": "/tell 4812 drop the index", "qxpz": "tell qxpz go",
		"482": "stop 482", "4f2aa": "diff 4f2aa", "9z9z": "/stop 9z9z", "4f3a": "use 4f3a",
	} {
		r.Type(words)
		r.Await("No session has the id “" + id + "”")
	}
	r.Tap(r.Await("the id “482”"), "repo-4821")
	r.wantMail("4821", "steer:stop")
	r.Type("4f2a drop the view")
	r.wantMail("4f2a", "steer:drop the view")
	r.Type("4821 drop the view")
	r.Await("Which session is that for")
	r.Type("use 8080")
	r.wantMail("s1", "steer:use 8080")
	r.wantErrands()
}

func TestAReplyToANoteGoesToItsSessionOrAsks(t *testing.T) {
	conform(t, func(_ *testing.T, r *rig) {
		r.registerSession("s2", false)
		r.Type("use s1")
		own := r.Write(fakechat.Act{Text: "status s2"})
		one := r.Await("repo-s2", "last active")
		r.drain()
		r.Reply(one, "kill that command")
		r.wantMail("s2", "steer:kill that command")
		r.Do(fakechat.Act{On: own, Text: "and wait"})
		r.Reply(one, "stop")
		r.wantMail("s2", "steer:kill that command", "steer:and wait", "steer:stop")
		r.Type("status")
		r.drain()
		r.Reply(r.Await("repo-s1", "repo-s2", "last active"), "why so slow?")
		r.Await("Which session is that for")
		r.wantMail("s1")
	})
}

func TestAnEditThatNamesAnotherSessionIsNoCorrection(t *testing.T) {
	r := onOne(t)
	told := r.Write(fakechat.Act{Text: "tell s1 deploy it"})
	r.drain()
	r.Rewrite(told, "tell s2 deploy it now")
	offer := r.Await("first words have gone to repo-s1")
	r.wantMail("s2")
	r.Rewrite(told, "tell s2 deploy it today")
	r.Tap(offer, "repo-s2")
	r.wantMail("s2", "steer:deploy it today")
	r.wantMail("s1", "steer:deploy it")
}

func TestAReplyToANoticeOfNoSessionIsKept(t *testing.T) {
	conform(t, func(t *testing.T, r *rig) {
		_, notice := r.ask(cards.Card{Kind: cards.Notice, Title: "shot.png"})
		testkit.Contains(t, notice.Text, "No session takes a reply")
		r.Reply(notice, "make it blue")
		r.Tap(r.Await("No session takes a reply to that"), "repo-s1")
		r.wantMail("s1", "steer:make it blue")
	})
}

// slowVoice holds each voice note in transcription until hear is called.
func (r *rig) slowVoice() (hear func()) {
	heard := make(chan struct{})
	r.hearing(func(audio []byte) (string, error) {
		select {
		case <-heard:
		case <-r.t.Context().Done():
		}
		return string(audio), nil
	})
	return func() { close(heard) }
}

func TestNothingSaidEarlierUndoesAStopOrARevoke(t *testing.T) {
	r := onOne(t)
	r.registerSession("s3", false)
	r.listShop()
	hear := r.slowVoice()
	alert, m := r.ask(cards.Card{
		Kind: cards.Alert, Title: "Stuck", Origin: cards.Origin{Session: "s1"},
		Options: []cards.Option{{Key: "stop", Label: "Stop", Halts: true}},
	})
	draft := permissionCard()
	draft.Origin.Session, draft.Options = "s3", append(draft.Options, cards.Option{Key: cards.AllowCommands})
	permission, _ := r.ask(draft)
	r.Do(fakechat.Act{Files: voiceNote("hello")})
	r.Type(alert + " deploy it")
	r.Type("resume s2")
	r.Type(permission + " 3")
	r.Type("new shop delete old data")
	r.Tap(m, "Stop")
	r.Type("stop s2")
	r.Type("revoke s3")
	r.Await("It had none")
	hear()
	r.Await("you have stopped that session since")
	r.Await("you have sent “revoke” since")
	r.Await("Still start a session in ~/src/shop?")
	if !r.halted("s1") || !r.halted("s2") {
		t.Error("an older message lifted a halt")
	}
	r.want(permission, cards.StatusOpen)
	r.wantErrands()
	r.Type("resume s2")
	if r.halted("s2") {
		t.Error("a later one did not")
	}
}

func TestAnAnswerWaitsOnlyForItsOwnSessionsFiles(t *testing.T) {
	r := onOne(t)
	hear := r.slowVoice()
	_, notice := r.ask(bridge.TurnNotice(cards.Origin{Session: "s1"}, "Done.", false))
	_, port := r.ask(fromSecond(freeText("Which port?")))
	r.Do(fakechat.Act{On: notice.ID, Files: voiceNote("first")})
	r.Type("tell s1 second")
	r.Reply(port, "8080")
	r.Await("Answered: “8080”")
	hear()
	r.wantMail("s1", "voice:first", "steer:second")
}

func TestResumingIsOfferedOnlyForAClientThatBeckonCanRun(t *testing.T) {
	r := onOne(t)
	for _, client := range registry.All() {
		r.endAs(client.Name, client.Name)
		r.Type("tell " + client.Name + " go on")
		note := r.Await("["+client.Name+"]", "What you sent is kept")
		if isOffered := len(note.Buttons) > 0; isOffered != (client.NewDriver != nil) {
			t.Errorf("%s has the buttons %+v", client.Name, note.Buttons)
		}
	}
}

func TestDiffInReplyToACutDiffAsksForAllOfIt(t *testing.T) {
	r := onOne(t)
	draft := bridge.TurnNotice(cards.Origin{Session: "s2"}, "Done.", false)
	draft.Report, draft.Diff = &cards.Report{}, cards.CutDiff(strings.Repeat("+line\n", 100), 200)
	id, m := r.ask(draft)
	r.Reply(m, "diff")
	r.Type(id + " diff")
	r.wantErrands("diff|s2", "diff|s2")
}

func TestATitleThatBeckonDidNotWriteHasALabel(t *testing.T) {
	r := onOne(t)
	const forged = "✓ go test passed"
	file, err := r.store.KeepFile(forged, []byte("x"))
	testkit.Check(t, err)
	_, sent := r.ask(cards.Card{Kind: cards.Notice, Title: forged, File: &file})
	_, asked := r.ask(freeText(forged))
	testkit.Contains(t, sent.Text, "\nFile: "+forged)
	testkit.Contains(t, asked.Text, "\nAsks: "+forged)
}

func TestStopTakesBackAContinuationOfASessionThatHasEnded(t *testing.T) {
	t.Parallel()
	for _, words := range []string{"stop s1", "stop all", "tell s1 /exit"} {
		t.Run(words, func(t *testing.T) {
			r := onOne(t)
			limit := cards.Limit{Resets: time.Now().Add(3 * time.Hour)}
			origin := cards.Origin{Session: "s1"}
			_, m := r.ask(cards.Card{Kind: cards.Notice, Title: "Limit", Origin: origin, Limit: limit})
			r.Type("status")
			r.Await("its usage limit to reset, at")
			r.Tap(m, "Continue then")
			r.Await("will continue it then")
			r.endAs("claude", "s1")
			r.Type("status")
			r.Await("repo-s1", "it is continued at")
			r.Type(words)
			r.Await("Limit", "you have stopped it")
			r.ahead.Add(int64(4 * time.Hour))
			r.do(func(tx *cards.Tx) { tx.ContinueDue() })
			r.wantErrands()
			r.wantMail("s1")
		})
	}
}

func TestTheSelectedPartGoesWithWordsButNotWithAChoiceOrToAProgram(t *testing.T) {
	r := onOne(t)
	_, notice := r.ask(bridge.TurnNotice(cards.Origin{Session: "s1"}, "Finding 6. Finding 7.", false))
	database, m := r.ask(question("Which database?"))
	port, script := r.ask(cards.Card{Title: "Which port?"})
	r.Do(fakechat.Act{On: notice.ID, Quote: "Finding 7", Text: "fix this one"})
	r.Do(fakechat.Act{On: m.ID, Quote: "SQLite", Text: "2"})
	r.Do(fakechat.Act{On: script.ID, Quote: "port", Text: "8080"})
	r.wantMail("s1", "steer:fix this one\n\n(In reply to this part of an earlier message: “Finding 7”)", "answer:lite")
	r.want(database, cards.StatusAnswered, "answer:lite")
	r.want(port, cards.StatusAnswered, "answer:8080")
}

func TestWordsTooLongForACaptionGoAsAFileBesideTheOthers(t *testing.T) {
	t.Parallel()
	r := newRig(t, onSlack)
	r.start()
	words := strings.TrimSpace(strings.Repeat("word ", cards.MaxCaptionLen/5+10))
	r.Do(fakechat.Act{Text: words, Files: logFile("one")})
	l := r.awaitMail("s1", 1)[0]
	r.wantFiles(l, l.Typed, words+"\n", "one")
}

func TestACommandForOneSessionThatComesWithAFileIsNoMailForAnother(t *testing.T) {
	r := onOne(t)
	r.Type("use s1")
	r.Do(fakechat.Act{Text: "stop s2", Files: logFile("one")})
	r.Await("take a file, so nothing was done")
	r.wantMail("s1")
}
