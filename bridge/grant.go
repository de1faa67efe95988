package bridge

import (
	"cmp"
	"strings"

	"beckon/cards"
	"beckon/detect/prose"
	"beckon/internal/sys/text"
)

// isPendingGrant reports whether the card is a permission or a plan that still takes an answer.
func isPendingGrant(card cards.Card) bool {
	return card.Kind == cards.Dialog && card.Prompt.Grants && card.Status == cards.StatusOpen && card.Decided().IsZero()
}

// settlesGrant reports whether words leave no doubt: they are a clear no, or an option that was aimed at this card.
func settlesGrant(card cards.Card, words string, how aim) bool {
	if matches := card.Match(words); len(matches) == 1 {
		return how == explicit || matches[0].Key == cards.Deny
	}
	return prose.Answer(words) == prose.No
}

// askAllowOrDeny keeps words that could go either way, and shows again what they would allow.
func (e exchange) askAllowOrDeny(card cards.Card, words string) {
	const shown = 200
	if err := cards.CheckReply(words); err != nil {
		e.explain(card, err)
		return
	}
	allow := cards.Allow
	if matches := card.Match(words); len(matches) == 1 {
		allow = matches[0].Key
	}
	prompt := strings.Join([]string{
		"Allow or deny? The agent gets your words either way.",
		"From " + askerOf(card) + ", on #" + card.ID + ": " + text.Clip(card.Title, shown),
		"» " + text.Clip(text.Line(card.Prompt.Detail), shown),
	}, "\n")
	q := e.choice(prompt+"\n", "", words)
	q.note.Card = card.ID
	q.offer(cmp.Or(labelOf(card, allow), "Allow"), cards.Target{Card: card.ID, Option: allow})
	q.offer("Deny", cards.Target{Card: card.ID, Option: cards.Deny})
	q.ask()
}

// settleGrant applies the button that the owner chose for their words: they are a denial's reason, or follow an Allow.
func (e exchange) settleGrant(card cards.Card, option, words string) (receipt string) {
	wordsAreOption := len(card.Match(words)) > 0
	e.tx.CheckAlive(card.Origin.Session)
	card, err := e.tx.Card(card.ID)
	switch {
	case err != nil || !isPendingGrant(card):
		return tooLate(card) + " Your words were not sent; reply to this to send some."
	case option == cards.Deny && !wordsAreOption:
		_, err = e.tx.Write(card.ID, words, e.chat.Name)
	default:
		_, err = e.tx.Choose(card.ID, option, e.chat.Name)
		if err == nil && !wordsAreOption {
			_, err = e.tx.Write(card.ID, words, e.chat.Name)
		}
	}
	if err != nil {
		return "That was not used: " + err.Error() + "."
	}
	return "You chose " + labelOf(card, option) + "."
}
