package orient

import (
	"fmt"
	"slices"
	"strings"

	"beckon/detect"
	"beckon/detect/prose"
)

func askedAgain(question string, earlier match) Observation {
	decision := earlier.Decision
	if !earlier.sure {
		return factOn(decision, Rediscovery, "asks something like an earlier question",
			fmt.Sprintf("The question %s shares most of its words with %s.", quote(question), cite(decision)))
	}
	verdict := trouble(keyOf(decision), "asks what is already settled",
		fmt.Sprintf("The user has already decided %s.", cite(decision)),
		"Go by that unless something has changed. If it gave leave for one act, it does not cover another.")
	return Observation{Mode: Rediscovery, Action: detect.Hint, Decision: decision, Verdict: verdict}
}

// saidAgain is only a fact, since the agent is about to read those words for itself.
func saidAgain(words string, decision detect.Decision) Observation {
	return factOn(decision, Rediscovery, "the user said it again",
		fmt.Sprintf("The user's %s repeats words of %s.", quote(words), cite(decision)))
}

// asksAgain looks at the questions that end the agent's last words.
func (d *Detector) asksAgain(w World, sentences []prose.Sentence) []Observation {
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
		m, found := settled(earlier, before, s.Text, d.Task)
		wasForOnce := m.Agrees() && !s.AsksForGood() // A yes to doing something was for that time.
		if found && !wasForOnce && (!m.sure || d.firstTelling(m.Decision)) {
			return []Observation{askedAgain(s.Text, m)}
		}
	}
	return nil
}

// explainsAgain finds the owner saying what they have said before.
func (d *Detector) explainsAgain(sentences []prose.Sentence, earlier []detect.Decision) []Observation {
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
			saysNothingElse := n == len(said) // One other word may be the very thing that has changed.
			namesChoice := len(choice) > 0 && 3*shared(choice, said) >= 2*len(choice)
			if saysNothingElse && namesChoice && s.AgreesInSign(decision.Answer) {
				return []Observation{saidAgain(s.Text, decision)}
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
