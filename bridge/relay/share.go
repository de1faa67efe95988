package relay

import (
	"slices"

	"beckon/cards"
	"beckon/internal/sys/proc"
	"beckon/internal/sys/text"
)

// sharedMail is how much of a card's latest mail its mirror has.
const sharedMail = 20

// ShareCard returns the card without what stays on its machine.
func ShareCard(c cards.Card) cards.Card {
	c.Origin.Dir, c.Origin.Host = "", ""
	c.Sent = nil
	c.Facts = slices.Concat(c.Facts, standIns(c))
	c.Mail = slices.Clone(c.Mail[max(0, len(c.Mail)-sharedMail):])
	for i := range c.Mail {
		c.Mail[i].Files = slices.Clone(c.Mail[i].Files)
		for j := range c.Mail[i].Files {
			c.Mail[i].Files[j].Path = ""
		}
	}
	if c.Prompt != nil {
		p := *c.Prompt
		p.Call, p.Hook = "", proc.Process{}
		c.Prompt = &p
	}
	return c
}

// standIns are facts that say what a hub from before cards.LevelFiles would drop unseen. A later hub takes them off.
// They go with every card, since a spoke may send to the stream before it has heard from any hub.
func standIns(c cards.Card) (facts []string) {
	if c.File != nil {
		facts = append(facts, "The file was not sent, since the hub's beckon is too old for files. Upgrade it.")
	}
	if c.Report != nil {
		for _, line := range c.Report.Lines {
			facts = append(facts, line.String())
		}
		if c.Report.Objection != "" {
			facts = append(facts, "A reviewing model's opinion: “"+c.Report.Objection+"”")
		}
	}
	return facts[:min(len(facts), max(cards.MaxFacts-len(c.Facts), 0))]
}

// ownFacts undoes that.
func ownFacts(c cards.Card) []string {
	shared := c.Facts
	c.Facts = nil
	if own := len(shared) - len(standIns(c)); own >= 0 && slices.Equal(shared[own:], standIns(c)) {
		return shared[:own]
	}
	return shared
}

// addCard puts a card in the news. One that is near the limit on a card's text is shortened, since any hub must be
// able to admit it. A notice's whole answer then goes beside it. What a dialog would allow always stays whole.
func (n *news) addCard(c cards.Card) {
	const most, each = 10_000, 200
	textOnly := c
	textOnly.Diff = ""
	if len(encode(textOnly)) <= batchBytes {
		n.Cards = append(n.Cards, c)
		return
	}
	c.Title, c.Outcome = text.Clip(c.Title, most), text.Clip(c.Outcome, most)
	if c.Kind == cards.Notice {
		n.Whole = &wholeAnswer{Card: c.ID, Text: c.Summary}
	}
	c.Summary = text.ClipMiddle(c.Summary, most) + "\n(Shortened for the relay. " +
		"The machine that raised it has all of it.)"
	for i := range len(ownFacts(c)) {
		c.Facts[i] = text.Clip(c.Facts[i], each)
	}
	for i := range c.Options {
		c.Options[i].Label = text.Clip(c.Options[i].Label, most/10)
		c.Options[i].Consequence = text.Clip(c.Options[i].Consequence, most/10)
	}
	for i := range c.Mail {
		c.Mail[i].Text = text.Clip(c.Mail[i].Text, each)
	}
	n.Cards = append(n.Cards, c)
}

// fit gives up a long diff, and then a whole answer, if the news would not go otherwise. The card says so.
func (n *news) fit() {
	const envelope = 1 << 10
	fits := func() bool { return len(encode(n)) <= maxMessage-envelope }
	if len(n.Cards) != 1 || fits() { // A card that large goes alone.
		return
	}
	n.Cards[0].Diff = cards.CutDiff(n.Cards[0].Diff, cards.ShortDiffBytes)
	if !fits() {
		n.Whole = nil
	}
}

// restoreWhole undoes the shortening of an answer.
func (n *news) restoreWhole() {
	for i, c := range n.Cards {
		if n.Whole != nil && n.Whole.Card == c.ID && c.Kind == cards.Notice {
			n.Cards[i].Summary = n.Whole.Text
		}
	}
}
