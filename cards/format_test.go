package cards

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	bolt "go.etcd.io/bbolt"

	"beckon/internal/test/fixture"
	"beckon/internal/test/testkit"
)

// typeChecks has, for each kind of entry, how to check that it is read whole. Any other must be a key alone.
var typeChecks = map[string]func(testing.TB, []byte){
	"cards/": fixture.WantWhole[Card], "sessions/": fixture.WantWhole[Session], "chats/": fixture.WantWhole[Link],
	"posts/": fixture.WantWhole[Post], "notes/": fixture.WantWhole[Note], "targets/": fixture.WantWhole[Target],
	"seen/" + RelayChat + "/": fixture.WantWhole[Receipt],
	"meta/version":            fixture.WantWhole[int], "meta/count/": fixture.WantWhole[int], "meta/build": fixture.WantWhole[string],
	"meta/typed": fixture.WantWhole[time.Time], "meta/muted": fixture.WantWhole[time.Time], "meta/turnover": fixture.WantWhole[time.Time],
	"meta/pass/": fixture.WantWhole[Pass], "meta/" + identityKey: fixture.WantWhole[string], "meta/" + relayKey: fixture.WantWhole[RelayState],
	"meta/" + machinePrefix: fixture.WantWhole[Machine], "meta/" + mirrorPrefix: fixture.WantWhole[string], "meta/" + orderPrefix: fixture.WantWhole[Order],
}

func TestFormat1OpensWhole(t *testing.T) {
	fixture.WantWholeLines[pausesFile](t, "off.json")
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
		testkit.Check(t, Open(filepath.Dir(path)).Update(func(tx *Tx) error {
			tx.Verify()
			return tx.bolt.ForEach(func(name []byte, b *bolt.Bucket) error {
				return b.ForEach(func(key, value []byte) error { check(string(name)+"/"+string(key), value); return nil })
			})
		}))
	}
	for prefix := range unseen {
		t.Errorf("the fixture has no %s", prefix)
	}
}

func TestAnAnswerThatFormat1HadQueuedStillArrives(t *testing.T) {
	dir := fixture.Copy(t)
	var orders []Order
	testkit.Check(t, Open(filepath.Join(dir, "hub/state")).View(func(tx *Tx) error {
		orders = tx.Orders(tx.Machines()[0].Key())
		return nil
	}))
	var mail []string
	testkit.Check(t, Open(filepath.Join(dir, "laptop/state")).Update(func(tx *Tx) error {
		for _, order := range orders {
			tx.Obey(order)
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
