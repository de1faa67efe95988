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
	return prose.Refuses(words)
}

// askAllowOrDeny keeps words that could go either way, and shows again what they would allow.
func (e inboundTx) askAllowOrDeny(card cards.Card, words string) {
	if err := cards.CheckReply(e.cargo.withSelected(words)); err != nil {
		e.explain(card, err)
		return
	}
	allow := cards.Allow
	if matches := card.Match(words); len(matches) == 1 {
		allow = matches[0].Key
	}
	reach := ""
	if option, _ := card.Option(allow); option.Consequence != "" {
		reach = option.Label + ": " + option.Consequence + ".\n"
	}
	prompt := "Allow or deny? The agent gets your words either way.\n" +
		"From " + askerOf(card) + ", on #" + card.ID + ": " + shortTitle(card) + "\n" +
		whatIsAllowed(card) + "\n" + reach
	q := e.choice(prompt, "", words)
	if len(card.Match(words)) == 0 && !prose.SaysNothing(words) { // A mere "yes" must not follow a Deny.
		post := e.tx.Post(e.chat.Address, card.ID)
		post.Undecided = append(post.Undecided, *q.parked)
		e.tx.SavePost(e.chat.Address, card.ID, post)
	}
	q.note.Card = card.ID
	q.offer(cmp.Or(labelOf(card, allow), "Allow"), Target{Card: card.ID, Option: allow})
	q.offer("Deny", Target{Card: card.ID, Option: cards.Deny})
	q.ask()
}

// whatIsAllowed repeats a permission only if it can do so exactly, with no warning left out.
func whatIsAllowed(card cards.Card) string {
	const longest = 300
	p := card.Prompt
	hasWarning := p.Masked || p.Cut || p.SecretFile || len(card.Facts) > 0
	if hasWarning || text.Len(p.Detail) > longest || strings.Contains(p.Detail, "\n") {
		return "Allow allows all that is on that card, so read it there first."
	}
	return "» " + p.Detail
}

// releaseUndecided returns the words on a permission that no button has sent yet.
func releaseUndecided(tx Tx, chat string, card cards.Card) (all []string) {
	for _, parked := range tx.Post(chat, card.ID).Undecided {
		if words, first := tx.Unpark(chat, parked); first {
			all = append(all, words)
		}
	}
	return all
}

// passOnUndecided follows the owner's answer to a permission, by whichever button or reply they gave it.
func (e inboundTx) passOnUndecided(card cards.Card) {
	if isPendingGrant(card) {
		return
	}
	for _, words := range releaseUndecided(e.tx, e.chat.Address, card) {
		_, err := e.tx.Write(card.ID, words, e.chat.Name)
		e.explain(card, err)
	}
}

// dropUndecided tells the owner of words that they never sent, once their permission has closed without this chat.
func dropUndecided(tx Tx, chat string, card cards.Card) {
	if card.Status != cards.StatusOpen && len(releaseUndecided(tx, chat, card)) > 0 {
		words := "That permission closed before you chose, so your words were not sent. Reply to this to send some."
		tx.AddNote(chat, Note{Text: words + " (" + askerOf(card) + ") #" + card.ID, Card: card.ID, Silent: true})
	}
}

// settleGrant applies the button that the owner chose for their words: they are a denial's reason, or follow an Allow.
func (e inboundTx) settleGrant(card cards.Card, option, words string) (receipt string) {
	wordsAreOption := len(card.Match(words)) > 0
	words = e.cargo.withSelected(words)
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
	card, _ = e.tx.Card(card.ID)
	e.passOnUndecided(card)
	return "You chose " + labelOf(card, option) + "."
}
