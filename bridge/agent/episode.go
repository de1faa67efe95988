package agent

import (
	"maps"
	"slices"
	"time"

	"beckon/cards"
	"beckon/detect"
	"beckon/detect/watch"
)

// maxRepeats is when trouble that outlasts the owner's answer becomes a new episode.
// An edit of their card makes no sound, so they would not know.
const maxRepeats = 25

// An episode is one spell of trouble, from its card on. Until then the detector's ladder is all that there is of it.
type episode struct {
	Card   string         `json:"card"`
	Answer watch.Progress `json:"answer,omitempty"`
	// Repeats counts the findings since the agent has had the answer.
	Repeats int `json:"repeats,omitempty"`
	// Check is when the test, lint or build that the trouble is about last failed, if it is about one.
	Check time.Time `json:"check,omitzero"`
}

type episodeState struct {
	// Episodes has those of the monitor's topics. The scope check keeps its card with the turn.
	Episodes map[string]episode `json:"episodes,omitempty"`
	releasedEpisodes
}

// episodes carries every detector's findings from hint to card to answer to outcome.
type episodes struct {
	*hookRun
	state    *episodeState
	journal  *turnJournal
	warnings *warnings
	// ended tells a topic's detector that its episode is watch.Accepted or watch.GivenUp.
	ended        func(topic string, how watch.Kind)
	storeChanged bool
}

// follow acts on a finding, in its topic's episode.
func (e *episodes) follow(f watch.Finding) {
	ep := e.carry(f, e.state.Episodes[f.Topic])
	e.state.put(f.Topic, ep)
}

// carry takes an episode one step on, as far as the mode allows, and returns it as it then is.
func (e *episodes) carry(f watch.Finding, ep episode) episode {
	e.journal.recordFinding(f)
	if !e.speaks() {
		return ep
	}
	switch {
	case f.Outcome != "":
		e.close(ep, f.Outcome)
	case f.Action == detect.Hint, f.Action == watch.Remind:
		e.hint(f.Hint)
	case f.Action == detect.Clear:
		e.clear(ep, f)
	case f.Action == detect.Persist && ep.Repeats >= maxRepeats:
		e.setWorked(ep, false, "The correction did not work: "+f.Verdict.Title+".")
		e.ended(f.Topic, watch.GivenUp)
		return episode{}
	case f.Action == detect.Block, f.Action == detect.Persist:
		ep = e.raiseOrRevise(ep, f)
		ep.Check = e.failedCheck(f.Topic)
	}
	if f.Ends {
		return episode{}
	}
	return ep
}

// raiseOrRevise raises the episode's one card, or brings it up to date.
func (e *episodes) raiseOrRevise(ep episode, f watch.Finding) episode {
	draft := e.draftCard(f)
	var card cards.Card
	stored := e.update(func(tx *cards.Tx) (err error) {
		card, err = tx.Card(ep.Card)
		switch {
		case err != nil: // There is none yet, or it has been pruned.
			card, err = e.raise(tx, draft, f.OnFinishedWork)
		case card.Status == cards.StatusOpen:
			err = tx.Revise(card.ID, draft)
		case card.Status == cards.StatusAnswered && !slices.ContainsFunc(card.Mail, cards.Mail.Unread):
			ep.Repeats++
			tx.SetWorked(card.ID, false, "The correction has not worked so far: "+f.Verdict.Title+".")
		}
		return err
	})
	if !stored || card.ID == ep.Card {
		return ep
	}
	e.storeChanged = true
	e.warnings.ofUnsentAlert(card)
	return episode{Card: card.ID}
}

// clear says on the card that its trouble has ended, and whether that was the answer's doing.
func (e *episodes) clear(ep episode, f watch.Finding) {
	switch {
	case ep.Answer != watch.Delivered:
		e.close(ep, f.Outcomes.ByItself)
	case e.isFixed(ep, f.Verdict):
		e.setWorked(ep, true, f.Outcomes.Fixed)
	default:
		e.setWorked(ep, true, f.Outcomes.LeftBehind)
	}
}

// close cancels the card, or adds the outcome to one that is already closed.
func (e *episodes) close(ep episode, outcome string) {
	e.changeCard(ep, func(tx *cards.Tx) {
		if _, err := tx.Cancel(ep.Card, outcome, ""); err != nil {
			tx.SetOutcome(ep.Card, outcome)
		}
	})
}

func (e *episodes) setWorked(ep episode, worked bool, outcome string) {
	e.changeCard(ep, func(tx *cards.Tx) { tx.SetWorked(ep.Card, worked, outcome) })
}

