package relay

import (
	"testing"

	"beckon/bridge"
	"beckon/cards"
	"beckon/config"
)

func TestAnActInTheHubsDMCountsOnASpoke(t *testing.T) {
	_, hub, laptop := pair(t)
	away := func(want bool) func(*cards.Tx) bool {
		return func(tx *cards.Tx) bool {
			return bridge.NewQuiet(laptop.store, tx, config.Default().Notify).OwnerAway() == want
		}
	}
	laptop.do(func(tx *cards.Tx) { tx.RecordTyping("s1") })
	hub.dm.Type("status")
	laptop.await("the act", away(true))
	hub.dm.Type("back")
	laptop.await("the return", away(false))
	hub.dm.Type("away")
	laptop.await("the second act", away(true))

	laptop.do(func(tx *cards.Tx) { tx.RecordTyping("s1") })
	id := laptop.raise(question("Which database?"))
	laptop.await("a later word from the hub", func(tx *cards.Tx) bool {
		card, _ := tx.Card(id)
		return len(card.Sent) > 0
	})
	laptop.await("the prompt to stand", away(false))
}
