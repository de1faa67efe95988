package bridge

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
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
	return &chatRunner{router: r, chat: chat, info: chat.Info(), awake: r.wallClock(), reconnect: func() {}}
}

func (l *chatRunner) run(ctx context.Context, wake <-chan struct{}) error {
	group, running := errgroup.WithContext(ctx)
	group.Go(func() error {
		return l.router.keepRunning(running, "listen to "+l.info.Name, func() error { return l.listen(running) })
	})
	group.Go(func() error { return l.router.repeat(running, "send to "+l.info.Name, wake, newSender(l).drain) })
	group.Go(func() error { return l.router.repeat(running, "watch "+l.info.Name, nil, l.pulse) })
	err := group.Wait()

	l.mu.Lock()
	defer l.mu.Unlock()
	l.reconnect = nil
	if err != nil {
		l.lose(err.Error())
	} else {
		l.lose("`beckon serve` has stopped")
	}
	return err
}

func (l *chatRunner) listen(ctx context.Context) error {
	for ctx.Err() == nil {
		if err := l.listenOnce(ctx); err != nil {
			return err
		}
	}
	return nil
}

func (l *chatRunner) listenOnce(ctx context.Context) error {
	connected, reconnect := context.WithCancel(ctx)
	defer reconnect()
	l.mu.Lock()
	l.reconnect = reconnect
	l.mu.Unlock()
	return l.chat.Listen(connected, l)
}

func (l *chatRunner) failed() bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.reconnect == nil
}

func (l *chatRunner) pulse(context.Context) (time.Time, error) {
	l.noticeSleep()
	return time.Time{}, nil
}

// noticeSleep drops the connections after sleep, which are dead without knowing it. Otherwise it keeps the heartbeat.
func (l *chatRunner) noticeSleep() {
	l.mu.Lock()
	defer l.mu.Unlock()
	now := l.router.wallClock()
	switch slept := now.Sub(l.awake); {
	case l.reconnect == nil:
	case slept > sleepGap:
		l.router.Log.Info("woke from sleep; catching up with "+l.info.Name, "slept", slept.Round(time.Second))
		l.lose("the machine has just woken")
		l.reconnect()
	case l.receiving && now.Sub(l.recorded) >= heartbeat:
		l.record(func(_ Tx, link *Link) { link.Receiving, link.Heard, link.Problem = true, now, "" })
	}
	l.awake = now
}

// Report implements Inbox.
func (l *chatRunner) Report(problem error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	switch {
	case errors.Is(problem, ErrSkipped):
		l.noteSkipped(problem)
	case errors.Is(problem, ErrRival):
		l.record(l.noteRival)
	case problem != nil && problem.Error() != l.problem:
		l.router.Log.Warn("not receiving from "+l.info.Name+"; will try again", "error", problem)
		l.lose(problem.Error())
	case problem == nil && !l.receiving:
		l.router.Log.Info("receiving from " + l.info.Name)
		l.receiving, l.problem = true, ""
		l.record(l.noteReturn)
	}
}

func (l *chatRunner) lose(problem string) {
	wasReceiving, until := l.receiving, l.router.wallClock()
	if until.Sub(l.awake) > sleepGap {
		until = l.awake
	}
	l.receiving, l.problem = false, problem
	l.record(func(_ Tx, link *Link) {
		link.Receiving, link.Problem = false, problem
		if wasReceiving {
			link.Heard = until
		}
	})
}

// warnEvery keeps a bad connection from filling the DM with warnings.
const warnEvery = time.Hour

func (l *chatRunner) noteRival(tx Tx, link *Link) {
	if l.router.now().Sub(link.Rival) > time.Minute {
		l.router.Log.Warn(l.info.Name + ": " + ErrRival.Error())
		if l.router.now().Sub(link.Rival) > warnEvery {
			tx.AddNote(l.info.Address, Note{Text: "Warning: " + ErrRival.Error() + ".", Silent: true})
		}
		link.Rival = l.router.wallClock()
	}
}

// noteReturn warns of taps that the platform will have dropped, if there was anything to tap.
func (l *chatRunner) noteReturn(tx Tx, link *Link) {
	now := l.router.wallClock()
	hadButtons := func(c cards.Card) bool {
		post := tx.Post(l.info.Address, c.ID)
		return len(c.Options) > 0 && len(post.Messages) > 0 &&
			slices.ContainsFunc(c.Sent, func(d cards.Delivery) bool { return d.Via == l.info.Name && now.Sub(d.At) > l.info.TapLife })
	}
	l.noteLostTaps(tx, *link, now)
	gap := now.Sub(link.Heard)
	if !link.Heard.IsZero() && gap > l.info.TapLife && now.Sub(link.Warned) > warnEvery && slices.ContainsFunc(tx.OpenSince(link.Heard), func(c cards.Card) bool {
		return (c.Status == cards.StatusOpen || c.Status == cards.StatusExpired) && hadButtons(c)
	}) {
		link.Warned = now
		tx.AddNote(l.info.Address, Note{Silent: true, Text: fmt.Sprintf(
			"beckon was out of reach for up to %s, and may have missed taps in that time. If a card that you tapped does not show your answer, answer it again.", span(gap))})
	}
	link.Receiving, link.Heard, link.Problem = true, now, ""
}

func (l *chatRunner) record(edit func(Tx, *Link)) {
	l.recorded = l.router.wallClock()
	_ = updateStore(l.router.Store, func(tx Tx) error { // The sender reports a fault in the store, and the next heartbeat makes up for this.
		tx.EditLink(l.info.Address, func(link *Link) { edit(tx, link) })
		return nil
	})
}

// Reading implements Inbox.
func (l *chatRunner) Reading() (r Reading, err error) {
	const margin = time.Minute
	err = viewStore(l.router.Store, func(tx Tx) error {
		link := tx.Link(l.info.Address)
		r = Reading{Bookmark: link.Bookmark, Since: earliest(link.Since, l.router.wallClock()).Add(-margin)}
		for _, c := range slices.Backward(tx.OpenCards()) {
			for _, m := range tx.Post(l.info.Address, c.ID).Messages {
				r.Open = append(r.Open, m.ID)
			}
		}
		return nil
	})
	return r, err
}

// SaveBookmark implements Inbox.
func (l *chatRunner) SaveBookmark(bookmark string) error {
	return updateStore(l.router.Store, func(tx Tx) error {
		tx.EditLink(l.info.Address, func(link *Link) { link.Bookmark = bookmark })
		return nil
	})
}

// Knows implements Inbox.
func (l *chatRunner) Knows(message string) (known bool) {
	_ = viewStore(l.router.Store, func(tx Tx) error { // On a fault, the chat only looks the message up needlessly.
		_, known = tx.Resolve(l.info.Address, messageRef(message))
		return nil
	})
	return known
}

// Own implements Inbox.
func (l *chatRunner) Own(message Quoted) error {
	id, isCard := cardShownBy(message.Text)
	if !isCard {
		return nil
	}
	return updateStore(l.router.Store, func(tx Tx) error {
		isCopyOf(tx, l.info, id, message.Message)
		return nil
	})
}
