package cards

import (
	"os"
	"strings"
	"testing"

	"beckon/internal/sys/proc"
	"beckon/internal/test/testkit"
)

func TestForgetClearsTasksAndButtonsThatWereUsed(t *testing.T) {
	const chat, used, waiting = "chat", "never call Zanzibar", "never call Timbuktu"
	store := Open(t.TempDir())
	testkit.Check(t, store.Update(func(tx *Tx) error {
		put(tx, chatsBucket, chat, Link{})
		tx.Attend(Origin{Session: "s1", Task: "Fix it, and " + used}, proc.Process{}, false)
		tx.Bind(chat, "first", Target{Held: &Held{ID: "1", Text: used}})
		tx.Bind(chat, "second", Target{Held: &Held{ID: "2", Text: waiting}})
		tx.FirstSight(chat, "held/1")
		return nil
	}))

	_, err := store.Forget(Said{Quote: used}, Said{Quote: waiting})
	testkit.Check(t, err)

	data, err := os.ReadFile(store.path())
	testkit.Check(t, err)
	if strings.Contains(string(data), used) || !strings.Contains(string(data), waiting) {
		t.Error("only the words that still wait for a tap should be left")
	}
}
