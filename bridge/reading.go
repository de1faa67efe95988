package bridge

import (
	"slices"
	"strings"
	"time"
)

// This file is what a chat asks and tells the router as it reads its history.

// Reading implements Inbox.
func (cr *chatRunner) Reading() (r Reading, err error) {
	const margin = time.Minute
	err = viewStore(cr.router.Store, func(tx Tx) error {
		link := tx.Link(cr.info.Address)
		r = Reading{Bookmark: link.Bookmark, Since: earliest(link.Since, cr.router.wallClock()).Add(-margin)}
		for _, c := range slices.Backward(tx.OpenCards()) {
			for _, m := range tx.Post(cr.info.Address, c.ID).Messages {
				r.Open = append(r.Open, m.ID)
			}
		}
		return nil
	})
	return r, err
}

// SaveBookmark implements Inbox.
func (cr *chatRunner) SaveBookmark(bookmark string) error {
	return updateStore(cr.router.Store, func(tx Tx) error {
		tx.EditLink(cr.info.Address, func(link *Link) { link.Bookmark = bookmark })
		return nil
	})
}

// Knows implements Inbox.
func (cr *chatRunner) Knows(message string) (known bool) {
	_ = viewStore(cr.router.Store, func(tx Tx) error { // On a fault, the chat only looks the message up needlessly.
		_, known = tx.Resolve(cr.info.Address, messageRef(message))
		return nil
	})
	return known
}

// Own implements Inbox.
func (cr *chatRunner) Own(message Quoted) error {
	id, isCard := cardShownBy(message.Text)
	if !strings.HasSuffix(message.Text, "#"+id) {
		return nil
	}
	return updateStore(cr.router.Store, func(tx Tx) error {
		if isCard {
			isCopyOf(tx, cr.info, id, message.Message)
		} else if recogniseAside(tx, cr.info, message) {
			adoptPart(tx, cr.info, id, message)
		}
		return nil
	})
}
