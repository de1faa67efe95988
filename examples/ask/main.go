// Command ask shows a Go program asking its owner before it does something costly.
// With `beckon serve` running the card reaches the DM; `beckon answer` works either way.
package main

import (
	"context"
	"fmt"
	"log"
	"time"

	"beckon/cards"
	"beckon/config"
)

func main() {
	store := cards.Open(config.Locate().State)
	card, err := store.Raise(cards.Card{
		Title: "Rebuild the search index now?",
		Facts: []string{"Search is down for about ten minutes"},
		Options: []cards.Option{
			{Key: "now", Label: "Rebuild now", Consequence: "a short outage"},
			{Key: "tonight", Label: "Tonight", Consequence: "stale results until then"},
		},
		Default:  "tonight",
		Deadline: time.Now().Add(15 * time.Minute),
	})
	if err != nil {
		log.Fatal(err)
	}
	if card, err = store.Await(context.Background(), card.ID); err != nil {
		log.Fatal(err)
	}
	if card.Status == cards.StatusCancelled {
		log.Fatal("the owner cancelled the question")
	}
	fmt.Println("rebuilding:", card.Answer.Option)
}
