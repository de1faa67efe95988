package web

import (
	"fmt"
	"testing"

	"beckon/cards"
	"beckon/internal/test/testkit"
)

func TestOnlyTheClosedCardsThatMatterAreReadAgain(t *testing.T) {
	r := signedIn(t)
	r.registerSession(cards.Origin{Session: "s1"})
	r.registerSession(cards.Origin{Session: "s2"})
	for _, session := range []string{"s1", "s2"} {
		for range 5 {
			r.raise(failedTurn(session))
		}
	}
	r.update(func(tx *cards.Tx) {
		var sh shelf
		sh.read(tx, "")
		for followed, want := range map[string]int{"": 2, "s1": 6} {
			if due := sh.due(tx, tx.LatestClosedIDs(mostClosed), followed); len(due) != want {
				t.Errorf("following %q reads %d cards, want %d", followed, len(due), want)
			}
		}
	})
}

func TestAStoryHasAtOnceWhatIsSaidOnAnOldCard(t *testing.T) {
	r := signedIn(t)
	r.registerSession(cards.Origin{Session: "s1"})
	old := r.raise(failedTurn("s1"))
	r.raise(failedTurn("s1"))
	for i := range 2 {
		words := fmt.Sprint("thought ", i)
		r.send("POST", old+"/steer", fmt.Sprintf(`{"text":%q}`, words))
		testkit.Contains(t, r.send("GET", "/api/sessions/s1", "").body, words)
	}
}
