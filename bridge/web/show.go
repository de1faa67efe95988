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
	// Halted means that its session is halted, and Halts that this card is why.
	Halted   bool `json:"halted,omitempty"`
	Halts    bool `json:"halts,omitempty"`
	SendBack bool `json:"can_send_back,omitempty"`
	// NoChat marks a dialog that no DM can answer, since none is paired.
	NoChat bool `json:"no_chat,omitempty"`
	// Unseen means that it could expire without the owner having been told of it.
	Unseen bool `json:"unseen,omitempty"`
}

func show(tx *cards.Tx, now time.Time, list ...cards.Card) []shownCard {
	repos := reposOf(tx.LiveSessions(), list)
	shown := make([]shownCard, len(list))
	for i, card := range list {
		from, _ := tx.Session(card.Origin.Session)
		isHalted := from.Halted && from.Ended.IsZero()
		shown[i] = shownCard{
			Card:      card,
			State:     stateOf(tx, card, now),
			Undecided: card.Status == cards.StatusOpen && card.Decided().IsZero(),
			Place:     repos.Label(history.RepoOf(card.Origin)),
			Halted:    isHalted,
			Halts:     isHalted && from.HaltCard == card.ID,
			SendBack:  card.CanSendBack(),
			NoChat:    card.Kind == cards.Dialog && len(bridge.Extend(tx).Links()) == 0,
			Unseen:    mayExpireUnseen(card),
		}
	}
	return shown
}

// stateOf leaves out the DM's way of lifting a halt. The page has a button.
func stateOf(tx *cards.Tx, card cards.Card, now time.Time) []string {
	lines := append([]string{}, bridge.StateOf(tx, card, surface, now)...)
	if slices.ContainsFunc(card.Mail, isUnreadWords) && waitsAtPrompt(tx, card.Origin.Session) {
		lines = append(lines, "That does not answer the prompt at which the agent waits. It gets it after that.")
	}
	return slices.DeleteFunc(lines, func(line string) bool { return strings.HasPrefix(line, "Reply here, or send") })
}

func isUnreadWords(m cards.Mail) bool { return m.Unread() && (m.Text != "" || len(m.Files) > 0) }

func waitsAtPrompt(tx *cards.Tx, session string) bool {
	s, _ := tx.Session(session)
	isDialog := func(c cards.Card) bool { return c.Kind == cards.Dialog }
	return s.WaitsAtDesk() || slices.ContainsFunc(tx.OpenCardsOf(session), isDialog)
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
