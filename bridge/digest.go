package bridge

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"beckon/cards"
	"beckon/internal/records"
	"beckon/internal/sys/text"
)

// digest sums up what each session, or each named one, has done since the owner was last at the desk.
func (e inboundTx) digest(named []cards.Session, lead string) {
	const longest = 7 * 24 * time.Hour
	since := latest(e.tx.undigestedSince(), e.quiet.now.Add(-longest))
	if len(named) == 0 {
		e.tx.Records().Delete(records.Meta, undigestedKey)
	}
	ids := e.tx.LatestClosedIDs(mostDigested)
	e.answerLater(digestWord, func(r *Router) answer {
		closed, err := readFewAtATime(r.Store, ids)
		return func(e inboundTx) {
			note := e.sumUp(named, closed, since)
			if err != nil {
				note = Note{Text: "The digest could not be read: " + err.Error() + "."}
			}
			note.Text = lead + note.Text
			e.queue(note)
		}
	})
}

const (
	mostDigested  = 300
	undigestedKey = "undigested"
)

// undigestedSince returns when the owner left the desk. Coming back to it does not move that, but a digest does.
func (tx Tx) undigestedSince() time.Time {
	if since, found := records.Get[time.Time](tx.Records(), records.Meta, undigestedKey); found {
		return since
	}
	return tx.LastTyping()
}

// recordAbsence follows anything that the owner does in a chat.
func (tx Tx) recordAbsence() {
	if !tx.Records().Has(records.Meta, undigestedKey) {
		records.Put(tx.Records(), records.Meta, undigestedKey, tx.LastTyping())
	}
}

// readFewAtATime never holds the store for long, though each card may have a long answer and a diff.
func readFewAtATime(store *cards.Store, ids []string) (all []cards.Card, err error) {
	const few = 10
	for some := range slices.Chunk(ids, few) {
		err = store.View(func(tx *cards.Tx) error {
			for _, card := range tx.Cards(some) {
				card.Diff = ""
				all = append(all, card)
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	slices.SortFunc(all, func(a, b cards.Card) int { return a.Created.Compare(b.Created) })
	return all, nil
}

func (e inboundTx) sumUp(named []cards.Session, closed []cards.Card, since time.Time) Note {
	if len(closed) == mostDigested { // Nothing is claimed of the time before them.
		oldest := slices.MinFunc(closed, func(a, b cards.Card) int { return a.Closed.Compare(b.Closed) })
		since = latest(since, oldest.Closed)
	}
	closed = slices.DeleteFunc(closed, func(c cards.Card) bool { return c.Closed.Before(since) })
	bySession := map[string][]cards.Card{}
	for _, card := range append(closed, e.tx.OpenCards()...) {
		bySession[card.Origin.Session] = append(bySession[card.Origin.Session], card)
	}
	states := map[string]string{}
	for _, s := range e.sessions() {
		states[s.ID] = s.State
	}

	var parts, ids []string
	for _, s := range e.tx.Sessions() {
		id := s.Origin.Session
		isSeen := func(c cards.Card) bool { return c.Status != cards.StatusOpen && c.Closed.Before(s.Typed) }
		lines := e.doings(withUntold(slices.DeleteFunc(bySession[id], isSeen), s, since))
		if s.Question != "" {
			lines = append(lines, "• Waits for your answer: "+quoteLastLine(s.Question))
		}
		isNews := len(lines) > 0 || states[id] == "working" || s.Ended.After(since)
		if isNews && isAmong(named, id) {
			head := headingOf(s) + " · " + cmp.Or(states[id], "ended") + "\nTask: " + s.Origin.Task
			parts = append(parts, strings.Join(append([]string{head}, lines...), "\n"))
			ids = append(ids, id)
		}
	}
	if lines := e.doings(bySession[""]); len(lines) > 0 && len(named) == 0 {
		parts = append(parts, "Programs\n"+strings.Join(lines, "\n"))
	}
	if gap := OutOfReach(e.tx.Tx); gap != "" {
		parts = append(parts, gap)
	}
	if len(parts) == 0 {
		return Note{Text: "There is nothing to report since " + clock(since, e.quiet.now) + "."}
	}
	words := "Since " + clock(since, e.quiet.now) + ":\n\n" + strings.Join(parts, "\n\n")
	return Note{Text: words, About: subjectOf(ids)}
}

// withUntold adds the end of a turn for which no notice has been raised.
func withUntold(list []cards.Card, s cards.Session, since time.Time) []cards.Card {
	if !s.Untold.At.After(since) {
		return list
	}
	notice := TurnNotice(s.Origin, s.Untold.Words, false)
	notice.Created, notice.Report = s.Untold.At, s.Untold.Report
	return append(list, notice)
}

func isTurnsEnd(c cards.Card) bool {
	return c.Kind == cards.Notice && (c.Asks || c.Title == TurnNotice(c.Origin, "", false).Title)
}

// doings has the latest of one session's turns and closed cards, and all that are open.
func (e inboundTx) doings(list []cards.Card) (lines []string) {
	const mostEvents = 8
	var events, open []string
	allowed := 0
	for _, card := range list {
		at := "• " + clock(card.Created, e.quiet.now) + " "
		switch {
		case card.Status == cards.StatusOpen:
			open = append(open, "• Still open, "+card.ID+": "+titleWithCall(card))
		case isTurnsEnd(card):
			events = append(events, at+describeTurn(card))
		case card.Kind == cards.Dialog && card.Answer != nil && card.Answer.Allows():
			allowed++
		case card.Kind != cards.Notice:
			events = append(events, at+titleWithCall(card)+" → "+describeEnd(card))
		case !card.Limit.Resets.IsZero():
			events = append(events, at+shortTitle(card)+", until "+clock(card.Limit.Resets, e.quiet.now))
		case !card.Solicited || card.Failed: // The others only show the owner's own commands.
			events = append(events, at+shortTitle(card))
		}
	}
	if skipped := len(events) - mostEvents; skipped > 0 {
		events = append([]string{"• " + text.Count(skipped, "earlier event")}, events[skipped:]...)
	}
	if allowed > 0 {
		events = append(events, "• You allowed "+text.Count(allowed, "request")+".")
	}
	return append(events, open...)
}

func describeTurn(notice cards.Card) string {
	const mostFacts, factLen = 6, 200
	words := text.Clip(notice.Summary, 1000)
	lines := []string{"Finished a turn: " + quoteLine(words)}
	if notice.Asks {
		lines[0] = "Ended a turn on a question: " + quoteLastLine(notice.Summary)
	}
	if notice.Report == nil {
		return lines[0]
	}
	facts := notice.Report.Lines
	for _, fact := range facts[:min(len(facts), mostFacts)] {
		lines = append(lines, text.Clip(text.Line(fact.Mark+" "+fact.Text), factLen))
	}
	if len(facts) > mostFacts {
		lines = append(lines, fmt.Sprintf("and %d more on its report", len(facts)-mostFacts))
	}
	return strings.Join(lines, "\n   ")
}

// describeEnd says how a card closed.
func describeEnd(card cards.Card) string {
	switch answer := card.Answer; {
	case answer == nil:
		return "closed with no answer"
	case answer.Default && answer.Option == "":
		return "expired with no answer"
	case answer.Default:
		return "no answer, so the default: " + labelOf(card, answer.Option)
	case answer.Option == "" && card.Kind == cards.Dialog && card.Prompt.Grants:
		return "you denied it: " + quoteLine(answer.Text)
	case answer.Option == "":
		return "you wrote " + quoteLine(answer.Text)
	default:
		return "you chose " + labelOf(card, answer.Option)
	}
}
