package agent

import (
	"errors"
	"fmt"
	"slices"

	"beckon/bridge/stats"
	"beckon/cards"
	"beckon/config"
	"beckon/detect"
	"beckon/internal/gitdir"
	"beckon/internal/text"
)

// The keys of an alert's options.
const (
	rethink   = "rethink"
	keepGoing = "keep"
	stop      = "stop"
)

// judge takes a verdict up the ladder, and acts as far as the mode allows.
func (v *visit) judge(verdict detect.Verdict) error {
	if v.state.Answered && verdict.Finding == detect.Trouble && !v.state.Ladder.Knows(verdict) {
		// The owner's answer was about other trouble, so this starts from the first hint.
		if err := v.endEpisode("That loop has ended."); err != nil {
			return err
		}
	}
	before := v.state.Ladder
	action := v.state.Ladder.Climb(verdict, v.now)
	if action == detect.Stay {
		return nil
	}
	verdict.Evidence = v.mask(verdict.Evidence)
	recordErr := v.record(stats.Entry{Detector: stats.Loop, Action: action, Evidence: verdict.Evidence})
	var err error
	switch {
	case v.Config.Mode == config.Shadow:
	case action == detect.Hint:
		v.addContext(writeHint(verdict, v.state.Ladder.Hints))
	case action == detect.Clear && (!v.state.Answered || v.answerUnread()):
		err = v.endEpisode(endedByItself)
	case action == detect.Clear && verdict.Fixed:
		err = v.endEpisode("The correction worked: what kept failing now passes.")
	case action == detect.Clear: // If the loop comes back, it is still this card's news.
		v.state.Ladder = before
		err = v.look(func(tx *cards.Tx) {
			tx.SetOutcome(v.state.Alert, "The correction has worked so far: the agent has left that loop.")
		})
	case v.state.Defied >= maxDefied:
		err = v.endEpisode("The correction did not work: " + verdict.Title + ".")
	default:
		err = v.alert(verdict)
	}
	return errors.Join(recordErr, err)
}

const (
	endedByItself = "The loop ended by itself."
	// maxDefied is when a loop that outlasts the owner's answer becomes a new episode. An edit makes no sound, so they would not know.
	maxDefied = 25
)

func (v *visit) answerUnread() bool {
	return slices.ContainsFunc(v.mailbox, func(l cards.Letter) bool { return l.Card.ID == v.state.Alert && l.Kind == cards.MailAnswer })
}

// record keeps every action, in every mode, so that shadow mode can be judged before it is left.
func (v *visit) record(e stats.Entry) error {
	e.Session, e.Subagent, e.Mode = v.in.Session, v.in.Subagent, v.Config.Mode
	if e.Turn.IsZero() {
		e.Turn = v.state.Tally.Began
	}
	if edited := v.state.Orient.Outcome().Files; len(edited) > 0 && e.Detector != stats.Scope && (e.Action == detect.Hint || e.Action == detect.Block) {
		e.File = edited[0]
	}
	e.Repo, _ = gitdir.Describe(v.in.Dir)
	e.Evidence = text.Clip(v.mask(e.Evidence), 1000)
	return stats.Record(v.StateDir, e)
}

// alert raises the episode's one card, or brings it up to date.
func (v *visit) alert(verdict detect.Verdict) error {
	draft := v.draft(verdict)
	var card cards.Card
	err := v.Store.Update(func(tx *cards.Tx) (err error) {
		if card, err = tx.Card(v.state.Alert); err != nil {
			card, err = v.raise(tx, draft)
			return err
		}
		if card.Status == cards.StatusOpen {
			return tx.Revise(card.ID, draft)
		}
		if card.Status == cards.StatusAnswered && !slices.ContainsFunc(card.Mail, cards.Mail.Unread) {
			v.state.Defied++
			tx.SetOutcome(card.ID, "The correction has not worked so far: "+verdict.Title+".")
		}
		return nil
	})
	if err != nil || v.state.Alert == card.ID {
		return err
	}
	v.state.Alert, v.state.Warned = card.ID, false
	v.warnIfUnserved("card " + card.ID + " (" + card.Title + ")")
	return v.look(nil)
}

// raise opens an alert, and in stop mode halts the session for it.
func (v *visit) raise(tx *cards.Tx, draft cards.Card) (cards.Card, error) {
	card, err := v.raiseOnce(tx, draft)
	if err == nil && v.Config.Mode == config.Stop {
		tx.HaltFor(card)
	}
	return card, err
}

