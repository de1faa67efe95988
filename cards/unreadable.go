package cards

import (
	"encoding/json"
	"errors"
	"strings"
)

// A record that cannot be read counts as missing, so that it stops no other. It stays where it is,
// and if its place is ever needed, its bytes move under this prefix.
const keptPrefix = "unreadable/" // time/bucket/key: the bytes

// decode also refuses a card that lacks a part on which its readers rely.
func decode[T any](data []byte) (value T, err error) {
	if err := json.Unmarshal(data, &value); err != nil {
		return *new(T), errors.New("it is not the JSON that beckon wrote")
	}
	if card, isCard := any(&value).(*Card); isCard {
		if err := card.checkWhole(); err != nil {
			return *new(T), err
		}
	}
	return value, nil
}

func (c *Card) checkWhole() error {
	switch {
	case c.ID == "" || c.Kind == "" || c.Status == "":
		return errors.New("it has no id, kind or status")
	case c.Kind == Dialog && c.Prompt == nil:
		return errors.New("it is a dialog with no prompt")
	case (c.Status == StatusAnswered || c.Status == StatusExpired) && c.Answer == nil:
		return errors.New("it is settled, but has no answer")
	}
	return nil
}

func readingOf(b bucket, key string) string { return "read the record " + string(b) + "/" + key }

func (tx *Tx) noteUnreadable(b bucket, key string, cause error) {
	if b == metaBucket && (key == "version" || strings.HasPrefix(key, faultPrefix)) {
		return // The first is damage to the whole file, and the second is only written anew.
	}
	if tx.unreadable == nil {
		tx.unreadable = map[string]bool{}
	}
	tx.unreadable[readingOf(b, key)] = true
	if tx.bolt.Writable() {
		tx.NoteFault(readingOf(b, key), cause)
	}
}

// keepIfUnreadable comes before a record is replaced or removed. Unmasked text must not last, so it is not kept.
func (tx *Tx) keepIfUnreadable(old entry) {
	if len(tx.unreadable) == 0 || !tx.unreadable[readingOf(old.bucket, old.key)] {
		return
	}
	delete(tx.unreadable, readingOf(old.bucket, old.key))
	if !strings.HasPrefix(old.key, typedPrefix) {
		put(tx, metaBucket, keptPrefix+timeKey(tx.now)+"/"+string(old.bucket)+"/"+old.key, old.data)
	}
}

// Verify reads every record and writes one, so that the transaction fails if the file is damaged or
// cannot be written. It brings the faults of single records up to date.
func (tx *Tx) Verify() {
	for _, b := range allBuckets() {
		for _, key := range tx.keys(b, "", "") {
			if tx.isReadable(b, key) {
				tx.ClearFault(readingOf(b, key))
			}
		}
	}
	tx.Count("verified")
}

func (tx *Tx) isReadable(b bucket, key string) (readable bool) {
	switch b {
	case cardsBucket:
		_, readable = get[Card](tx, b, key)
	case sessionsBucket:
		_, readable = get[Session](tx, b, key)
	case chatsBucket:
		_, readable = get[Link](tx, b, key)
	case postsBucket:
		_, readable = get[Post](tx, b, key)
	case notesBucket:
		_, readable = get[Note](tx, b, key)
	case targetsBucket:
		_, readable = get[Target](tx, b, key)
	default:
		_, readable = get[json.RawMessage](tx, b, key)
	}
	return readable
}
