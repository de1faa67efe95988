package bridge

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"beckon/cards"
)

const (
	// sleepGap is a jump of the wall clock, between two sweeps, that can only mean that the machine slept.
	sleepGap = sweepEvery + 5*time.Second
	// heartbeat is how often a healthy chat is recorded as such.
	heartbeat = 30 * time.Second
)

// A chatRunner is one chat as the router runs it. It is the chat's Inbox, and keeps the record of its health.
type chatRunner struct {
	router *Router
	chat   Chat
	info   Info
	// filesDue wakes the uploader. limitedUntil is the end of the latest rate limit, which binds both senders.
	filesDue     chan struct{}
	limitedUntil atomic.Pointer[time.Time]

	mu        sync.Mutex
	receiving bool
	problem   string
	// awake is the latest sweep, by the wall clock: Go's own clock stands still during sleep.
	awake, recorded time.Time
	// reconnect drops the chat's connections. It is nil once the chat has failed for good.
	reconnect    context.CancelFunc
	denials      int
	denialsSince time.Time
}

func newChatRunner(r *Router, chat Chat) *chatRunner {
	cr := &chatRunner{router: r, chat: chat, info: chat.Info(), awake: r.wallClock(), reconnect: func() {}}
	cr.filesDue = make(chan struct{}, 1)
	cr.limitedUntil.Store(&time.Time{})
	return cr
}

// wakes has a channel for each of a chat's tasks, which fires when the store may have changed.
type wakes struct{ messages, intake <-chan struct{} }

func (cr *chatRunner) run(ctx context.Context, wake wakes) error {
	group, running := errgroup.WithContext(ctx)
	group.Go(func() error {
		return cr.router.keepRunning(running, "listen to "+cr.info.Name, func() error { return cr.listen(running) })
	})
	repeat := func(name string, wake <-chan struct{}, work task) {
		group.Go(func() error { return cr.router.repeat(running, name+" "+cr.info.Name, wake, work) })
	}
	repeat("send to", wake.messages, newSender(cr).drain)
	repeat("send files to", cr.filesDue, newUploader(cr).drain)
	repeat("take in from", wake.intake, cr.takeIn)
	repeat("watch", nil, cr.pulse)
	err := group.Wait()

	cr.mu.Lock()
	defer cr.mu.Unlock()
	cr.reconnect = nil
	if err != nil {
		cr.lose(err.Error())
	} else {
		cr.lose("`beckon serve` has stopped")
	}
	return err
}

func (cr *chatRunner) listen(ctx context.Context) error {
	for ctx.Err() == nil {
		if err := cr.listenOnce(ctx); err != nil {
			return err
		}
	}
	return nil
}

func (cr *chatRunner) listenOnce(ctx context.Context) error {
	connected, reconnect := context.WithCancel(ctx)
	defer reconnect()
	cr.mu.Lock()
	cr.reconnect = reconnect
	cr.mu.Unlock()
	return cr.chat.Listen(connected, cr)
}

func (cr *chatRunner) failed() bool {
	cr.mu.Lock()
	defer cr.mu.Unlock()
	return cr.reconnect == nil
}

func (cr *chatRunner) pulse(context.Context) (time.Time, error) {
	cr.noticeSleep()
	return time.Time{}, nil
}

// noticeSleep drops the connections after sleep, which are dead without knowing it. Otherwise it keeps the heartbeat.
func (cr *chatRunner) noticeSleep() {
	cr.mu.Lock()
	defer cr.mu.Unlock()
	now := cr.router.wallClock()
	switch slept := now.Sub(cr.awake); {
	case cr.reconnect == nil:
	case slept > sleepGap:
		cr.router.Log.Info("woke from sleep; catching up with "+cr.info.Name, "slept", slept.Round(time.Second))
		cr.lose("the machine has just woken")
		cr.reconnect()
	case cr.receiving && now.Sub(cr.recorded) >= heartbeat:
		cr.record(func(_ Tx, link *Link) { link.Receiving, link.Heard, link.Problem = true, now, "" })
	}
	cr.awake = now
}

// Report implements Inbox.
func (cr *chatRunner) Report(problem error) {
	cr.mu.Lock()
	defer cr.mu.Unlock()
	switch {
	case errors.Is(problem, ErrSkipped):
		cr.recordSkipped(problem)
	case errors.Is(problem, ErrRival):
		cr.record(func(tx Tx, link *Link) { cr.recordRival(tx, link, problem) })
	case problem != nil && problem.Error() != cr.problem:
		cr.router.Log.Warn("not receiving from "+cr.info.Name+"; will try again", "error", problem)
		cr.lose(problem.Error())
	case problem == nil && !cr.receiving:
		cr.router.Log.Info("receiving from " + cr.info.Name)
		cr.receiving, cr.problem = true, ""
		cr.record(cr.recordReturn)
	}
}

func (cr *chatRunner) lose(problem string) {
	wasReceiving, until := cr.receiving, cr.router.wallClock()
	if until.Sub(cr.awake) > sleepGap {
		until = cr.awake
	}
	cr.receiving, cr.problem = false, problem
	cr.record(func(_ Tx, link *Link) {
		link.Receiving, link.Problem = false, problem
		if wasReceiving {
			link.Heard = until
		}
	})
}

// warnEvery keeps a bad connection from filling the DM with warnings.
const warnEvery = time.Hour

func (cr *chatRunner) recordRival(tx Tx, link *Link, problem error) {
	if cr.router.now().Sub(link.Rival) > time.Minute {
		cr.router.Log.Warn(cr.info.Name + ": " + problem.Error())
		if cr.router.now().Sub(link.Rival) > warnEvery {
			tx.AddNote(cr.info.Address, Note{Text: "Warning: " + problem.Error() + ".", Silent: true})
		}
		link.Rival = cr.router.wallClock()
	}
}

// recordReturn warns of taps that the platform will have dropped, if there was anything to tap.
func (cr *chatRunner) recordReturn(tx Tx, link *Link) {
	now := cr.router.wallClock()
	hadButtons := func(c cards.Card) bool {
		post := tx.Post(cr.info.Address, c.ID)
		isTooOld := func(d cards.Delivery) bool { return d.Via == cr.info.Name && now.Sub(d.At) > cr.info.TapLife }
		return len(c.Options) > 0 && len(post.Messages) > 0 && slices.ContainsFunc(c.Sent, isTooOld)
	}
	couldBeTapped := func(c cards.Card) bool {
		return (c.Status == cards.StatusOpen || c.Status == cards.StatusExpired) && hadButtons(c)
	}
	cr.recordLostTaps(tx, *link, now)
	gap := now.Sub(link.Heard)
	wasGoneLong := !link.Heard.IsZero() && gap > cr.info.TapLife
	mayWarn := now.Sub(link.Warned) > warnEvery
	if wasGoneLong && mayWarn && slices.ContainsFunc(tx.OpenSince(link.Heard), couldBeTapped) {
		link.Warned = now
		warning := fmt.Sprintf("beckon was out of reach for up to %s, and may have missed taps in that time. "+
			"If a card that you tapped does not show your answer, answer it again.", span(gap))
		tx.AddNote(cr.info.Address, Note{Silent: true, Text: warning})
	}
	link.Receiving = true
	link.Heard = now
	link.Problem = ""
}

func (cr *chatRunner) record(edit func(Tx, *Link)) {
	cr.recorded = cr.router.wallClock()
	// The sender reports a fault in the store, and the next heartbeat makes up for this.
	_ = updateStore(cr.router.Store, func(tx Tx) error {
		tx.EditLink(cr.info.Address, func(link *Link) { edit(tx, link) })
		return nil
	})
}
