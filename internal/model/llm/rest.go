package llm

import (
	"context"
	"time"
)

// Patiently wraps background work that is tried often, so that after a failure it rests, for longer each time. The result is for one goroutine.
func Patiently(work func(context.Context) error) func(context.Context) error {
	var (
		rest  time.Duration
		until time.Time
	)
	return func(ctx context.Context) error {
		if time.Now().Before(until) {
			return nil
		}
		err := work(ctx)
		if rest = min(max(2*rest, 5*time.Second), time.Hour); err == nil {
			rest = 0
		}
		until = time.Now().Add(rest)
		return err
	}
}
