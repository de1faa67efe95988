package agent

import (
	"slices"
	"strings"

	"beckon/bridge"
	"beckon/cards"
	"beckon/internal/sys/text"
)

const maxLastWords = 16_000

// reportTurn gives the owner the last words of a turn. If they may be at the desk, it keeps them for when they are not.
func (v *visit) reportTurn() error {
	if v.in.Subagent != "" {
		return nil
	}
	words, asks, fromDM := v.wholeAnswer(), endsOnQuestion(v.lastWords(maxLastWords)), v.state.FromDM
	notice := bridge.TurnNotice(v.origin(), words, asks)
	notice.Solicited = fromDM
	if v.in.Background { // That work may never end, as with a development server.
		notice.Facts = []string{bridge.BackgroundRuns}
		defer func() { v.state.FromDM = fromDM }()
	}
	justAsked := slices.ContainsFunc(v.open, v.speaksForTurn)
	if justAsked {
		notice.Urgency = cards.Low
	}
	v.state.Asked = asks
	return v.notify(func(tx *cards.Tx) (err error) {
		switch {
		case fromDM, !v.in.Background && bridge.NewQuiet(v.Store, tx, v.Config.Notify).OwnerAway():
			_, err = tx.Raise(notice)
		case asks && !justAsked && !v.in.Unattended && !v.in.Background:
			tx.EditSession(v.in.Session, func(s *cards.Session) { s.Question = words })
		default:
			tx.KeepUntold(v.in.Session, cards.Untold{Words: words, Background: v.in.Background})
		}
		return err
	})
}

// speaksForTurn reports whether an open card makes this turn's one sound, and says what the agent waits for.
func (v *visit) speaksForTurn(c cards.Card) bool {
	return c.Created.After(v.state.Rested) && !c.Steered() && bridge.MakesSound(c, v.Config.Notify)
}

// keepAnswer keeps the words of a stop that is turned back, since what the agent says next may be only an afterword.
func (v *visit) keepAnswer(why string) {
	if v.in.Subagent == "" && v.canNotify() && strings.TrimSpace(v.in.LastWords) != "" {
		v.state.Answer, v.state.SentBack = v.wholeAnswer(), why
	}
}

// wholeAnswer is the last words, after those of the turn's earlier stops.
func (v *visit) wholeAnswer() string {
	earlier, last := v.state.Answer, v.lastWords(maxLastWords)
	switch {
	case strings.Contains(last, earlier):
		return last
	case strings.HasSuffix(earlier, last):
		return earlier
	}
	return text.ClipMiddle(earlier+"\n\n["+v.state.SentBack+"]\n"+last, maxLastWords)
}

func (v *visit) canNotify() bool { return !v.off && (v.Config.HasChat() || v.Config.Web.On()) }

// notify runs raise only if there is a DM or a page to show it.
func (v *visit) notify(raise func(*cards.Tx) error) error {
	defer func() { v.state.FromDM = false }()
	if !v.canNotify() {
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
