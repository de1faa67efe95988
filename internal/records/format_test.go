package records_test

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	bolt "go.etcd.io/bbolt"

	"beckon/bridge"
	"beckon/bridge/relay"
	"beckon/cards"
	"beckon/internal/test/fixture"
	"beckon/internal/test/testkit"
)

// typeChecks has, for each kind of entry, how to check that it is read whole. Any other must be a key alone.
var typeChecks = map[string]func(testing.TB, []byte){
	"cards/":              fixture.WantWhole[cards.Card],
	"sessions/":           fixture.WantWhole[cards.Session],
	"chats/":              fixture.WantWhole[bridge.Link],
	"posts/":              fixture.WantWhole[bridge.Post],
	"notes/":              fixture.WantWhole[bridge.Note],
	"targets/":            fixture.WantWhole[bridge.Target],
	"seen/relay/":         fixture.WantWhole[relay.Receipt],
	"meta/version":        fixture.WantWhole[int],
	"meta/count/":         fixture.WantWhole[int],
	"meta/build":          fixture.WantWhole[string],
	"meta/typed":          fixture.WantWhole[time.Time],
	"meta/muted":          fixture.WantWhole[time.Time],
	"meta/turnover":       fixture.WantWhole[time.Time],
	"meta/pass/":          fixture.WantWhole[bridge.Pass],
	"meta/relay/identity": fixture.WantWhole[string],
	"meta/relay/state":    fixture.WantWhole[bridge.RelayState],
	"meta/relay/machine/": fixture.WantWhole[cards.Machine],
	"meta/relay/mirror/":  fixture.WantWhole[string],
	"meta/relay/order/":   fixture.WantWhole[cards.Order],
}

func TestFormat1OpensWhole(t *testing.T) {
	unseen := maps.Clone(typeChecks)
	check := func(entry string, value []byte) {
		for prefix, wantWhole := range typeChecks {
			if strings.HasPrefix(entry, prefix) {
				wantWhole(t, value)
				delete(unseen, prefix)
				return
			}
		}
		if string(value) != "true" {
			t.Errorf("nothing reads %s", entry)
		}
	}
	for _, path := range fixture.Paths(t, "cards.db") {
		testkit.Check(t, cards.Open(filepath.Dir(path)).Update(func(tx *cards.Tx) error {
			bridge.Extend(tx).Verify()
			return nil
		}))
		db, err := bolt.Open(path, 0o600, nil)
		testkit.Check(t, err)
		testkit.Check(t, db.View(func(tx *bolt.Tx) error {
			return tx.ForEach(func(name []byte, b *bolt.Bucket) error {
				return b.ForEach(func(key, value []byte) error {
					check(string(name)+"/"+string(key), value)
					return nil
				})
			})
		}))
		testkit.Check(t, db.Close())
	}
	for prefix := range unseen {
		t.Errorf("the fixture has no %s", prefix)
	}
}

func TestAnAnswerThatFormat1HadQueuedStillArrives(t *testing.T) {
	dir := fixture.Copy(t)
	var orders []cards.Order
	testkit.Check(t, cards.Open(filepath.Join(dir, "hub/state")).View(func(tx *cards.Tx) error {
		orders = tx.Orders(tx.Machines()[0].Key())
		return nil
	}))
	var mail []string
	testkit.Check(t, cards.Open(filepath.Join(dir, "laptop/state")).Update(func(tx *cards.Tx) error {
		for _, order := range orders {
			relay.Extend(tx).Obey(order)
		}
		for _, letter := range tx.Mailbox("s1") {
			mail = append(mail, letter.Card.Title+" "+letter.Option+letter.Text)
		}
		return nil
	}))
	if want := []string{"Which database? lite", "Ship it? after the review"}; !slices.Equal(mail, want) {
		t.Errorf("the mail is %q, want %q", mail, want)
	}
}
