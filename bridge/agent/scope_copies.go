package agent

import (
	"errors"

	"beckon/internal/turn"
)

// tendCopies keeps the copies of dirty files only while the turn may still need them.
func (s *scopeCheck) tendCopies(wasIdle, isIdle bool) {
	moment := s.in.Moment
	switch {
	case !s.isMain():
	case moment == Ended:
		s.fail(s.turns().DropCopies())
	case (moment == Stopping || moment == Aborted) && isIdle && !s.in.Background:
		s.fail(s.turns().DropCopiesIfSettled())
	case moment == Called && wasIdle && !s.off: // Another tool's hook has turned the stop back.
		if t, err := s.turns().Load(); err == nil {
			t.CopyAgain()
		}
	}
}

// reopen goes on with the request, when a reply or a notification wakes the session.
func (s *scopeCheck) reopen(last *turn.Turn) error {
	if s.off || !last.LacksCopies() {
		return nil
	}
	if !last.Settled() {
		last.CopyAgain()
		return nil
	}
	ctx, cancel := gitContext()
	defer cancel()
	next, err := s.turns().Begin(ctx, last.Root, "")
	if next == nil {
		return err
	}
	next.Request, next.Read, next.LastWords = last.Request, last.Read, last.LastWords
	return errors.Join(err, next.Save())
}
