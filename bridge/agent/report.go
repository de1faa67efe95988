package agent

import (
	"slices"
	"strings"
	"time"

	"beckon/bridge"
	"beckon/cards"
	"beckon/detect/prose"
	"beckon/internal/sys/text"
)

const maxLastWords = 16_000

type reportState struct {
	// FromDM means that the owner is waiting in a DM to hear how this turn ends.
	FromDM bool `json:"from_dm,omitempty"`
	// EarlierWords are what the agent said at this turn's earlier stops, and WhyBack is why the latest was turned back.
	EarlierWords string `json:"answer,omitempty"`
	WhyBack      string `json:"sent_back,omitempty"`
	// Asked means that the last turn ended on a question.
	Asked bool `json:"asked,omitempty"`
}

// The reporter tells the owner how each turn ended.
type reporter struct {
	*hookRun
	state *reportState
}

func (r *reporter) beginTurn() {
	r.forgetEarlierStops()
	r.state.Asked = false
}

func (r *reporter) endedOnQuestion() bool { return r.state.Asked }

func (r *reporter) ownerIsAtDesk() { r.state.FromDM = false }

// noteMail sees whether the owner has set this turn going from a DM.
func (r *reporter) noteMail(letters []cards.Letter) {
	for _, l := range letters {
		isFromChat := l.Via != "" && l.Via != cards.ViaTerminal
		if isFromChat && (r.in.Moment == WakePrompt || l.Card.Kind == cards.Notice) {
			r.state.FromDM = true
		}
	}
}

// reportTurn gives the owner the last words of the turn that followed the one that ended at lastEnded.
// If they may be at the desk, it keeps the words for when they are not.
func (r *reporter) reportTurn(lastEnded time.Time) {
	if !r.isMain() {
		return
	}
	words, fromDM := r.wholeAnswer(), r.state.FromDM
	r.state.Asked = prose.EndsOnQuestion(r.lastWords(maxLastWords))
	r.state.FromDM = fromDM && r.in.Background // They are still waiting to hear of that work.
	if !r.canNotify() {
		return
	}
	notice := bridge.TurnNotice(r.origin(), words, r.state.Asked)
	notice.Solicited = fromDM
	if r.in.Background { // That work may never end, as with a development server.
		notice.Facts = []string{bridge.BackgroundRuns}
	}
	hasCard := r.hasSoundedSince(lastEnded)
	if hasCard || r.store.session.Halted {
		notice.Urgency = cards.Low
	}
	waitsAtPrompt := r.state.Asked && !hasCard && !r.in.Unattended && !r.in.Background
	r.update(func(tx *cards.Tx) (err error) {
		switch {
		case fromDM, !r.in.Background && bridge.NewQuiet(r.Store, tx, r.Config.Notify).OwnerAway():
			_, err = tx.Raise(notice)
		case waitsAtPrompt:
			tx.EditSession(r.in.Session, func(s *cards.Session) { s.Question = words })
		default:
			tx.KeepUntold(r.in.Session, cards.Untold{Words: words, Background: r.in.Background})
		}
		return err
	})
}

// reportFailure is reportTurn for a turn that an error has ended.
func (r *reporter) reportFailure(title string, facts []string) {
	fromDM := r.state.FromDM
	r.state.FromDM = false
	if !r.canNotify() {
		return
	}
	notice := cards.Card{
		Kind: cards.Notice, Origin: r.origin(), Solicited: fromDM, Title: title, Summary: r.wholeAnswer(), Facts: facts,
	}
	r.update(func(tx *cards.Tx) error {
		_, err := tx.Raise(notice)
		return err
	})
}

// hasSoundedSince reports whether an open card makes this turn's one sound, and says what the agent waits for.
func (r *reporter) hasSoundedSince(lastEnded time.Time) bool {
	return slices.ContainsFunc(r.store.open, func(c cards.Card) bool {
		return c.Created.After(lastEnded) && !c.Steered() && bridge.MakesSound(c, r.Config.Notify)
	})
}

// keepEarlierStop keeps the words of a stop that is turned back: what the agent says next may be only an afterword.
func (r *reporter) keepEarlierStop(whyBack string) {
	if r.isMain() && r.canNotify() && strings.TrimSpace(r.in.LastWords) != "" {
		r.state.EarlierWords = r.wholeAnswer()
		r.state.WhyBack = whyBack
	}
}

func (r *reporter) forgetEarlierStops() { r.state.EarlierWords, r.state.WhyBack = "", "" }

// wholeAnswer is the last words, after those of the turn's earlier stops.
func (r *reporter) wholeAnswer() string {
	earlier, last := r.state.EarlierWords, r.lastWords(maxLastWords)
	switch {
	case strings.Contains(last, earlier):
		return last
	case strings.HasSuffix(earlier, last):
		return earlier
	}
	return text.ClipMiddle(earlier+"\n\n["+r.state.WhyBack+"]\n"+last, maxLastWords)
}

// canNotify reports whether there is a DM or a page to show a notice.
func (r *reporter) canNotify() bool { return !r.off && (r.Config.HasChat() || r.Config.Web.On()) }
