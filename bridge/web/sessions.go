package web

import (
	"net/http"
	"slices"

	"beckon/bridge"
	"beckon/cards"
	"beckon/internal/history"
)

// session is a row of `beckon status`, which may also have the state "ended".
type session struct {
	bridge.SessionStatus
	Host      string `json:"host"`
	OpenCards int    `json:"open_cards"`
}

func (s *server) sessions(*http.Request) (all []session, err error) {
	const mostListed = 200
	err = s.store.Update(func(tx *cards.Tx) error {
		all = first(s.sessionsIn(tx), mostListed)
		return nil
	})
	return all, err
}

// sessionsIn returns the live sessions and then the ended ones, each with the latest first.
func (s *server) sessionsIn(tx *cards.Tx) []session {
	statuses, open := bridge.Sessions(s.store, tx), map[string]int{}
	for _, card := range tx.OpenCards() {
		open[card.Origin.Session]++
	}
	kept, hosts := tx.Sessions(), map[string]string{}
	slices.SortFunc(kept, func(a, b cards.Session) int { return b.Ended.Compare(a.Ended) })
	for _, k := range kept {
		o := k.Origin
		hosts[o.Session] = o.Host
		if !k.Ended.IsZero() {
			statuses = append(statuses, bridge.SessionStatus{
				ID:         o.Session,
				Agent:      o.Agent,
				Repo:       o.Repo,
				Branch:     o.Branch,
				Task:       o.Task,
				State:      "ended",
				LastActive: k.Ended,
			})
		}
	}
	all := make([]session, len(statuses))
	for i, status := range statuses {
		all[i] = session{status, hosts[status.ID], open[status.ID]}
	}
	return all
}

// A timeline is one session's story. Another machine's session has only its cards here.
type timeline struct {
	Session  session           `json:"session"`
	Episodes []history.Episode `json:"episodes"`
	Events   []event           `json:"events"`
	// Cut means that there were earlier steps than these.
	Cut bool `json:"cut,omitempty"`
}

func (s *server) timeline(r *http.Request) (t timeline, err error) {
	const mostSteps = 500
	id := r.PathValue("id")
	var (
		raised []shownCard
		kept   cards.Session
	)
	err = s.store.Update(func(tx *cards.Tx) error {
		all := s.sessionsIn(tx)
		at := slices.IndexFunc(all, func(one session) bool { return one.ID == id })
		if at < 0 {
			return refusal{http.StatusNotFound, "no such session"}
		}
		t.Session = all[at]
		kept, _ = tx.Session(id)
		raised = s.show(tx, slices.DeleteFunc(latestCards(tx), func(c cards.Card) bool {
			return c.Origin.Session != id
		})...)
		return nil
	})
	if err != nil {
		return t, err
	}
	entries, err := history.OfSession(s.stateDir, id)
	steps := history.Calls(s.stateDir, id, mostSteps+1)
	t.Cut = len(steps) > mostSteps
	if t.Cut {
		steps = steps[1:]
	}
	var plain []cards.Card
	for _, c := range raised {
		plain = append(plain, c.Card)
	}
	t.Episodes = history.Episodes(entries, plain)
	t.Events = append([]event{},
		slices.Concat(stepEvents(steps, kept.Origin.Dir), verdictEvents(entries), cardEvents(raised))...)
	slices.SortStableFunc(t.Events, func(a, b event) int { return a.At.Compare(b.At) })
	return t, err
}
