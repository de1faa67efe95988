package records

import (
	"errors"
	"fmt"
	"strconv"

	bolt "go.etcd.io/bbolt"
)

// formatVersion is the layout described here. Raising it takes a migration from every released one.
const formatVersion = 1

// A Bucket holds JSON values, or only keys. Parts of a key are joined by "/".
type Bucket string

// The buckets, each with its keys and values.
const (
	Meta Bucket = "meta" // name: the version, counters, and small records under a prefix of their own

	Cards   Bucket = "cards"   // card id: Card
	Open    Bucket = "open"    // card id
	Closed  Bucket = "closed"  // time/card id
	Retired Bucket = "retired" // card id, once pruned, so that it is never used again
	Mailbox Bucket = "mailbox" // session/card id, while the card has unread mail
	Dialogs Bucket = "dialogs" // session/card id, until it is known what came of the dialog

	Sessions Bucket = "sessions" // session: Session
	Live     Bucket = "live"     // session, until it ends

	Chats   Bucket = "chats"   // chat: Link
	Outbox  Bucket = "outbox"  // chat/card id, until the chat shows the latest revision
	Posts   Bucket = "posts"   // card id/chat: Post
	Notes   Bucket = "notes"   // chat/number: Note
	Targets Bucket = "targets" // chat/button token or message id: Target
	Seen    Bucket = "seen"    // chat/event id

	Ages Bucket = "ages" // time/bucket/key, for entries that are pruned by age alone
)

func allBuckets() []Bucket {
	return []Bucket{
		Meta, Cards, Open, Closed, Retired, Mailbox, Dialogs, Sessions,
		Live, Chats, Outbox, Posts, Notes, Targets, Seen, Ages,
	}
}

func createBuckets(tx *bolt.Tx) error {
	for _, b := range allBuckets() {
		if _, err := tx.CreateBucket([]byte(b)); err != nil {
			return err
		}
	}
	return tx.Bucket([]byte(Meta)).Put([]byte("version"), []byte(strconv.Itoa(formatVersion)))
}

func (tx *Tx) checkFormat() error {
	version := 0
	if tx.bolt.Bucket([]byte(Meta)) != nil {
		version, _ = Get[int](tx, Meta, "version")
	}
	switch {
	case version > formatVersion:
		return fmt.Errorf("%s %w: a newer beckon wrote it (format %d; this one reads %d); upgrade beckon",
			tx.Dir.Cards(), ErrUnusable, version, formatVersion)
	case version < 1:
		return tx.damaged(errors.New("no format version"))
	}
	return nil
}
