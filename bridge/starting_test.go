package bridge_test

import (
	"testing"
	"time"

	"beckon/cards"
	"beckon/internal/test/fake/fakechat"
	"beckon/internal/test/testkit"
)

func (r *rig) listShop() { r.do(func(tx *cards.Tx) { tx.SetFolders("", []string{"~/src/shop"}) }) }

// beginErrand does what `serve` does first with the next errand.
func (r *rig) beginErrand() (e cards.Errand) {
	testkit.Eventually(r.t, "an errand", func() (found bool) {
		r.do(func(tx *cards.Tx) {
			e, found = tx.NextErrand()
			tx.BeginErrand(e.Number)
		})
		return found
	})
	return e
}

// finishStart answers an errand with a session, or with a refusal if that is "".
func (r *rig) finishStart(e cards.Errand, session string) {
	if session != "" {
		r.registerSession(session, false)
	}
	notice := cards.Card{Title: "Done", Origin: cards.Origin{Session: session}}
	r.do(func(tx *cards.Tx) { testkit.Check(r.t, tx.FinishErrand(e, notice)) })
}

func TestWhatFollowsNewWaitsForThatSession(t *testing.T) {
	conform(t, func(t *testing.T, r *rig) {
		r.listShop()
		r.Type("use s1")
		own := r.Write(fakechat.Act{Text: "new shop fix this layout", Files: logFile("shot")})
		errand := r.beginErrand()
		r.drain()
		if hasReceipt := len(r.Find("Asked for a session")) > 0; hasReceipt != r.connect().Info().Silence {
			t.Errorf("the receipt was sent: %v", hasReceipt)
		}
		r.Type("and drop the table")
		r.Tap(r.Await("Which session is that for"), "The new session")
		r.drain()
		r.Reply(r.Await("as soon as it has started"), "but back it up")
		r.drain()
		r.Do(fakechat.Act{On: own, Text: "then rest"})
		r.drain()
		r.finishStart(errand, "s3")
		mail := r.awaitMail("s3", 4)
		r.wantFiles(mail[0], "", "shot")
		r.wantMail("s3", "steer:", "steer:and drop the table", "steer:but back it up", "steer:then rest")
		r.wantMail("s1")
		testkit.Contains(t, errand.Args, "fix this layout")
	})
}

func TestWordsForASessionThatNeverStartsAreAskedAbout(t *testing.T) {
	t.Parallel()
	r := newRig(t, onTelegram)
	r.listShop()
	r.endAs("claude", "s1")
	r.start()
	r.Type("new shop fix the login test")
	r.Type("use the old fixture")
	r.Await("as soon as it has started")
	r.registerSession("s2", false)
	r.finishStart(r.beginErrand(), "")
	r.Tap(r.Await("has not started"), "repo-s2")
	r.wantMail("s2", "steer:use the old fixture")
}

func TestStopTakesBackAStartOrMeetsItsSession(t *testing.T) {
	r := onOne(t)
	r.listShop()
	r.Type("new shop delete old data")
	r.Type("status")
	r.Await("The new session in ~/src/shop is yet to start")
	r.Type("stop")
	r.Tap(r.Await("Which session is “stop” for"), "The new session")
	r.Await("is called off")
	r.wantErrands()

	r.Type("new shop delete new data")
	errand := r.beginErrand()
	r.Type("stop all")
	r.Await("as soon as it has started")
	r.finishStart(errand, "s3")
	if !r.halted("s3") {
		t.Error("the session that was under way runs on")
	}

	r.endAs("claude", "s2")
	r.Type("tell s2 go on")
	r.Tap(r.Await("What you sent is kept"), "Resume")
	r.Type("stop s2")
	r.Await("[s2] is called off")
	r.wantErrands()
}

func TestAnErrandThatWasTypedLongAgoIsAskedAbout(t *testing.T) {
	t.Parallel()
	r := newRig(t, onTelegram)
	r.listShop()
	r.Type("new shop delete old data")
	r.Type("/exit")
	r.Type("diff s1")
	r.ahead.Add(int64(5 * time.Hour))
	r.start()
	r.Await("Still give repo-s1 [s1] this command?", "/exit")
	r.Tap(r.Await("Still start a session in ~/src/shop?"), "Go ahead")
	r.wantErrands("diff|s1", "new|~/src/shop|delete old data")
}
