package records

import (
	"testing"
	"time"

	"beckon/internal/state"
	"beckon/internal/test/testkit"
)

func TestAnUnreadableRecordIsKeptWhenItsPlaceIsNeeded(t *testing.T) {
	file := File{Dir: state.Dir(t.TempDir()), Clock: time.Now}
	testkit.Check(t, file.Transact(true, func(tx *Tx) error {
		tx.write(func() error { return tx.set(Meta, "count/x", []byte("{oops")) })
		return nil
	}))
	testkit.Check(t, file.Transact(true, func(tx *Tx) error {
		tx.Count("x")
		kept := tx.Keys(Meta, keptPrefix, "")
		if len(kept) != 1 {
			t.Fatalf("kept %q", kept)
		}
		if data, _ := Get[[]byte](tx, Meta, keptPrefix+kept[0]); string(data) != "{oops" {
			t.Errorf("kept %q", data)
		}
		return nil
	}))
}
