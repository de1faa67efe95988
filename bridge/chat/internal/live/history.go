package live

import (
	"context"
	"errors"
	"time"

	"beckon/bridge"
	"beckon/internal/sys/contain"
)

// readHistory alone moves the bookmark, so an event from the socket can never carry it past a gap.
func (l *Listener) readHistory(ctx context.Context, inbox bridge.Inbox) error {
	poll := time.NewTicker(pollEvery)
	defer poll.Stop()
	for read := time.Now(); ; {
		select {
		case <-ctx.Done():
			return nil
		case <-l.wake:
		case <-poll.C:
			if from, err := inbox.Reading(); err == nil && len(from.Open) == 0 && l.isUp() &&
				time.Since(read) < idlePollEvery {
				continue
			}
		}
		read = time.Now()
		if err := l.readUntilDone(ctx, inbox); err != nil {
			return err
		}
	}
}

func (l *Listener) readUntilDone(ctx context.Context, inbox bridge.Inbox) error {
	l.mu.Lock()
	l.begun, l.next = append(l.begun, l.next), make(chan struct{})
	l.mu.Unlock()

	for pauses := bridge.Backoff(); ; {
		wasUp := l.isUp()
		err := contain.Run(func() error { return l.read(ctx, inbox) })
		switch {
		case err == nil:
			l.finish()
			if wasUp && l.isUp() {
				inbox.Report(nil)
			}
			return nil
		case ctx.Err() != nil:
		case errors.Is(err, bridge.ErrFatal):
			return err
		default:
			inbox.Report(err)
		}
		if !pause(ctx, pauses, err) {
			return nil
		}
	}
}

func (l *Listener) read(ctx context.Context, inbox bridge.Inbox) error {
	from, err := inbox.Reading()
	if err != nil {
		return err
	}
	bookmark, err := l.source.History(ctx, inbox, from)
	if err != nil || bookmark == from.Bookmark {
		return err
	}
	return inbox.SaveBookmark(bookmark)
}

func (l *Listener) finish() {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, done := range l.begun {
		close(done)
	}
	l.begun = nil
}

func (l *Listener) isUp() bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.up
}
