package bridge_test

import (
	"testing"
	"time"

	"beckon/bridge"
	"beckon/cards"
)

func TestANewChatGetsNoClosedCardThatTheOwnerHasHadElsewhere(t *testing.T) {
	for name, c := range map[string]struct {
		served      bool
		before      []bridge.Link
		wantsNotice bool
	}{
		"after the page alone":           {true, nil, false},
		"after a bot that could not say": {true, []bridge.Link{{Address: "revoked"}}, true},
		"at the first start":             {false, nil, true},
	} {
		r := &rig{t: t, store: cards.Open(t.TempDir())}
		dayAgo := time.Now().Add(-24 * time.Hour)
		if c.served {
			r.do(func(tx *cards.Tx) { bridge.Extend(tx).StartServing("", c.before, dayAgo) })
		}
		open := r.raise(question("Which database?"))
		r.raise(bridge.TurnNotice(cards.Origin{}, "Done.", false))
		r.do(func(tx *cards.Tx) {
			bridge.Extend(tx).StartServing("", []bridge.Link{{Address: "new"}}, dayAgo)
			owed := bridge.Extend(tx).Outbox("new")
			if len(owed) == 0 || owed[0].ID != open || (len(owed) == 2) != c.wantsNotice {
				t.Errorf("%s: got %+v", name, owed)
			}
		})
	}
}
