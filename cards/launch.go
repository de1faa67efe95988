package cards

import (
	"crypto/rand"
	"time"

	"beckon/internal/records"
)

const (
	launchPrefix   = "launch/"   // mark: Launch
	launchedPrefix = "launched/" // session: when
	copyPrefix     = "copy/"     // session: the id of its copy
)

// Launch is a session that `serve` has asked a client to start or resume. The prompt bears its mark, by which
// the hook knows that nobody typed it at the desk.
type Launch struct {
	// Resumes is the session that is to go on, if it is no new one.
	Resumes string `json:"resumes,omitempty"`
	// Session is set once a hook has seen the prompt.
	Session string `json:"session,omitempty"`
}

// BeginLaunch returns the mark for the prompt.
func (tx *Tx) BeginLaunch(resumes string) (mark string) {
	mark = rand.Text()[:12]
	tx.putForAWhile(launchPrefix+mark, Launch{Resumes: resumes})
	return mark
}

// Launch returns the one that has this mark.
func (tx *Tx) Launch(mark string) (l Launch, found bool) {
	return records.Get[Launch](tx.db, records.Meta, launchPrefix+mark)
}

// ClaimLaunch records that a session has got the marked prompt. A mark is good once.
// If the client has made a copy in place of resuming, the copy takes over the mail.
func (tx *Tx) ClaimLaunch(mark, session string) (l Launch, claimed bool) {
	l, found := tx.Launch(mark)
	if !found || l.Session != "" {
		return Launch{}, false
	}
	l.Session = session
	tx.putForAWhile(launchPrefix+mark, l)
	tx.putForAWhile(launchedPrefix+session, tx.db.Now)
	if l.Resumes != "" && l.Resumes != session {
		tx.putForAWhile(copyPrefix+l.Resumes, session)
		tx.handOver(l.Resumes, session)
	}
	return l, true
}

// Launched returns when the owner last started or resumed a session from a DM, or the zero time.
func (tx *Tx) Launched(session string) time.Time {
	at, _ := records.Get[time.Time](tx.db, records.Meta, launchedPrefix+session)
	return at
}

// NoteMove has a mirror follow its card, if that now names a copy of its session. That is how a hub learns of one.
func (tx *Tx) NoteMove(mirror *Card, session string) {
	original := mirror.Origin.Session
	if original == session || original == "" || session == "" {
		return
	}
	if tx.Current(original) != tx.Current(session) {
		tx.putForAWhile(copyPrefix+original, session)
		tx.moveCard(mirror, session)
	}
	tx.followCopy(mirror)
}

// Current returns the session that words for this one should reach: itself, unless it has ended and a copy goes on.
func (tx *Tx) Current(session string) string {
	const mostCopies = 100
	for range mostCopies {
		s, _ := tx.Session(session)
		copied, _ := records.Get[string](tx.db, records.Meta, copyPrefix+session)
		if _, known := tx.Session(copied); !known || s.Ended.IsZero() {
			break
		}
		session = copied
	}
	return session
}

// FollowCopies returns the current session, and hands it whatever has been sent to this one since.
func (tx *Tx) FollowCopies(s Session) Session {
	current := tx.Current(s.Origin.Session)
	if current != s.Origin.Session {
		tx.handOver(s.Origin.Session, current)
	}
	s, _ = tx.Session(current)
	return s
}

// followCopy gives a card to the current session, before words are put on it.
func (tx *Tx) followCopy(c *Card) {
	if current := tx.Current(c.Origin.Session); current != c.Origin.Session {
		tx.moveCard(c, current)
	}
}

// handOver gives one session's task, unread mail and open questions to another.
func (tx *Tx) handOver(from, to string) {
	for _, c := range tx.withUnread(from) {
		tx.moveCard(&c, to)
	}
	for _, c := range tx.OpenCardsOf(from) {
		tx.moveCard(&c, to)
	}
	earlier, _ := tx.Session(from)
	tx.EditSession(to, func(s *Session) { s.Origin = s.Origin.filledFrom(earlier.Origin) })
	tx.RingSession(to)
}

func (tx *Tx) moveCard(c *Card, session string) {
	tx.db.Index(records.Mailbox, c.Origin.Session+"/"+c.ID, false)
	c.Origin.Session = session
	for _, mail := range c.Mail {
		if mail.Unread() && c.Remote == nil {
			_ = tx.store.putInInbox(session, mail.Files) // If that fails, their old paths still hold.
		}
	}
	tx.save(c)
}

func (tx *Tx) putForAWhile(key string, value any) {
	records.Put(tx.db, records.Meta, key, value)
	tx.db.PruneLater(records.Meta, key, tx.db.Now)
}
