package llm

import (
	"errors"
	"fmt"
	"time"

	"beckon/internal/state"
	"beckon/internal/sys/lockfile"
)

// errBudget means that a request would go past the day's tokens, and was not sent.
var errBudget = errors.New("today's model.daily_tokens are used up")

// A budget is shared by all processes.
// A request is charged its worst case first, so a crash or a race cannot overspend.
type budget struct {
	path  string
	limit int
}

const ledgerVersion = 1

type ledger struct {
	state.Format
	Day    string `json:"day"`
	Tokens int    `json:"tokens"`
}

func (b budget) spend(tokens int, now time.Time) error {
	return b.update(now, func(l *ledger) error {
		l.Tokens += tokens
		if l.Tokens > b.limit {
			return errBudget
		}
		return nil
	})
}

func (b budget) correct(tokens int, now time.Time) error {
	return b.update(now, func(l *ledger) error {
		l.Tokens = max(l.Tokens+tokens, 0)
		return nil
	})
}

func (b budget) update(now time.Time, change func(*ledger) error) error {
	release, err := lockfile.Acquire(b.path+state.LockSuffix, 3*time.Second)
	if err != nil {
		return err
	}
	defer release()
	var l ledger
	err = state.Load(b.path, ledgerVersion, &l)
	if errors.Is(err, state.ErrNewer) {
		return err
	}
	if err != nil {
		return fmt.Errorf("%w; remove it to start today's count again", err)
	}
	if today := now.Format(time.DateOnly); l.Day != today {
		l = ledger{Day: today}
	}
	if err := change(&l); err != nil {
		return err
	}
	return state.Save(b.path, ledgerVersion, &l)
}
