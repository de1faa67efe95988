package cards

import (
	"errors"

	"beckon/internal/sys/text"
)

// Only the hook that waits on a permission has the text without its masks. When the owner asks for it,
// that hook hands it over, and it stays in the store just until the chat has it.
const unmaskedPrefix = "unmasked/"

// CanUnmask reports whether the card has masks that the owner may ask to see behind.
func (c Card) CanUnmask() bool {
	return c.Kind == Dialog && c.Prompt.Masked
}

// AskUnmasked asks an open dialog's hook to send its unmasked text to the chat with this name.
func (tx *Tx) AskUnmasked(id, via string) (Card, error) {
	c, err := tx.Card(id)
	if err != nil {
		return c, err
	}
	if !c.CanUnmask() {
		return c, errors.New("nothing on this card can be unmasked")
	}
	tx.CheckAlive(c.Origin.Session)
	c, err = tx.openCard(id)
	if err != nil {
		return c, err
	}
	c.Prompt.UnmaskFor, c.Prompt.UnmaskAsked = via, true
	if c.Remote != nil {
		return tx.forward(c, Order{Kind: OrderUnmask, Via: via})
	}
	tx.save(&c)
	tx.RingSession(c.Origin.Session)
	return c, nil
}

// SupplyUnmasked queues a dialog's exact text, if the owner has asked for it. Invisible characters are spelled out.
func (tx *Tx) SupplyUnmasked(id, exact string) {
	c, err := tx.openCard(id)
	if err != nil || c.Kind != Dialog || !c.Prompt.UnmaskAsked {
		return
	}
	tx.db.PutTyped(unmaskedPrefix+c.ID, text.Clip(text.Reveal(tx.db.Withhold(exact)), maxDetailLen))
	c.Prompt.UnmaskAsked = false
	tx.save(&c)
}

// Unmasked is a dialog's text on its way to the chat where the owner asked for it.
type Unmasked struct{ Card, Via, Text string }

// Unmasked returns those that have been supplied and not yet sent.
func (tx *Tx) Unmasked() (all []Unmasked) {
	for _, c := range tx.Cards(tx.db.TypedKeys(unmaskedPrefix)) {
		all = append(all, Unmasked{Card: c.ID, Via: c.Prompt.UnmaskFor, Text: tx.db.Typed(unmaskedPrefix+c.ID, "")})
	}
	return all
}

// DropUnmasked wipes a dialog's unmasked text.
func (tx *Tx) DropUnmasked(id string) { tx.db.DropTyped(unmaskedPrefix + id) }
