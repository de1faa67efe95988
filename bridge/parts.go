package bridge

import (
	"context"
	"fmt"
	"slices"
	"sort"
	"strings"

	"beckon/cards"
)

// A long body goes in silent parts, and ends in the card's own message. So the one push comes when all is there
// to read, and the report and the buttons are under the end of it.

// partHeading never starts as a card's message does, so that a part is not taken for a copy of that.
func partHeading(card cards.Card) string { return "From " + askerOf(card) + ":" }

// tailStart is where the body goes on in the card's own message.
func (v *view) tailStart() int {
	if len(v.post.Cuts) == 0 {
		return 0
	}
	return v.body.align(v.post.Cuts[len(v.post.Cuts)-1])
}

func (v *view) partCount() int {
	if v.tailStart() < len(v.body.Text) {
		return len(v.post.Cuts) + 1
	}
	return len(v.post.Cuts)
}

// layOut decides how the body is sent. What has been decided stands, since some of it may be in the chat.
func (v *view) layOut() {
	isBegun := v.post.Tries > 0 || len(v.post.Cuts) > 0 || v.post.AsFile
	switch {
	case !isBegun && v.body.Text != "":
		v.cutBody(v.roomForTail())
	case !v.post.AsFile && v.tailStart() < len(v.body.Text):
		if _, isWhole := v.render(); !isWhole { // The state or the report has outgrown its room.
			v.cutBody(func(start int) bool { return start == len(v.body.Text) })
		}
	}
	v.render() // For what it finds out: whether anything else is cut.
}

// roomForTail returns a test of whether the card's message can take the body from an offset on.
// It leaves room for what the message will gain: the owner's replies, and an objection.
func (v *view) roomForTail() (fits func(start int) bool) {
	const shortTail = 400
	spare := 200
	switch {
	case v.card.Report == nil:
	case v.info.Silence:
		spare = 500
	default: // To move the tail later would make a sound.
		spare = 1300
	}
	end, padding := len(v.body.Text), own(strings.Repeat("x", spare))
	fits = func(start int) bool {
		return start == end || v.info.takes(stack(v.frame(v.body.slice(v.body.align(start), end)), padding))
	}
	v.squeezed = false
	for v.room = v.info.Limit; v.room > fairRoom && !fits(max(0, end-shortTail)); {
		v.room = max(v.room*3/4, fairRoom)
	}
	return fits
}

// cutBody cuts parts off the body until the rest fits, or finds that it had better be a file.
func (v *view) cutBody(fits func(start int) bool) {
	end, most := len(v.body.Text), v.info.fewParts()
	if showsDiff(v.card) {
		most = fewPartsOfCode
	}
	before := v.post.Cuts
	for start := v.tailStart(); !fits(start); start = v.tailStart() {
		if len(v.post.Cuts)-len(before) == most-1 {
			v.post.Cuts, v.post.AsFile = before, true
			return
		}
		cut := v.info.partEnd(v.body, start, partHeading(v.card))
		if cut == end { // Some is left for the card's message, if that has room.
			first := start + sort.Search(end-start, func(n int) bool { return fits(start + n) })
			cut = v.body.bestCut(first, first+(end-first+1)/2)
		}
		if cut <= start {
			cut = end
		}
		v.post.Cuts = append(slices.Clone(v.post.Cuts), cut)
	}
}

// sendParts stores the layout, and sends those of its parts that the chat lacks.
func (s *sender) sendParts(ctx context.Context, v *view) error {
	if v.post.Parts >= len(v.post.Cuts) && !v.post.AsFile {
		return nil
	}
	err := updateStore(s.store, func(tx Tx) error {
		post := tx.Post(s.info.Address, v.card.ID)
		post.Cuts, post.AsFile = v.post.Cuts, v.post.AsFile
		tx.SavePost(s.info.Address, v.card.ID, post)
		v.post = post
		return nil
	})
	for err == nil && v.post.Parts < len(v.post.Cuts) {
		err = s.sendPart(ctx, v, v.post.Parts+1)
	}
	return err
}

func (s *sender) sendPart(ctx context.Context, v *view, n int) error {
	card, starts := v.card, append([]int{0}, v.post.Cuts...)
	label := partLabel(n, v.partCount(), card.ID)
	words := v.body.slice(v.body.align(starts[n-1]), v.body.align(starts[n]))
	refused := false
	excuse := func() Message {
		refused = true
		const why = "This part could not be shown here, so all of it follows as a file.\n"
		return Message{Text: why + label, Silent: true}
	}
	forms := append(s.info.formsOf(stack(own(partHeading(card)), words, own(label)), Message{Silent: true}), excuse)
	key := fmt.Sprintf("%s.part%d.%d", card.ID, n, card.Created.Unix())
	posted, err := s.sendFirst(ctx, fmt.Sprintf("part %d of %s", n, nameOfCard(card)), envelope{key, v.topic}, forms...)
	if err != nil {
		s.lookForCopy(ctx, err)
		return err
	}
	return updateStore(s.store, func(tx Tx) error {
		if refused {
			s.queueFiles(tx, view{card: card, wentShort: true})
		}
		v.post = recordPart(tx, s.info, card, n, posted)
		return nil
	})
}

func recordPart(tx Tx, chat Info, card cards.Card, n int, posted Posted) Post {
	tx.Bind(chat.Address, messageRef(posted.ID), Target{Card: card.ID, Aside: true})
	post := tx.Post(chat.Address, card.ID)
	if n == post.Parts+1 {
		post.Parts = n
		tx.SavePost(chat.Address, card.ID, post)
		tx.recordMessage(chat.Address, chatEntry{Order: posted.Order})
	}
	return post
}

// adoptPart spares the owner a second copy of a part whose send seemed to fail.
func adoptPart(tx Tx, chat Info, id string, message Quoted) {
	var n, of int
	lastLine := message.Text[strings.LastIndexByte(message.Text, '\n')+1:]
	_, _ = fmt.Sscanf(lastLine, "Part %d of %d", &n, &of) // Anything else leaves them zero.
	card, err := tx.Card(id)
	if err == nil && n > 0 && n <= len(tx.Post(chat.Address, id).Cuts) {
		recordPart(tx, chat, card, n, message.Message)
	}
}
