package bridge

import (
	"slices"

	"beckon/cards"
)

// The actions of a card's buttons that are not options.
const (
	done     = "done"
	showAll  = "all"
	showDiff = "diff"
	unmask   = "unmask"
	dismiss  = "close"
	// Send back has another token once the message shows an objection, so that a tap sends only what the owner saw.
	sendBack          = "back"
	sendBackObjection = "back with objection"
)

// targetsOf lists the buttons that the card may show. A post has a token for each, so the list only ever grows.
func targetsOf(card cards.Card) (targets []Target) {
	for _, option := range card.Options {
		targets = append(targets, Target{Card: card.ID, Option: option.Key})
	}
	switch {
	case card.Kind == cards.Notice:
	case card.Diff != "":
		targets = append(targets, Target{Card: card.ID, Action: showDiff})
	case card.Kind != cards.Dialog:
	case card.Prompt.Multiple:
		targets = append(targets, Target{Card: card.ID, Action: done})
	case card.Prompt.Grants:
		targets = append(targets, Target{Card: card.ID, Action: showAll})
	}
	if card.CanUnmask() {
		targets = append(targets, Target{Card: card.ID, Action: unmask})
	}
	if card.Steered() {
		targets = append(targets, Target{Card: card.ID, Action: dismiss})
	}
	return targets
}

// extras lists the actions of the buttons that come and go.
func (v *view) extras() (actions []string) {
	card := v.card
	if card.Report != nil && card.Diff != "" {
		actions = append(actions, showDiff)
	}
	switch {
	case !card.CanSendBack():
	case card.Report.Objection != "":
		actions = append(actions, sendBackObjection)
	default:
		actions = append(actions, sendBack)
	}
	if card.CanContinue() {
		actions = append(actions, continueThen)
	}
	isShowAll := func(t Target) bool { return t.Action == showAll }
	hasOwn := v.takesAnswer() && slices.ContainsFunc(targetsOf(card), isShowAll)
	if v.isCut() && !hasOwn {
		actions = append(actions, showAll)
	}
	return actions
}

// isCut reports whether the latest rendering left out something that the owner may still want.
func (v *view) isCut() bool {
	return (v.cut || v.detailCut) && (v.takesAnswer() || v.card.Kind == cards.Notice)
}

func (v *view) buttons() (buttons []Button) {
	for i, target := range targetsOf(v.card) {
		if v.takesAnswer() && (target.Action != showAll || v.isCut()) {
			buttons = append(buttons, Button{Label: v.labelOf(target), Token: v.post.Tokens[i]})
		}
	}
	for _, action := range v.extras() {
		if token := v.post.Extras[action]; token != "" {
			buttons = append(buttons, Button{Label: v.labelOf(Target{Action: action}), Token: token})
		}
	}
	return buttons
}

func (v *view) labelOf(target Target) string {
	switch target.Action {
	case done:
		return "Done"
	case showDiff:
		if v.card.Report != nil {
			return "Diff"
		}
		return "Show diff"
	case sendBack, sendBackObjection:
		return "Send back"
	case continueThen:
		return "Continue then"
	case unmask:
		return "Show unmasked"
	case dismiss:
		return "Close"
	case showAll:
		return "Show all"
	}
	return v.tick(target.Option) + labelOf(v.card, target.Option)
}
