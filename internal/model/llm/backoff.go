package llm

import (
	"context"
	"time"
)

// WithBackoff wraps background work that is tried often, so that after a failure it pauses, for longer each time.
// The result is for one goroutine.
func WithBackoff(work func(context.Context) error) func(context.Context) error {
	var (
		pause time.Duration
		until time.Time
	)
	return func(ctx context.Context) error {
		if time.Now().Before(until) {
			return nil
		}
		err := work(ctx)
		if err == nil {
			pause = 0
		} else {
			pause = min(max(2*pause, 5*time.Second), time.Hour)
		}
		until = time.Now().Add(pause)
		return err
	}
}
