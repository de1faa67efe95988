package llm

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"time"

	"github.com/natefinch/atomic"

	"beckon/internal/sys/lockfile"
)

// errBudget means that a request would go past the day's tokens, and was not sent.
var errBudget = errors.New("today's model.daily_tokens are used up")

// A budget is shared by all processes. A request is charged its worst case first, so a crash or a race cannot overspend.
type budget struct {
	path  string
	limit int
}

type ledger struct {
	Version int    `json:"version"`
	Day     string `json:"day"`
	Tokens  int    `json:"tokens"`
}

func (b budget) spend(tokens int, now time.Time) error {
	return b.update(now, func(l *ledger) error {
		if l.Tokens += tokens; l.Tokens > b.limit {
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
	release, err := lockfile.Acquire(b.path+".lock", 3*time.Second)
	if err != nil {
		return err
	}
	defer release()
	var l ledger
	data, err := os.ReadFile(b.path)
	if err == nil {
		err = json.Unmarshal(data, &l)
	}
	switch today := now.Format(time.DateOnly); {
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		return fmt.Errorf("read %s: %w; remove it to start today's count again", b.path, err)
	case l.Version > 1:
		return fmt.Errorf("%s was written by a newer beckon; upgrade this one", b.path)
	case l.Day != today:
		l = ledger{Version: 1, Day: today}
	}
	if err := change(&l); err != nil {
		return err
	}
	if data, err = json.Marshal(l); err != nil {
		return err
	}
	return atomic.WriteFile(b.path, bytes.NewReader(data))
}
