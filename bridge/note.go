package bridge

import (
	"context"
	"errors"
	"strings"

	"beckon/cards"
)

func nameOfNote(note cards.Note) string { return "note " + strings.TrimLeft(note.ID, "0") }

// say sends a note of beckon's own, or puts it in place of an earlier one.
func (s *sender) say(ctx context.Context, note cards.Note) error {
	texts, err := s.textsOf(note)
	if err != nil {
		return err
	}
	var sent []cards.Posted
	for _, text := range texts {
		what, forms := nameOfNote(note), formsOfNote(note, text)
		posted := cards.Posted{ID: note.Replaces}
		if note.Replaces == "" {
			posted, err = s.sendFirst(ctx, what, "", forms...)
		} else {
			err = s.deliver(what, func(m Message) error { return s.chat.Edit(ctx, note.Replaces, m) }, forms...)
		}
		if err != nil && !errors.Is(err, ErrGone) {
			return err
		}
		sent = append(sent, posted)
	}
	return s.store.Update(func(tx *cards.Tx) error {
		for _, posted := range sent {
			tx.Bind(s.info.Address, messageRef(posted.ID), cards.Target{Card: note.Card, Aside: true})
			if note.Replaces == "" {
				tx.NoteSaid(s.info.Address, cards.ChatEntry{Order: posted.Order, Message: posted.ID, Buttons: note.Buttons})
			}
		}
		tx.DropNote(s.info.Address, note.ID)
		return nil
	})
}

// textsOf returns the messages that a note takes. Only a permission's unmasked text takes several, or none.
func (s *sender) textsOf(note cards.Note) (texts []string, err error) {
	if !note.Unmasked {
		return []string{s.info.head(note.Text)}, nil
	}
	err = s.store.View(func(tx *cards.Tx) error {
		texts = s.info.numbered("Unmasked, part", tx.UnmaskedText(note), note.Card, readAtTheDesk)
		return nil
	})
	return texts, err
}
