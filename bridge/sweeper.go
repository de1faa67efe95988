package bridge

import (
	"context"
	"fmt"
	"sync"
	"time"

	"beckon/cards"
	"beckon/internal/activity"
	"beckon/internal/sys/text"
)

// Ringing again can wake an idle agent again, which costs a request to its model.
// So a session that does not take its mail is rung less and less often.
const (
	firstRering = 5 * time.Second
	lastRering  = 5 * time.Minute
)

// sessionSweeper notices what no hook can: a death, a silence, unread mail, a forgotten card.
type sessionSweeper struct {
	router *Router
	// awakeSince keeps the time that the machine slept from counting as an agent's silence.
	swept, awakeSince time.Time
	// reminded is when the open cards were last looked at. There can be too many to read each second.
	reminded time.Time
	rung     map[string]time.Time // By session, while it has unread mail.
	usual    map[string]usualTime // By session, while its command may be overdue.
}

func (sw *sessionSweeper) sweep(context.Context) (next time.Time, err error) {
	now := sw.router.wallClock()
	if now.Sub(sw.swept) > sleepGap {
		sw.awakeSince = now
	}
	sw.swept = now

	store := sw.router.Store
	return time.Time{}, updateStore(store, func(tx Tx) error {
		quiet := NewQuiet(store, tx.Tx, sw.router.Notify)
		away := quiet.OwnerAway()
		rung, asking := map[string]time.Time{}, sync.OnceValue(func() map[string]bool { return sw.asking(tx) })
		for _, session := range tx.LiveSessions() {
			id := session.Origin.Session
			if session.Machine() != "" { // Its own machine looks after it.
				continue
			}
			tx.Records().Contain("look after session "+id, func() {
				tx.CheckAlive(id)
				session, _ := tx.Session(id)
				if !session.Ended.IsZero() || quiet.pauses.Covers(session.Origin.Dir) {
					return
				}
				sw.ringAgain(tx, id, rung)
				if away {
					tellQuestion(tx, session)
					tellDeskWait(tx, session)
				}
				sw.reportLongCommand(tx, session)
				session, _ = tx.Session(id)
				sw.reportSilence(tx, session, asking)
			})
		}
		sw.rung = rung
		if away {
			tx.Records().Contain("report the turns that have ended", func() { tellUntold(tx, quiet) })
		}
		if after := sw.router.Notify.Remind; after > 0 && now.Sub(sw.reminded).Abs() >= min(after/10, time.Minute) {
			sw.reminded = now
			for _, card := range tx.OpenCards() {
				tx.Records().Contain("remind of card "+card.ID, func() { sw.remind(tx, card, quiet) })
			}
		}
		return nil
	})
}

func (sw *sessionSweeper) ringAgain(tx Tx, session string, rung map[string]time.Time) {
	unread := tx.Mailbox(session)
	if len(unread) == 0 {
		return
	}
	// Writing the mail was the first ring. Each wait is as long as all those before it.
	written := unread[len(unread)-1].At
	rung[session] = latest(sw.rung[session], written)
	if sw.swept.Sub(rung[session]) >= min(max(rung[session].Sub(written), firstRering), lastRering) {
		rung[session] = sw.swept
		tx.RingSession(session)
	}
}

// asking returns the sessions that have waited on a card lately, which is no silence.
func (sw *sessionSweeper) asking(tx Tx) map[string]bool {
	sessions := map[string]bool{}
	for _, c := range tx.OpenSince(sw.swept.Add(-sw.router.Notify.Silence)) {
		sessions[c.Origin.Session] = sessions[c.Origin.Session] || c.Kind != cards.Notice && !c.Steered()
	}
	return sessions
}

func (sw *sessionSweeper) reportSilence(tx Tx, session cards.Session, asking func() map[string]bool) {
	id, limit := session.Origin.Session, sw.router.Notify.Silence
	shouldBeActive := session.Working && !session.Halted && !session.WaitsAtDesk()
	if !shouldBeActive || limit == 0 || sw.swept.Sub(sw.awakeSince) < limit {
		return
	}
	last := sw.router.Store.LastActivity(id)
	if sw.swept.Sub(last) < limit || !last.After(session.Silence) || asking()[id] {
		return
	}
	doing := activity.Of(sw.router.Store, session)
	tx.EditSession(id, func(s *cards.Session) { s.Silence = latest(last, doing.Since) })
	notice := cards.Card{
		Kind: cards.Notice, Origin: session.Origin,
		Title: "The agent has been silent for " + span(sw.swept.Sub(last)) + " in mid-turn",
		Facts: []string{"It may be in a long command, or hung. A reply reaches it only after that step."},
	}
	if doing.Command != "" {
		notice.Facts = append(notice.Facts, "It is running: "+doing.Command)
	}
	_, _ = tx.Raise(notice) // Nothing in it can be refused.
}

// remind pushes once more for a card that keeps its session from going on.
func (sw *sessionSweeper) remind(tx Tx, card cards.Card, quiet Quiet) {
	after := sw.router.Notify.Remind
	if len(card.Sent) == 0 || card.Steered() || sw.swept.Sub(card.Sent[0].At) < after {
		return
	}
	session, known := tx.Session(card.Origin.Session)
	// A session that is in a turn but does nothing is in `ask --wait`.
	inTurn := session.Working && !session.Halted
	goesOn := inTurn && card.Kind != cards.Dialog && sw.swept.Sub(sw.router.Store.ActiveAt(session)) < after
	if !known || !session.Ended.IsZero() || goesOn || !card.Decided().IsZero() {
		return
	}
	if hold := quiet.hold(card, session, false); hold.Why != "" || hold.Silent {
		return
	}
	for _, cr := range sw.router.runners {
		if post := tx.Post(cr.info.Address, card.ID); len(post.Messages) > 0 && !post.Reminded {
			post.Reminded = true
			tx.SavePost(cr.info.Address, card.ID, post)
			who := place(card.Origin) + onMachine(card.Origin, card.Remote != nil)
			waited, title := span(sw.swept.Sub(card.Created)), text.Clip(card.Title, 200)
			reminder := fmt.Sprintf("Reminder: %s has been waiting for %s on: %s #%s", who, waited, title, card.ID)
			tx.AddNote(cr.info.Address, Note{Card: card.ID, Text: reminder})
		}
	}
}
