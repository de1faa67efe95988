package prose

import (
	"slices"
	"strings"
)

// targetsOfOrder returns the direct object, and the place that the order names: "add a step to ci.yml".
func targetsOfOrder(order Directive, object span) (targets []string) {
	if job := slices.Index(object.words, "failing") + 1; job > 0 && partsOfCI.HasAny(first(object.words[job:], 1)) {
		object = object.from(job) // Unlike a failing test, it is in the file that runs it.
	}
	object = object.before(asides)
	places := placeWords
	switch {
	case order.Act == Remove || order.Act == Reshape:
		places += ",from"
	case order.Verb == "skip": // "Skip ci.yml" leaves it as it is.
		return nil
	case order.Verb == "use":
		return placeOfUse(object)
	case addingVerbs.Has(order.Verb):
		places += ",to,into"
	}
	expected := true // Whether a target could stand here.
	for i, word := range object.words {
		afterTarget := len(targets) > 0 && object.words[i-1] == targets[len(targets)-1]
		listGoesOn := afterTarget && isPath(word) || listJoints.Has(word)
		if i > 0 && object.setOff(i) && !listGoesOn {
			break
		}
		switch {
		case places.Has(word):
			expected = true
		case listJoints.Has(word):
			expected = afterTarget
		case objectFillers.Has(word):
		case expected || afterTarget && object.setOff(i):
			isMadeToRun := order.Verb == "make" && i == 0 && isPath(word) // As in "make ci.yml run on macOS".
			if isMadeToRun || isWhole(object, i, len(targets) == 0) {
				targets = append(targets, word)
			}
			expected = false
		case isParticiple(word), word == "to" && definiteWords.HasAny(first(object.words[i+1:], 1)):
			return targets
		}
	}
	return targets
}

// placeOfUse reads "use node 22 in ci.yml". "Use the version in ci.yml" only takes something from there.
func placeOfUse(object span) []string {
	start, _ := placeWords.find(object.words)
	if start < 1 || (definiteWords + "," + pronouns + ",whatever,s").HasAny(object.words[:start]) {
		return nil
	}
	if slices.ContainsFunc(object.words[:start], isParticiple) {
		return nil
	}
	return targetsOfOrder(Directive{Act: Edit}, object.from(start))
}

// isWhole reports whether a word is the object itself, and does not only lead up to it or open a new statement.
func isWhole(object span, i int, isDirect bool) bool {
	if i+1 == len(object.words) || object.setOff(i+1) {
		return true
	}
	next := object.words[i+1]
	if next == "s" {
		next = strings.Join(first(object.words[i+2:], 1), "")
	}
	if outputNouns.Has(next) || auxiliaries.Has(next) {
		return false
	}
	inList := !isDirect && (listJoints.Has(object.words[i-1]) || object.setOff(i))
	return !inList || functionWords.Has(next) && !negations.Has(next)
}

func isParticiple(word string) bool { return strings.HasSuffix(word, "ed") && len(word) > len("speed") }
