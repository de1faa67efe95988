package bridge

import (
	"context"
	"errors"
	"strings"

	"beckon/cards"
)

func nameOfNote(note Note) string { return "note " + strings.TrimLeft(note.ID, "0") }

// say sends a note of beckon's own, or puts it in place of an earlier one.
func (s *sender) say(ctx context.Context, note Note) error {
	posted, err := s.write(ctx, nameOfNote(note), note)
	if err != nil {
		return err
	}
	return updateStore(s.store, func(tx Tx) error {
		s.recordNote(tx, note, posted)
		tx.DropNote(s.info.Address, note.ID)
		return nil
	})
}

// unmask sends a permission's exact text, and then wipes it.
func (s *sender) unmask(ctx context.Context, exact cards.Unmasked) error {
	note := Note{Card: exact.Card, Silent: true}
	var sent []Posted
	for _, part := range s.info.numbered("Unmasked, part", exact.Text, exact.Card, readAtTheDesk) {
		note.Text = part
		posted, err := s.write(ctx, nameOfUnmasked(exact), note)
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

func (s *sender) write(ctx context.Context, what string, note Note) (Posted, error) {
	forms := formsOfNote(note, s.info.head(note.Text))
	if note.Replaces == "" {
		return s.sendFirst(ctx, what, "", forms...)
	}
	err := s.deliver(what, func(m Message) error { return s.chat.Edit(ctx, note.Replaces, m) }, forms...)
	if errors.Is(err, ErrGone) {
		err = nil
	}
	return Posted{ID: note.Replaces}, err
}

func (s *sender) recordNote(tx Tx, note Note, posted Posted) {
	tx.Bind(s.info.Address, messageRef(posted.ID), Target{Card: note.Card, Aside: true})
	if note.Replaces == "" {
		tx.recordMessage(s.info.Address, chatEntry{Order: posted.Order, Message: posted.ID, Buttons: note.Buttons})
	}
}
