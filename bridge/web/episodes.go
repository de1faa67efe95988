package web

import (
	"cmp"
	"slices"
	"time"

	"beckon/cards"
	"beckon/config"
	"beckon/detect"
	"beckon/internal/history"
)

// An episode is one spell of trouble, from its first hint to what came of it.
type episode struct {
	Began time.Time `json:"began"`
	Last  time.Time `json:"last"`
	// Detector is empty for an alert whose hints are on another machine, or no longer kept.
	Detector string `json:"detector,omitempty"`
	Title    string `json:"title"`
	Hints    int    `json:"hints"`
	Card     string `json:"card,omitempty"`
	// Answer is the owner's choice or words, and Outcome is the card's own last word.
	Answer  string `json:"answer,omitempty"`
	Outcome string `json:"outcome,omitempty"`
	Result  result `json:"result"`

	subagent      string
	turn, blocked time.Time
	shadow        bool
}

// A result claims no more than the journal and the card show.
type result string

const (
	shadowed result = "shadow"   // Nothing was said to anyone.
	hinted   result = "hinted"   // The turn goes on, with no card so far.
	settled  result = "settled"  // The turn ended, and needed no card.
	waiting  result = "waiting"  // Its card is open.
	closed   result = "closed"   // Its card is closed, and the detector has said nothing since.
	persists result = "persists" // The trouble went on after the agent had the answer.
	cleared  result = "cleared"  // The detector saw the trouble end.
)

// episodesOf takes entries and cards oldest first, and returns the episodes so.
func episodesOf(entries []history.Entry, raised []shownCard) []episode {
	all := []episode{}
	type source struct{ detector, subagent string }
	latest := map[source]int{}
	for _, e := range entries {
		for from, at := range latest {
			// A turn that was interrupted has no entry for its end, but the next one's entries name another turn.
			over := from.subagent == e.Subagent && !all[at].turn.Equal(e.Turn) || e.Action == history.Ended && (e.Subagent == "" || e.Subagent == from.subagent)
			if over && all[at].Result == hinted {
				all[at].Result = settled
			}
		}
		from := source{e.Detector, e.Subagent}
		at, known := latest[from]
		if e.Action == detect.Hint && (!known || all[at].Result != hinted) || e.Action == detect.Block && (!known || !all[at].blocked.IsZero()) {
			at, known, latest[from] = len(all), true, len(all)
			all = append(all, episode{
				Began: e.Time, Detector: e.Detector, Title: e.Evidence, Result: hinted, subagent: e.Subagent, turn: e.Turn, shadow: e.Mode == config.Shadow,
			})
		}
		if known {
			all[at].add(e)
		}
	}
	for i, ep := range all {
		if ep.shadow {
			all[i].Result = shadowed
		}
	}
	for _, c := range raised {
		if c.Kind == cards.Alert {
			all = withAlert(all, c.Card)
		}
	}
	slices.SortStableFunc(all, func(a, b episode) int { return a.Began.Compare(b.Began) })
	return all
}

func (ep *episode) add(e history.Entry) {
	switch e.Action {
	case detect.Hint:
		ep.Hints++
	case detect.Block:
		ep.Result, ep.blocked = closed, e.Time
	case detect.Persist:
		ep.Result = persists
	case detect.Clear, history.Undone:
		if ep.Result == cleared {
			return
		}
		ep.Result = cleared
	default:
		return
	}
	ep.Last = e.Time
}

// withAlert gives a card to the episode that raised it, or else one of its own.
func withAlert(all []episode, c cards.Card) []episode {
	const sameHook = 15 * time.Second // The journal does not name the card. One hook writes both, and may wait for the store between.
	at, nearest := -1, sameHook
	for i, ep := range all {
		if gap := ep.blocked.Sub(c.Created).Abs(); gap < nearest && ep.Card == "" && ep.subagent == c.Origin.Subagent {
			at, nearest = i, gap
		}
	}
	if at < 0 {
		at, all = len(all), append(all, episode{Began: c.Created, Last: cmp.Or(c.Closed, c.Created), Result: closed})
	}
	ep := &all[at]
	ep.Card, ep.Title, ep.Outcome = c.ID, c.Title, c.Outcome
	if c.Answer != nil && !c.Answer.Default {
		option, _ := c.Option(c.Answer.Option)
		ep.Answer = cmp.Or(option.Label, c.Answer.Text)
	}
	defied := slices.ContainsFunc(c.Mail, func(m cards.Mail) bool { return !m.Unread() && !m.PickedUp.After(ep.Last) })
	switch {
	case c.Status == cards.StatusOpen:
		ep.Result = waiting
	case c.Remote != nil && c.Worked != nil: // Another machine's journal is not here, so its card's own word must do.
		if ep.Result = persists; *c.Worked {
			ep.Result = cleared
		}
	case ep.Result == persists && !defied:
		ep.Result = closed
	}
	return all
}
