package bridge

import (
	"slices"
	"strings"

	"beckon/cards"
)

// Button data is chosen by whoever sends it, so it must not be able to name a message.
func buttonRef(token string) string { return "button/" + token }
func messageRef(id string) string   { return "message/" + id }

// cardShownBy knows a card's message by the header that starts it and the id that ends it.
func cardShownBy(message string) (id string, isCard bool) {
	id, isID := cards.ParseID(message[strings.LastIndexByte(message, '#')+1:])
	return id, isID && strings.HasPrefix(message, brand)
}

// isCopyOf reports whether a message shows the card. One that we do not know can
// only be from a send whose outcome we never learned, and is adopted.
func isCopyOf(tx Tx, chat Info, card string, message Posted) bool {
	if known, ok := tx.Resolve(chat.Address, messageRef(message.ID)); ok {
		return known.Card == card && !known.Aside
	}
	if post := tx.Post(chat.Address, card); post.Tries <= len(post.Messages) {
		return false
	}
	adopt(tx, chat, card, message)
	return true
}

// adopt records that a message is a copy of the card, which has yet to be brought up to date.
func adopt(tx Tx, chat Info, card string, posted Posted) Post {
	post := tx.Post(chat.Address, card)
	if slices.Contains(post.Messages, posted) {
		return post
	}
	if len(post.Messages) == 0 {
		tx.RecordSent(card, chat.Name, chat.Silence && post.Silent && !post.Announced && !post.Wanted)
	}
	post.Messages = append(post.Messages, posted)
	post.Shown = 0
	post.WantsCopy = false
	tx.SavePost(chat.Address, card, post)
	tx.Bind(chat.Address, messageRef(posted.ID), Target{Card: card})
	tx.recordMessage(chat.Address, chatEntry{Order: posted.Order, Card: card})
	tx.SetQueued(chat.Address, card, true)
	return post
}

// recogniseAside binds a message of the bot's that ends with a card's id, but is not that card: a part, a file or a
// note. We know nothing of one whose send was never answered, nor of a file on a platform that names no message.
func recogniseAside(tx Tx, chat Info, message Quoted) (isAside bool) {
	id, isCard := cardShownBy(message.Text)
	_, err := tx.Card(id)
	if isCard || err != nil || !strings.HasSuffix(message.Text, "#"+id) {
		return false
	}
	if _, known := tx.Resolve(chat.Address, messageRef(message.Message.ID)); known {
		return false
	}
	tx.Bind(chat.Address, messageRef(message.Message.ID), Target{Card: id, Aside: true})
	return true
}
