package learn

import (
	"beckon/cards"
	"beckon/detect/watch"
	"beckon/internal/memory"
)

// DecisionsOf returns what the owner decided in an entry. Anyone else's words decide nothing.
// The task is the prompt that set the work in hand. It is asked for only when there is a rule.
func DecisionsOf(e watch.Entry, task func() string) []memory.Record {
	if e.By != watch.Owner {
		return nil
	}
	switch e.Kind {
	case watch.Prompt, watch.Aside:
		rules := memory.FromPrompt(e.Text)
		for i := range rules {
			rules[i].During += "\n" + task()
		}
		return rules
	case watch.Plan:
		return []memory.Record{memory.FromPlan(e.Text)}
	case watch.Answer:
		choice := Choice(e.Question, e.Options, e.Text)
		choice.Source = memory.Prompt
		return []memory.Record{choice}
	}
	return nil // Mail is remembered from its card.
}

// OptionsOf returns a card's or a dialog's options as an entry has them.
func OptionsOf(offered []cards.Option) (options []watch.Option) {
	for _, o := range offered {
		options = append(options, watch.Option{Key: o.Key, Label: o.Label, Consequence: o.Consequence})
	}
	return options
}
