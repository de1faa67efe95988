package errand

import (
	"fmt"
	"testing"
	"time"

	"beckon/cards"
	"beckon/internal/test/testkit"
)

func TestASessionStartsOnlyInAFolderThatThisMachineLists(t *testing.T) {
	r := newRig(t)
	c := r.result(cards.Errand{Kind: cards.ErrandNew, Folder: cards.Folder{Path: r.repo.Dir}, Args: "Fix it"})
	testkit.Contains(t, fmt.Sprint(c.Title, c.Facts), "“new” was not carried out", "does not list that folder")
}

func TestASessionIsContinuedOnceWhenItsLimitResets(t *testing.T) {
	for name, c := range map[string]struct {
		meanwhile func(*cards.Tx)
		mail      int
		shown     string
	}{
		"idle":   {func(*cards.Tx) {}, 1, "The limit has reset"},
		"ended":  {func(tx *cards.Tx) { tx.EndSession("s1") }, 1, "“resume” was not carried out"},
		"halted": {func(tx *cards.Tx) { tx.HaltFor(cards.Card{Origin: cards.Origin{Session: "s1"}}) }, 0, "stopped it"},
		"typed":  {func(tx *cards.Tx) { tx.RecordTyping("s1") }, 0, "typed a prompt in it since"},
		"exited": {func(tx *cards.Tx) { tx.CancelContinuing("s1") }, 0, "ended it"},
	} {
		t.Run(name, func(t *testing.T) {
			r, resets := newRig(t), time.Now().Add(5*time.Hour)
			notice, err := r.Store.Raise(cards.Card{
				Kind: cards.Notice, Title: "Limit", Origin: cards.Origin{Session: "s1"},
				Limit: cards.Limit{Resets: resets},
			})
			testkit.Check(t, err)
			wantMail := func(want int) {
				testkit.Check(t, r.Drain(t.Context()))
				r.do(func(tx *cards.Tx) {
					if mail := tx.Mailbox("s1"); len(mail) != want {
						t.Errorf("the mail is %+v, want %d", mail, want)
					}
				})
			}
			for range 2 {
				r.request(cards.Errand{Kind: cards.ErrandContinue, Args: notice.ID})
				wantMail(0)
			}
			r.do(c.meanwhile)
			r.Store = r.Store.WithClock(func() time.Time { return resets.Add(time.Minute) })
			wantMail(c.mail)
			wantMail(c.mail)
			testkit.Contains(t, fmt.Sprint(r.notices()), c.shown)
		})
	}
}
