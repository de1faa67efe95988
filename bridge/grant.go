package bridge

import (
	"cmp"
	"slices"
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
	if len(card.Match(words)) > 0 {
		prompt += "A typed Allow counts only as a reply to that card.\n"
	}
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
func releaseUndecided(tx Tx, chat string, card cards.Card) []string {
	return unparkAll(tx, chat, tx.Post(chat, card.ID).Undecided)
}

func unparkAll(tx Tx, chat string, waiting []Parked) (all []string) {
	for _, parked := range waiting {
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

// settleGrant applies the button that the owner chose for their words. Alone, they are a denial's reason.
// Otherwise they follow the answer, in their place among any others that wait on the card.
func (e inboundTx) settleGrant(card cards.Card, target Target, words string) (receipt string) {
	e.tx.CheckAlive(card.Origin.Session)
	card, err := e.tx.Card(card.ID)
	if err != nil || !isPendingGrant(card) {
		return tooLate(card) + " Your words were not sent; reply to this to send some."
	}
	own := e.cargo.withSelected(words)
	if len(card.Match(words)) > 0 {
		own = ""
	}
	earlier, later := e.releaseAround(card, *target.Parked)
	all := slices.DeleteFunc(slices.Concat(earlier, []string{own}, later), func(w string) bool { return w == "" })
	if isReason := target.Option == cards.Deny && len(all) == 1; !isReason {
		_, err = e.tx.Choose(card.ID, target.Option, e.chat.Name)
	}
	for _, said := range all {
		if err == nil {
			_, err = e.tx.Write(card.ID, said, e.chat.Name)
		}
	}
	if err != nil {
		return "That was not used: " + err.Error() + "."
	}
	return "You chose " + labelOf(card, target.Option) + "."
}

// releaseAround returns the words on a permission that were typed before those that a button has released, and after.
func (e inboundTx) releaseAround(card cards.Card, released Parked) (earlier, later []string) {
	waiting := e.tx.Post(e.chat.Address, card.ID).Undecided
	at := slices.Index(waiting, released)
	if at < 0 {
		at = len(waiting)
	}
	return unparkAll(e.tx, e.chat.Address, waiting[:at]), unparkAll(e.tx, e.chat.Address, waiting[at:])
}

// takesBackAllow reports whether a Deny comes while the agent has yet to get the card's Allow.
// It is then sent as words, which the hook takes for a no.
func takesBackAllow(card cards.Card, option string) bool {
	isQueuedAllow := func(o cards.Order) bool {
		return o.Kind == cards.OrderChoose && !slices.Contains(o.Options, cards.Deny)
	}
	isOnItsWay := card.Remote != nil && slices.ContainsFunc(card.Remote.Queued, isQueuedAllow)
	return option == cards.Deny && card.Kind == cards.Dialog && card.Prompt.Grants && isOnItsWay
}

// denyAndHalt is for a bare "stop" on a permission, which means both.
func (e inboundTx) denyAndHalt(card cards.Card, words string) (cards.Card, error) {
	card, err := e.tx.Write(card.ID, words, e.chat.Name)
	if err == nil {
		e.passOnUndecided(card) // First, since words lift a halt.
		_, err = e.tx.Halt(card.Origin.Session, e.chat.Name)
	}
	return card, err
}
