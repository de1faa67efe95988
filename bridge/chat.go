// Package bridge is the router between the store and the owner's chats. It
// decides what to send and when, who may answer, and what a reply means.
package bridge

import (
	"context"
	"errors"
	"time"

	"beckon/cards"
)

// Chat is the owner's DM on one platform. Its errors never contain a token.
type Chat interface {
	Info() Info
	// Listen hands each event to receive, in order, until ctx ends or it fails with
	// ErrFatal. It confirms an event to the platform only after receive has succeeded.
	Listen(ctx context.Context, receive Receiver) error
	// CatchUp returns once Listen has handed over all that the platform held at the time of the call.
	CatchUp(ctx context.Context) error
	Send(ctx context.Context, m Message) (cards.Posted, error)
	Edit(ctx context.Context, id string, m Message) error
}

// Receiver stores an event's effect. For a tap it returns a few words to flash at the tapper.
type Receiver func(Inbound) (toast string, err error)

// Info describes a chat.
type Info struct {
	// Name is the platform as people know it. Mail names it as the source of an answer.
	Name string
	// Address differs for each bot and owner, and holds no secret.
	Address string
	// Owner is the only sender who may answer.
	Owner string
	// Limit is the longest text of a message, in UTF-16 units.
	Limit int
}

// Message is plain text with buttons. A chat must not read markup into it.
type Message struct {
	Text    string
	Buttons []cards.Button
	// Silent asks for no sound.
	Silent bool
}

// Inbound is the facts of a message or a tap. A chat reports them and judges nothing.
type Inbound struct {
	// ID is the same if the platform delivers the event again.
	ID     string
	Sender string
	// Direct means that it happened in the one-to-one chat between the bot and Sender.
	Direct bool
	// Relayed means that Sender did not type it there and then: a forward, or the work of a bot or a schedule.
	Relayed bool
	Edited  bool

	// Message is the one that was typed, or the one whose button was tapped.
	Message cards.Posted
	// Tap is set for a button, and Token is that button's data.
	Tap   bool
	Token string

	Text string
	// At is when it was typed, by the platform's clock, rounded down by at most a second.
	At time.Time
	// Reply is set if the text replies to a message.
	Reply *Quoted
}

// Quoted is the message that another replies to.
type Quoted struct {
	// Message is zero if it is in another chat.
	Message cards.Posted
	// Text is set only if the bot wrote it.
	Text string
}

// What a chat's error can wrap. Any other error is taken to be passing, and is retried.
var (
	// ErrFatal means that the chat cannot work until the person acts, as with a bad token.
	ErrFatal = errors.New("cannot continue")
	// ErrGone means that the message to edit no longer exists.
	ErrGone = errors.New("message is gone")
	// ErrRejected means that the platform refused this one message, and may take others.
	ErrRejected = errors.New("message rejected")
)

// RateLimitError is a platform asking for a pause.
type RateLimitError struct{ RetryAfter time.Duration }

func (e *RateLimitError) Error() string { return "rate limited for " + e.RetryAfter.String() }
