package bridge

import (
	"context"
	"errors"
	"io"
)

// StyleKind is a way of showing text. The kinds are all the formatting that a chat may apply.
type StyleKind string

// The kinds of style.
const (
	Bold   StyleKind = "bold"
	Italic StyleKind = "italic"
	Strike StyleKind = "strike"
	// Code lies within one line, and contains no other style.
	Code StyleKind = "code"
	// Block is whole lines in fixed width. It overlaps no other style, and is never folded away.
	Block StyleKind = "block"
	// Quote is whole lines, set off as someone else's. It may contain any style but a Block or a Quote.
	Quote StyleKind = "quote"
)

// Style formats Text[Start:End] of a message. Styles come in order of Start, outer ones first, and never cross.
type Style struct {
	Kind  StyleKind `json:"kind"`
	Start int       `json:"start"`
	End   int       `json:"end"`
	// Language names a Block's syntax, in letters and digits.
	Language string `json:"language,omitempty"`
}

// FileChat is a Chat that carries files.
type FileChat interface {
	// SendFile sends a file, with a caption that has no buttons. Where the platform names no message, Posted is zero.
	SendFile(ctx context.Context, file Upload, caption Message) (Posted, error)
	// Download writes a received file, from the platform's own hosts alone. Past most bytes it gives ErrTooLarge.
	// ErrGone, ErrRejected and ErrUnavailable are final too. After any error, a part may have been written.
	Download(ctx context.Context, file Attachment, to io.Writer, most int64) error
}

// Upload is a file for the owner.
type Upload struct {
	Name    string
	Content []byte
	// Image asks for it to be shown as a picture.
	Image bool
}

// Attachment is a file that came with a message. Nothing in it is trusted, and none of it has been fetched.
type Attachment struct {
	// Ref is all that the chat needs to download it, also after a restart. It holds no token.
	Ref  string `json:"ref"`
	Name string `json:"name,omitempty"`
	// Type is the media type that the platform gives, and Size is zero if it gives none.
	Type string `json:"type,omitempty"`
	Size int64  `json:"size,omitempty"`
	// Voice marks a voice note.
	Voice bool `json:"voice,omitempty"`
}

// TopicChat is a Chat whose DM can be divided into topics.
type TopicChat interface {
	// OpenTopic makes one, or gives ErrUnavailable if this bot has none.
	OpenTopic(ctx context.Context, name string) (topic string, err error)
}

// What the errors of files and topics can wrap. Neither is a fault of the chat, which goes on.
var (
	// ErrUnavailable means that the bot is not set up for this one feature. The error says what to change.
	ErrUnavailable = errors.New("not set up")
	// ErrTooLarge means that a file is over a limit.
	ErrTooLarge = errors.New("the file is too large")
)
