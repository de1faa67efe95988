package cards

import (
	"os"
	"strings"
	"testing"

	"beckon/internal/sys/proc"
	"beckon/internal/test/testkit"
)

func TestForgetClearsATask(t *testing.T) {
	const used = "never call Zanzibar"
	store := Open(t.TempDir())
	testkit.Check(t, store.Update(func(tx *Tx) error {
		tx.RegisterSession(Origin{Session: "s1", Task: "Fix it, and " + used}, proc.Process{}, false)
		return nil
	}))

	_, err := store.Forget(Said{Quote: used})
	testkit.Check(t, err)

	data, err := os.ReadFile(store.file.Dir.Cards())
	testkit.Check(t, err)
	if strings.Contains(string(data), used) || !strings.Contains(string(data), "Fix it, and "+Forgotten) {
		t.Error("only the rest of the task should be left")
	}
}
