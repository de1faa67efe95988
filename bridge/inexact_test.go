package bridge_test

import (
	"testing"

	"beckon/bridge"
	"beckon/cards"
	"beckon/internal/test/fake/fakechat"
	"beckon/internal/test/testkit"
)

func TestACommandWithASlipIsNoMailForTheAgent(t *testing.T) {
	r := onOne(t)
	r.listShop()
	r.Type("use s1")
	for _, words := range []string{
		"new", "new shpo fix it", "new gemini shop fix", "new shop/src fix it",
		"revoke edits", "/diff main", "/file a.go:3",
	} {
		r.Type(words)
	}
	r.wantMail("s1")
	if refusals := r.Find("Name one of these folders"); len(refusals) != 4 {
		t.Fatalf("got %d refusals", len(refusals))
	}
	r.Tap(r.Await("Name one of these folders", "as a message"), "repo-s2")
	r.wantMail("s2", "steer:new shop/src fix it")
	r.wantErrands("diff|s1|main", "file|s1|a.go:3")
}

func TestAnEndedSessionIsReachedByItsID(t *testing.T) {
	r := onOne(t)
	r.Type("use s2")
	r.endAs("claude", "s1")
	r.Type("s1 hello")
	r.Type("resume s1")
	r.wantMail("s1", "steer:hello")
	r.wantMail("s2")
	r.wantErrands("revive|s1")
}

func TestTellAllReachesEachSession(t *testing.T) {
	r := onOne(t)
	r.Type("use s2")
	r.Type("tell all commit your work")
	r.Tap(r.Await("Which did you mean"), "The command “tell all”")
	r.wantMail("s1", "steer:commit your work")
	r.Type("/tell all good, ship it")
	r.wantMail("s2", "steer:commit your work", "steer:all good, ship it")
	r.wantMail("s1", "steer:commit your work")
}

func TestStatusAndDigestSayWhatWasAskedAndOutlastAPromptElsewhere(t *testing.T) {
	r := onOne(t)
	id, _ := r.ask(permissionCard())
	r.ask(bridge.TurnNotice(cards.Origin{Session: "s1"}, "I fixed rounding.\nShall I push?", true))
	r.Type("status")
	r.Await("Run it? “rm -r build”", "Waits for your answer: “Shall I push?”")
	r.Type(id + " no")
	r.drain()
	if len(r.Find("Was it your answer")) > 0 {
		t.Error("status was offered as the answer")
	}
	r.do(func(tx *cards.Tx) { tx.RecordTyping("s2") })
	r.Type("digest")
	testkit.Contains(t, r.Await("Since").Text, "“rm -r build” → you denied it", "Shall I push?")
}

func TestASpokenStopOffersAButton(t *testing.T) {
	r := onOne(t)
	r.slowVoice()()
	r.Do(fakechat.Act{Files: voiceNote("Stop.")})
	r.Tap(r.Await("A voice note runs no command"), "repo-s2")
	if !r.halted("s2") {
		t.Error("the tap did not halt it")
	}
}

func TestATurnThatAnErrorEndedDoesNotPassForFinished(t *testing.T) {
	r := onOne(t)
	r.ask(cards.Card{
		Kind: cards.Notice, Title: "Stopped on an API error", Origin: cards.Origin{Session: "s1"},
		Failed: true, Solicited: true, Report: &cards.Report{},
	})
	r.Type("status")
	r.Await("Waits for your word. Stopped on an API error")
	r.Type("digest")
	testkit.Lacks(t, r.Await("Since", "Stopped on an API error").Text, "Finished")
}

func TestASentenceThatStartsWithNewReachesTheEndedSessionInView(t *testing.T) {
	r := onOne(t)
	r.endAs("claude", "s2")
	notice := bridge.TurnNotice(cards.Origin{Session: "s1"}, "All done.", false)
	notice.Solicited = true
	r.ask(notice)
	r.endAs("claude", "s1")
	r.Reply(r.Await("All done."), "new tests are needed too")
	r.wantMail("s1", "steer:new tests are needed too")
}
