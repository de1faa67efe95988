package cards

import (
	"encoding/json"
	"errors"
	"os"
	"slices"
	"strings"
	"time"

	"beckon/internal/records"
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
		tx.db.Scrub()
		tx.endAbandoned()
		cutoff := records.TimeKey(tx.db.Now.Add(-Retention))
		old := func(b records.Bucket) []string {
			keys := slices.DeleteFunc(tx.db.SomeKeys(b, "", "", batch), func(key string) bool { return key >= cutoff })
			more = more || len(keys) == batch
			return keys
		}
		for _, key := range old(records.Closed) {
			_, id, _ := strings.Cut(key, "/")
			tx.db.Delete(records.Closed, key)
			if !tx.pruneCard(id) {
				// Try again in another Retention. It has not just closed, so it is not put back in that index.
				tx.db.PruneLater(records.Cards, id, tx.db.Now)
			}
		}
		for _, key := range old(records.Ages) {
			parts := strings.SplitN(key, "/", 3)
			b, entry := records.Bucket(parts[1]), parts[2]
			tx.db.Delete(records.Ages, key)
			if tx.stillNeeded(b, entry) {
				tx.db.PruneLater(b, entry, tx.db.Now)
				continue
			}
			tx.db.Delete(b, entry)
			if id, isDiff := strings.CutPrefix(entry, longDiffPrefix); isDiff && b == records.Meta {
				tx.shortenDiff(id)
			}
			if b == records.Sessions {
				tx.db.Delete(records.Meta, "pass/"+entry)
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
			_ = os.Remove(s.file.Dir.Inbox(session))
		}
	}
	return more, errors.Join(s.pruneFolders(), s.pruneFiles())
}

// longDiffPrefix and a card's id name the moment to shorten its diff. No record has that key.
const longDiffPrefix = "long diff/"

// pruneDiffLater keeps a month of turns from filling the store with their diffs.
func (tx *Tx) pruneDiffLater(c Card) {
	if len(c.Diff) > ShortDiffBytes {
		tx.db.PruneLater(records.Meta, longDiffPrefix+c.ID, tx.db.Now.Add(FileRetention-Retention))
	}
}

func (tx *Tx) shortenDiff(id string) {
	if c, found := records.Get[Card](tx.db, records.Cards, id); found {
		c.Diff = CutDiff(c.Diff, ShortDiffBytes)
		records.Put(tx.db, records.Cards, id, c) // No message changes, so this is no new revision.
	}
}

// endAbandoned ends the sessions whose clients left without a farewell.
func (tx *Tx) endAbandoned() {
	const worthTelling = 24 * time.Hour // An older death is not worth a message.
	const presumedGone = 24 * time.Hour // For a client whose process cannot be seen. Its next prompt brings it back.
	for _, s := range tx.LiveSessions() {
		id := s.Origin.Session
		if s.Machine() != "" || CheckSessionID(id) != nil {
			continue
		}
		last := tx.store.lastSign(id)
		idle := tx.db.Now.Sub(last)
		isAwaited := func() bool { return idle <= Retention && len(tx.OpenCardsOf(id)) > 0 }
		switch {
		case s.Client.Runs() || last.IsZero():
		case s.Client.Dead() && idle < worthTelling:
			tx.CheckAlive(id)
		case s.Client.Dead() || idle > presumedGone && !isAwaited():
			tx.EndSession(id)
			tx.EditSession(id, func(s *Session) { s.Ended = last }) // Retention counts from then.
			tx.db.PruneLater(records.Sessions, id, last)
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
	entries, _ := os.ReadDir(s.file.Dir.Sessions()) // There may be none yet.
	err := s.View(func(tx *Tx) error {
		for _, entry := range entries {
			if !tx.db.Has(records.Sessions, entry.Name()) {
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
	c, _ := records.Get[Card](tx.db, records.Cards, id)
	if c.Remote != nil { // Its mail waits on its own machine.
		if len(c.Remote.Queued) > 0 {
			return false
		}
		tx.db.Delete(records.Mailbox, c.Origin.Session+"/"+id)
		tx.db.Delete(records.Meta, mirrorKey(c.Remote.Epoch, c.Remote.ID))
	}
	if tx.db.Has(records.Mailbox, c.Origin.Session+"/"+id) {
		return false
	}
	tx.db.Delete(records.Cards, id)
	tx.db.Index(records.Retired, id, true)
	tx.db.Delete(records.Meta, unlearnedPrefix+id)
	for _, name := range tx.db.TypedKeys(id + "/") {
		tx.db.DropTyped(id + "/" + name)
	}
	tx.db.Delete(records.Dialogs, c.Origin.Session+"/"+id)
	tx.db.DeleteAll(records.Posts, id+"/")
	tx.setInOutboxes(id, false)
	return true
}

// aboutCard is all that pruning needs of a chat's button or message.
// It lasts as its card does, unless it stands for parked words.
type aboutCard struct {
	Card   string          `json:"card"`
	Parked json.RawMessage `json:"held"`
	// Session is set on a topic, which lasts as that session does.
	Session string `json:"session"`
}

func (tx *Tx) stillNeeded(b records.Bucket, key string) bool {
	switch b {
	case records.Targets:
		target, _ := records.Get[aboutCard](tx.db, b, key)
		hasSubject := tx.db.Has(records.Cards, target.Card) || tx.db.Has(records.Sessions, target.Session)
		return target.Parked == nil && hasSubject
	case records.Sessions:
		s, known := tx.Session(key)
		recent := s.Ended.IsZero() || tx.db.Now.Sub(s.Ended) < Retention
		return known && (recent || len(tx.withUnread(key)) > 0 || len(tx.OpenCardsOf(key)) > 0)
	case records.Cards:
		return !tx.pruneCard(key)
	}
	return false
}
