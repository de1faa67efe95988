package history

import (
	"testing"
	"time"

	"beckon/cards"
)

func TestAForgottenQuoteLeavesTheRestOfItsTurn(t *testing.T) {
	const quote = "always use <quux> for \"invoices\"\nand for orders"
	dir := t.TempDir()
	if err := RecordTurn(dir, "s1", Turn{Request: "Remember: " + quote, Answer: "Noted."}); err != nil {
		t.Fatal(err)
	}
	if err := Forget(dir, quote, ""); err != nil {
		t.Fatal(err)
	}
	got := Turns(dir, "s1", time.Now(), 1)
	if len(got) != 1 || got[0].Request != "Remember: "+cards.Forgotten || got[0].Answer != "Noted." {
		t.Errorf("got %+v", got)
	}
}
