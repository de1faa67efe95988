package bridge

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"beckon/cards"
)

const (
	// fewPartsOfCode is fewParts for a diff or a log, which reads better as a file.
	fewPartsOfCode = 2
	// manyParts is how many messages may stand in for a file that the chat cannot take.
	manyParts = 60
)

func nameOfNote(note Note) string { return "note " + strings.TrimLeft(note.ID, "0") }

// say sends a note of beckon's own, or puts it in place of an earlier one. A long one it may leave to the uploader.
func (s *sender) say(ctx context.Context, note Note) error {
	parts, isAll := s.partsOf(note)
	switch {
	case !isAll:
		return s.leaveToUploader(note)
	case len(parts) == 0: // A platform would refuse it at every try.
		return s.recordProgress(note, note, Posted{}, true)
	}
	topic, err := s.topicOf(note)
	if err != nil {
		return err
	}
	last := len(parts) - 1
	for n := min(note.Parts, last); n <= last; n++ {
		part := note
		if n < last {
			part.Buttons, part.Silent = nil, true
		}
		if n > 0 {
			part.Replaces = ""
		}
		posted, err := s.write(ctx, nameOfNote(note), part, parts[n], topic)
		if err != nil {
			return err
		}
		note.Parts = n + 1
		if err := s.recordProgress(note, part, posted, n == last); err != nil {
			return err
		}
	}
	return nil
}

func (s *sender) recordProgress(note, part Note, posted Posted, isDone bool) error {
	return updateStore(s.store, func(tx Tx) error {
		s.recordNote(tx, part, posted)
		if isDone {
			tx.DropNote(s.info.Address, note.ID)
		} else {
			tx.saveNote(s.info.Address, note)
		}
		return nil
	})
}

// partsOf cuts a note into messages. It reports false if there would be so many that a file is better.
func (s *sender) partsOf(note Note) (parts []Rich, isAll bool) {
	body := stack(own(note.Text), s.router.compose(note.More))
	whole := body
	if note.Card != "" && len(note.More) > 0 {
		whole = stack(body, own("#"+note.Card))
	}
	switch {
	case strings.TrimSpace(body.Text) == "":
		return nil, true
	case s.info.takes(whole):
		return []Rich{whole}, true
	}
	mustBeWords, most := note.NoFile || len(note.Buttons) > 0 || note.Replaces != "", s.info.fewParts()
	switch {
	case mustBeWords:
		most = manyParts
	case strings.HasSuffix(note.FileName, ".diff"):
		most = fewPartsOfCode
	}
	ends, isAll := s.info.cut(body, most)
	parts = labelled(body, ends, note.Card)
	if !isAll {
		left := fmt.Sprintf("The other %d KB can only go as a file.", (len(body.Text)-slices.Max(ends))/1000+1)
		parts = append(parts, own(left))
	}
	return parts, isAll || mustBeWords
}

// labelled cuts a body at the ends, and numbers the parts. Unlike a card's own parts, they start with their number.
func labelled(body Rich, ends []int, card string) (parts []Rich) {
	start := 0
	for i, end := range ends {
		part := stack(own(partLabel(i+1, len(ends), "")+":"), body.slice(start, end))
		if card != "" {
			part = stack(part, own("#"+card))
		}
		parts, start = append(parts, part), end
	}
	return parts
}

func (s *sender) topicOf(note Note) (topic string, err error) {
	if _, hasTopics := s.chat.(TopicChat); !hasTopics || note.Topic != "" || note.Card+note.Session == "" {
		return note.Topic, nil
	}
	err = viewStore(s.store, func(tx Tx) error {
		card, _ := tx.Card(note.Card)
		topic = tx.SessionTopic(s.info.Address, cmp.Or(note.Session, card.Origin.Session))
		return nil
	})
	return topic, err
}

// unmask sends a permission's exact text, and then wipes it.
func (s *sender) unmask(ctx context.Context, exact cards.Unmasked) error {
	note, body := Note{Card: exact.Card, Silent: true}, stack(own("Unmasked:"), literal(exact.Text, ""))
	topic, err := s.topicOf(note)
	if err != nil {
		return err
	}
	ends, _ := s.info.cut(body, math.MaxInt)
	parts := labelled(body, ends, exact.Card)
	if len(parts) == 1 {
		parts[0] = stack(body, own("#"+exact.Card))
	}
	var sent []Posted
	for _, part := range parts {
		posted, err := s.write(ctx, nameOfUnmasked(exact), note, part, topic)
		if err != nil {
			return err
		}
		sent = append(sent, posted)
	}
	return updateStore(s.store, func(tx Tx) error {
		for _, posted := range sent {
			s.recordNote(tx, note, posted)
		}
		tx.DropUnmasked(exact.Card)
		return nil
	})
}

func nameOfUnmasked(exact cards.Unmasked) string { return "the unmasked text of #" + exact.Card }

// write sends words as the note says, or edits them in.
func (s *sender) write(ctx context.Context, what string, note Note, words Rich, topic string) (Posted, error) {
	forms := s.info.formsOf(words, Message{Buttons: note.Buttons, Silent: note.Silent})
	forms = append(forms, shortFormsOf(note, words.Text)...)
	if note.Replaces == "" {
		return s.sendFirst(ctx, what, envelope{topic: topic}, forms...)
	}
	err := s.deliver(what, func(m Message) error { return s.chat.Edit(ctx, note.Replaces, m) }, forms...)
	if errors.Is(err, ErrGone) {
		err = nil
	}
	return Posted{ID: note.Replaces}, err
}

func (s *sender) recordNote(tx Tx, note Note, posted Posted) {
	if posted.ID == "" { // A file, on a platform that names no message for one.
		return
	}
	tx.Bind(s.info.Address, messageRef(posted.ID), Target{Card: note.Card, About: note.About, Aside: true})
	if note.Replaces == "" {
		tx.recordMessage(s.info.Address, chatEntry{Order: posted.Order, Message: posted.ID, Buttons: note.Buttons})
	}
}
