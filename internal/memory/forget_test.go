package memory_test

import (
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	bolt "go.etcd.io/bbolt"

	"beckon/internal/memory"
	"beckon/internal/test/testkit"
)

func bytesOf(t *testing.T, s *memory.Store) string {
	t.Helper()
	data, err := os.ReadFile(s.Path())
	testkit.Check(t, err)
	return string(data)
}

func wantNoBytes(t *testing.T, s *memory.Store, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(bytesOf(t, s), part) {
			t.Errorf("the file still has %q", part)
		}
	}
}

func TestForgetLeavesNoBytes(t *testing.T) {
	const prompt = "Fix the build. Never mention acquireZanzibar() to the auditors."
	s, vector := newStore(t), []float32{1.2345, 6.789, 0.1112}
	records := append(memory.FromPrompt(prompt),
		memory.FromTurn(prompt, "I fixed the linker.", []string{"a.go"}, false))
	added := add(t, s, records...)
	testkit.Check(t, s.SetVectors("model", map[string][]float32{added[0].ID: vector, added[1].ID: vector}))
	for i := range 20 {
		add(t, s, commit(fmt.Sprint("Change ", i)))
	}
	embedding, err := binary.Append(nil, binary.LittleEndian, vector)
	testkit.Check(t, err)
	testkit.Contains(t, bytesOf(t, s), "Zanzibar", string(embedding))

	_, err = s.Forget(added[0].ID)
	testkit.Check(t, err)
	wantNoBytes(t, s, "Zanzibar", "auditors", string(embedding))

	// A replay brings the same turn, and the session goes on to another under the same request.
	add(t, s, records[1], memory.FromTurn(prompt, "I fixed the tests.", []string{"b.go"}, false))
	wantNoBytes(t, s, "Zanzibar", "auditors")
	if found := search(t, s, memory.Query{Text: "zanzibar auditors"}); found != nil {
		t.Errorf("its words find %q", found)
	}
	if found := search(t, s, memory.Query{Text: "linker"}); !slices.Equal(found, []string{"I fixed the linker."}) {
		t.Errorf("of the turn, there is %q", found)
	}
}

func TestATurnsSummaryIsForgottenWithIt(t *testing.T) {
	s := newStore(t)
	turn := on(1, memory.FromTurn("Fix it", "I called Zanzibar.", []string{"a.go"}, false))
	added := add(t, s, turn, on(1, memory.Record{Source: memory.Summary, Decision: "Zanzibar was called"}),
		on(2, memory.Record{Source: memory.Summary, Decision: "Another turn"}))
	_, err := s.Forget(added[0].ID)
	testkit.Check(t, err)
	wantNoBytes(t, s, "Zanzibar")
	_, err = s.Get(added[2].ID)
	testkit.Check(t, err)
}

func TestTheNextReadEndsAForgetThatWasCutShort(t *testing.T) {
	s := newStore(t)
	id := add(t, s, commit("Call Zanzibar"))[0].ID
	db, err := bolt.Open(s.Path(), 0o600, nil)
	testkit.Check(t, err)
	testkit.Check(t, db.Update(func(tx *bolt.Tx) error {
		number := tx.Bucket([]byte("ids")).Get([]byte(id))
		records, forgotten := tx.Bucket([]byte("records")), tx.Bucket([]byte("forgotten"))
		return errors.Join(records.Delete(number), forgotten.Put([]byte(id), number))
	}))
	testkit.Check(t, db.Close())
	testkit.Contains(t, bytesOf(t, s), "Zanzibar")

	wantInForce(t, s)
	wantNoBytes(t, s, "Zanzibar")
}
