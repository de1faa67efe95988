package relay

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/nats-io/nats.go"

	"beckon/bridge"
	"beckon/config"
)

// Hub is the end on the machine that holds the bot. It implements bridge.Relay.
type Hub struct {
	End
	Notify config.Notify
	// Fetch brings into the store all that the chats hold.
	Fetch func(context.Context)

	claim   hubClaim
	seats   map[string]*seat  // By name.
	rations map[string]ration // By name.
	// ferry is the present link's, and fileRations is its own.
	ferry       *ferry
	fileRations map[string]ration
	// fetched gets each seat's request to catch up, once it is met.
	fetched  chan fetch
	fetching sync.WaitGroup
}

type fetch struct {
	name, run string
	number    int
}

// CatchUp implements bridge.Relay. What the owner says reaches a hub through its own chats.
func (h *Hub) CatchUp(context.Context) error { return nil }

// Run implements bridge.Relay.
func (h *Hub) Run(ctx context.Context, wake <-chan struct{}) error {
	h.claim = hubClaim{Version: version, Run: rand.Text(), Name: h.Config.Name}
	h.seats = map[string]*seat{}
	h.rations, h.fileRations = map[string]ration{}, map[string]ration{}
	h.fetched = make(chan fetch)
	ctx, cancel := context.WithCancel(ctx)
	defer h.fetching.Wait()
	defer cancel()
	err := update(h.Store, func(tx Tx) error {
		tx.EditRelay(func(s *bridge.RelayState) { s.Up, s.Problem = false, "" })
		for _, m := range tx.Machines() {
			if m.Online { // It has a few beats' time to show that it still is, so that a restart edits no message.
				h.seats[m.Name] = &seat{name: m.Name, identity: m.Identity, heard: time.Now()}
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	return h.keepLinked(ctx, hubInbox, func(l *link) error { return h.serve(ctx, l, wake) }, func(problem error) {
		h.record(func(tx Tx) {
			tx.EditRelay(func(s *bridge.RelayState) { s.Up, s.Problem = false, problem.Error() })
			h.vacateSilent(tx)
		})
	})
}

func (h *Hub) serve(ctx context.Context, l *link, wake <-chan struct{}) error {
	claims, err := l.listen(claimSubject)
	if err != nil {
		return err
	}
	if err := h.settle(ctx, l, claims); err != nil {
		return err
	}
	beats, crates, err := l.listenApart(beatSubject("*"))
	if err != nil {
		return err
	}
	isSpoke := func(p peer) bool { return config.IsMachineName(p.name) && p.name != h.Config.Name }
	h.ferry = &ferry{End: h.End, link: l, subject: downlinkSubject, accepts: isSpoke, rations: h.fileRations}
	h.ferry.start(crates)
	defer h.ferry.close()
	feed, err := h.openFeed(ctx, l)
	if err != nil {
		return err
	}
	defer feed.stop()
	h.Log.Info("the relay is up, with this machine as its hub", "name", h.Config.Name)
	h.record(func(tx Tx) { tx.EditRelay(func(s *bridge.RelayState) { s.Up, s.Problem = true, "" }) })
	for name := range h.seats {
		_ = l.Publish(downlinkSubject(name), encode(downlink{Version: version})) // Its next beat comes anyway.
	}

	tick := time.NewTicker(h.beat())
	defer tick.Stop()
	for {
		var in arrivals
		select {
		case <-ctx.Done():
			return nil
		case err = <-l.broken:
		case <-feed.ended:
			err = errors.New("the reading of the stream was ended")
		case m := <-claims:
			err = h.contest(l, m)
		case <-tick.C:
			err = errors.Join(l.Publish(claimSubject, encode(h.claim)), feed.check(ctx))
		case f := <-h.fetched:
			if s := h.seats[f.name]; s != nil && s.run == f.run {
				s.caughtUp = f.number
				s.fetching = false
				s.owed = true
			}
		case m := <-beats:
			in.beats = append(in.beats, m)
		case m := <-feed.messages:
			in.news = append(in.news, m)
		case <-h.ferry.landed:
		case <-wake:
		}
		if err == nil {
			in.beats, in.news = withWaiting(in.beats, beats), withWaiting(in.news, feed.messages)
			err = h.step(ctx, l, in)
		}
		if err != nil {
			return err
		}
	}
}

// withWaiting adds what has already arrived, so that a burst shares one write to the disk.
func withWaiting[T any](got []T, more <-chan T) []T {
	for range len(more) {
		got = append(got, <-more)
	}
	return got
}

// settle gives another hub a moment to object, before this one takes any machine's news.
func (h *Hub) settle(ctx context.Context, l *link, claims <-chan *nats.Msg) error {
	const moment = 300 * time.Millisecond
	if err := errors.Join(l.Publish(claimSubject, encode(h.claim)), l.FlushTimeout(h.timeout())); err != nil {
		return err
	}
	for over := time.After(moment); ; {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case err := <-l.broken:
			return err
		case m := <-claims:
			if err := h.contest(l, m); err != nil {
				return err
			}
		case <-over:
			h.claim.Settled = true
			return nil
		}
	}
}

// contest answers another hub's claim. Both come to the same verdict, with no clock.
func (h *Hub) contest(l *link, m *nats.Msg) error {
	switch other, err := decode[hubClaim](m.Data); {
	case err != nil || other.Run == "":
		h.record(func(tx Tx) {
			h.drop(tx, "another hub", errors.New("it is not a claim that this beckon can read"))
		})
		return nil
	case other.Run == h.claim.Run:
		return nil
	case h.claim.yieldsTo(other):
		return fmt.Errorf("%w: this relay already has a hub, %.40q, "+
			"and two hubs would each get only some of the cards; "+
			"remove the chat's table from this machine's config, or stop that one", bridge.ErrFatal, other.Name)
	}
	h.Log.Warn("a second hub tried to join the relay, and was told to stop")
	return l.Publish(claimSubject, encode(h.claim))
}
