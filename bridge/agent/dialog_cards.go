package agent

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"

	"beckon/bridge/agent/internal/grant"
	"beckon/bridge/agent/internal/markup"
	"beckon/cards"
	"beckon/internal/sys/gitdir"
	"beckon/internal/sys/proc"
)

// draftCards makes one card for a permission or a plan, and one for each question.
func (d *dialogs) draftCards() (drafts []cards.Card) {
	if len(d.in.Dialog.Questions) == 0 {
		drafts = []cards.Card{d.permissionCard()}
	}
	for i := range d.in.Dialog.Questions {
		drafts = append(drafts, d.questionCard(i))
	}
	if failure := d.in.Dialog.Failure; failure != "" {
		drafts[0].Facts = append([]string{
			"The last answer to this did not take: " + d.quoteFailure(failure),
			"Answer again. If that fails too, answer at the desk.",
		}, drafts[0].Facts...)
	}
	return drafts
}

func (d *dialogs) blankCard() cards.Card {
	prompt := &cards.Prompt{Call: digest(d.in.Dialog.Call), Hook: proc.Find(os.Getpid())}
	if d.in.stalls() {
		prompt.Until = d.now.Add(d.Config.Hold)
	}
	card := cards.Card{Kind: cards.Dialog, Origin: d.origin(), Prompt: prompt}
	card.Origin.Subagent = d.in.Subagent
	return card
}

func (d *dialogs) questionCard(i int) cards.Card {
	questions := d.in.Dialog.Questions
	card := d.blankCard()
	card.Title = questions[i].Text
	card.Prompt.Multiple = questions[i].Multiple
	if len(questions) > 1 {
		card.Facts = []string{fmt.Sprintf("Question %d of %d", i+1, len(questions))}
	}
	if earlier := d.repo.Settled(card.Title); earlier != "" {
		card.Facts = append(card.Facts, earlier)
	}
	if i > 0 { // One dialog makes one sound.
		card.Urgency = cards.Low
	}
	for n, option := range questions[i].Options {
		option.Key = strconv.Itoa(n + 1)
		card.Options = append(card.Options, option)
	}
	return card
}

func (d *dialogs) permissionCard() cards.Card {
	asked := d.in.Dialog
	card := d.blankCard()
	card.Title = asked.Title
	card.Summary = asked.Purpose
	card.Facts = []string{asked.Warning}
	card.Prompt.Grants = true
	card.Prompt.Detail = asked.Detail
	card.Prompt.SecretFile = asked.SecretFile
	card.Prompt.Masked = asked.unmasked != ""
	card.Prompt.Plan = asked.Plan
	card.Options = []cards.Option{{Key: cards.Allow, Label: "Allow"}, {Key: cards.Deny, Label: "Deny"}}
	switch {
	case asked.guard != nil:
		card.Title, card.Urgency = asked.guard.Title, cards.High
		card.Facts = append(card.Facts, asked.guard.Facts...)
		card.Options[0].Label = "Allow once"
	case asked.Command != "":
		card.Options = append(card.Options, cards.Option{
			Key: cards.AllowAlways, Label: "Allow for this session",
			Consequence: "only this exact command, in this folder",
		})
		if inside, err := filepath.Rel(gitdir.Root(d.in.Dir), d.in.Dir); err == nil && inside != "." {
			card.Facts = append(card.Facts, "In the folder "+inside)
		}
	}
	if asked.grant != nil {
		card.Options = append(card.Options, grant.Option(*asked.grant))
	}
	return card
}

// denial is how the model is told of one. It also shows, in the call's result, that the DM was first.
const denial = "[beckon] The owner denied this"

// decide turns a dialog's answered cards into what the client is told.
func decide(d *Dialog, answered []cards.Card) *Decision {
	if len(d.Questions) == 0 {
		answer := answered[0].Answer
		if answer.Allows() {
			return &Decision{Allow: true}
		}
		reason := denial + ", via " + answer.Via + "."
		if answer.Text != "" {
			reason += " They wrote: " + markup.EscapeKnown(answer.Text)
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
