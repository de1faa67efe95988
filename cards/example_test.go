package cards_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"time"

	"beckon/cards"
)

// A program raises a card and waits for the answer. To reach the owner's DM,
// open config.Locate().State instead, where `beckon serve` looks.
func Example() {
	dir, err := os.MkdirTemp("", "cards")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)
	store := cards.Open(dir)

	card, err := store.Raise(cards.Card{
		Title: "Ship the migration now?",
		Facts: []string{"The rollback is untested"},
		Options: []cards.Option{
			{Key: "ship", Label: "Ship it", Consequence: "live in two minutes"},
			{Key: "hold", Label: "Hold", Consequence: "waits for review"},
		},
		Default:  "hold",
		Deadline: time.Now().Add(time.Hour),
	})
	if err != nil {
		log.Panic(err)
	}

	go func(id string) { // This stands in for the owner's tap.
		_ = store.Update(func(tx *cards.Tx) error {
			_, err := tx.Choose(id, "ship", "Telegram")
			return err
		})
	}(card.ID)

	card, err = store.Await(context.Background(), card.ID)
	if err != nil {
		log.Panic(err)
	}
	fmt.Println(card.Status, card.Answer.Option)
	// Output: answered ship
}
