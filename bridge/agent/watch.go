package agent

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"time"

	"beckon/cards"
	"beckon/config"
	"beckon/internal/sys/bell"
	"beckon/internal/sys/lockfile"
)

// Waker is a client that cannot watch a bell, but can run a hook in the background and be woken from outside.
type Waker interface {
	Client
	// Failure returns the error that ended the session's last turn, if no hook was told of one.
	Failure() string
	// Wake asks for a turn whose prompt is Woken.
	Wake(ctx context.Context) error
}

// Watch is Run for a Waker's background hook. It wakes the session whenever that is idle with mail,
// until the session or its client ends. It returns at once if the session already has a watcher.
func (h *Hook) Watch(ctx context.Context) error {
	client, ok := h.Client.(Waker)
	if !ok {
		return errors.New("this agent has no use for --watch")
	}
	cfg, _ := config.Load(h.Paths.Config) // The prompt hook, which runs beside this one, reports these two faults.
	in, err := h.read(cfg)
	if err != nil || in.Unattended || cards.CheckSessionID(in.Session) != nil {
		return nil
	}
	w := watcher{Engine: NewEngine(h.Paths.State, cfg), client: client, in: in}
	release, err := lockfile.Acquire(filepath.Join(w.Store.SessionDir(in.Session), "watch.lock"), 100*time.Millisecond)
	if errors.Is(err, lockfile.ErrBusy) {
		return nil
	}
	if h.answered = true; err == nil {
		defer release()
		err = w.watch(ctx)
	}
	if err != nil {
		h.report("beckon cannot wake this session", err)
		_ = w.Store.Update(func(tx *cards.Tx) error { // The fault has been logged, and may be the store's.
			tx.EditSession(in.Session, func(s *cards.Session) { s.NoWake = true })
			return nil
		})
	}
	return err
}

type watcher struct {
	*Engine
	client Waker
	in     Input
}

func (w watcher) watch(ctx context.Context) error {
	const poll, lookEvery = 250 * time.Millisecond, 10 * time.Second
	// wakePatience is how long the client may take over a wake-up, before another is not a double.
	const wakePatience = 30 * time.Second
	var (
		heard        string
		looked, woke time.Time
	)
	for parent := os.Getppid(); ctx.Err() == nil && os.Getppid() == parent; {
		time.Sleep(poll)
		rung := bell.Read(w.Store.SessionBell(w.in.Session))
		awaited := time.Since(woke) < wakePatience && w.Store.LastActivity(w.in.Session).Before(woke)
		if awaited || rung == heard && time.Since(looked) < lookEvery {
			continue
		}
		over, wake, err := w.look(rung != heard)
		switch looked = time.Now(); {
		case errors.Is(err, cards.ErrUnusable):
			return err
		case err != nil: // A busy store or session. The ring stands, so this is tried again.
			continue
		case over:
			return nil
		case wake:
			woke = time.Now()
			if err := w.client.Wake(ctx); err != nil {
				return err
			}
		}
		heard = rung
	}
	return nil
}

// look stands in for the events that the client does not send.
func (w watcher) look(rung bool) (over, wake bool, err error) {
	var (
		session cards.Session
		known   bool
	)
	err = w.Store.View(func(tx *cards.Tx) error {
		session, known = tx.Session(w.in.Session)
		return nil
	})
	if over = known && (!session.Ended.IsZero() || session.Client.Dead()); err != nil || over || !known {
		return over, false, err
	}
	respond := func(out Output, fault error) error {
		wake = out.Wake
		return fault
	}
	in := w.in
	if session.Working {
		if in.Moment, in.Failure = Aborted, w.client.Failure(); in.Failure != "" {
			err = w.Handle(in, respond)
		}
	}
	if in.Moment, in.NoWake = Rung, session.NoWake; err == nil && rung && !session.NoWake {
		err = w.Handle(in, respond)
	}
	return false, wake, err
}
