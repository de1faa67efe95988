package web

import (
	"net/http"
	"slices"

	"beckon/cards"
	"beckon/internal/history"
	"beckon/internal/sys/text"
)

// A timeline is one session's story. Another machine's session has only what its cards tell.
type timeline struct {
	Session  session           `json:"session"`
	Turns    []turn            `json:"turns"`
	Episodes []history.Episode `json:"episodes"`
	Events   []event           `json:"events"`
	// Open has its open cards, and Unread the state of what the owner has said that the agent has yet to get.
	Open   []openCard `json:"open"`
	Unread []string   `json:"unread"`
	// Grants names all that the owner has allowed for the rest of the session.
	Grants []string `json:"grants"`
	// ContinuesAs is the session that has taken its place, and gets what is said to it.
	ContinuesAs string `json:"continues_as,omitempty"`
	// Cut means that there were earlier steps than these, and CutTurns earlier turns.
	Cut      bool `json:"cut,omitempty"`
	CutTurns bool `json:"cut_turns,omitempty"`
}

type openCard struct {
	ID    string `json:"id"`
	Title string `json:"title"`
}

// A turn is a chapter, with what has become of its notice.
type turn struct {
	history.Chapter
	SendBack bool     `json:"can_send_back,omitempty"`
	Since    []string `json:"since,omitempty"`
}

func (s *server) timeline(r *http.Request) (t timeline, err error) {
	const mostSteps = 500
	id, now := r.PathValue("id"), s.now(r)
	var (
		own    []cards.Card
		raised []shownCard
	)
	err = s.store.Update(func(tx *cards.Tx) error {
		all, bySession := s.sessionsIn(tx, id)
		at := slices.IndexFunc(all, func(one session) bool { return one.ID == id })
		if at < 0 {
			return errNoSession()
		}
		t.Session = all[at]
		for _, c := range bySession[id] {
			own = append(own, *c)
		}
		raised = show(tx, now, own...)
		if current := tx.Current(id); current != id {
			t.ContinuesAs = current
		}
		return nil
	})
	if err != nil {
		return t, err
	}
	kept := t.Session.kept
	past, err := history.PastOf(s.stateDir, id)
	past.Cards = own
	steps := past.Calls[max(0, len(past.Calls)-mostSteps):]
	t.Cut, t.CutTurns = len(steps) < len(past.Calls), past.Cut
	t.Turns, t.Episodes, t.Grants = turnsOf(past.Story(kept), raised), past.Episodes(), grantsOf(kept)
	t.addPending(raised)
	t.Events = append([]event{}, slices.Concat(
		stepEvents(steps, kept.Origin.Dir), verdictEvents(past.Entries), cardEvents(raised), endEvents(t.Episodes))...)
	slices.SortStableFunc(t.Events, func(a, b event) int { return a.At.Compare(b.At) })
	return t, err
}

func turnsOf(story []history.Chapter, raised []shownCard) []turn {
	turns := make([]turn, len(story))
	for i, chapter := range story {
		turns[i].Chapter = chapter
		at := slices.IndexFunc(raised, func(c shownCard) bool { return c.ID == chapter.Card })
		if at < 0 {
			continue
		}
		turns[i].SendBack = raised[at].SendBack
		if raised[at].SentBack() {
			turns[i].Since = raised[at].State
		}
	}
	if last := len(turns) - 1; last >= 0 && turns[last].IsUntold() {
		turns[last].SendBack = len(turns[last].Report.Wrong()) > 0
	}
	return turns
}

func (t *timeline) addPending(raised []shownCard) {
	t.Open, t.Unread = []openCard{}, []string{}
	for _, c := range raised {
		isRelaying := c.Remote != nil && (len(c.Remote.Queued) > 0 || c.Remote.Refusal != "")
		switch {
		case c.Undecided:
			t.Open = append(t.Open, openCard{c.ID, c.Title})
		case isRelaying || slices.ContainsFunc(c.Mail, cards.Mail.Unread):
			t.Unread = append(t.Unread, c.State...)
		}
	}
}

func grantsOf(s cards.Session) []string {
	names := []string{}
	for _, g := range s.Grants {
		names = append(names, g.String())
	}
	if exact := len(s.Allowed) + s.AllowedCount; exact > 0 {
		names = append(names, text.Count(exact, "exact command"))
	}
	return names
}
