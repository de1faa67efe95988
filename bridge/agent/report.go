package agent

import (
	"os"
	"slices"
	"strings"
	"time"

	"beckon/bridge"
	"beckon/cards"
	"beckon/detect/prose"
	"beckon/internal/sys/text"
)

const (
	// maxLastWords is the longest answer that reaches the owner whole.
	maxLastWords = 100_000
	// maxWordsInState is as much of one as each tool hook may have to read and write again.
	maxWordsInState = 2000
)

type reportState struct {
	// FromDM means that the owner is waiting in a DM to hear how this turn ends.
	FromDM bool `json:"from_dm,omitempty"`
	// EarlierWords are what the agent said at this turn's earlier stops, and WhyBack is why the latest was turned back.
	// Long words are in a file instead.
	EarlierWords string `json:"answer,omitempty"`
	WhyBack      string `json:"sent_back,omitempty"`
	// Asked means that the last turn ended on a question.
	Asked bool `json:"asked,omitempty"`
	// Returned has the cards whose reports the owner has sent back, until the next report says how that ended.
	Returned []string `json:"returned,omitempty"`
	// ShellDir is where the agent's next call starts.
	ShellDir string `json:"shell_dir,omitempty"`
}

// The reporter tells the owner how each turn ended.
type reporter struct {
	*hookRun
	state *reportState

	// These are set once a turn is ending. lastEnded is when the one before did, and since is when its deeds begin.
	lastEnded, since time.Time
	lookAtTree       func() workTree
}

func (r *reporter) beginTurn() {
	r.forgetEarlierStops()
	r.state.Asked = false
}

func (r *reporter) endedOnQuestion() bool { return r.state.Asked }

func (r *reporter) ownerIsAtDesk() { r.state.FromDM = false }

func (r *reporter) ownerWaitsInDM() { r.state.FromDM = true }

// noteMail sees whether the owner has set this turn going from a DM, or sent a report back.
func (r *reporter) noteMail(letters []cards.Letter) {
	for _, l := range letters {
		isFromChat := l.Via != "" && l.Via != cards.ViaTerminal
		if isFromChat && (r.in.Moment == WakePrompt || l.Card.Kind == cards.Notice) {
			r.state.FromDM = true
		}
		if l.Kind == cards.MailSentBack && !slices.Contains(r.state.Returned, l.Card.ID) {
			r.state.Returned = append(r.state.Returned, l.Card.ID)
		}
	}
}

// reportTurn gives the owner the turn's last words, and its report.
// If they may be at the desk, it keeps both for when they are not.
func (r *reporter) reportTurn() {
	if !r.isMain() {
		return
	}
	words, fromDM := r.wholeAnswer(), r.state.FromDM
	r.state.Asked = prose.EndsOnQuestion(r.lastWords(maxLastWords))
	r.state.FromDM = fromDM && r.in.Background // They are still waiting to hear of that work.
	seen := r.takeStock(words)
	r.show(seen)
	if !r.canNotify() {
		return
	}
	notice := bridge.TurnNotice(r.origin(), words, r.state.Asked)
	notice.Solicited = fromDM
	notice.Report, notice.Diff = r.forCard(seen)
	if r.in.Background { // That work may never end, as with a development server.
		notice.Facts = []string{bridge.BackgroundRuns}
	}
	if r.state.Asked && r.in.Unattended && !r.in.Background && !r.in.Custom {
		notice.Facts = []string{"That run ends with this turn, so it gets an answer only if its session is resumed."}
	}
	hasCard := r.hasSoundedSince(r.lastEnded)
	if hasCard || r.store.session.Halted {
		notice.Urgency = cards.Low
	}
	waitsAtPrompt := r.state.Asked && !hasCard && !r.in.Unattended && !r.in.Background
	untold := cards.Untold{Words: words, Background: r.in.Background, Report: notice.Report}
	r.update(func(tx *cards.Tx) (err error) {
		switch {
		case fromDM, !r.in.Background && bridge.NewQuiet(r.Store, tx, r.Config.Notify).OwnerAway():
			_, err = tx.Raise(notice)
		case waitsAtPrompt:
			tx.KeepQuestion(r.in.Session, untold, notice.Diff)
		default:
			tx.KeepUntold(r.in.Session, untold)
			tx.KeepUntoldDiff(r.in.Session, notice.Diff)
		}
		return err
	})
}

// reportFailure is reportTurn for a turn that an error has ended.
func (r *reporter) reportFailure(title string, facts []string) {
	fromDM := r.state.FromDM
	r.state.FromDM = false
	words, returned := r.wholeAnswer(), r.state.Returned
	r.state.Returned = nil // The agent has yet to deal with them.
	seen := r.takeStock(words)
	r.state.Returned = returned
	if !r.canNotify() {
		return
	}
	notice := cards.Card{
		Kind: cards.Notice, Origin: r.origin(), Solicited: fromDM, Title: title, Summary: words, Facts: facts,
	}
	notice.Limit, notice.Failed = r.in.Limit, true
	if seen != nil && !seen.idle {
		notice.Report, notice.Diff = r.forCard(seen)
	}
	r.update(func(tx *cards.Tx) error {
		_, err := tx.Raise(notice)
		return err
	})
}

// failedWakeNotice tells the owner why their answer stays queued.
func (r *reporter) failedWakeNotice() cards.Card {
	return cards.Card{
		Kind: cards.Notice, Origin: r.origin(), Solicited: r.state.FromDM, Title: "The agent could not be woken",
		Facts: []string{
			"Its client would not take the message: " + r.quoteFailure(r.in.Failure),
			"Your answer waits, and beckon will try again. If it stays queued, type a prompt in that session.",
		},
	}
}

// hasSoundedSince reports whether an open card makes this turn's one sound, and says what the agent waits for.
func (r *reporter) hasSoundedSince(lastEnded time.Time) bool {
	return slices.ContainsFunc(r.store.open, func(c cards.Card) bool {
		return c.Created.After(lastEnded) && !c.Steered() && bridge.MakesSound(c, r.Config.Notify)
	})
}

// keepEarlierStop keeps the words of a stop that is turned back: what the agent says next may be only an afterword.
func (r *reporter) keepEarlierStop(whyBack string) {
	if !r.isMain() || r.off || strings.TrimSpace(r.in.LastWords) == "" {
		return
	}
	words := r.wholeAnswer()
	r.state.EarlierWords, r.state.WhyBack = words, whyBack
	if len(words) > maxWordsInState {
		r.state.EarlierWords = ""
		r.fail(os.WriteFile(r.files.EarlierWords(), []byte(words), 0o600))
	}
}

func (r *reporter) hasWordsInFile() bool { return r.state.WhyBack != "" && r.state.EarlierWords == "" }

func (r *reporter) forgetEarlierStops() {
	if r.hasWordsInFile() {
		_ = os.Remove(r.files.EarlierWords()) // If it stays, nothing reads it.
	}
	r.state.EarlierWords, r.state.WhyBack = "", ""
}

// wholeAnswer is the last words, after those of the turn's earlier stops.
func (r *reporter) wholeAnswer() string {
	earlier, last := r.state.EarlierWords, r.lastWords(maxLastWords)
	if r.hasWordsInFile() {
		kept, err := os.ReadFile(r.files.EarlierWords())
		r.fail(err)
		earlier = string(kept)
	}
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
