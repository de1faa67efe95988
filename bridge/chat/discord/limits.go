package discord

import (
	"context"
	"sync"
	"time"

	"beckon/bridge"
)

// pace keeps to the pauses that Discord announces, since it blocks an address that is refused too often.
type pace struct {
	mu    sync.Mutex
	until map[string]time.Time // By action.
}

// anyAction is the key of a pause that holds for all.
const anyAction = ""

func (p *pace) hold(action string, pause time.Duration) {
	if pause <= 0 {
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.until == nil {
		p.until = map[string]time.Time{}
	}
	p.until[action] = time.Now().Add(pause)
}

// wait sits out a short pause, such as the one after every few messages, and leaves a long one to the caller.
func (p *pace) wait(ctx context.Context, action string) error {
	const short = 5 * time.Second
	p.mu.Lock()
	pause := max(time.Until(p.until[action]), time.Until(p.until[anyAction]))
	p.mu.Unlock()
	switch {
	case pause <= 0 || action == acknowledging: // Each tap has a limit of its own, and cannot wait.
		return nil
	case pause > short:
		return &bridge.RateLimitError{RetryAfter: wholeSeconds(pause)}
	}
	select {
	case <-time.After(pause):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func wholeSeconds(d time.Duration) time.Duration { return d.Truncate(time.Second) + time.Second }

// Discord resets a bot's token after 1000 logins in a day. These allow 488 connections,
// which is safe even if the library logs in twice on each, as it does when it is turned away.
const (
	loginBurst = 200
	loginEvery = 5 * time.Minute
)

// budget rations logins to the Gateway.
type budget struct {
	burst int

	mu sync.Mutex
	// debt is how long it would take, from the time at, to earn back the logins made.
	debt time.Duration
	at   time.Time
}

// wait returns how long it is until the next login is allowed.
func (b *budget) wait(now time.Time) time.Duration {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.repay(now)
	return max(b.debt-time.Duration(b.burst-1)*loginEvery, 0)
}

func (b *budget) spend(now time.Time) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.repay(now)
	b.debt += loginEvery
}

// repay goes by the wall clock, so that the time that the machine slept counts.
func (b *budget) repay(now time.Time) {
	now = now.Round(0)
	b.debt -= min(max(now.Sub(b.at), 0), b.debt)
	b.at = now
}
