package cards

import (
	"errors"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"beckon/internal/test/fixture"
	"beckon/internal/test/testkit"
)

func inStore(t *testing.T, s *Store, change func(*Tx)) {
	t.Helper()
	testkit.Check(t, s.Update(func(tx *Tx) error { change(tx); return nil }))
}

func raiseTimed(t *testing.T, s *Store, deadline time.Time) Card {
	t.Helper()
	c, err := s.Raise(Card{Title: "Which?", Deadline: deadline, Origin: Origin{Session: "s1", Dir: "/srv/shop"}})
	testkit.Check(t, err)
	return c
}

func TestAPanicOverOneDefaultUndoesItAndSparesTheRest(t *testing.T) {
	s := Open(t.TempDir())
	bad, good := raiseTimed(t, s, time.Now()), raiseTimed(t, s, time.Now())
	stray := dialogAnswerKey(bad.ID) // Only a dialog has one, so saving the card panics midway.
	inStore(t, s, func(tx *Tx) { tx.db.PutTyped(stray, "words") })
	inStore(t, s, (*Tx).Settle)
	inStore(t, s, func(tx *Tx) {
		kept, _ := tx.Card(bad.ID)
		mail, closed := tx.Mailbox("s1"), tx.LatestClosed(2)
		if kept.Status != StatusOpen || len(closed) != 1 || len(mail) != 1 || mail[0].Card.ID != good.ID {
			t.Errorf("got %+v, with the mail %+v", kept, mail)
		}
		if first, second := tx.db.FaultsToLog(), tx.db.FaultsToLog(); len(first) != 1 || len(second) != 0 {
			t.Errorf("logged %+v, and then %+v", first, second)
		}
		tx.db.DropTyped(stray)
		tx.Settle()
		if len(tx.db.Faults()) > 0 || len(tx.Mailbox("s1")) != 2 {
			t.Errorf("once the cause is gone: %+v", tx.db.Faults())
		}
	})
}

func TestACardThatCannotBeLearnedRestsAndIsTriedAgain(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := Open(t.TempDir())
		c := raiseTimed(t, s, time.Time{})
		waits := func(tx *Tx) bool {
			return slices.ContainsFunc(tx.Unlearned(), func(u Card) bool { return u.ID == c.ID })
		}
		inStore(t, s, func(tx *Tx) {
			_, err := tx.Write(c.ID, "this one", "Slack")
			testkit.Check(t, err)
			tx.NotLearned(c.ID, errors.New("a bug"))
			if waits(tx) {
				t.Error("each hook would try it again")
			}
		})
		time.Sleep(time.Hour)
		inStore(t, s, func(tx *Tx) {
			if !waits(tx) {
				t.Error("it was dropped")
			}
		})
	})
}

func TestAfterSleepAHookLeavesTheDeadlineToTheServerForAWhile(t *testing.T) {
	s := Open(t.TempDir())
	release, err := s.Claim()
	testkit.Check(t, err)
	defer release()
	c := raiseTimed(t, s, time.Now().Add(time.Minute))
	inStore(t, s, func(tx *Tx) { tx.RecordSent(c.ID, "Slack", false) })
	statusAfter := func(passed time.Duration) Status {
		inStore(t, s, func(tx *Tx) {
			tx.db.Now = tx.db.Now.Add(passed)
			tx.Settle()
			c, _ = tx.Card(c.ID)
		})
		return c.Status
	}
	if statusAfter(time.Hour) != StatusOpen || statusAfter(2*time.Hour) != StatusOpen {
		t.Error("the default was applied on waking")
	}
	statusAfter(2*time.Hour + 30*time.Second)
	if statusAfter(2*time.Hour+time.Minute) != StatusExpired {
		t.Error("a stuck server holds the default back")
	}
}

func TestFormat1PausesOpenWhole(t *testing.T) { fixture.WantWholeLines[pausesFile](t, "off.json") }