func (e *episodes) changeCard(ep episode, change func(*cards.Tx)) {
	if ep.Card == "" {
		return
	}
	e.storeChanged = true
	e.update(func(tx *cards.Tx) error {
		change(tx)
		return nil
	})
}

// takeStoreChanged reports whether a card has been raised or closed since it was last called.
func (e *episodes) takeStoreChanged() bool {
	changed := e.storeChanged
	e.storeChanged = false
	return changed
}

// cardsIn returns each episode's card, by topic. One that has been pruned is empty.
func (e *episodes) cardsIn(tx *cards.Tx) map[string]cards.Card {
	alerts := map[string]cards.Card{}
	for topic, ep := range e.state.Episodes {
		alerts[topic], _ = tx.Card(ep.Card)
	}
	return alerts
}

// takeAnswers notes how far each card's answer has got. If the owner accepts the trouble, its episode ends.
func (e *episodes) takeAnswers(alerts map[string]cards.Card) {
	isUnreadAnswer := func(m cards.Mail) bool { return m.Kind == cards.MailAnswer && m.Unread() }
	for topic, card := range alerts {
		ep := e.state.Episodes[topic]
		switch {
		case card.Status == cards.StatusCancelled, card.Answer != nil && card.Answer.Option == watch.Accept:
			e.ended(topic, watch.Accepted)
			ep = episode{}
		case card.Answer == nil:
		case slices.ContainsFunc(card.Mail, isUnreadAnswer):
			ep.Answer = watch.Answered
		default:
			ep.Answer = watch.Delivered
		}
		e.state.put(topic, ep)
	}
}

func (e *episodes) answers() map[string]watch.Progress {
	answers := map[string]watch.Progress{}
	for topic, ep := range e.state.Episodes {
		answers[topic] = ep.Answer
	}
	return answers
}

// endTurn says what the end of a turn means for trouble that lasts only while the agent works.
// An agent that gives up is still stuck, so that card stays open, and a reply will wake it.
func (e *episodes) endTurn() {
	for topic, ep := range e.state.Episodes {
		outcome := scriptOf(topic).Outcomes.WithTurn
		switch {
		case outcome == "":
			continue
		case ep.Answer != watch.Unanswered:
			e.close(ep, outcome)
		case !e.isMain():
			e.close(ep, "The subagent has finished.")
		default:
			e.changeCard(ep, func(tx *cards.Tx) {
				tx.SetOutcome(ep.Card, "The agent has ended its turn without getting past this.")
			})
			continue
		}
		e.ended(topic, watch.GivenUp)
		delete(e.state.Episodes, topic)
	}
}

// cutShort is endTurn for a turn that had no stop.
func (e *episodes) cutShort(tx *cards.Tx) {
	for topic, ep := range e.state.Episodes {
		if scriptOf(topic).Outcomes.WithTurn != "" && ep.Answer == watch.Unanswered {
			tx.SetOutcome(ep.Card, "The turn was cut short before the agent got past this.")
		}
	}
}

// closeCards closes the main agent's alerts, and those of subagents that are gone. That accepts none of them.
func (e *episodes) closeCards(tx *cards.Tx, why string) {
	for _, card := range tx.OpenCardsOf(e.in.Session) {
		if card.Kind == cards.Alert && e.isMine(card) {
			_, _ = tx.Cancel(card.ID, why, "") // It is open, so this cannot be refused.
			maps.DeleteFunc(e.state.Episodes, func(_ string, ep episode) bool { return ep.Card == card.ID })
		}
	}
}

// closeOrphans closes the alerts of subagents that ended without a stop.
// In a halted session they stay, to be answered.
func (e *episodes) closeOrphans(tx *cards.Tx) {
	if session, _ := tx.Session(e.in.Session); session.Halted {
		return
	}
	for _, card := range tx.OpenCardsOf(e.in.Session) {
		about := card.Origin.Subagent
		if card.Kind == cards.Alert && about != "" && !e.subagentRuns(about) {
			_, _ = tx.Cancel(card.ID, "The subagent has ended.", "") // It is open, so this cannot be refused.
		}
	}
}

func (e *episodes) anyOpen() bool { return len(e.state.Episodes) > 0 }

// forgetAll is for a new prompt, at which the detectors start over by themselves.
func (e *episodes) forgetAll() { e.state.Episodes = nil }

// put keeps an episode only while it has a card.
func (s *episodeState) put(topic string, ep episode) {
	if ep.Card == "" {
		delete(s.Episodes, topic)
		return
	}
	if s.Episodes == nil {
		s.Episodes = map[string]episode{}
	}
	s.Episodes[topic] = ep
}
