package bridge

import (
	"context"
	"fmt"
	"sync"
	"time"

	"beckon/cards"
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
}

func (k *sessionSweeper) sweep(context.Context) (next time.Time, err error) {
	now := k.router.wallClock()
	if now.Sub(k.swept) > sleepGap {
		k.awakeSince = now
	}
	k.swept = now

	store := k.router.Store
	return time.Time{}, updateStore(store, func(tx Tx) error {
		quiet := NewQuiet(store, tx.Tx, k.router.Notify)
		away := quiet.OwnerAway()
		rung, asking := map[string]time.Time{}, sync.OnceValue(func() map[string]bool { return k.asking(tx) })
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
				k.ringAgain(tx, id, rung)
				if away {
					tellQuestion(tx, session)
					tellDeskWait(tx, session)
				}
				k.noteSilence(tx, session, asking)
			})
		}
		k.rung = rung
		if away {
			tx.Records().Contain("report the turns that have ended", func() { tellUntold(tx, quiet) })
		}
		if after := k.router.Notify.Remind; after > 0 && now.Sub(k.reminded).Abs() >= min(after/10, time.Minute) {
			k.reminded = now
			for _, card := range tx.OpenCards() {
				tx.Records().Contain("remind of card "+card.ID, func() { k.remind(tx, card, quiet) })
			}
		}
		return nil
	})
}

func (k *sessionSweeper) ringAgain(tx Tx, session string, rung map[string]time.Time) {
	unread := tx.Mailbox(session)
	if len(unread) == 0 {
		return
	}
	// Writing the mail was the first ring. Each wait is as long as all those before it.
	written := unread[len(unread)-1].At
	rung[session] = latest(k.rung[session], written)
	if k.swept.Sub(rung[session]) >= min(max(rung[session].Sub(written), firstRering), lastRering) {
		rung[session] = k.swept
		tx.RingSession(session)
	}
}

// asking returns the sessions that have waited on a card lately, which is no silence.
func (k *sessionSweeper) asking(tx Tx) map[string]bool {
	sessions := map[string]bool{}
	for _, c := range tx.OpenSince(k.swept.Add(-k.router.Notify.Silence)) {
		sessions[c.Origin.Session] = sessions[c.Origin.Session] || c.Kind != cards.Notice && !c.Steered()
	}
	return sessions
}

func (k *sessionSweeper) noteSilence(tx Tx, session cards.Session, asking func() map[string]bool) {
	id, limit := session.Origin.Session, k.router.Notify.Silence
	if !session.Working || session.Halted || session.WaitsAtDesk() || limit == 0 || k.swept.Sub(k.awakeSince) < limit {
		return
	}
	last := k.router.Store.LastActivity(id)
	if k.swept.Sub(last) < limit || last.Equal(session.Silence) || asking()[id] {
		return
	}
	tx.EditSession(id, func(s *cards.Session) { s.Silence = last })
	_, _ = tx.Raise(cards.Card{ // Nothing in it can be refused.
		Kind: cards.Notice, Origin: session.Origin,
		Title:   "The agent has been silent for " + span(k.swept.Sub(last)) + " in mid-turn",
		Summary: "It may be in a long command, or hung. A reply reaches it only after that step.",
	})
}

// remind pushes once more for a card that keeps its session from going on.
func (k *sessionSweeper) remind(tx Tx, card cards.Card, quiet Quiet) {
	after := k.router.Notify.Remind
	if len(card.Sent) == 0 || card.Steered() || k.swept.Sub(card.Sent[0].At) < after {
		return
	}
	session, known := tx.Session(card.Origin.Session)
	// A session that is in a turn but does nothing is in `ask --wait`.
	goesOn := session.Working && !session.Halted && card.Kind != cards.Dialog && k.swept.Sub(k.router.Store.ActiveAt(session)) < after
	if !known || !session.Ended.IsZero() || goesOn || !card.Decided().IsZero() {
		return
	}
	if hold := quiet.hold(card, session, false); hold.Why != "" || hold.Silent {
		return
	}
	for _, l := range k.router.runners {
		if post := tx.Post(l.info.Address, card.ID); len(post.Messages) > 0 && !post.Reminded {
			post.Reminded = true
			tx.SavePost(l.info.Address, card.ID, post)
			tx.AddNote(l.info.Address, Note{Card: card.ID, Text: fmt.Sprintf("Reminder: %s has been waiting for %s on: %s #%s",
				place(card.Origin)+onMachine(card.Origin, card.Remote != nil), span(k.swept.Sub(card.Created)), text.Clip(card.Title, 200), card.ID)})
		}
	}
}
