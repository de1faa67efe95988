package relay

import (
	"maps"
	"slices"
	"strings"
	"time"

	"beckon/cards"
	"beckon/internal/activity"
	"beckon/internal/sys/proc"
	"beckon/internal/sys/text"
)

// waitLen is as much as `status` shows of what a session waits for.
const waitLen = 300

// shareSession returns the session without what stays on its machine.
func shareSession(s cards.Session) cards.Session {
	s.Origin.Dir, s.Origin.Host = "", ""
	s.Client = proc.Process{}
	s.Question = text.Clip(s.Question[strings.LastIndexByte(s.Question, '\n')+1:], waitLen)
	s.Silence, s.Began = time.Time{}, time.Time{}
	s.AllowedCount, s.Allowed = s.AllowedCount+len(s.Allowed), nil
	s.Grants = slices.Clone(s.Grants)
	for i := range s.Grants {
		s.Grants[i].Root = ""
	}
	s.Untold = cards.Untold{}
	s.Desk = cards.DeskWait{Since: s.Desk.Since, What: text.Clip(s.Desk.What, waitLen)}
	if s.Off {
		s.Question, s.Desk.What = "", ""
	}
	return s
}

// A reading is what a session was found to be doing.
type reading struct {
	activity cards.Activity
	at       time.Time
	// active and working are as the session was then.
	active  time.Time
	working bool
}

// shareSessions adds what only this machine can see, for as many sessions as a message has room for.
func (conn *connection) shareSessions(sessions []cards.Session) (shared []cards.Session) {
	room := 64 << 10
	pauses, _ := conn.Store.Pauses() // If that file is damaged, beckon counts as on.
	for _, s := range sessions {
		s.Active, s.Off = conn.Store.LastActivity(s.Origin.Session), pauses.Covers(s.Origin.Dir)
		if room > 0 && s.Ended.IsZero() && !s.Off {
			s.Activity = conn.activityOf(s)
		}
		s = shareSession(s)
		if s.Activity != nil || len(s.Grants) > 0 {
			room -= len(encode(s.Activity)) + len(encode(s.Grants))
		}
		room -= len(s.Question) + len(s.Desk.What)
		if room < 0 {
			s.Question, s.Desk.What = "", ""
			s.Activity, s.AllowedCount, s.Grants = nil, s.AllowedCount+len(s.Grants), nil
		}
		shared = append(shared, s)
	}
	maps.DeleteFunc(conn.readings, func(id string, _ reading) bool {
		return !slices.ContainsFunc(sessions, func(s cards.Session) bool { return s.Origin.Session == id })
	})
	return shared
}

// activityOf reads a transcript, so it looks again only after a hook has run, and in mid-turn only every other beat.
func (conn *connection) activityOf(s cards.Session) *cards.Activity {
	r, known := conn.readings[s.Origin.Session]
	isStale := !r.active.Equal(s.Active) && time.Since(r.at) >= 2*conn.beat()
	if !known || isStale || r.working != s.Working {
		r = reading{activity: activity.Of(conn.Store, s), at: time.Now(), active: s.Active, working: s.Working}
		conn.readings[s.Origin.Session] = r
	}
	if r.activity == (cards.Activity{}) {
		return nil
	}
	return &r.activity
}

// MirrorSessions stores the state of a machine's sessions, and when the owner last typed there.
// The list holds all that are live, so any other has ended.
func (tx Tx) MirrorSessions(m cards.Machine, sessions []cards.Session, typed time.Time) {
	unlisted := slices.DeleteFunc(tx.LiveSessions(), func(s cards.Session) bool { return s.Machine() != m.Key() })
	for _, theirs := range sessions {
		if cards.CheckSessionID(theirs.Origin.Session) != nil {
			continue
		}
		s := tx.mirrorSession(m, theirs)
		tx.Mirrors().SaveSession(s)
		isThisOne := func(other cards.Session) bool { return other.Origin.Session == s.Origin.Session }
		unlisted = slices.DeleteFunc(unlisted, isThisOne)
	}
	for _, s := range unlisted {
		s.Ended = tx.Now()
		s.Working, s.Background = false, false
		s.Activity, s.Grants, s.AllowedCount, s.Question = nil, nil, 0, ""
		tx.Mirrors().SaveSession(s)
	}
	if before, known := tx.Machine(m.Key()); known && !localTime(m, typed, tx.Now()).Equal(before.Typed) {
		after := before
		after.Typed = localTime(m, typed, tx.Now())
		tx.saveMachine(before, after)
	}
}

// mirrorSession trusts nothing in it.
func (tx Tx) mirrorSession(m cards.Machine, theirs cards.Session) cards.Session {
	const mostGrants, mostFlags, grantLen = 100, 20, 200
	s := shareSession(theirs)
	s.Origin = tx.mirrorOrigin(m, s.Origin)
	s.HaltCard = tx.Mirrors().ID(m, text.Clip(s.HaltCard, maxNameLen))
	s.Question, s.Desk.What = tx.Records().Line(s.Question), tx.Records().Line(s.Desk.What)
	s.Continues = localTime(m, s.Continues, tx.Now())
	s.Typed = localTime(m, s.Typed, tx.Now())
	s.Ended = localTime(m, s.Ended, tx.Now())
	s.Active = localTime(m, s.Active, tx.Now())
	if s.Activity != nil {
		s.Activity = new(tx.Mirrors().CleanActivity(*s.Activity))
		s.Activity.Since = localTime(m, s.Activity.Since, tx.Now())
	}
	s.AllowedCount = max(s.AllowedCount, 0) + max(len(s.Grants)-mostGrants, 0)
	s.Grants = s.Grants[:min(len(s.Grants), mostGrants)]
	for i, g := range s.Grants {
		clean := cards.Grant{Kind: tx.cleanName(g.Kind), Repo: tx.cleanName(g.Repo)}
		clean.Prefix = tx.Records().Short(g.Prefix, grantLen)
		for _, flag := range g.Flags[:min(len(g.Flags), mostFlags)] {
			clean.Flags = append(clean.Flags, tx.cleanName(flag))
		}
		s.Grants[i] = clean
	}
	return s
}
