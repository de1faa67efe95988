package recall

import (
	"fmt"
	"slices"
	"strings"

	"beckon/detect/prose"
	"beckon/internal/memory"
)

// Challenge finds a past choice, and sorts what memory has on it into the evidence for and against.
func Challenge(store *memory.Store, q memory.Query) (Answer, error) {
	const few = 5
	records, err := relevant(store, q)
	if err != nil || len(records) == 0 {
		return newAnswer("").orNothing(), err
	}
	choice := choiceAmong(records, q)
	chain, err := chainOf(store, choice)
	if err != nil {
		return Answer{}, err
	}
	subject := prose.NormalWords(prose.WithoutFraming(q.Text))
	// The question may have named only the topic, and what followed names the option.
	if choice.Source.FromOwner() {
		label, _, _ := strings.Cut(choice.Decision, ": ")
		followed, err := relevant(store, memory.Query{Text: label})
		if err != nil {
			return Answer{}, err
		}
		records, subject = append(records, followed...), append(subject, chosenWords(choice)...)
	}
	pro, contra, other := weigh(choice, records, subject)
	for _, link := range chain[1:] {
		if link.Time.After(choice.Time) {
			link.Why = "the owner decided this later"
			contra = slices.Insert(contra, 0, link)
		} else {
			link.Why = "the owner moved away from this"
			pro = append(pro, link)
		}
	}

	answer := newAnswer("")
	answer.add("The choice:", 1, chain[:1])
	if choice.Rationale != "" {
		reason := because(choice, "the reason given then")
		reason.Text, reason.Rejected = choice.Rationale, nil
		answer.Sections[0].Items[0].Text = memory.Record{Intent: choice.Intent, Decision: choice.Decision}.Text()
		pro = slices.Insert(pro, 0, reason)
	}
	evidence := newAnswer("")
	inFavour, against := evidence.add("For:", few, pro), evidence.add("Against:", few, contra)
	answer.Sections = append(answer.Sections, evidence.Sections...)
	answer.add("Related:", few, other)
	answer.Summary = fmt.Sprintf("%s Shown: %d for and %d against, sorted by their wording.", standingOf(choice),
		inFavour, against)
	return answer, nil
}

// choiceAmong prefers the owner's decision for what was asked about, then any of the owner's, then the change that
// explains itself.
func choiceAmong(records []memory.Record, q memory.Query) memory.Record {
	asked := prose.NormalWords(prose.WithoutFraming(q.Text))
	names := func(r memory.Record) bool { return firstShared(asked, prose.NormalWords(r.Decision)) != "" }
	for _, fits := range []func(memory.Record) bool{
		func(r memory.Record) bool { return r.Source.FromOwner() && ruledOut(r, asked) == "" },
		func(r memory.Record) bool { return r.Source.FromOwner() },
		func(r memory.Record) bool {
			return !isSetback(r) && names(r) && prose.TellsOfAdopting(r.Decision)
		},
		func(r memory.Record) bool {
			return !isSetback(r) && !prose.TellsOfMending(r.Decision) && names(r)
		},
	} {
		if at := slices.IndexFunc(records, fits); at >= 0 {
			return records[at]
		}
	}
	return records[0]
}

// weigh takes a record as evidence only if its own words name the subject, and not just its diff.
func weigh(choice memory.Record, records []memory.Record, subject []string) (pro, contra, other []Item) {
	for _, r := range records {
		words, later := prose.NormalWords(r.Text()), !r.Time.Before(choice.Time)
		// Trouble with an option that was turned down speaks for the choice.
		alternative := ruledOut(choice, words)
		if firstShared(words, chosenWords(choice)) != "" {
			alternative = ""
		}
		troubled := isSetback(r) || !r.Source.FromOwner() && prose.TellsOfMending(r.Decision)
		switch {
		case r.ID == choice.ID, r.ID == choice.SupersededBy, r.SupersededBy == choice.ID:
		case troubled && alternative != "":
			pro = append(pro, because(r, "trouble with "+quote(alternative)))
		case firstShared(subject, words) == "":
			other = append(other, itemOf(r))
		case isSetback(r) && later:
			contra = slices.Insert(contra, 0, because(r, "a setback since"))
		case troubled && later:
			contra = append(contra, because(r, "had to be put right since"))
		case later && alternative == "" && !r.Source.FromOwner() && !prose.TellsOfRetiring(r.Decision):
			pro = append(pro, because(r, "work that went on with it"))
		default:
			other = append(other, itemOf(r))
		}
	}
	return pro, contra, other
}

// chosenWords are those of a decision that are not of its question or of an option that it turned down.
func chosenWords(r memory.Record) []string {
	label, _, _ := strings.Cut(r.Decision, ": ")
	rest := prose.NormalWords(r.Intent + " " + strings.Join(r.Rejected, " "))
	return slices.DeleteFunc(prose.UnframedWords(label), func(w string) bool { return slices.Contains(rest, w) })
}

func standingOf(choice memory.Record) string {
	switch {
	case choice.InForce():
		return "This is the owner's decision, and it is in force."
	case choice.Unenforced && choice.SupersededBy == "":
		return "The owner said this, perhaps only for the task in hand, so it is not enforced."
	case choice.Source.FromOwner():
		return "This was the owner's decision, and it is superseded."
	}
	return "The owner has decided nothing on this; the closest is a " + string(choice.Source) + "."
}
