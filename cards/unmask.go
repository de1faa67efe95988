package cards

import (
	"errors"

	"beckon/internal/sys/text"
)

// Only the hook that waits on a permission has the text without its masks. When the owner asks for it,
// that hook hands it over, and it stays in the store just until the chat has it.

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
	if c, err = tx.openCard(id); err != nil {
		return c, err
	}
	c.Prompt.UnmaskFor = via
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
	if err != nil || c.Kind != Dialog || c.Prompt.UnmaskFor == "" {
		return
	}
	shown := text.Clip(text.Reveal(tx.store.withhold(exact)), maxDetailLen)
	for _, link := range tx.Links() {
		if link.Name == c.Prompt.UnmaskFor || link.Address == RelayChat {
			put(tx, metaBucket, typedPrefix+unmaskedKey(c.ID), shown)
			tx.AddNote(link.Address, Note{Card: c.ID, Unmasked: true, Silent: true, Prompted: true})
		}
	}
	c.Prompt.UnmaskFor = ""
	tx.save(&c)
}

// SupplyUnmaskedFrom is SupplyUnmasked for a card of another machine, by its id there.
func (tx *Tx) SupplyUnmaskedFrom(m Machine, theirID, exact string) {
	tx.SupplyUnmasked(tx.mirrorID(m, text.Clip(theirID, maxKeyLen)), exact)
}

// UnmaskedText returns what an Unmasked note is to say. It is "" once the dialog has closed.
func (tx *Tx) UnmaskedText(n Note) string { return tx.typed(unmaskedKey(n.Card), "") }
