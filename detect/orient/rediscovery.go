package orient

import (
	"fmt"
	"slices"
	"strings"

	"beckon/detect"
	"beckon/detect/memory"
)

// askingStems put a question or a reminder, and say nothing of its subject.
const askingStems = "use want would like prefer shall pleas go pick choos need could may might must let us one way think ok okay also still continu proceed " +
	"rememb said told remind alway never instead rather thing tell know confirm decid sure"

func askedAgain(r memory.Record) Finding {
	return Finding{Mode: Rediscovery, Action: detect.Hint, Record: r, Verdict: trouble(keyOf(r), "asks what is already settled",
		fmt.Sprintf("The user has already decided %s.", cite(r)),
		"Go by that unless something has changed. If it gave leave for one act, it does not cover another.")}
}

// asksAgain looks at the questions that end the agent's last words.
func (d *Detector) asksAgain(w World, prose []sentence) []Finding {
	const closing = 4 // Sentences.
	// Leave to do these is asked each time, and rightly.
	const acts = "commit,push,merge,deploy,release,publish,delete,drop,run,send,restart,apply,proceed,continue,go ahead"
	var records []memory.Record
	prose = last(prose, closing)
	for i, s := range prose {
		if !s.asks() || s.said.has(acts) && !s.said.has("which,what,how,where,or") {
			continue
		}
		if records == nil {
			records = decisions(w)
		}
		before := ""
		for _, earlier := range prose[:i] {
			before += earlier.raw + " "
		}
		// A yes to doing something was for that time. A yes to using or keeping something stands.
		if r, ok := settled(records, before, s.raw, d.Task); ok && (!r.Agrees() || s.said.has("use,keep,switch,support,adopt,store,always")) && d.firstTelling(r) {
			return []Finding{askedAgain(r)}
		}
	}
	return nil
}

// explainsAgain finds the owner saying what they have said before.
func (d *Detector) explainsAgain(prose []sentence, records []memory.Record) []Finding {
	const fewest = 3
	texts := make([]string, len(records))
	for i, r := range records {
		texts[i] = strings.ToLower(r.Intent + "\n" + r.Decision)
	}
	for _, s := range prose {
		said := stemsBut(ends(s.raw, 400), askingStems)
		if s.asks() || len(said) < fewest {
			continue
		}
		for i, r := range records {
			if r.Source == memory.Plan || !mayShare(texts[i], said) || slices.Contains(d.Waived, keyOf(r)) {
				continue
			}
			choice := stemsBut(cutAtAny(r.Decision, ": ", ", "), askingStems)
			n := shared(said, stemsBut(r.Intent+"\n"+r.Decision, askingStems))
			agrees := phraseOf(cutAtAny(r.Decision, ", ")).has(negations) == phraseOf(cutAtAny(s.raw, ", not", ", never")).has(negations)
			if n >= fewest && 4*n >= 3*len(said) && len(choice) > 0 && 3*shared(choice, said) >= 2*len(choice) && agrees && d.firstTelling(r) {
				return []Finding{{Mode: Rediscovery, Action: detect.Hint, Record: r, Verdict: trouble(keyOf(r), "the user had to say it again",
					fmt.Sprintf("The user is repeating their decision %s.", cite(r)), "It is settled: keep to it without being told again.")}}
			}
		}
	}
	return nil
}

// firstTelling keeps a session from being reminded of one decision twice.
func (d *Detector) firstTelling(r memory.Record) bool {
	const maxTold = 6
	if slices.Contains(d.Told, keyOf(r)) {
		return false
	}
	d.Told = last(append(d.Told, keyOf(r)), maxTold)
	return true
}
