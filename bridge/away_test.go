package bridge_test

import (
	"fmt"
	"testing"
	"time"

	"beckon/bridge"
	"beckon/cards"
	"beckon/config"
)

func TestAnActThatIsReadLateOverridesNoLaterPrompt(t *testing.T) {
	r := newRig(t, onTelegram)
	wantAway := func(want bool, act bridge.Act) {
		t.Helper()
		r.do(func(tx *cards.Tx) {
			bridge.Extend(tx).RecordAct(act)
			if away := bridge.NewQuiet(r.store, tx, config.Default().Notify).OwnerAway(); away != want {
				t.Errorf("after %+v, away is %v", act, away)
			}
		})
	}
	longAgo := time.Now().Add(-time.Minute)
	r.do(func(tx *cards.Tx) { tx.RecordTyping("s1") })
	wantAway(false, bridge.Act{At: longAgo})
	wantAway(true, bridge.Act{})
	wantAway(true, bridge.Act{At: longAgo, Back: true})
	wantAway(false, bridge.Act{Back: true})
}

func TestUnreportedTurnsComeInNoFlood(t *testing.T) {
	t.Parallel()
	r := newRig(t, onTelegram)
	r.notify.Away = time.Hour
	for i := range 8 {
		id := fmt.Sprint("run", i)
		r.registerSession(id, false)
		r.do(func(tx *cards.Tx) { tx.KeepUntold(id, cards.Untold{Words: "The end of " + id}) })
	}
	r.do(func(tx *cards.Tx) {
		tx.EditSession("run7", func(s *cards.Session) { s.Untold.At = time.Now().Add(-2 * time.Hour) })
		tx.RecordTyping("s1") // The owner stayed at the desk long after that one.
	})
	r.start()
	r.Type("away")
	r.Await("The end of run2", "Not reported: 2 earlier turns")
	r.drain()
	if len(r.Find("The end of")) != 5 {
		t.Errorf("the DM holds %+v", r.Find())
	}
}
