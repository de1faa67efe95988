package web

import (
	"net/http"
	"slices"
	"strings"
	"time"

	"beckon/bridge"
	"beckon/cards"
	"beckon/internal/history"
)

// zoneHeader names the browser's time zone, such as "Europe/Berlin".
const zoneHeader = "Beckon-Zone"

// now is in the reader's zone, or else in that of the config.
func (s *server) now(r *http.Request) time.Time {
	name := r.Header.Get(zoneHeader)
	zone, err := time.LoadLocation(name)
	if name == "" || err != nil {
		zone = s.cfg.Notify.Zone
	}
	return time.Now().In(zone)
}

// shownCard is a card with the lines that the DM ends it with.
type shownCard struct {
	cards.Card
	State []string `json:"state"`
	// Undecided means that it still takes an answer.
	Undecided bool `json:"undecided"`
	// Place is its repository's name, made longer if another has the same.
	Place string `json:"place,omitempty"`
	// Halts means that its session is halted because of it.
	Halts    bool `json:"halts,omitempty"`
	SendBack bool `json:"can_send_back,omitempty"`
	// Unseen means that it could expire without the owner having been told of it.
	Unseen bool `json:"unseen,omitempty"`
}

func show(tx *cards.Tx, now time.Time, list ...cards.Card) []shownCard {
	repos := reposOf(tx.LiveSessions(), list)
	shown := make([]shownCard, len(list))
	for i, card := range list {
		from, _ := tx.Session(card.Origin.Session)
		shown[i] = shownCard{
			Card:      card,
			State:     stateOf(tx, card, now),
			Undecided: card.Status == cards.StatusOpen && card.Decided().IsZero(),
			Place:     repos.Label(history.RepoOf(card.Origin)),
			Halts:     from.Halted && from.HaltCard == card.ID && from.Ended.IsZero(),
			SendBack:  card.CanSendBack(),
			Unseen:    mayExpireUnseen(card),
		}
	}
	return shown
}

// stateOf leaves out the DM's way of lifting a halt. The page has a button.
func stateOf(tx *cards.Tx, card cards.Card, now time.Time) []string {
	lines := append([]string{}, bridge.StateOf(tx, card, surface, now)...)
	return slices.DeleteFunc(lines, func(line string) bool { return strings.HasPrefix(line, "Reply here, or send") })
}

func mayExpireUnseen(c cards.Card) bool {
	return c.Status == cards.StatusOpen && !c.Deadline.IsZero() && !c.WasPushed()
}

func reposOf(sessions []cards.Session, list []cards.Card) history.Repos {
	repos := history.Repos{}
	for _, s := range sessions {
		repos[history.RepoOf(s.Origin)] = true
	}
	for _, c := range list {
		repos[history.RepoOf(c.Origin)] = true
	}
	return repos
}
