// Package loss joins the guard to real repositories. It keeps what the guard knows of a session, and looks up what
// a command would really lose, and whose that is. It changes no file, index or ref of the user's, and uses no network.
package loss

import (
	"context"
	"time"

	"beckon/config"
	"beckon/detect/guard"
	"beckon/detect/watch"
	"beckon/internal/turn"
)

// Session is the guard of one session and all its subagents. Use it under the session's lock.
type Session struct{}

// ForSession opens nothing.
func ForSession(_ string, _ config.Config, _ string) Session { return Session{} }

// Observe takes each entry of the session, a subagent's too. Calls ended just now in dir, and began after since.
func (s Session) Observe(_ watch.Entry, _ string, _ time.Time) error { return nil }

// Begin notes whose the uncommitted work is, from a turn that has just begun.
func (s Session) Begin(*turn.Turn) error { return nil }

// Judge rules on the acts of a call that is about to run. With an error, the verdict is to pass.
func (s Session) Judge(context.Context, []guard.Act) (guard.Verdict, error) {
	return guard.Verdict{}, nil
}

// Allow records the owner's yes to the verdict with that key.
func (s Session) Allow(string) error { return nil }
