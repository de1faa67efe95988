package bridge

import (
	"slices"
	"time"

	"beckon/cards"
	"beckon/internal/sys/text"
)

// This file tells an owner who has come to count as away what happened while they seemed to be at the desk.
// Nothing in these notices can be refused.

// BackgroundRuns is a fact for the report of a turn.
const BackgroundRuns = "Its background work still runs."

// TurnNotice reports a turn's last words.
func TurnNotice(origin cards.Origin, lastWords string, asks bool) cards.Card {
	notice := cards.Card{
		Kind: cards.Notice, Title: "The agent has finished its turn", Summary: lastWords, Origin: origin,
	}
	if asks {
		notice.Title, notice.Asks = "The agent is waiting for your answer", true
	}
	return notice
}

func tellQuestion(tx Tx, session cards.Session) {
	if session.Question != "" {
		tx.EditSession(session.Origin.Session, func(s *cards.Session) { s.Question, s.Untold = "", cards.Untold{} })
		notice := TurnNotice(session.Origin, session.Question, true)
		notice.Report, notice.Diff = session.Untold.Report, tx.UntoldDiff(session)
		_, _ = tx.Raise(notice)
	}
}

func tellDeskWait(tx Tx, session cards.Session) {
	if !session.WaitsAtDesk() || session.Desk.Notice != "" {
		return
	}
	notice := cards.Card{
		Kind: cards.Notice, Origin: session.Origin, Summary: session.Desk.What,
		Title: "The agent has opened a prompt that can be answered only at the desk",
		Facts: []string{
			"It has not been seen to go on. " +
				"A Yes at the desk sends no signal, so if you gave one, the call is still running.",
			"A reply reaches the agent only after that.",
		},
	}
	if session.Desk.Pushed {
		notice.Urgency = cards.Low
	}
	notice, _ = tx.Raise(notice)
	tx.EditSession(session.Origin.Session, func(s *cards.Session) { s.Desk.Notice = notice.ID })
}

// tellUntold reports, with no sound, the latest of the turns that ended unreported.
func tellUntold(tx Tx, quiet Quiet) {
	const most = 5
	sessions := slices.DeleteFunc(tx.TakeUntold(), func(s cards.Session) bool {
		return quiet.isOff(s) || quiet.isStale(s.Untold.At)
	})
	slices.SortFunc(sessions, func(a, b cards.Session) int { return a.Untold.At.Compare(b.Untold.At) })
	skipped := max(0, len(sessions)-most)
	for i, s := range sessions[skipped:] {
		notice := TurnNotice(s.Origin, s.Untold.Words, false)
		notice.Urgency = cards.Low
		notice.Report, notice.Diff = s.Untold.Report, tx.UntoldDiff(s)
		if quiet.now.Sub(s.Untold.At) >= time.Minute {
			notice.Facts = append(notice.Facts, "That was at "+clock(s.Untold.At, quiet.now)+".")
		}
		if s.Untold.Background {
			notice.Facts = append(notice.Facts, BackgroundRuns)
		}
		if !s.Ended.IsZero() {
			notice.Facts = append(notice.Facts, "That session has ended.")
		}
		if i == 0 && skipped > 0 {
			earlier := text.Count(skipped, "earlier turn")
			notice.Facts = append(notice.Facts, "Not reported: "+earlier+" of other sessions.")
		}
		_, _ = tx.Raise(notice)
	}
}

// isStale reports whether a turn that ended then is no news: it is old, or the owner stayed at the desk long after it.
func (q Quiet) isStale(ended time.Time) bool {
	return q.now.Sub(ended) > newsFor || q.tx.LastTyping().Sub(ended) > q.notify.Away
}
