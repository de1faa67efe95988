package orient

import (
	"fmt"
	"slices"
	"strings"

	"beckon/detect"
	"beckon/detect/prose"
)

// An order is a sentence of the owner's that asks for something.
type order struct {
	prose.Sentence
	toEdit []string
}

// overrules returns a reminder for each decision that the owner's words go against.
// The agent may then follow them unhindered.
func (d *Detector) overrules(w World, sentences []prose.Sentence, earlier []detect.Decision) (found []Observation) {
	const maxReminders, maxWaived = 2, 6
	if len(earlier) == 0 {
		return nil
	}
	var (
		orders []order
		all    strings.Builder
	)
	for _, s := range sentences {
		if toEdit := s.PathsToEdit(); len(toEdit) > 0 || s.Orders() {
			orders = append(orders, order{s, toEdit})
			all.WriteString(strings.ToLower(s.Text) + "\n")
		}
	}
	for _, decision := range earlier {
		key, bans := keyOf(decision), bansIn(decision, all.String())
		i := slices.IndexFunc(orders, func(o order) bool { return o.goesAgainst(decision, bans) })
		if i < 0 || slices.Contains(d.Waived, key) {
			continue
		}
		if l := d.Ladders[Conflict]; l != nil && slices.Contains(l.Keys, key) {
			found = append(found, d.climb(w, Observation{Mode: Conflict, Verdict: recovered(false)})...)
		}
		d.Waived = last(append(d.Waived, key), maxWaived)
		if len(found) < maxReminders {
			found = append(found, orders[i].reminderOf(decision, bans))
		}
	}
	return found
}

func (o order) goesAgainst(decision detect.Decision, bans []ban) bool {
	if folder := (prose.Choice{Answer: o.Text}).Folder(); folder != decision.Only {
		bans = nil // It is an exception, or is for another place, and so leaves the decision standing.
	}
	isProtected := func(file string) bool {
		return holdsIn(decision, file) && forbidsEditing(decision.Protections(), file)
	}
	return slices.ContainsFunc(o.toEdit, isProtected) || slices.ContainsFunc(bans, func(b ban) bool {
		return o.Proposes(b.Option) && b.in(o.Text) && b.applies("", o.Text, task{}, len(b.Words) == 1)
	})
}

func (o order) reminderOf(decision detect.Decision, bans []ban) Observation {
	request := o.Text
	firm := slices.DeleteFunc(slices.Clone(bans), func(b ban) bool { return !b.isFirm(b.isOneName()) })
	if !o.goesAgainst(decision, firm) {
		return factOn(decision, Conflict, "has the words of an option that was not chosen",
			fmt.Sprintf("The request %s has the words of an option that was not chosen in %s.",
				quote(request), cite(decision)))
	}
	verdict := trouble(keyOf(decision), "the request differs from an earlier decision",
		fmt.Sprintf("The request %s differs from the user's earlier decision %s.", quote(request), cite(decision)),
		"They may have changed their mind. Do as they now ask, and mention the earlier decision in a line.")
	return Observation{Mode: Conflict, Action: detect.Hint, Decision: decision, Verdict: verdict}
}
