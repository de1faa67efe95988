package records

import (
	"encoding/json"
	"errors"
	"strings"
)

// A record that cannot be read counts as missing, so that it stops no other. It stays where it is,
// and if its place is ever needed, its bytes move under this prefix.
const keptPrefix = "unreadable/" // time/bucket/key: the bytes

// A checked record can say that it lacks a part on which its readers rely.
type checked interface{ CheckWhole() error }

func decode[T any](data []byte) (value T, err error) {
	if err := json.Unmarshal(data, &value); err != nil {
		return *new(T), errors.New("it is not the JSON that beckon wrote")
	}
	if record, isChecked := any(&value).(checked); isChecked {
		if err := record.CheckWhole(); err != nil {
			return *new(T), err
		}
	}
	return value, nil
}

func readingOf(b Bucket, key string) string { return "read the record " + string(b) + "/" + key }

func (tx *Tx) recordUnreadable(b Bucket, key string, cause error) {
	if b == Meta && (key == "version" || strings.HasPrefix(key, faultPrefix)) {
		return // The first is damage to the whole file, and the second is only written anew.
	}
	if tx.unreadable == nil {
		tx.unreadable = map[string]bool{}
	}
	tx.unreadable[readingOf(b, key)] = true
	if tx.bolt.Writable() {
		tx.RecordFault(readingOf(b, key), cause)
	}
}

// keepIfUnreadable comes before a record is replaced or removed. Unmasked text must not last, so it is not kept.
func (tx *Tx) keepIfUnreadable(old entry) {
	if len(tx.unreadable) == 0 || !tx.unreadable[readingOf(old.bucket, old.key)] {
		return
	}
	delete(tx.unreadable, readingOf(old.bucket, old.key))
	if !strings.HasPrefix(old.key, typedPrefix) {
		Put(tx, Meta, keptPrefix+TimeKey(tx.Now)+"/"+string(old.bucket)+"/"+old.key, old.data)
	}
}

// A Reader reports whether a record can be read as what it should be.
type Reader func(tx *Tx, b Bucket, key string) bool

// Reads is the Reader for records of one type.
func Reads[T any](tx *Tx, b Bucket, key string) bool {
	_, readable := Get[T](tx, b, key)
	return readable
}

// Verify reads every record and writes one, so that the transaction fails if the file is damaged or
// cannot be written. It brings the faults of single records up to date. A bucket with no reader need only hold JSON.
func (tx *Tx) Verify(readers map[Bucket]Reader) {
	for _, b := range allBuckets() {
		read, known := readers[b]
		if !known {
			read = Reads[json.RawMessage]
		}
		for _, key := range tx.Keys(b, "", "") {
			if read(tx, b, key) {
				tx.ClearFault(readingOf(b, key))
			}
		}
	}
	tx.Count("verified")
}
