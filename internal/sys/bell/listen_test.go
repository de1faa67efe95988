package bell

import (
	"path/filepath"
	"testing"
	"time"

	"beckon/internal/test/testkit"
)

func TestEachListenerHearsEachRing(t *testing.T) {
	path := filepath.Join(t.TempDir(), "bell")
	listeners := []*Listener{Listen(path), Listen(path)}
	for range 3 { // The first ring makes the file.
		since, heard := Read(path), make(chan string)
		for _, l := range listeners {
			go func() {
				l.Await(t.Context(), since, time.Hour)
				heard <- Read(path)
			}()
		}
		select {
		case <-heard:
			t.Fatal("a listener returned before the ring")
		case <-time.After(20 * time.Millisecond):
		}
		testkit.Check(t, Ring(path))
		for range listeners {
			select {
			case <-heard:
			case <-time.After(time.Minute):
				t.Fatal("a listener missed the ring")
			}
		}
	}
	for _, l := range listeners {
		l.Close()
	}
}
