package cards

import (
	"os"
	"slices"
	"strings"
	"time"
)

// Retention is how long closed cards, ended sessions and the ids of handled events are kept.
const Retention = 30 * 24 * time.Hour

// Prune removes some of what is older than Retention, and reports whether more
// may be left. It does little at a time, so that hooks never wait long for the
// store. An open card stays, and so does one whose mail a session has yet to get.
func (s *Store) Prune() (more bool, err error) {
	const batch = 200
	var ended []string
	err = s.Update(func(tx *Tx) error {
		tx.pruneMachines()
		cutoff := timeKey(tx.now.Add(-Retention))
		old := func(b bucket) []string {
			keys := slices.DeleteFunc(tx.someKeys(b, "", "", batch), func(key string) bool { return key >= cutoff })
			more = more || len(keys) == batch
			return keys
		}
		for _, key := range old(closedBucket) {
			_, id, _ := strings.Cut(key, "/")
			tx.index(closedBucket, key, false)
			if !tx.pruneCard(id) { // Look again in another Retention. It is no news, so it is not put back in this index.
				tx.pruneLater(cardsBucket, id)
			}
		}
		for _, key := range old(agesBucket) {
			parts := strings.SplitN(key, "/", 3)
			b, entry := bucket(parts[1]), parts[2]
			tx.index(agesBucket, key, false)
			if tx.stillNeeded(b, entry) {
				tx.pruneLater(b, entry)
				continue
			}
			if tx.index(b, entry, false); b == sessionsBucket {
				tx.index(metaBucket, "pass/"+entry, false)
				ended = append(ended, entry)
			}
		}
		return nil
	})
	if err != nil {
		return false, err
	}
	for _, session := range ended {
		if CheckSessionID(session) == nil {
			_ = os.RemoveAll(s.SessionDir(session)) // What is left is a few bytes.
		}
	}
	return more, nil
}

func (tx *Tx) pruneCard(id string) (pruned bool) {
	c, _ := get[Card](tx, cardsBucket, id)
	if c.Remote != nil { // Its mail waits on its own machine.
		if len(c.Remote.Queued) > 0 {
			return false
		}
		tx.index(mailboxBucket, c.Origin.Session+"/"+id, false)
		tx.index(metaBucket, mirrorPrefix+c.Remote.Epoch+"/"+c.Remote.ID, false)
	}
	if tx.has(mailboxBucket, c.Origin.Session+"/"+id) {
		return false
	}
	tx.index(cardsBucket, id, false)
	tx.index(retiredBucket, id, true)
	tx.index(metaBucket, unlearnedPrefix+id, false)
	tx.index(dialogsBucket, c.Origin.Session+"/"+id, false)
	tx.dropAll(postsBucket, id+"/")
	for _, chat := range tx.keys(chatsBucket, "", "") {
		tx.SetQueued(chat, id, false)
	}
	return true
}

func (tx *Tx) stillNeeded(b bucket, key string) bool {
	switch b {
	case targetsBucket:
		target, _ := get[Target](tx, b, key)
		return target.Held == nil && tx.has(cardsBucket, target.Card)
	case sessionsBucket:
		s, known := tx.Session(key)
		recent := s.Ended.IsZero() || tx.now.Sub(s.Ended) < Retention
		return known && (recent || len(tx.withUnread(key)) > 0 || len(tx.OpenCardsOf(key)) > 0)
	case cardsBucket:
		return !tx.pruneCard(key)
	}
	return false
}

func (tx *Tx) dropAll(b bucket, prefix string) {
	for _, key := range tx.keys(b, prefix, "") {
		tx.index(b, prefix+key, false)
	}
}

// pruneLater has Prune look at an entry once Retention has passed.
func (tx *Tx) pruneLater(b bucket, key string) {
	put(tx, agesBucket, timeKey(tx.now)+"/"+string(b)+"/"+key, true)
}
