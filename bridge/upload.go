package bridge

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"beckon/cards"
	"beckon/internal/sys/text"
)

func newUploader(cr *chatRunner) *sender {
	s := newSender(cr)
	s.uploads = true
	s.pauses.MaxInterval = time.Minute // Each try may be many megabytes.
	return s
}

func (cr *chatRunner) wakeUploader() {
	select {
	case cr.filesDue <- struct{}{}:
	default:
	}
}

func (n Note) isUpload() bool { return n.File != nil || n.AsFile }

// planUploads is plan for the uploader.
func (s *sender) planUploads(now time.Time) (jobs []job, next time.Time, err error) {
	p := &planning{sender: s, now: now}
	err = viewStore(s.store, func(tx Tx) error {
		for _, note := range tx.Notes(s.info.Address) {
			if note.isUpload() {
				p.add(job{id: nameOfNote(note), run: func(ctx context.Context) error { return s.upload(ctx, note) }})
			}
		}
		return nil
	})
	return byRank(p.jobs), p.next, err
}

// leaveToUploader makes a file of a note's words. The first of them stay, as its caption.
func (s *sender) leaveToUploader(note Note) error {
	const captionLen = 200
	if len(note.More) == 0 || text.Len(note.Text) > captionLen {
		heading, _, _ := strings.Cut(note.Text, "\n")
		note.More = append([]Piece{{Text: note.Text}}, note.More...)
		note.Text = text.Clip(heading, captionLen)
	}
	note.AsFile = true
	return s.replaceNote(note)
}

func (s *sender) replaceNote(note Note) error {
	return updateStore(s.store, func(tx Tx) error {
		tx.saveNote(s.info.Address, note)
		return nil
	})
}

// upload sends a note's file. What cannot go as one, or is short enough not to need to, is left to go as words.
func (s *sender) upload(ctx context.Context, note Note) error {
	file, err := s.fileOf(note)
	switch {
	case errors.Is(err, cards.ErrFileGone):
		return s.replaceNote(asWords(note, file, err))
	case err != nil:
		return err
	case note.File != nil && isText(file.Content) && s.isShort(note, file):
		return s.replaceNote(asWords(note, file, nil))
	}
	posted, err := s.sendFile(ctx, note, file)
	switch {
	case errors.Is(err, ErrUnavailable), errors.Is(err, ErrTooLarge), isHopeless(err):
		return s.replaceNote(asWords(note, file, err))
	case err != nil:
		return err
	}
	return s.recordProgress(note, note, posted, true)
}

func (s *sender) fileOf(note Note) (Upload, error) {
	if note.File != nil {
		content, err := s.store.ReadFile(*note.File)
		return Upload{Name: note.File.Name, Content: content, Image: note.File.Image}, err
	}
	file := Upload{Name: cmp.Or(note.FileName, "message.txt")}
	for _, piece := range note.More {
		if piece.Text != "" {
			file.Content = append(file.Content, piece.Text+"\n"...)
		}
	}
	return file, nil
}

// isShort reports whether a file is empty, which no platform takes, or one that the owner asked for and can read
// in one message.
func (s *sender) isShort(note Note, file Upload) (short bool) {
	if len(file.Content) > s.info.Limit/2 {
		return false
	}
	_ = viewStore(s.store, func(tx Tx) error { // On a fault it goes as a file.
		card, _ := tx.Card(note.Card)
		short = card.Solicited
		return nil
	})
	return short || len(file.Content) == 0
}

func (s *sender) sendFile(ctx context.Context, note Note, file Upload) (Posted, error) {
	const captionLen = 800
	chat, takesFiles := s.chat.(FileChat)
	switch limit := s.info.UploadLimit; {
	case !takesFiles:
		return Posted{}, fmt.Errorf("files are %w in %s", ErrUnavailable, s.info.Name)
	case limit > 0 && int64(len(file.Content)) > limit:
		return Posted{}, fmt.Errorf("%w: %s takes up to %d MB", ErrTooLarge, s.info.Name, limit>>20)
	}
	topic, err := s.topicOf(note)
	if err != nil {
		return Posted{}, err
	}
	caption := Message{Text: "File: " + text.Clip(text.Line(file.Name), captionLen), Silent: note.Silent, Topic: topic}
	if note.Text != "" && note.Text != file.Name {
		caption.Text = text.Clip(note.Text, captionLen)
	}
	if note.Card != "" {
		caption.Text += " #" + note.Card
	}
	return chat.SendFile(ctx, file, caption)
}

// asWords turns a note with a file into one that says why it has none, and has the file's text if that is text.
func asWords(note Note, file Upload, why error) Note {
	const mostBytes = 1 << 20 // More than manyParts can hold.
	name := text.Line(file.Name)
	if note.File != nil && isText(file.Content) {
		content := text.Clean(string(file.Content[:min(len(file.Content), mostBytes)]))
		note.More = append(note.More, Piece{Kind: Literal, Text: content})
	}
	if note.Text == file.Name {
		note.Text = "File: " + name
	}
	switch {
	case why != nil:
		note.Text = fmt.Sprintf("The file %s was not sent: %s.", name, strings.TrimSuffix(text.Line(why.Error()), "."))
		if len(note.More) > 0 && len(file.Content) > 0 {
			note.Text += " Here is its text:"
		}
	case strings.TrimSpace(string(file.Content)) == "":
		note.Text += " (empty)"
	}
	note.File, note.AsFile, note.NoFile = nil, false, true
	return note
}

func isText(content []byte) bool { return utf8.Valid(content) && !slices.Contains(content, 0) }
