package memory

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"strconv"
	"time"

	bolt "go.etcd.io/bbolt"
)

// format covers the buckets, and how terms are made and weighed.
const format = 1

// The buckets. A record's number is its place in the order of arrival.
const (
	metaBucket      = "meta"      // format, the model that made the vectors, and the last scrub
	recordBucket    = "records"   // number → Record
	idBucket        = "ids"       // id → number
	timeBucket      = "times"     // list, time, number → nothing, but in inForceList a copy of the Record
	termBucket      = "terms"     // slot → postings
	vectorBucket    = "vectors"   // number → embedding
	forgottenBucket = "forgotten" // id, or a quote's digest → when
	seenBucket      = "seen"      // what a replay has read → nothing
)

const (
	inForceList = "in force"
	// unenforcedList has the rest of the owner's word that is not superseded.
	unenforcedList = "unenforced"
)

func createBuckets(b *bolt.Tx) error {
	all := []string{
		metaBucket, recordBucket, idBucket, timeBucket, termBucket, vectorBucket, forgottenBucket, seenBucket,
	}
	for _, name := range all {
		if _, err := b.CreateBucket([]byte(name)); err != nil {
			return err
		}
	}
	return b.Bucket([]byte(metaBucket)).Put([]byte("format"), []byte(strconv.Itoa(format)))
}

// tx is one transaction. It keeps its first error, which undoes it, so that its users need not check each step.
type tx struct {
	bolt  *bolt.Tx
	store *Store
	err   error
	// pending holds the postings that are not yet in termBucket.
	pending map[slot][]byte
}

func (t *tx) checkFormat() error {
	if t.bucket(metaBucket) == nil {
		return t.store.damaged(errors.New("it has no format"))
	}
	if found := string(t.get(metaBucket, []byte("format"))); found != strconv.Itoa(format) {
		return fmt.Errorf("%s %w: its format is %q, and this beckon reads %d; upgrade beckon", t.store.path,
			ErrUnusable, found, format)
	}
	return nil
}

func (t *tx) fail(err error)                       { t.err = cmp.Or(t.err, err) }
func (t *tx) bucket(name string) *bolt.Bucket      { return t.bolt.Bucket([]byte(name)) }
func (t *tx) get(bucket string, key []byte) []byte { return t.bucket(bucket).Get(key) }
func (t *tx) put(bucket string, key, value []byte) { t.fail(t.bucket(bucket).Put(key, value)) }
func (t *tx) delete(bucket string, key []byte)     { t.fail(t.bucket(bucket).Delete(key)) }

type number uint32

func (n number) key() []byte     { return binary.BigEndian.AppendUint32(nil, uint32(n)) }
func numberIn(key []byte) number { return number(binary.BigEndian.Uint32(key[len(key)-4:])) }

// last is the highest number given so far.
func (t *tx) last() number { return number(t.bucket(recordBucket).Sequence()) }

// stored is a record with its number.
type stored struct {
	Record
	number number
}

func (t *tx) load(n number) stored {
	r := stored{number: n}
	t.decode(t.get(recordBucket, n.key()), &r.Record)
	return r
}

func (t *tx) decode(data []byte, r *Record) {
	if err := decode(data, r); err != nil {
		t.fail(t.store.damaged(err))
	}
}

func (t *tx) find(id string) (r stored, found bool) {
	key := t.get(idBucket, []byte(id))
	if key == nil {
		return stored{}, false
	}
	return t.load(numberIn(key)), true
}

// save writes a record, new or changed, and keeps its place among those in force. It leaves the terms alone.
func (t *tx) save(r stored) {
	data := encode(r.Record)
	t.put(recordBucket, r.number.key(), data)
	if !r.Source.FromOwner() {
		return
	}
	t.unlist(r)
	if r.InForce() {
		t.put(timeBucket, r.timeKey(inForceList), data) // Side by side, they are read in a few pages.
	} else if r.stands() {
		t.put(timeBucket, r.timeKey(unenforcedList), []byte{})
	}
}

func (t *tx) unlist(r stored) {
	t.delete(timeBucket, r.timeKey(inForceList))
	t.delete(timeBucket, r.timeKey(unenforcedList))
}

// judgeEarlierRecords stores, once, what reading makes of the first release's records. Hooks then need not judge them.
func (t *tx) judgeEarlierRecords() {
	const done = "judged"
	if t.get(metaBucket, []byte(done)) != nil {
		return
	}
	var earlier []stored
	for _, key := range t.newest(inForceList, math.MaxInt) {
		earlier = append(earlier, t.load(numberIn(key)))
	}
	for _, r := range earlier {
		t.save(r)
	}
	t.put(metaBucket, []byte(done), []byte("yes"))
}

func (r stored) timeKey(list string) []byte {
	return append(append([]byte(list+"\x00"), stamp(r.Time)...), r.number.key()...)
}

// stamp sorts as the time does.
func stamp(at time.Time) []byte {
	return binary.BigEndian.AppendUint64(nil, uint64(max(at.UnixMicro(), 0)))
}
