package cards

import (
	"os"
	"slices"
	"strings"
	"time"

	"beckon/internal/sys/proc"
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
		tx.scrub = true
		tx.pruneMachines()
		tx.endAbandoned()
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
	return more, s.pruneFolders()
}

// endAbandoned ends the sessions whose clients left without a farewell.
func (tx *Tx) endAbandoned() {
	const news = 24 * time.Hour // An older death is not worth a message.
	for _, s := range tx.LiveSessions() {
		id := s.Origin.Session
		if s.Machine() != "" || CheckSessionID(id) != nil {
			continue
		}
		last := tx.store.lastSign(id)
		idle := tx.now.Sub(last)
		runs := s.Client.PID != 0 && proc.Find(s.Client.PID) == s.Client
		switch {
		case runs || last.IsZero():
		case s.Client.Dead() && idle < news:
			tx.CheckAlive(id)
		case s.Client.Dead() || idle > Retention:
			tx.EndSession(id)
			tx.EditSession(id, func(s *Session) { s.Ended = last }) // Retention counts from then.
			put(tx, agesBucket, timeKey(last)+"/"+string(sessionsBucket)+"/"+id, true)
		}
	}
}

// lastSign is when a hook of the session last ran, as far as its folder shows.
func (s *Store) lastSign(session string) time.Time {
	last := s.LastActivity(session)
	if info, err := os.Stat(s.SessionDir(session)); err == nil && last.IsZero() {
		return info.ModTime()
	}
	return last
}

// pruneFolders removes the old folders that no session in the store owns.
func (s *Store) pruneFolders() error {
	var orphans []string
	entries, _ := os.ReadDir(s.SessionDir("")) // There may be none yet.
	err := s.View(func(tx *Tx) error {
		for _, entry := range entries {
			if !tx.has(sessionsBucket, entry.Name()) {
				orphans = append(orphans, entry.Name())
			}
		}
		return nil
	})
	for _, id := range orphans {
		if err == nil && time.Since(s.lastSign(id)) > Retention {
			_ = os.RemoveAll(s.SessionDir(id)) // The next pruning tries again.
		}
	}
	return err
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
	tx.dropAll(metaBucket, typedPrefix+id+"/")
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
