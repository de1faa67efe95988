package bridge

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"beckon/cards"
	"beckon/internal/sys/text"
)

// A heldFile is one that came with a held message. It is awaited until it is kept, heard or has a problem.
type heldFile struct {
	Attachment
	Kept *cards.File `json:"kept,omitempty"`
	// Heard means that it is a voice note, whose transcript has been added to the message's words.
	Heard bool `json:"heard,omitempty"`
	// Problem says why it cannot be passed on. Final means that no other try can help.
	Problem string `json:"problem,omitempty"`
	Final   bool   `json:"final,omitempty"`
	// Tries counts the downloads that have failed, and Next is when to make another.
	Tries int       `json:"tries,omitempty"`
	Next  time.Time `json:"next,omitzero"`
}

func (f heldFile) isAwaited() bool { return f.Kept == nil && !f.Heard && f.Problem == "" }

func (f heldFile) hasFailed() bool { return f.Problem != "" }

func (f heldFile) String() string {
	if f.Voice {
		return "Your voice note"
	}
	return "The file “" + text.ClipMiddle(text.Line(cmp.Or(f.Name, "with no name")), labelLen) + "”"
}

func tooLarge() string { return fmt.Sprintf("it is over the limit of %d MB", cards.MaxFileSize>>20) }

// unpack takes a message's files in hand, and shows what was heard.
func (e inboundTx) unpack(h held) inboundTx {
	e.cargo = cargo{Partial: h.Partial}
	if h.In.Reply != nil {
		e.cargo.Selected = h.In.Reply.Part
	}
	for _, f := range h.Files {
		e.cargo.Spoken = e.cargo.Spoken || f.Heard
		if f.Kept != nil {
			e.cargo.Files = append(e.cargo.Files, *f.Kept)
		}
	}
	if e.cargo.Spoken {
		e.queue(Note{Text: "Heard in your voice note:", More: []Piece{{Kind: Said, Text: e.words}}})
	}
	return e
}

// askWithout keeps a message that lacks a file. Its words may mean something else alone, so the owner decides.
func (e inboundTx) askWithout(h held) {
	var lines []string
	for _, f := range h.Files {
		if f.hasFailed() {
			lines = append(lines, f.String()+" was not passed on: "+strings.TrimRight(f.Problem, ".")+".")
		}
	}
	hasRest := e.words != "" || len(lines) < len(h.Files)
	canRetry := slices.ContainsFunc(h.Files, func(f heldFile) bool { return f.hasFailed() && !f.Final })
	if !hasRest && !canRetry {
		e.say("", strings.Join(lines, "\n"))
		return
	}
	if hasRest {
		lines = append(lines, "The rest of your message is kept.")
	}
	q := e.choiceOver(&h, strings.Join(lines, "\n")+"\n", "", e.words)
	if canRetry {
		q.offer("Try again", Target{Action: tryAgain})
	}
	if hasRest {
		q.offer("Send the rest without it", Target{Action: sendWithout})
	}
	q.ask()
}

// takeAgain puts such a message back in the queue, with its failed files either awaited again or left out.
func (e inboundTx) takeAgain(h held, action, words string) (receipt string) {
	h.words, receipt = words, "Trying again."
	if action == sendWithout {
		h.Files, h.Partial = slices.DeleteFunc(h.Files, heldFile.hasFailed), true
		receipt = "You chose to send the rest without it."
	}
	for i, f := range h.Files {
		if f.hasFailed() && !f.Final {
			h.Files[i] = heldFile{Attachment: f.Attachment}
		}
	}
	h.Parts = e.fate.Parts
	e.tx.hold(e.chat.Address, h)
	return receipt
}
