package relay

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"maps"
	"sync"
	"time"

	"github.com/nats-io/nats.go"

	"beckon/cards"
)

const (
	// partBytes is small enough that an answer behind one part waits only a moment, even on a slow line.
	partBytes = 128 << 10
	// trustFor is how long a file that has crossed is taken to be there still.
	trustFor = 30 * time.Minute
	// giveUpFor lets what waited for a failed file go on without it. If the file is sent again later, it is tried anew.
	giveUpFor = 20 * time.Second
)

// A peer is the spoke at one end of a crossing, whichever way the file goes.
type peer struct{ name, run string }

type crossing struct {
	peer peer
	file string
}

// A ferry carries files over one link, beside all else and with no transaction. A card or an order waits until its
// files are across, so those stay the only record of what is owed. The receiver says how much it has, and gets the
// next part, so a cut or a restart costs one part at most.
type ferry struct {
	End
	link *link
	// subject is where to write for a peer, and accepts says whether a crate is for this end.
	subject func(name string) string
	accepts func(peer) bool
	// landed fires when a trip has ended, whether or not its file is across.
	landed chan struct{}

	stop    context.CancelFunc
	stopped <-chan struct{}
	work    sync.WaitGroup
	// rations belongs to the goroutine that unloads.
	rations map[string]ration

	mu sync.Mutex
	// settled has until when each file counts as across.
	settled map[crossing]time.Time
	trips   map[peer]trip
}

// A trip is one try at sending one file.
type trip struct {
	id      string
	answers chan cargo
}

// start has the ferry work until close. It outlasts the request to stop, since a spoke still delivers then.
func (f *ferry) start(crates <-chan *nats.Msg) {
	ctx, stop := context.WithCancel(context.Background())
	f.stop, f.stopped = stop, ctx.Done()
	f.landed = make(chan struct{}, 1)
	f.settled, f.trips = map[crossing]time.Time{}, map[peer]trip{}
	f.work.Go(func() {
		for {
			select {
			case <-f.stopped:
				return
			case m := <-crates:
				f.take(m)
			}
		}
	})
}

func (f *ferry) close() {
	f.stop()
	f.work.Wait()
}

// across reports whether there is no more to wait for with these files. If there is, it sees that a trip is under way.
// A file that has been given up counts as across, and the other end then tells the owner that it is missing.
func (f *ferry) across(to peer, files ...cards.File) bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, file := range files {
		if time.Now().Before(f.settled[crossing{to, file.ID}]) {
			continue
		}
		if _, busy := f.trips[to]; !busy {
			t := trip{id: rand.Text(), answers: make(chan cargo, 1)}
			f.trips[to] = t
			f.work.Go(func() { f.endTrip(to, file, f.carry(to, t, file)) })
		}
		return false
	}
	return true
}

var errNoAnswer = errors.New("the other machine does not answer")

func (f *ferry) endTrip(to peer, file cards.File, err error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	delete(f.trips, to)
	now := time.Now()
	maps.DeleteFunc(f.settled, func(_ crossing, until time.Time) bool { return now.After(until) })
	switch {
	case err == nil:
		f.settled[crossing{to, file.ID}] = now.Add(trustFor)
	case !errors.Is(err, errNoAnswer):
		f.settled[crossing{to, file.ID}] = now.Add(giveUpFor)
		f.Log.Warn("a file could not cross the relay", "machine", to.name, "error", err)
	}
	select {
	case f.landed <- struct{}{}:
	default:
	}
}

// carry begins with no bytes, which only asks how many the other end has.
func (f *ferry) carry(to peer, t trip, file cards.File) error {
	part := cargo{Run: to.run, Trip: t.id, File: file.ID, Size: file.Size}
	for range 2 * (file.Size/partBytes + 2) { // Enough to begin again once, if a crash had spoiled what was there.
		answer, err := f.exchange(to, t, part)
		switch {
		case err != nil:
			return err
		case answer.Refusal != "":
			return fmt.Errorf("it was refused: %.200q", answer.Refusal)
		case answer.Offset >= file.Size:
			return nil
		}
		part.Offset = max(answer.Offset, 0)
		part.Data, err = f.Store.ReadPart(file, part.Offset, partBytes)
		if err != nil {
			return err
		}
	}
	return errors.New("it never arrived whole")
}

func (f *ferry) exchange(to peer, t trip, part cargo) (cargo, error) {
	_ = f.send(to, part) // If the link has broken, this ferry is about to be closed.
	select {
	case answer := <-t.answers:
		return answer, nil
	case <-f.stopped:
	case <-time.After(f.timeout()):
	}
	return cargo{}, errNoAnswer
}

func (f *ferry) send(to peer, c cargo) error {
	return f.link.Publish(f.subject(to.name), encode(crate{Cargo: c, Version: version}))
}
