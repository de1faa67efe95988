package bridge

import (
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"beckon/internal/records"
	"beckon/internal/sys/text"
)

const (
	// partWait is how long the next part of a paste or an album is waited for.
	partWait = 2 * time.Second
	// partGap is the most time between two such parts, by the platform's dates.
	partGap = 5 * time.Second
	// mostPartsJoined bounds one record. What follows goes as a message of its own.
	mostPartsJoined = 100
)

// A held message waits in its chat's queue: for its next part, for its files, or behind another.
// The platform has been told that it arrived, so the queue is in the store.
type held struct {
	// In is the first part's event, without its words and files.
	In    Inbound    `json:"in"`
	Parts []part     `json:"parts"`
	Files []heldFile `json:"files,omitempty"`
	// Until is set while another part may come. Last is when the latest one was typed.
	Until time.Time `json:"until,omitzero"`
	Last  time.Time `json:"last,omitzero"`
	// Joint goes before the words of the next part.
	Joint string `json:"joint,omitempty"`
	// Partial means that the owner has chosen to send it without a file.
	Partial bool `json:"partial,omitempty"`
	// Unseen means that it is known only from an edit, so its first words may or may not have been acted on.
	Unseen bool `json:"unseen,omitempty"`
	// Queued is when it joined the queue. It undoes no stop or revoke that came later.
	Queued time.Time `json:"queued,omitzero"`

	// key is its place in the queue. words are kept apart, so that they can be wiped.
	key, words string
}

// A part is one of the platform's messages, and where its words lie in the whole.
type part struct {
	Message string `json:"message"`
	Start   int    `json:"start"`
	End     int    `json:"end"`
}

// maySplit reports whether words are long enough to be a part of a paste that the owner's app has cut.
// Telegram's cuts at a paragraph, which may be as early as half of the limit.
func (i Info) maySplit(words string) bool { return text.Len(words) >= i.Limit/2 }

// add appends one of the platform's messages.
func (h *held) add(in Inbound, words string, chat Info, now time.Time) {
	if h.words == "" {
		words = strings.TrimLeftFunc(words, unicode.IsSpace)
	} else if words != "" {
		h.words += h.Joint
	}
	h.Parts = append(h.Parts, part{Message: in.Message.ID, Start: len(h.words), End: len(h.words) + len(words)})
	h.words += words
	for _, file := range in.Files {
		h.Files = append(h.Files, heldFile{Attachment: file})
	}
	h.Last, h.Until, h.Joint = in.At, time.Time{}, jointAfter(in.Text, chat)
	if !in.Edited && (in.Album != "" || chat.maySplit(in.Text)) {
		h.Until = now.Add(partWait)
	}
}

// jointAfter stands for the white space at which a paste was cut, and which the platform has dropped.
// A part that is as long as can be was cut at none.
func jointAfter(words string, chat Info) string {
	endsInSpace := strings.TrimRight(words, " \t\n") != words
	if endsInSpace || text.Len(words) == chat.Limit || utf8.RuneCountInString(words) == chat.Limit {
		return ""
	}
	return "\n"
}

// goesOnIn reports whether a message is the next part. Only the first may show what was replied to.
func (h held) goesOnIn(in Inbound) bool {
	sameAim := in.Reply == nil || h.In.Reply != nil && in.Reply.Message.ID == h.In.Reply.Message.ID
	switch {
	case h.Until.IsZero() || in.Edited || in.Topic != h.In.Topic || !sameAim:
		return false
	case len(h.Parts) >= mostPartsJoined:
		return false
	case in.Album != "" || h.In.Album != "":
		return in.Album == h.In.Album
	}
	return len(in.Files) == 0 && in.At.Sub(h.Last) <= partGap
}

func (h held) isReady() bool {
	return h.Until.IsZero() && !slices.ContainsFunc(h.Files, heldFile.isAwaited)
}

func heldPrefix(chat string) string { return "intake/" + chat + "/" }

// heldIn returns a chat's queue, oldest first.
func (tx Tx) heldIn(chat string) (queue []held) {
	db := tx.Records()
	for _, number := range db.Keys(records.Meta, heldPrefix(chat), "") {
		key := heldPrefix(chat) + number
		if h, found := records.Get[held](db, records.Meta, key); found {
			h.key, h.words = key, db.Typed(key, "")
			queue = append(queue, h)
		}
	}
	return queue
}

// hold stores a message. One that is new to the queue goes to its end.
func (tx Tx) hold(chat string, h held) {
	db := tx.Records()
	if h.key == "" {
		h.key = fmt.Sprintf("%s%020d", heldPrefix(chat), db.Count("intake"))
		h.Queued = db.Now
	}
	records.Put(db, records.Meta, h.key, h)
	db.PutTyped(h.key, h.words)
	db.RingServer()
}

func (tx Tx) dropHeld(h held) {
	if h.key != "" {
		tx.Records().Delete(records.Meta, h.key)
		tx.Records().DropTyped(h.key)
	}
}
