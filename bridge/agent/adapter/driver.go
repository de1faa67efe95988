package adapter

import (
	"context"
	"errors"
)

// Driver runs a client's sessions in that client's own background mode, where the desk can attach.
// Its errors are for the owner to read.
type Driver interface {
	// Start begins a session in a folder. It refuses one that the client does not trust.
	Start(ctx context.Context, dir, prompt string) (Stop, error)
	// Resume gives a prompt to a session that has ended. It asks the client first, and returns ErrLive if that has
	// it running. The client may make a copy, with an id of its own.
	Resume(ctx context.Context, s Session, prompt string) (Stop, error)
	// Compact has an idle session's context summarised, and returns once it has been, or with ErrUnfinished.
	Compact(ctx context.Context, s Session, instructions string) error
	// End ends a session that runs in the background.
	End(ctx context.Context, s Session) error
}

// Stop takes back a Start or a Resume.
type Stop func(context.Context) error

// What a Driver may find.
var (
	ErrLive       = errors.New("its client says that it is running elsewhere, and a second run would split it in two")
	ErrBusy       = errors.New("the session is at work; send it again once its turn has ended")
	ErrInTerminal = errors.New("the session runs in a terminal, where its client takes commands only from the keyboard")
	ErrUnfinished = errors.New("it has begun, and has not finished yet")
)

// Unsure is an error after which the client may have done what it was asked, or a part of it.
type Unsure struct{ Cause error }

func (u Unsure) Error() string { return u.Cause.Error() }

// Unwrap returns the cause.
func (u Unsure) Unwrap() error { return u.Cause }

// Session is one that has run before.
type Session struct {
	ID, Dir string
	// Launched means that a Driver has started or resumed it.
	Launched bool
}

// Host is how a Driver reaches its client. Hooks link every Driver, so the network's libraries stay behind this.
type Host interface {
	// Run runs the client's program with no shell, and returns what it printed.
	Run(ctx context.Context, dir, stdin string, args ...string) (stdout string, err error)
	// Dial opens a WebSocket on a Unix socket. It closes when ctx ends.
	Dial(ctx context.Context, socket string) (Conn, error)
}

// Conn carries JSON messages.
type Conn interface {
	WriteJSON(message any) error
	ReadJSON(message any) error
	Close() error
}
