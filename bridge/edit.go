package bridge

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"

	"beckon/cards"
	"beckon/internal/records"
)

const (
	anew            = " Send it as a new message."
	editRunsNothing = "An edit runs no command, so nothing was done." + anew
)

// A fate is what came of one of the owner's messages. It says where an edit of it goes, and holds none of its words.
type fate struct {
	// Parts and Digests have an entry for each of the platform's messages. The first one's id is the record's key.
	Parts   []part   `json:"parts,omitempty"`
	Digests []string `json:"digests,omitempty"`
	// First is all that the record of a later part has.
	First string `json:"first,omitempty"`

	// Ran means that it was a command.
	Ran bool `json:"ran,omitempty"`
	// Card carries its mail or its answer, and Parked keeps it until the owner chooses.
	Card   string  `json:"card,omitempty"`
	Parked *Parked `json:"parked,omitempty"`
	// About is whom it was for, if it has no card.
	About Subject `json:"about,omitzero"`
	// Lead is the start of the message that only said where the rest goes, such as "tell 4f2a ".
	Lead string `json:"lead,omitempty"`
}

func fateKey(chat, message string) string { return "fate/" + chat + "/" + message }

func (e inboundTx) fateOf(message string) (f fate, known bool) {
	f, known = records.Get[fate](e.tx.Records(), records.Meta, fateKey(e.chat.Address, message))
	if f.First != "" {
		return records.Get[fate](e.tx.Records(), records.Meta, fateKey(e.chat.Address, f.First))
	}
	return f, known
}

func (e inboundTx) newFate(h held) *fate {
	f := &fate{Parts: h.Parts}
	for _, p := range h.Parts {
		f.Digests = append(f.Digests, e.digestOf(h.words[min(p.Start, len(h.words)):min(p.End, len(h.words))]))
	}
	return f
}

// digestOf is keyed by beckon's tokens, which the store does not hold, so that a typed password cannot be guessed at.
func (e inboundTx) digestOf(words string) string {
	mac := hmac.New(sha256.New, []byte(strings.Join(e.tx.Records().Secrets, "\n")))
	mac.Write([]byte(strings.TrimSpace(words)))
	return hex.EncodeToString(mac.Sum(nil)[:8])
}

func (e inboundTx) saveFate() {
	db := e.tx.Records()
	for i, p := range e.fate.Parts {
		key, record := fateKey(e.chat.Address, p.Message), *e.fate
		if i > 0 {
			record = fate{First: e.fate.Parts[0].Message}
		}
		if !db.Has(records.Meta, key) {
			db.PruneLater(records.Meta, key, db.Now)
		}
		records.Put(db, records.Meta, key, record)
	}
}

// wentTo records the card that took the words, which are the end of the message.
func (e inboundTx) wentTo(card cards.Card, words string) {
	e.fate.Card, e.fate.Lead = card.ID, e.leadBefore(words)
}

func (e inboundTx) leadBefore(words string) string {
	const longest = 200 // A command's word and an id.
	if lead, isEnd := strings.CutSuffix(e.words, words); isEnd && len(lead) <= longest {
		return lead
	}
	return ""
}

func (f fate) withoutLead(words string) string {
	if len(words) >= len(f.Lead) && strings.EqualFold(words[:len(f.Lead)], f.Lead) {
		return words[len(f.Lead):]
	}
	return words
}

// edit takes new words for an earlier message. They go where that went, and never answer or run anything.
func (e inboundTx) edit() {
	f, _ := e.fateOf(e.in.Message.ID)
	i := slices.IndexFunc(f.Parts, func(p part) bool { return p.Message == e.in.Message.ID })
	switch {
	case i < 0 || i >= len(f.Digests):
		e.say("", "That edit was not used."+anew)
		return
	case f.Digests[i] == e.digestOf(e.words):
		return
	}
	replaced := f.Digests[i]
	f.Digests[i] = e.digestOf(e.words)
	e.fate = &f
	c, _ := e.readCommand(e.words, "")
	switch {
	case f.Ran || i == 0 && c.isSlashedOrder():
		e.say("", editRunsNothing)
	case f.Parked != nil && e.tx.IsParked(e.chat.Address, *f.Parked):
		e.replaceParked(i)
	case f.Card != "" && i == 0 && e.readdress(c):
	case f.Card != "":
		e.correct(i, replaced, c)
	default:
		e.say("", "That edit was not used, since the message had reached no session."+anew)
	}
	e.saveFate()
}

