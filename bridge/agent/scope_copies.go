package agent

import (
	"errors"
	"slices"

	"beckon/cards"
	"beckon/internal/turn"
)

// tendCopies keeps the copies of dirty files only while the turn may still need them.
func (s *scopeCheck) tendCopies(wasIdle, isIdle bool) {
	moment := s.in.Moment
	switch {
	case !s.isMain():
	case moment == Ended:
		s.fail(s.turns().DropCopies())
	case (moment == Stopping || moment == Aborted || moment == WakeFailed) && isIdle && !s.in.Background:
		s.fail(s.turns().DropCopiesIfSettled())
	case moment == Called && wasIdle && !s.off: // Another tool's hook has turned the stop back.
		if t, err := s.turns().Load(); err == nil {
			t.CopyAgain()
		}
	}
}

// startsOtherWork reports whether the owner's words have woken the session. That turn's report must not repeat the
// last, while a Send back goes on with the same work.
func (s *scopeCheck) startsOtherWork(last *turn.Turn) bool {
	isSentBack := func(l cards.Letter) bool { return l.Kind == cards.MailSentBack }
	return s.in.Moment == WakePrompt && last.Fault == "" && !slices.ContainsFunc(s.store.mailbox, isSentBack)
}

// reopen goes on with the request, when a reply or a notification wakes the session.
func (s *scopeCheck) reopen(last *turn.Turn) error {
	if s.off || !last.LacksCopies() && !s.startsOtherWork(last) {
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
