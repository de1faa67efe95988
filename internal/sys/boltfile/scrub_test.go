package boltfile_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	bolt "go.etcd.io/bbolt"

	"beckon/internal/sys/boltfile"
)

func newFile(t testing.TB) boltfile.File {
	path := filepath.Join(t.TempDir(), "test.db")
	return boltfile.File{
		Path: path, Lock: path + ".lock", Timeout: time.Minute,
		Fill:    func(tx *bolt.Tx) error { _, err := tx.CreateBucket([]byte("b")); return err },
		Damaged: func(cause error) error { return cause },
	}
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func update(t testing.TB, f boltfile.File, change func(*bolt.Bucket)) {
	t.Helper()
	must(t, f.Transact(true, func(tx *bolt.Tx) error {
		change(tx.Bucket([]byte("b")))
		return tx.Commit()
	}))
}

func holds(t *testing.T, f boltfile.File, text string) bool {
	t.Helper()
	data, err := os.ReadFile(f.Path)
	must(t, err)
	return bytes.Contains(data, []byte(text))
}

// checkWhole fails unless the file is sound, and has exactly the wanted values.
func checkWhole(t *testing.T, f boltfile.File, want map[string]string) {
	t.Helper()
	must(t, f.Transact(true, func(tx *bolt.Tx) error {
		for err := range tx.Check() {
			t.Error(err)
		}
		bucket := tx.Bucket([]byte("b"))
		if got := bucket.Stats().KeyN; got != len(want) {
			t.Errorf("%d keys, want %d", got, len(want))
		}
		for key, value := range want {
			if string(bucket.Get([]byte(key))) != value {
				t.Errorf("the value of %s changed", key)
			}
		}
		return nil
	}))
}

func TestScrubLeavesOnlyLiveData(t *testing.T) {
	for _, freelist := range []bolt.FreelistType{bolt.FreelistArrayType, bolt.FreelistMapType} {
		f, random := newFile(t), rand.New(rand.NewPCG(1, 2))
		f.Freelist = freelist
		live, lingered := map[string]string{}, false
		for round := range 12 {
			var gone []string
			update(t, f, func(b *bolt.Bucket) {
				for step := range 30 {
					key := fmt.Sprint("key", random.IntN(60))
					if old, found := live[key]; found {
						gone = append(gone, old[:strings.Index(old, ">")+1])
					}
					if random.IntN(3) == 0 {
						delete(live, key)
						must(t, b.Delete([]byte(key)))
						continue
					}
					// From a few bytes to several pages.
					live[key] = strings.Repeat(fmt.Sprintf("<value %d %d>", round, step), 1<<random.IntN(11))
					must(t, b.Put([]byte(key), []byte(live[key])))
				}
			})
			for _, text := range gone {
				lingered = lingered || holds(t, f, text)
			}
			must(t, f.Scrub())
			for _, text := range gone {
				if holds(t, f, text) {
					t.Fatalf("%s is still in the file", text)
				}
			}
			checkWhole(t, f, live)
		}
		if !lingered {
			t.Error("there was never anything to scrub")
		}
	}
}

func TestScrubClearsACommitThatNeverEnded(t *testing.T) {
	f := newFile(t)
	update(t, f, func(b *bolt.Bucket) { must(t, b.Put([]byte("kept"), []byte("yes"))) })
	before, err := os.ReadFile(f.Path)
	must(t, err)
	update(t, f, func(b *bolt.Bucket) { must(t, b.Put([]byte("lost"), bytes.Repeat([]byte("<lost>"), 20000))) })
	// The meta pages are written last, so with the old ones back the file is as a crash leaves it.
	file, err := os.OpenFile(f.Path, os.O_WRONLY, 0)
	must(t, err)
	_, err = file.Write(before[:2*os.Getpagesize()])
	must(t, err)
	must(t, file.Close())

	must(t, f.Scrub())
	if holds(t, f, "<lost>") {
		t.Error("the text is still in the file")
	}
	checkWhole(t, f, map[string]string{"kept": "yes"})
}

func TestScrubReadsALongFreeList(t *testing.T) {
	const pageSize = 512 // It keeps the file small.
	f := newFile(t)
	db, err := bolt.Open(f.Path, 0o600, &bolt.Options{PageSize: pageSize})
	must(t, err)
	must(t, db.Update(f.Fill))
	must(t, db.Close())
	update(t, f, func(b *bolt.Bucket) {
		must(t, b.Put([]byte("big"), bytes.Repeat([]byte("<erased>"), 66000*pageSize/8)))
		must(t, b.Put([]byte("kept"), []byte("yes")))
	})
	update(t, f, func(b *bolt.Bucket) { must(t, b.Delete([]byte("big"))) })
	must(t, f.Scrub())
	if holds(t, f, "<erased>") {
		t.Error("the text is still in the file")
	}
	checkWhole(t, f, map[string]string{"kept": "yes"})
}

func TestScrubCreatesNothing(t *testing.T) {
	f := newFile(t)
	must(t, f.Scrub())
	if entries, _ := os.ReadDir(filepath.Dir(f.Path)); len(entries) > 0 {
		t.Errorf("it made %v", entries)
	}
}

func BenchmarkScrub(b *testing.B) {
	for _, mib := range []int{1, 64} {
		b.Run(fmt.Sprint(mib, "MiB"), func(b *testing.B) {
			f := newFile(b)
			update(b, f, func(bucket *bolt.Bucket) {
				for i := range mib << 10 {
					must(b, bucket.Put(fmt.Appendf(nil, "%08d", i), make([]byte, 1<<10)))
				}
			})
			for b.Loop() {
				b.StopTimer()
				update(b, f, func(bucket *bolt.Bucket) { must(b, bucket.Put([]byte("key"), []byte("value"))) })
				b.StartTimer()
				must(b, f.Scrub())
			}
		})
	}
}
