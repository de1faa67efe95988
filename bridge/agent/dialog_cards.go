package agent

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"

	"beckon/cards"
	"beckon/internal/sys/gitdir"
	"beckon/internal/sys/proc"
)

// dialogCards makes one card for a permission or a plan, and one for each question.
func (v *visit) dialogCards() (drafts []cards.Card) {
	d := v.in.Dialog
	base, prompt := cards.Card{Kind: cards.Dialog, Origin: v.origin()}, cards.Prompt{Call: digest(d.Call), Hook: proc.Find(os.Getpid())}
	base.Origin.Subagent = v.in.Subagent
	if v.in.stalls() {
		prompt.Until = v.now.Add(v.Config.Hold)
	}
	for i, q := range d.Questions {
		card, prompt := base, prompt
		card.Title, card.Prompt, prompt.Multiple = q.Text, &prompt, q.Multiple
		if len(d.Questions) > 1 {
			card.Facts = []string{fmt.Sprintf("Question %d of %d", i+1, len(d.Questions))}
		}
		if earlier := v.repo.Settled(q.Text); earlier != "" {
			card.Facts = append(card.Facts, earlier)
		}
		if i > 0 { // One dialog makes one sound.
			card.Urgency = cards.Low
		}
		for n, option := range q.Options {
			option.Key = strconv.Itoa(n + 1)
			card.Options = append(card.Options, option)
		}
		drafts = append(drafts, card)
	}
	if len(drafts) > 0 {
		return drafts
	}

	card := base
	prompt.Grants, prompt.Detail = true, d.Detail
	prompt.SecretFile, prompt.Plan = d.SecretFile, d.Plan
	card.Title, card.Summary, card.Facts, card.Prompt = d.Title, d.Purpose, []string{d.Warning}, &prompt
	card.Options = []cards.Option{{Key: cards.Allow, Label: "Allow"}, {Key: cards.Deny, Label: "Deny"}}
	if d.Command != "" {
		card.Options = append(card.Options, cards.Option{Key: cards.AllowAlways, Label: "Allow for this session", Consequence: "only this exact command, in this folder"})
		if inside, err := filepath.Rel(gitdir.Root(v.in.Dir), v.in.Dir); err == nil && inside != "." {
			card.Facts = append(card.Facts, "In the folder "+inside)
		}
	}
	return []cards.Card{card}
}

// denial is how the model is told of one. It also shows, in the call's result, that the DM was first.
const denial = "[beckon] The owner denied this"

// decide turns a dialog's answered cards into what the client is told.
func decide(d *Dialog, answered []cards.Card) *Decision {
	if len(d.Questions) == 0 {
		answer := answered[0].Answer
		if answer.Option == cards.Allow || answer.Option == cards.AllowAlways {
			return &Decision{Allow: true}
		}
		reason := denial + ", via " + answer.Via + "."
		if answer.Text != "" {
			reason += " They wrote: " + defuseClientTags(answer.Text)
		}
		return &Decision{Reason: reason}
	}
	decision := &Decision{Allow: true}
	for i, card := range answered {
		words := card.Answer.Text
		if n, err := strconv.Atoi(card.Answer.Option); err == nil {
			words = d.Questions[i].Options[n-1].Label // The card's own may be masked.
		}
		decision.Answers = append(decision.Answers, words)
	}
	return decision
}
