package cards_test

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"beckon/cards"
)

// With only the page, no outbox does that for it.
func TestADeadlineRingsTheServer(t *testing.T) {
	dir := t.TempDir()
	card := question("")
	card.Deadline = time.Now().Add(time.Hour)
	store{cards.Open(dir), t}.raise(card)
	if _, err := os.Stat(filepath.Join(dir, "bell", "serve")); err != nil {
		t.Error(err)
	}
}
