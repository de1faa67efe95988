package cards

import (
	"cmp"
	"errors"
	"time"

	"beckon/internal/records"
)

// A stop or a revoke goes ahead of what the owner said earlier, if that still waits for a file. This file has the
// rule that the earlier words never undo it.

const (
	stoppedPrefix = "stopped/" // session, or nothing for any: when
	revokedPrefix = "revoked/" // session: when
)

var (
	errStoppedSince = errors.New("you have stopped that session since")
	errRevokedSince = errors.New("it would allow more than this once, and you have sent “revoke” since")
)

// AsOf does work for what the owner said at an earlier moment. The zero time stands for now.
func (tx *Tx) AsOf(said time.Time, work func()) {
	tx.said = said
	defer func() { tx.said = time.Time{} }()
	work()
}

// RecordStop records that the owner has said stop, whether or not there was a session for it.
func (tx *Tx) RecordStop() { tx.recordGiven(stoppedPrefix) }

// StoppedSince reports whether RecordStop has been called since the owner said what is in hand.
func (tx *Tx) StoppedSince() bool { return tx.isGivenSince(stoppedPrefix) }

// RevokedSince reports whether a session's grants were taken back after a moment.
func (tx *Tx) RevokedSince(session string, moment time.Time) bool {
	return tx.isGivenAfter(revokedPrefix+session, moment)
}

func (tx *Tx) recordGiven(key string) {
	if !tx.isGivenSince(key) {
		tx.putForAWhile(key, cmp.Or(tx.said, tx.db.Now))
	}
}

func (tx *Tx) isGivenSince(key string) bool {
	return !tx.said.IsZero() && tx.isGivenAfter(key, tx.said)
}

func (tx *Tx) isGivenAfter(key string, moment time.Time) bool {
	given, _ := records.Get[time.Time](tx.db, records.Meta, key)
	return given.After(moment) && !given.After(tx.db.Now) // One from the future shows that the clock was put back.
}
