package userrun

import (
	"os"
	"strings"
	"testing"

	"beckon/cards"
	"beckon/internal/memory"
	"beckon/internal/test/fake/fakechat"
	"beckon/internal/test/testkit"
)

// testdata/poisoned.db is the store of the first release after the owner had replied to a permission that was
// allowed at the desk. That release crashes on it at each start. The session worked in /srv/shop.
func TestAStoreThatCrashedTheFirstReleaseRecoversWhole(t *testing.T) {
	const words = "never touch vendor/"
	u := newUser(t, fakechat.NewTelegram(t).DM)
	poisoned, err := os.ReadFile("testdata/poisoned.db")
	testkit.Check(t, err)
	state := strings.TrimSuffix(u.Write(".local/state/beckon/cards.db", string(poisoned)), "cards.db")
	u.put("")
	u.settle()

	testkit.Eventually(t, "memory to have the words", func() bool {
		rules, err := memory.For(state, "/srv/shop").InForce()
		return err == nil && len(rules) == 1
	})
	testkit.Check(t, cards.Open(state).View(func(tx *cards.Tx) error {
		if mail := tx.Mailbox("s1"); len(mail) != 1 || mail[0].Typed != words {
			t.Errorf("the mailbox has %+v", mail)
		}
		return nil
	}))
	u.sh(`beckon ask "Still there?"`)
	u.dm.Await("Still there?")
	u.awaitHealth()
}

func TestTheDoctorShowsARejectedCardUntilItIsShownInFull(t *testing.T) {
	u := newUser(t, fakechat.NewTelegram(t).DM)
	u.put("")
	u.settle()
	u.dm.Reject("☃")
	u.sh(`beckon ask "Which ☃ database?"`)
	short := u.dm.Await("Which database?")
	testkit.Eventually(t, "the doctor to show it", func() bool {
		return strings.Contains(u.sh("beckon doctor || true"), "a plainer form was sent")
	})
	u.dm.Reject("")
	u.dm.Reply(short, "Postgres")
	u.awaitHealth()
}
