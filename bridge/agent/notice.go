package agent

import (
	"slices"
	"strings"

	"beckon/bridge"
	"beckon/cards"
	"beckon/internal/text"
)

const maxLastWords = 16_000

// reportTurn gives the owner the last words of a turn that they are not there to see.
func (v *visit) reportTurn() error {
	if v.in.Subagent != "" || v.in.Background && !v.state.FromDM {
		return nil
	}
	words := v.lastWords(maxLastWords)
	notice := bridge.TurnNotice(v.origin(), words, endsOnQuestion(words))
	if v.in.Background { // That work may never end, as with a development server.
		notice.Facts = []string{"Its background work still runs."}
		defer func() { v.state.FromDM = true }()
	}
	justAsked := slices.ContainsFunc(v.open, func(c cards.Card) bool { return c.Created.After(v.state.Rested) })
	return v.notify(func(tx *cards.Tx) error {
		switch {
		case v.state.FromDM:
			notice.Solicited = true
		case !bridge.NewQuiet(v.Store, tx, v.Config.Notify).OwnerAway():
			if endsOnQuestion(words) && !justAsked && !v.in.Unattended {
				tx.EditSession(v.in.Session, func(s *cards.Session) { s.Question = words })
			}
			return nil
		case justAsked: // That card has made a sound, and says what the agent waits for.
			notice.Urgency = cards.Low
		}
		_, err := tx.Raise(notice)
		return err
	})
}

// reportFailure speaks once, though a session with unread mail is woken, and fails, again and again.
func (v *visit) reportFailure() error {
	failure := text.Clip(v.mask(v.in.Failure), 100)
	attempt := failure + " " + strings.Join(v.state.Offered, " ")
	if failure == "" || v.in.Subagent != "" || attempt == v.state.Failed {
		return nil
	}
	v.state.Failed = attempt
	return v.notify(func(tx *cards.Tx) error {
		_, err := tx.Raise(cards.Card{
			Kind: cards.Notice, Origin: v.origin(), Solicited: v.state.FromDM,
			Title:   "The agent has stopped on an API error: " + failure,
			Summary: v.lastWords(maxLastWords),
		})
		return err
	})
}

// notify runs raise only if there is a DM or a page to show it.
func (v *visit) notify(raise func(*cards.Tx) error) error {
	defer func() { v.state.FromDM = false }()
	if v.off || !v.Config.HasChat() && !v.Config.Web.On() {
		return nil
	}
	return v.Store.Update(raise)
}

// endsOnQuestion looks at the last paragraph, and at the one before it if the last is a list of choices.
func endsOnQuestion(words string) bool {
	for _, line := range slices.Backward(strings.Split(words, "\n")) {
		line = strings.TrimSpace(line)
		plain := strings.TrimRight(line, "*_)\"”")
		switch marker, _, _ := strings.Cut(line, " "); {
		case strings.HasSuffix(plain, "?") || strings.HasSuffix(plain, "？") || strings.Contains(plain, "? "):
			return true
		case line != "" && strings.Trim(marker, "-*•0123456789.)") != "":
			return false
		}
	}
	return false
}
