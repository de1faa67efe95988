package agent

import (
	"cmp"
	"slices"
	"strings"

	"beckon/bridge"
	"beckon/cards"
	"beckon/config"
	"beckon/detect/monitor"
	"beckon/detect/watch"
	"beckon/internal/sys/text"
)

// haltOption is the key of the option with which the owner stops the agent.
const haltOption = "stop"

func (e *episodes) draftCard(f watch.Finding) cards.Card {
	heading := f.Heading
	if !e.isMain() {
		heading = cmp.Or(f.SubagentHeading, heading)
	}
	card := cards.Card{
		Kind: cards.Alert, Title: heading + ": " + f.Verdict.Title, Origin: e.origin(), Facts: f.Facts, Diff: f.Diff,
	}
	card.Origin.Subagent = e.in.Subagent
	if f.Topic != monitor.Loop { // An alert with no topic is about a loop.
		card.Topic = f.Topic
	}
	if f.ShowsLastWords > 0 {
		card.Summary = e.lastWords(f.ShowsLastWords)
	}
	for _, o := range f.Options {
		card.Options = append(card.Options, cards.Option{Key: o.Key, Label: o.Label, Consequence: o.Consequence})
	}
	if e.haltsForAlerts() {
		card.Urgency = cards.High
	}
	if f.OnFinishedWork {
		return card
	}
	halt := cards.Option{Key: haltOption, Label: "Stop", Consequence: "it halts after its current step", Halts: true}
	card.Recommend, card.Default = watch.Correct, watch.Accept
	if e.haltsForAlerts() {
		halt.Consequence = "it stays halted"
		card.Default = haltOption
	}
	card.Options = append(card.Options, halt)
	return card
}

func (e *episodes) haltsForAlerts() bool { return e.Config.Mode == config.Stop }

// raise opens an alert, and in stop mode halts the session for it.
func (e *episodes) raise(tx *cards.Tx, draft cards.Card, replaces bool) (cards.Card, error) {
	e.registerIfNew(tx)
	card, err := e.raiseOnce(tx, draft, replaces)
	if err == nil && e.haltsForAlerts() {
		tx.HaltFor(card)
	}
	return card, err
}

// raiseOnce leaves the agent with one open card for the topic. A hook that was killed may have raised one unsaved.
func (e *episodes) raiseOnce(tx *cards.Tx, draft cards.Card, replaces bool) (cards.Card, error) {
	for _, open := range tx.OpenCardsOf(e.in.Session) {
		switch {
		case open.Kind != cards.Alert || open.Topic != draft.Topic || open.Origin.Subagent != e.in.Subagent:
		case replaces:
			const why = "More has changed since; see the newer card."
			_, _ = tx.Cancel(open.ID, why, "") // It is open, so this cannot be refused.
		default:
			return open, tx.Revise(open.ID, draft)
		}
	}
	// One step or stop can trip several checks, and makes one sound.
	if slices.ContainsFunc(tx.OpenCardsOf(e.in.Session), e.hasJustSounded) {
		draft.Urgency = cards.Low
	}
	return tx.Raise(draft)
}

// hasJustSounded reports whether a card is an alert that this very hook has raised aloud.
func (e *episodes) hasJustSounded(c cards.Card) bool {
	return c.Kind == cards.Alert && c.Created.After(e.now) && bridge.MakesSound(c, e.Config.Notify)
}

func scriptOf(topic string) watch.Script {
	script, _ := monitor.ScriptOf(topic) // A topic that is no longer known has no wording.
	return script
}

// instruction is what the owner's choice on an alert asks of the agent.
func instruction(alert cards.Card, key string) string {
	if alert.Topic == cards.TopicScope {
		return scopeInstruction(alert, key)
	}
	if key != watch.Correct {
		return "Carry on."
	}
	script := scriptOf(cmp.Or(alert.Topic, monitor.Loop))
	if !script.Cites || len(alert.Facts) == 0 {
		return script.Correction
	}
	return strings.TrimSpace(script.Correction + " What beckon saw: " + text.Clip(alert.Facts[0], 1000))
}
