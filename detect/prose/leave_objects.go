package prose

import (
	"slices"
	"strings"
)

// This file says what a leave is said of, where that is no file, and what time it is for.

// Says reports whether the order has one of some words.
func (l Leave) Says(words List) bool { return words.HasAny(l.object) }

// Mentions reports whether the order has a name, such as a branch's.
func (l Leave) Mentions(name string) bool {
	name = strings.ToLower(name)
	return slices.ContainsFunc(l.object, func(word string) bool {
		return word == name || strings.HasSuffix(word, "/"+name)
	})
}

// HasNumber reports whether the order has one, such as a pull request's.
func (l Leave) HasNumber() bool { return slices.ContainsFunc(l.object, IsNumber) }

// DataNames returns the words that say which data is to be wiped: "orders" in "drop the orders table".
func (l Leave) DataNames() []string {
	var names []string
	verb := wipingVerbs.opening(l.object)
	noun, _ := dataNouns.find(l.object)
	switch _, end := List("dropdb,volume rm,drop database,drop table").find(l.object); {
	case end > 0:
		names = first(l.object[end:], 1)
	case verb > 0 && noun > verb:
		// What follows is a name too: "the volume shop_db" is one volume, and "the volume slider" is none.
		after := slices.DeleteFunc(slices.Clone(upTo(l.object[noun:], functionWords+","+objectEnds)), isAdverb)
		names = slices.Concat(l.object[verb:noun], without(after, dataNouns+","+fileFillers))
	}
	return slices.DeleteFunc(slices.Clone(names), func(word string) bool {
		return len(word) < 2 || IsFunctionWord(word) || anyData.Has(word)
	})
}

func isAdverb(word string) bool { return strings.HasSuffix(word, "ly") }

// namesOccasion finds a time in the program's own life, as in "when the user hits Esc" and "on logout". An order for
// such a time describes a feature.
func namesOccasion(words []string) bool {
	start, end := occasions.find(words)
	if start < 0 || end == len(words) {
		return false
	}
	when := first(words[end:], 3)
	if List("on,upon").Has(words[start]) { // It may be a place.
		return !ourOwn.HasAny(when) && !slices.ContainsFunc(when, isPath)
	}
	return !ourSteps.HasAnyForm(when...)
}
