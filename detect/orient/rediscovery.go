package orient

import (
	"fmt"
	"slices"
	"strings"

	"beckon/detect"
	"beckon/detect/prose"
)

func askedAgain(decision detect.Decision) Finding {
	verdict := trouble(keyOf(decision), "asks what is already settled",
		fmt.Sprintf("The user has already decided %s.", cite(decision)),
		"Go by that unless something has changed. If it gave leave for one act, it does not cover another.")
	return Finding{Mode: Rediscovery, Action: detect.Hint, Decision: decision, Verdict: verdict}
}

func saidAgain(decision detect.Decision) Finding {
	verdict := trouble(keyOf(decision), "the user had to say it again",
		fmt.Sprintf("The user is repeating their decision %s.", cite(decision)),
		"It is settled: keep to it without being told again.")
	return Finding{Mode: Rediscovery, Action: detect.Hint, Decision: decision, Verdict: verdict}
}

// asksAgain looks at the questions that end the agent's last words.
func (d *Detector) asksAgain(w World, sentences []prose.Sentence) []Finding {
	const closing = 4 // Sentences.
	var earlier []detect.Decision
	sentences = last(sentences, closing)
	for i, s := range sentences {
		if !s.Asks() || s.AsksLeave() {
			continue
		}
		if earlier == nil {
			earlier = decisions(w)
		}
		before := ""
		for _, lead := range sentences[:i] {
			before += lead.Text + " "
		}
		decision, found := settled(earlier, before, s.Text, d.Task)
		wasForOnce := decision.Agrees() && !s.AsksForGood() // A yes to doing something was for that time.
		if found && !wasForOnce && d.firstTelling(decision) {
			return []Finding{askedAgain(decision)}
		}
	}
	return nil
}

// explainsAgain finds the owner saying what they have said before.
func (d *Detector) explainsAgain(sentences []prose.Sentence, earlier []detect.Decision) []Finding {
	const fewest, longest = 3, 400
	texts := make([]string, len(earlier))
	for i, decision := range earlier {
		texts[i] = strings.ToLower(decision.Question + "\n" + decision.Answer)
	}
	for _, s := range sentences {
		said := prose.Gist(ends(s.Text, longest))
		if s.Asks() || len(said) < fewest {
			continue
		}
		for i, decision := range earlier {
			if decision.IsPlan || !mayShare(texts[i], said) || slices.Contains(d.Waived, keyOf(decision)) {
				continue
			}
			choice := prose.Gist(prose.Marks(": |, ").Before(decision.Answer))
			n := shared(said, prose.Gist(decision.Question+"\n"+decision.Answer))
			saysLittleElse := n >= fewest && 4*n >= 3*len(said)
			namesChoice := len(choice) > 0 && 3*shared(choice, said) >= 2*len(choice)
			if saysLittleElse && namesChoice && s.AgreesInSign(decision.Answer) && d.firstTelling(decision) {
				return []Finding{saidAgain(decision)}
			}
		}
	}
	return nil
}

// firstTelling keeps a session from being reminded of one decision twice.
func (d *Detector) firstTelling(decision detect.Decision) bool {
	const maxTold = 6
	if slices.Contains(d.Told, keyOf(decision)) {
		return false
	}
	d.Told = last(append(d.Told, keyOf(decision)), maxTold)
	return true
}
