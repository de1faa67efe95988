package web

import (
	"net/http"
	"time"

	"beckon/bridge"
	"beckon/cards"
	"beckon/internal/history"
)

// sendBackTurn sends back a session's last turn. One that ended with the owner at the desk has no notice to carry
// the mail, so it gets one now.
func (s *server) sendBackTurn(tx *cards.Tx, id string, w word) (cards.Card, error) {
	last := history.Turns(s.stateDir, id, time.Now(), 1)
	if len(last) == 0 || !last[0].Ended.Equal(w.Ended) {
		return cards.Card{}, refusal{http.StatusConflict, "that is not the session's last turn"}
	}
	notice, err := noticeOf(tx, id, last[0])
	if err != nil {
		return notice, err
	}
	return tx.SendBackAsSeen(notice.ID, surface, false)
}

// noticeOf finds or raises the notice of a session's last turn.
func noticeOf(tx *cards.Tx, id string, last history.Turn) (cards.Card, error) {
	for _, c := range tx.OpenSince(last.Ended) {
		if c.Origin.Session == id && c.Report != nil {
			return c, nil
		}
	}
	from, _ := tx.Session(id)
	notice := bridge.TurnNotice(from.Origin, last.Answer, false)
	notice.Urgency, notice.Solicited = cards.Low, true
	notice.Facts = []string{"That was earlier, and is told now because you have sent it back."}
	notice.Report, notice.Diff = history.CardReport(last.Report), tx.UntoldDiff(from)
	tx.EditSession(id, func(s *cards.Session) { s.Question, s.Untold = "", cards.Untold{} }) // It is told now.
	return tx.Raise(notice)
}
