// Package bridge is the router between the store and the owner's chats. It
// decides what to send and when, who may answer, and what a reply means.
package bridge

import (
	"context"
	"errors"
	"time"

	"github.com/cenkalti/backoff/v5"
)

// Chat is the owner's DM on one platform. Its errors never contain a token.
type Chat interface {
	Info() Info
	// Check tries the chat's tokens, and returns the bot's name. It does not listen.
	Check(ctx context.Context) (bot string, err error)
	// Listen hands each event to the inbox, until ctx ends or it fails with ErrFatal. It
	// reconnects by itself, and confirms an event to the platform only after the inbox has it.
	Listen(ctx context.Context, inbox Inbox) error
	// CatchUp returns once Listen has handed over all that the platform held at the time of the call.
	CatchUp(ctx context.Context) error
	Send(ctx context.Context, m Message) (Posted, error)
	Edit(ctx context.Context, id string, m Message) error
}

// Inbox is the router, as a listening chat sees it. It is safe for concurrent use.
type Inbox interface {
	// Receive stores an event's effect. For a tap it may return a few words to flash at the tapper.
	Receive(Inbound) (toast string, err error)
	// Report says that events are arriving (nil), or why they are not. ErrRival and ErrSkipped change neither.
	Report(problem error)
	// Reading says how much of the chat's history is of interest.
	Reading() (Reading, error)
	// SaveBookmark records that the history has been received up to there.
	SaveBookmark(string) error
	// Knows reports whether the router can tell what a message of the bot's is about from its id.
	Knows(message string) bool
	// Own is given each message of the bot's own in history, since one may be from a send that seemed to fail.
	Own(Quoted) error
}

// InboxFunc is an Inbox that takes events as they come, and keeps no record of health or history.
type InboxFunc func(Inbound) (toast string, err error)

// Receive implements Inbox.
func (f InboxFunc) Receive(in Inbound) (toast string, err error) { return f(in) }

// Report implements Inbox.
func (InboxFunc) Report(error) {}

// Reading implements Inbox.
func (InboxFunc) Reading() (Reading, error) { return Reading{Since: time.Now().Add(-time.Minute)}, nil }

// SaveBookmark implements Inbox.
func (InboxFunc) SaveBookmark(string) error { return nil }

// Knows implements Inbox.
func (InboxFunc) Knows(string) bool { return false }

// Own implements Inbox.
func (InboxFunc) Own(Quoted) error { return nil }

// Reading is where to start in a chat's history.
type Reading struct {
	// Bookmark is empty the first time. Then nothing is wanted that came before both
	// Since, which is by this machine's clock, and the messages in Open.
	Bookmark string
	Since    time.Time
	// Open has the messages of the open cards, newest first.
	Open []string
}

// Info describes a chat.
type Info struct {
	// Name is the platform as people know it. Mail names it as the source of an answer.
	Name string
	// Address differs for each bot and owner, and holds no secret.
	Address string
	// Owner is the only sender who may answer.
	Owner string
	// Limit is the longest text of a message.
	Limit int
	// Size measures text against Limit as the platform will, once it is escaped. By default it counts UTF-16 units.
	Size func(string) int
	// Fits, if set, reports whether the platform takes a message with its Styles applied.
	Fits func(Message) bool
	// UploadLimit is the largest file that it sends, in bytes.
	UploadLimit int64
	// TapLife is how long the platform keeps a tap while nobody listens.
	TapLife time.Duration
	// Toasts means that it can flash words at a tapper, Silence that it can send
	// without a sound, and History that it can read back what it has sent.
	Toasts, Silence, History bool
}

// Message is plain text with buttons. A chat must not read markup into it, and formats only what Styles name.
type Message struct {
	Text    string
	Styles  []Style
	Buttons []Button
	// Topic is one that OpenTopic gave. If it is gone, the message goes to the DM itself.
	Topic string
	// Silent asks for no sound. On an edit it says how the message was sent.
	Silent bool
	// Key is the same when a send is tried again, for a platform that can then avoid a duplicate.
	Key string
}

// Posted is a message that the chat is known to hold.
type Posted struct {
	ID string `json:"id"`
	// Order grows with each message in the chat, whoever wrote it.
	Order int64 `json:"order"`
}

// Button is a label, and the token that comes back when it is tapped.
type Button struct {
	Label string `json:"label"`
	Token string `json:"token"`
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
	// Edited means that Text is new words for Message. Each edit has an ID of its own.
	// What was typed and then edited while nobody listened may come as an edit alone.
	Edited bool

	// Message is the one that was typed, or the one whose button was tapped.
	Message Posted
	// Tap is set for a button, and Token is that button's data.
	Tap   bool
	Token string

	// Text is the words or the caption. A link whose words hide its address has that after them, in brackets.
	Text  string
	Files []Attachment
	// Album is the same for messages that were sent as one group of files.
	Album string
	// Topic is the one that it was typed in, if any.
	Topic string
	// At is when it was typed, by this machine's clock, to within about a second.
	At time.Time
	// Reply is set if the text replies to a message.
	Reply *Quoted
}

// Quoted is the message that another replies to.
type Quoted struct {
	// Message is zero if it is in another chat.
	Message Posted
	// Text is set only if the bot wrote it.
	Text string
	// Part is the stretch of it that the owner selected, if any.
	Part string
}

// What a chat's error can wrap. Any other error is taken to be passing, and is retried.
var (
	// ErrFatal means that the chat cannot work until the person acts, as with a bad token.
	ErrFatal = errors.New("cannot continue")
	// ErrRival means that another program listens with the same token.
	ErrRival = errors.New("another program is listening with this bot's token, " +
		"and can take replies away from beckon; stop it, or give beckon its own bot")
	// ErrSkipped means that one event could not be read, and was passed over.
	ErrSkipped = errors.New("it was skipped")
	// ErrGone means that the message to edit no longer exists.
	ErrGone = errors.New("message is gone")
	// ErrRejected means that the platform refused this one message, and may take others.
	ErrRejected = errors.New("message rejected")
)

// Backoff returns the pauses to make between tries after a passing error.
func Backoff() *backoff.ExponentialBackOff {
	pauses := backoff.NewExponentialBackOff()
	pauses.InitialInterval, pauses.MaxInterval = 250*time.Millisecond, 15*time.Second
	return pauses
}

// RateLimitError is a platform asking for a pause.
type RateLimitError struct{ RetryAfter time.Duration }

func (e *RateLimitError) Error() string { return "rate limited for " + e.RetryAfter.String() }
