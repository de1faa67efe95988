package agent

import (
	"context"
	"errors"
	"os"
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
	// Limit is set if that error is a usage limit whose end is known.
	Limit() cards.Limit
	// Wake asks for a turn whose prompt is WakePrompt.
	Wake(ctx context.Context) error
}

// Watch is Run for a Waker's background hook. It wakes the session whenever that is idle with mail,
// until the session or its client ends. It returns at once if the session already has a watcher.
func (h *Hook) Watch(ctx context.Context) error {
	client, ok := h.NewClient().(Waker)
	if !ok {
		return errors.New("this agent has no use for --watch")
	}
	cfg, _ := config.Load(h.Paths.Config) // The prompt hook, which runs beside this one, reports these two faults.
	in, err := h.read(client, cfg)
	if err != nil || in.Unattended || cards.CheckSessionID(in.Session) != nil {
		return nil
	}
	w := watcher{Engine: NewEngine(h.Paths.State, cfg), client: client, in: in}
	release, err := lockfile.Acquire(w.filesOf(in.Session).WatchLock(), 100*time.Millisecond)
	if errors.Is(err, lockfile.ErrBusy) {
		return nil
	}
	h.answered = true // The client reads nothing from this hook.
	if err == nil {
		defer release()
		err = w.watch(ctx)
	}
	if err != nil {
		h.log(h.news("beckon cannot wake this session", err))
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
	const poll, checkEvery = 250 * time.Millisecond, 10 * time.Second
	// wakeTimeout is how long the client may take over a wake-up, before another is not a double.
	const wakeTimeout = 30 * time.Second
	var (
		heard         string
		checked, woke time.Time
	)
	for parent := os.Getppid(); ctx.Err() == nil && os.Getppid() == parent; {
		time.Sleep(poll)
		rung := bell.Read(w.filesOf(w.in.Session).Bell())
		awaited := time.Since(woke) < wakeTimeout && w.Store.LastActivity(w.in.Session).Before(woke)
		if awaited || rung == heard && time.Since(checked) < checkEvery {
			continue
		}
		over, wake, err := w.check(rung != heard)
		checked = time.Now()
		switch {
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

// check stands in for the events that the client does not send.
func (w watcher) check(rung bool) (over, wake bool, err error) {
	var (
		session cards.Session
		known   bool
	)
	err = w.Store.View(func(tx *cards.Tx) error {
		session, known = tx.Session(w.in.Session)
		return nil
	})
	over = known && (!session.Ended.IsZero() || session.Client.Dead())
	if err != nil || over || !known {
		return over, false, err
	}
	respond := func(out Output, fault error) error {
		wake = out.Wake
		return fault
	}
	in := w.in
	if session.Working {
		in.Moment, in.Failure = Aborted, w.client.Failure()
		if in.Failure != "" {
			in.Limit = w.client.Limit()
			err = w.Handle(in, respond)
		}
	}
	if err == nil && rung && !session.NoWake {
		in.Moment, in.NoWake = BellChanged, false
		err = w.Handle(in, respond)
	}
	return false, wake, err
}
