package cards_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	bolt "go.etcd.io/bbolt"

	"beckon/bridge"
	"beckon/cards"
	"beckon/internal/sys/lockfile"
	"beckon/internal/test/testkit"
)

func TestAnUnusableFileIsNamedAndLeftAlone(t *testing.T) {
	rewrite := func(change func([]byte) []byte) func(string) error {
		return func(path string) error {
			data, err := os.ReadFile(path)
			return errors.Join(err, os.WriteFile(path, change(data), 0o600))
		}
	}
	edit := func(change func(*bolt.Tx) error) func(string) error {
		return func(path string) error {
			db, err := bolt.Open(path, 0o600, nil)
			if err != nil {
				return err
			}
			return errors.Join(db.Update(change), db.Close())
		}
	}
	headers := 2 * os.Getpagesize()
	for name, c := range map[string]struct {
		spoil func(path string) error
		want  string
	}{
		"garbage":   {rewrite(func([]byte) []byte { return []byte("not a database") }), "damaged"},
		"cut short": {rewrite(func(b []byte) []byte { return b[:headers] }), "damaged"},
		"overwritten": {rewrite(func(b []byte) []byte {
			return append(b[:headers], bytes.Repeat([]byte{0xAB}, len(b)-headers)...)
		}), "damaged"},
		"not ours":  {edit(func(tx *bolt.Tx) error { return tx.DeleteBucket([]byte("meta")) }), "damaged"},
		"no bucket": {edit(func(tx *bolt.Tx) error { return tx.DeleteBucket([]byte("cards")) }), "damaged"},
		"newer": {edit(func(tx *bolt.Tx) error {
			return tx.Bucket([]byte("meta")).Put([]byte("version"), []byte("99"))
		}), "upgrade beckon"},
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			path := filepath.Join(dir, "cards.db")
			store{cards.Open(dir), t}.raise(question(""))
			testkit.Check(t, c.spoil(path))
			before, _ := os.ReadFile(path)

			_, err := cards.Open(dir).Raise(question(""))
			testkit.Contains(t, fmt.Sprint(err), path, c.want)
			if after, _ := os.ReadFile(path); !errors.Is(err, cards.ErrUnusable) || !bytes.Equal(before, after) {
				t.Errorf("got %v; the file is unchanged: %v", err, bytes.Equal(before, after))
			}
			if lockfile.Held(path) {
				t.Error("the file is still locked, so every other process would wait for it")
			}
		})
	}
}

// With these pages listed as free, bbolt panics in the commit, and can panic again in the rollback.
func TestAFreeListThatNamesPagesInUseHangsNothing(t *testing.T) {
	dir := t.TempDir()
	path, size := filepath.Join(dir, "cards.db"), os.Getpagesize()
	s, draft := store{cards.Open(dir), t}, question("")
	draft.Summary = strings.Repeat("x", size/3) // Enough for the cards to have a page of their own.
	s.raise(draft)

	var root, list int
	db, err := bolt.Open(path, 0o600, nil)
	testkit.Check(t, err)
	testkit.Check(t, errors.Join(db.View(func(tx *bolt.Tx) error {
		for root = int(tx.Cursor().Bucket().Root()); ; list++ {
			if page, err := tx.Page(list); err != nil || page.Type == "freelist" {
				return err
			}
		}
	}), db.Close()))
	data, err := os.ReadFile(path)
	testkit.Check(t, err)
	const countAt, idsAt = 10, 16
	page := data[list*size:]
	count := binary.NativeEndian.Uint16(page[countAt:])
	binary.NativeEndian.PutUint16(page[countAt:], count+2)
	binary.NativeEndian.PutUint64(page[idsAt+8*count:], uint64(root))
	binary.NativeEndian.PutUint64(page[idsAt+8*count+8:], uint64(list))
	testkit.Check(t, os.WriteFile(path, data, 0o600))

	for range 50 { // Where it panics depends on the order of a map.
		if _, err := s.Raise(question("")); !errors.Is(err, cards.ErrUnusable) || lockfile.Held(path) {
			t.Fatalf("got %v; the file is still locked: %v", err, lockfile.Held(path))
		}
	}
}

func TestAStoreThatCannotBeLookedAtIsNotReplaced(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "cards.db")
	testkit.Check(t, os.Symlink("cards.db", path)) // A loop stands in for a disk's error.
	_, err := cards.Open(dir).Raise(question(""))
	if _, gone := os.Readlink(path); err == nil || errors.Is(err, cards.ErrUnusable) || gone != nil {
		t.Errorf("got %v, and for the link %v", err, gone)
	}
}

func TestNoSecretStaysInTheFile(t *testing.T) {
	const secret = "see postgres://app:hunter2@db and 123:our-bot"
	dir := t.TempDir()
	s := store{cards.Open(dir, "123:our-bot"), t}
	id := s.raise(cards.Card{
		Title: secret, Summary: secret, Facts: []string{secret}, Default: "a", Origin: cards.Origin{Task: secret},
		Options: []cards.Option{{Key: "a", Label: secret, Consequence: secret}},
	})
	testkit.Check(t, s.write(id, secret))
	s.do(func(tx *cards.Tx) {
		tx.SetOutcome(id, secret)
		bridge.Extend(tx).AddNote("chat", bridge.Note{Text: secret})
		parked := bridge.Extend(tx).Park("parked", "tell", secret)
		bridge.Extend(tx).Bind("chat", "ref", bridge.Target{Parked: &parked})
		bridge.Extend(tx).Unpark("chat", parked)
		tx.PickUp(id + ".1")
	})
	file, _ := os.ReadFile(filepath.Join(dir, "cards.db"))
	kept := bytes.Contains(file, []byte("postgres://app:"))
	if !kept || bytes.Contains(file, []byte("hunter2")) || bytes.Contains(file, []byte("our-bot")) {
		t.Error("the file lacks the text, or holds a secret")
	}
}

func TestAPanicInATransactionLeavesTheStoreFree(t *testing.T) {
	dir := t.TempDir()
	defer func() { // As the page's server does, which then goes on.
		if cause := recover(); cause != "a bug" || lockfile.Held(filepath.Join(dir, "cards.lock")) {
			t.Errorf("the panic was %v, or the store is still locked", cause)
		}
	}()
	_ = cards.Open(dir).Update(func(*cards.Tx) error { panic("a bug") })
}
