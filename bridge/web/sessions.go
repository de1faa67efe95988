package web

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"beckon/bridge"
	"beckon/cards"
	"beckon/internal/history"
	"beckon/internal/sys/text"
)

// session is a row of `beckon status`, which may also have the state "ended".
type session struct {
	bridge.SessionStatus
	Host      string `json:"host"`
	OpenCards int    `json:"open_cards"`
	// Place is its repository's name, made longer if another has the same.
	Place string `json:"place"`
	Needs need   `json:"needs,omitempty"`

	kept cards.Session
}

// sessionsIn returns those that need the owner, then the other live ones, then the ended, each with the latest first.
// It also returns each one's cards, of which those of the session that is followed are all up to date.
func (s *server) sessionsIn(tx *cards.Tx, followed string) (all []session, raised map[string][]*cards.Card) {
	statuses := bridge.Sessions(s.store, tx)
	kept, byID := tx.Sessions(), map[string]cards.Session{}
	slices.SortFunc(kept, func(a, b cards.Session) int { return b.Ended.Compare(a.Ended) })
	for _, k := range kept {
		o := k.Origin
		byID[o.Session] = k
		if !k.Ended.IsZero() {
			statuses = append(statuses, bridge.SessionStatus{
				ID: o.Session, Agent: o.Agent, Repo: o.Repo, Branch: o.Branch, Task: o.Task,
				State: "ended", LastActive: k.Ended,
			})
		}
	}
	raised, open := s.shelf.read(tx, followed), map[string]int{}
	for id, own := range raised {
		for _, c := range own {
			if c.Status == cards.StatusOpen {
				open[id]++
			}
		}
	}
	repos := reposOf(kept, nil)
	all = make([]session, len(statuses))
	for i, status := range statuses {
		k := byID[status.ID]
		all[i] = session{
			SessionStatus: status, Host: k.Origin.Host, OpenCards: open[status.ID],
			Place: repos.Label(history.RepoOf(k.Origin)), kept: k,
		}
		all[i].Needs = needOf(tx, all[i], raised[status.ID])
	}
	slices.SortStableFunc(all, func(a, b session) int { return cmp.Compare(a.Needs.rank(), b.Needs.rank()) })
	return all, raised
}

// longestSearch bounds the words of a search.
const longestSearch = 500

func (s *server) sessions(r *http.Request) ([]session, error) {
	const mostListed = 200
	query := r.URL.Query()
	words, state := termsOf(query.Get("q")), query.Get("state")
	states := []string{"needs", "working", "idle", "waiting", "halted", "off", "offline", "ended"}
	switch {
	case text.Len(query.Get("q")) > longestSearch:
		return nil, refusal{http.StatusBadRequest, "q may have " + text.Count(longestSearch, "character")}
	case state != "" && !slices.Contains(states, state):
		return nil, refusal{http.StatusBadRequest, "state must be one of: " + strings.Join(states, ", ")}
	}
	var (
		all    []session
		raised map[string][]*cards.Card
	)
	err := s.store.Update(func(tx *cards.Tx) error {
		all, raised = s.sessionsIn(tx, "")
		return nil
	})
	found := []session{}
	for _, one := range all {
		inState := state == "" || state == one.State || state == "needs" && one.Needs != ""
		inRepo := history.RepoOf(one.kept.Origin).Is(query.Get("repo"))
		if len(found) < mostListed && inState && inRepo && s.mentions(one, raised[one.ID], words) {
			found = append(found, one)
		}
	}
	return found, err
}
