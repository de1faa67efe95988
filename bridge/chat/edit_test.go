package chat_test

import (
	"slices"
	"testing"

	"beckon/bridge"
	"beckon/internal/test/fake/fakechat"
)

func editsOf(id string, events []bridge.Inbound) (words []string) {
	for _, in := range events {
		if in.Edited && in.Direct && !in.Relayed && in.Message.ID == id {
			words = append(words, in.Text)
		}
	}
	return words
}

func TestEachEditArrivesOnceAndAPreviewIsNone(t *testing.T) {
	onEach(t, func(t *testing.T, r *rig) {
		r.listen()
		id := r.Write(fakechat.Act{Text: "one"})
		r.Preview(id)
		r.Rewrite(id, "two")()
		r.Preview(id)
		r.Rewrite(id, "three")
		r.Type("last")
		r.received("last")
		r.catchUp()
		events := r.received("last")
		if got := editsOf(id, events); !slices.Equal(got, []string{"two", "three"}) || len(events) != 4 {
			t.Errorf("got %+v", events)
		}
	})
}

func TestAnEditThatWasMadeOfflineArrives(t *testing.T) {
	onEach(t, func(t *testing.T, r *rig) {
		r.listen()
		id := r.Write(fakechat.Act{Text: "use Postgres"})
		r.received("use Postgres")
		r.catchUp()
		r.stop()
		r.Rewrite(id, "use SQLite")
		r.connect()
		r.listen()
		if got := editsOf(id, r.received("use SQLite")); !slices.Equal(got, []string{"use SQLite"}) {
			t.Errorf("got %q", got)
		}
	})
}
