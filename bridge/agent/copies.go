package agent

import (
	"context"
	"errors"

	"beckon/internal/turn"
)

// tendCopies keeps the copies of dirty files only while the turn may still need them.
func (v *visit) tendCopies(wasIdle bool) error {
	if v.in.Subagent != "" {
		return nil
	}
	isOver := (v.in.Moment == Stopping || v.in.Moment == Aborted) && !v.state.Working && !v.in.Background
	switch {
	case v.in.Moment == Ended:
		return v.keeper().DropCopies()
	case isOver:
		return v.keeper().DropCopiesIfSettled()
	case v.in.Moment == Called && wasIdle && !v.off: // Another tool's hook has turned the stop back.
		if t, err := v.keeper().Load(); err == nil {
			t.CopyAgain()
		}
	}
	return nil
}

// reopenTurn goes on with the request, when a reply or a notification wakes the session.
func (v *visit) reopenTurn(last *turn.Turn) error {
	if v.off || !last.LacksCopies() {
		return nil
	}
	if !last.Settled() {
		last.CopyAgain()
		return nil
	}
	ctx, cancel := context.WithTimeout(context.Background(), gitPatience)
	defer cancel()
	next, err := v.keeper().Begin(ctx, last.Root, "")
	if next == nil {
		return err
	}
	next.Request, next.LastWords = last.Request, last.LastWords
	return errors.Join(err, next.Save())
}
