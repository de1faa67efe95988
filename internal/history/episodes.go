package history

import (
	"cmp"
	"slices"
	"time"

	"beckon/cards"
	"beckon/config"
	"beckon/detect"
)

// An Episode is one spell of trouble, from its first hint to what came of it.
type Episode struct {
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
	Result  Result `json:"result"`
	// Recovered is when it was first seen to be put right.
	Recovered time.Time `json:"recovered,omitzero"`

	subagent string
	// alarmed is the last time that the trouble was found.
	turn, blocked, alarmed time.Time
	shadow                 bool
}

// A Result claims no more than the journal and the card show.
type Result string

const (
	shadowed Result = "shadow"   // Nothing was said to anyone.
	hinted   Result = "hinted"   // The turn goes on, with no card so far.
	settled  Result = "settled"  // The turn ended, and needed no card.
	waiting  Result = "waiting"  // Its card is open.
	closed   Result = "closed"   // Its card is closed, and the detector has said nothing since.
	persists Result = "persists" // The trouble went on after the agent had the answer.
	left     Result = "left"     // The agent went on to something else, and nothing shows that it was put right.
	cleared  Result = "cleared"  // What failed has passed, or what was wrong has been undone.
)

// WasLeft reports whether the agent went on to something else, with nothing seen to be put right.
func (ep Episode) WasLeft() bool { return ep.Result == left }

// Episodes returns the session's, oldest first.
func (p Past) Episodes() []Episode {
	all := episodesIn(p.Entries)
	for _, c := range p.Cards {
		if c.Kind == cards.Alert {
			all = withAlert(all, c)
		}
	}
	for i := range all {
		ep := &all[i]
		if ep.Result == waiting || ep.Result == shadowed {
			continue
		}
		if passed := p.passedAt(*ep); !passed.IsZero() {
			ep.Result, ep.Recovered = cleared, passed
		} else if ep.Result == cleared {
			ep.Recovered = ep.Last
		}
	}
	slices.SortStableFunc(all, func(a, b Episode) int { return a.Began.Compare(b.Began) })
	return all
}

func episodesIn(entries []Entry) []Episode {
	type source struct{ detector, subagent string }
	var found []*Episode
	latest := map[source]*Episode{}
	for _, e := range entries {
		for _, ep := range latest {
			if ep.Result == hinted && ep.turnEndedBy(e) {
				ep.Result = settled
			}
		}
		from := source{e.Detector, e.Subagent}
		if beginsEpisode(e, latest[from]) {
			latest[from] = &Episode{
				Began: e.Time, Detector: e.Detector, Title: e.Evidence, Result: hinted,
				subagent: e.Subagent, turn: e.Turn, shadow: e.Mode == config.Shadow,
			}
			found = append(found, latest[from])
		}
		if ep := latest[from]; ep != nil {
			ep.add(e)
		}
	}
	all := []Episode{}
	for _, ep := range found {
		if ep.shadow {
			ep.Result = shadowed
		}
		all = append(all, *ep)
	}
	return all
}

// beginsEpisode takes the last episode of the entry's detector and agent, or nil.
func beginsEpisode(e Entry, last *Episode) bool {
	switch e.Action {
	case detect.Hint:
		return last == nil || last.Result != hinted
	case detect.Block:
		return last == nil || !last.blocked.IsZero()
	}
	return false
}

// turnEndedBy knows that a turn that was interrupted has no entry for its end, but that the next one's name another.
func (ep *Episode) turnEndedBy(e Entry) bool {
	if e.Subagent == ep.subagent {
		return e.Action == Ended || !ep.turn.Equal(e.Turn)
	}
	return e.Action == Ended && e.Subagent == ""
}

func (ep *Episode) add(e Entry) {
	switch e.Action {
	case detect.Hint:
		ep.Hints++
		ep.alarmed = e.Time
	case detect.Block:
		ep.Result, ep.blocked, ep.alarmed = closed, e.Time, e.Time
	case detect.Persist:
		ep.Result, ep.alarmed = persists, e.Time
	case detect.Clear:
		if ep.Result == left {
			return
		}
		ep.Result = left
	case Undone:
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
func withAlert(all []Episode, c cards.Card) []Episode {
	// The journal does not name the card. One hook writes both, and may wait for the store between.
	const sameHook = 15 * time.Second
	at, nearest := -1, sameHook
	for i, ep := range all {
		gap := ep.blocked.Sub(c.Created).Abs()
		if gap < nearest && ep.Card == "" && ep.subagent == c.Origin.Subagent {
			at, nearest = i, gap
		}
	}
	if at < 0 {
		at = len(all)
		all = append(all, Episode{Began: c.Created, Last: cmp.Or(c.Closed, c.Created), Result: closed})
	}
	ep := &all[at]
	ep.Card, ep.Title, ep.Outcome = c.ID, c.Title, c.Outcome
	if c.Answer != nil && !c.Answer.Default {
		option, _ := c.Option(c.Answer.Option)
		ep.Answer = cmp.Or(option.Label, c.Answer.Text)
	}
	hadAnswer := slices.ContainsFunc(c.Mail, func(m cards.Mail) bool {
		return !m.Unread() && !m.PickedUp.After(ep.Last)
	})
	switch {
	case c.Status == cards.StatusOpen:
		ep.Result = waiting
	case resultOn(c) == cleared:
		ep.Result = cleared
	case c.Remote != nil && c.Worked != nil: // Another machine's journal is not here, so the card's word must do.
		ep.Result = persists
		if *c.Worked {
			ep.Result = left
		}
	case ep.Result == persists && !hadAnswer:
		ep.Result = closed
	}
	if ep.Result == closed && resultOn(c) == left {
		ep.Result = left
	}
	return all
}
