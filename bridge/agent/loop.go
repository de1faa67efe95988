package agent

import (
	"errors"
	"fmt"
	"slices"

	"beckon/cards"
	"beckon/config"
	"beckon/detect"
	"beckon/internal/history"
)

const (
	endedByItself = "The loop ended by itself."
	// maxDefied is when a loop that outlasts the owner's answer becomes a new episode. An edit makes no sound, so they would not know.
	maxDefied = 25
)

// climb takes a loop verdict up the ladder, and acts as far as the mode allows.
func (v *visit) climb(verdict detect.Verdict) error {
	if v.state.Answered && verdict.Finding == detect.Trouble && !v.state.Ladder.Knows(verdict) {
		// The owner's answer was about other trouble, so this starts from the first hint.
		if err := v.endEpisode("That loop has ended."); err != nil {
			return err
		}
	}
	corrected := v.state.Answered && !v.answerUnread() && v.Config.Mode != config.Shadow
	action := v.state.Ladder.Climb(verdict, v.now, detect.Policy{UntilFixed: corrected})
	if action == detect.Stay {
		return nil
	}
	verdict.Evidence = v.mask(v.hidePasswords(verdict.Evidence))
	recordErr := v.record(history.Entry{Detector: history.Loop, Action: action, Evidence: verdict.Evidence})
	var err error
	switch {
	case v.Config.Mode == config.Shadow:
	case action == detect.Hint:
		v.addContext(writeHint(verdict, v.state.Ladder.Hints))
	case action == detect.Clear && (!v.state.Answered || v.answerUnread()):
		err = v.endEpisode(endedByItself)
	case action == detect.Clear && verdict.Fixed:
		err = v.endAnswered(true, "The correction worked: what kept failing now passes.")
	case action == detect.Clear: // If the loop comes back, it is still this card's news.
		err = v.look(func(tx *cards.Tx) {
			tx.SetWorked(v.state.Alert, true, "The correction has worked so far: the agent has left that loop.")
		})
	case v.state.Defied >= maxDefied:
		err = v.endAnswered(false, "The correction did not work: "+verdict.Title+".")
	default:
		err = v.raiseLoop(verdict)
	}
	return errors.Join(recordErr, err)
}

func (v *visit) answerUnread() bool {
	return slices.ContainsFunc(v.mailbox, func(l cards.Letter) bool { return l.Card.ID == v.state.Alert && l.Kind == cards.MailAnswer })
}

// raiseLoop raises the episode's one card, or brings it up to date.
func (v *visit) raiseLoop(verdict detect.Verdict) error {
	draft := v.loopCard(verdict)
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
			tx.SetWorked(card.ID, false, "The correction has not worked so far: "+verdict.Title+".")
		}
		return nil
	})
	if err != nil || v.state.Alert == card.ID {
		return err
	}
	v.state.Alert = card.ID
	return v.announce(card)
}

func (v *visit) loopCard(verdict detect.Verdict) cards.Card {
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

// heedLoop acts on what became of the episode's card.
func (v *visit) heedLoop(alert cards.Card) {
	switch {
	case accepted(alert):
		v.state.Ladder.Mute(detect.Policy{})
		v.state.Alert = ""
	case alert.Answer != nil:
		v.state.Answered = true
	}
}

// conclude says what the end of a turn means for its alert. An agent that
// gives up is still stuck, so that card stays open, and a reply will wake it.
func (v *visit) conclude() error {
	if v.off {
		return nil
	}
	if err := v.climb(v.state.Loop.Finish()); err != nil || v.state.Alert == "" {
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

// endAnswered is endEpisode for an alert whose answer the agent has had.
func (v *visit) endAnswered(worked bool, outcome string) error {
	id := v.state.Alert
	v.forgetEpisode()
	return v.look(func(tx *cards.Tx) { tx.SetWorked(id, worked, outcome) })
}

func (v *visit) forgetEpisode() {
	v.state.Ladder.Restart()
	v.state.Alert, v.state.Answered, v.state.Defied = "", false, 0
}
