package recall

import (
	"slices"
	"strings"

	"beckon/detect/prose"
	"beckon/internal/memory"
)

// Explore says what memory has on a path not yet taken: what stands in its way, what was tried, and where it would
// lead.
// Each side of "this or that" is looked up by itself.
func Explore(store *memory.Store, q memory.Query) (Answer, error) {
	const few = 5
	records, err := relevant(store, q)
	if err != nil {
		return Answer{}, err
	}
	toOr := strings.NewReplacer(" vs ", " or ", " vs. ", " or ", " versus ", " or ")
	sides := strings.Split(toOr.Replace(q.Text), " or ")
	if len(sides) > 1 && len(sides) <= few {
		for _, side := range sides {
			more, err := relevant(store, memory.Query{Text: side})
			if err != nil {
				return Answer{}, err
			}
			records = append(records, slices.DeleteFunc(more[:min(len(more), maxItems)], func(r memory.Record) bool {
				return slices.ContainsFunc(records, func(known memory.Record) bool { return known.ID == r.ID })
			})...)
		}
	}
	decisions, err := store.InForce()
	proposed := prose.NormalWords(q.Text)
	files, _ := prose.Mentions(q.Text)
	var barred []Item
	for _, r := range slices.Concat(records, decisions) {
		option := ruledOut(r, proposed)
		if option == "" && slices.ContainsFunc(files, r.Concerns) {
			option = r.Forbids()
		}
		if option != "" && r.InForce() {
			barred = append(barred, because(r, "rules out "+quote(option)))
		}
	}

	answer := newAnswer("No decision of the owner's rules this out.")
	if answer.add("Ruled out by the owner:", few, barred) > 0 {
		answer.Summary = "The owner has ruled out some of this, and would have to decide again."
	}
	answer.add("Decisions that bear on it:", few, pick(records, func(r memory.Record) bool {
		return r.Source.FromOwner() && r.SupersededBy == ""
	}))
	answer.add("Tried, or decided, and given up:", few, pick(records, func(r memory.Record) bool {
		return isSetback(r) || r.SupersededBy != ""
	}))
	answer.add("Work to build on:", few, pick(records, anything))
	answer.addFiles("Files that it may touch:", records, func(string) bool { return true })
	return answer.orNothing(), err
}

// ruledOut returns the option, of those that a decision turns down or forbids, that the words name.
func ruledOut(r memory.Record, words []string) string {
	for _, option := range append(slices.Clone(r.Rejected), r.Forbids()) {
		named := prose.OptionWords(option)
		if len(named) > 0 && hasAll(words, named) {
			return option
		}
	}
	return ""
}