// editUnseen keeps a message that is known only from its edit, as when both were made while beckon was offline.
func (e inboundTx) editUnseen() {
	if c, _ := e.readCommand(e.words, ""); c.isSlashedOrder() {
		e.fate.Ran = true
		e.say("", editRunsNothing)
		return
	}
	e.askWhere("That message was edited before beckon had read it. ", e.words)
}

// isSlashedOrder reports whether the words are surely a command that is no message.
func (c command) isSlashedOrder() bool { return c.slashed && c.name != tell && c.name != unknownWord }

// replaceParked puts the new words in place of one part of those that wait.
func (e inboundTx) replaceParked(i int) {
	f, db := e.fate, e.tx.Records()
	whole := f.Lead + db.Typed(parkedKey(f.Parked.ID), "")
	start, end := min(f.Parts[i].Start, len(whole)), min(f.Parts[i].End, len(whole))
	edited := whole[:start] + e.words + whole[end:]
	f.Parts[i].End = start + len(e.words)
	for later := i + 1; later < len(f.Parts); later++ {
		f.Parts[later].Start += len(edited) - len(whole)
		f.Parts[later].End += len(edited) - len(whole)
	}
	words := f.withoutLead(edited)
	f.Lead = strings.TrimSuffix(edited, words)
	db.PutTyped(parkedKey(f.Parked.ID), words)
	e.say("", "Your edit has replaced the words that wait.")
}

// readdress reports whether the new words name another session or card than got the first ones. They then wait.
func (e inboundTx) readdress(c command) (isForAnother bool) {
	got, _ := e.tx.Card(e.fate.Card)
	first, rest := firstWord(e.words)
	named, noCard := e.tx.Card(first)
	namesCard := noCard == nil && named.ID != got.ID && e.in.Reply == nil
	isNewSlip := c.mistyped != "" && e.fate.withoutLead(e.words) == e.words
	namesSession := c.name == tell && (!isAmong(c.named, got.Origin.Session) || isNewSlip)
	if !namesCard && !namesSession {
		return false
	}
	went := "Your first words have gone to " + askerOf(got) + ", and an edit cannot take them back."
	hadFiles := slices.ContainsFunc(got.Mail, func(m cards.Mail) bool { return len(m.Files) > 0 })
	if hadFiles || len(e.fate.Parts) > 1 { // The edit has only a part of the message.
		e.say("", went+anew)
		return true
	}
	e.fate.Parts[0].End = len(e.words)
	if namesSession {
		rest = c.args
	}
	q := e.choice(went+" Where should the new ones go?", tell, rest)
	switch {
	case namesCard:
		q.offer("#"+named.ID+" "+named.Title, Target{Card: named.ID})
	case isNewSlip:
		q.offerSessions(e.reachable())
	default:
		q.offerSessions(c.named)
	}
	q.ask()
	return true
}

// wordsWith returns what the owner wrote on the card in a message with this digest, or "" if that is not known.
func (e inboundTx) wordsWith(digest string, card cards.Card) string {
	var said []string
	for _, m := range card.Mail {
		said = append(said, m.Text)
	}
	if card.Remote != nil {
		for _, o := range card.Remote.Queued {
			said = append(said, o.Text)
		}
	}
	for _, words := range said {
		if len(said) == 1 || e.digestOf(e.fate.Lead+words) == digest { // Masked words have another digest.
			return words
		}
	}
	return ""
}

// correct is given the digest that the part had, and the command that the new words would be.
func (e inboundTx) correct(i int, replaced string, c command) {
	card, err := e.tx.Card(e.fate.Card)
	if err != nil {
		e.say("", "That edit was not used: its card is no longer kept.")
		return
	}
	words := e.words
	if i == 0 {
		words = e.fate.withoutLead(words)
	}
	correction, err := e.parcel(words)
	if err != nil {
		e.explain(card, err)
		return
	}
	correction.Edit = true
	if len(e.fate.Parts) == 1 {
		correction.Was = e.wordsWith(replaced, card)
	}
	card, err = e.tx.WriteParcel(card.ID, correction, e.chat.Name)
	if err != nil {
		e.explain(card, err)
		return
	}
	receipt := "Your edit goes on as a correction."
	if card.Answer != nil || !card.Decided().IsZero() {
		receipt += " It does not undo the answer that was given."
	}
	if c.name == stop {
		receipt += " An edit runs no command, so nothing is halted." + anew
	}
	e.sayAbout(card, receipt)
}