func (v *visit) raiseOnce(tx *cards.Tx, draft cards.Card) (cards.Card, error) {
	if _, known := tx.Session(v.in.Session); !known {
		v.attend(tx, "")
	}
	// A hook that was killed may have raised the card and never saved its id.
	for _, open := range tx.OpenCardsOf(v.in.Session) {
		if open.Kind == cards.Alert && open.Topic == draft.Topic && open.Origin.Subagent == v.in.Subagent {
			return open, tx.Revise(open.ID, draft)
		}
	}
	return tx.Raise(draft)
}

func (v *visit) draft(verdict detect.Verdict) cards.Card {
	effort := fmt.Sprintf("%d hints ignored", v.state.Ladder.Hints)
	if minutes := int(v.now.Sub(v.state.Ladder.Began).Minutes()); minutes > 0 {
		effort += fmt.Sprintf(", %d min without progress", minutes)
	}
	title := "Stuck: "
	if v.in.Subagent != "" {
		title = "A subagent is stuck: "
	}
	card := v.alertCard(title+verdict.Title,
		cards.Option{Key: rethink, Label: "Rethink", Consequence: "it stops and lists other approaches"},
		cards.Option{Key: keepGoing, Label: "Keep going", Consequence: "no more alerts for this loop"})
	card.Facts = []string{verdict.Evidence, effort}
	return card
}

// alertCard lets the owner correct the agent, accept what it does, or stop it.
func (v *visit) alertCard(title string, correct, accept cards.Option) cards.Card {
	card := cards.Card{
		Kind: cards.Alert, Title: title, Origin: v.origin(), Recommend: rethink, Default: keepGoing,
		Options: []cards.Option{correct, accept, {Key: stop, Label: "Stop", Consequence: "it halts after its current step", Halts: true}},
	}
	card.Origin.Subagent = v.in.Subagent
	if v.Config.Mode == config.Stop {
		card.Default, card.Urgency, card.Options[2].Consequence = stop, cards.High, "it stays halted"
	}
	return card
}

// heed acts on what became of the episode's card.
func (v *visit) heed(alert cards.Card) {
	switch {
	case accepted(alert):
		v.state.Ladder.Mute()
		v.state.Alert = ""
	case alert.Answer != nil:
		v.state.Answered = true
	}
}

func accepted(alert cards.Card) bool {
	return alert.Status == cards.StatusCancelled || alert.Answer != nil && alert.Answer.Option == keepGoing
}

// conclude says what the end of a turn means for its alert. An agent that
// gives up is still stuck, so that card stays open, and a reply will wake it.
func (v *visit) conclude() error {
	if v.off {
		return nil
	}
	if err := v.judge(v.state.Loop.Finish()); err != nil || v.state.Alert == "" {
		return err
	}
	switch {
	case v.state.Answered:
		return v.endEpisode("The agent has left the loop by ending its turn.")
	case v.in.Subagent != "":
		return v.endEpisode("The subagent has finished.")
	}
	return v.Store.Update(func(tx *cards.Tx) error {
		tx.SetOutcome(v.state.Alert, "The agent has ended its turn without getting past this.")
		return nil
	})
}

// endEpisode closes the alert, or adds the outcome to one that is already closed.
func (v *visit) endEpisode(outcome string) error {
	id := v.state.Alert
	if v.forgetEpisode(); id == "" {
		return nil
	}
	return v.look(func(tx *cards.Tx) { closeOrFollowUp(tx, id, outcome) })
}

func closeOrFollowUp(tx *cards.Tx, id, outcome string) {
	if _, err := tx.Cancel(id, outcome, ""); err != nil {
		tx.SetOutcome(id, outcome)
	}
}

func (v *visit) forgetEpisode() {
	v.state.Ladder.Restart()
	v.state.Alert, v.state.Answered, v.state.Defied = "", false, 0
}

// closeOrphans closes the alerts of subagents that ended without a stop. One that halted the session stays, to be answered.
func (v *visit) closeOrphans(tx *cards.Tx) {
	session, _ := tx.Session(v.in.Session)
	for _, card := range tx.OpenCardsOf(v.in.Session) {
		if sub := card.Origin.Subagent; card.Kind == cards.Alert && sub != "" && !v.subagentRuns(sub) && !session.Halted {
			_, _ = tx.Cancel(card.ID, "The subagent has ended.", "") // It is open, so this cannot be refused.
		}
	}
}

// closeAlerts closes the main agent's alerts, and those of subagents that are gone.
func (v *visit) closeAlerts(tx *cards.Tx, why string) {
	for _, card := range tx.OpenCardsOf(v.in.Session) {
		if card.Kind == cards.Alert && v.isMine(cards.Letter{Card: card}) {
			_, _ = tx.Cancel(card.ID, why, "") // It is open, so this cannot be refused.
		}
	}
	v.state.Alert = ""
}
