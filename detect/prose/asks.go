package prose

import (
	"slices"
	"strings"
)

// Says reports whether the clause mentions any form of the words, outside a prohibition.
func (c Clause) Says(words List) bool { return words.HasAnyForm(c.Mentioned...) }

// saysVerb is [Clause.Says] without the forms that only describe: "ignore the test", but not "it ignores the sum".
func (c Clause) saysVerb(verbs List) bool {
	return slices.ContainsFunc(c.Mentioned, func(word string) bool {
		return !strings.HasSuffix(word, "s") && verbs.HasAnyForm(word)
	})
}

// RefusesAll reports whether the clause turns down one of the acts, and has no object for it but those listed.
func (c Clause) RefusesAll(acts, objects List) bool {
	isOther := func(word string) bool { return !(acts + "," + objects).HasAnyForm(word) }
	return acts.HasAnyForm(c.Refused...) && !slices.ContainsFunc(c.Refused, isOther)
}

// Kept returns the words that follow a "keep".
func (c Clause) Kept() []string {
	if i := slices.Index(c.Mentioned, "keep"); i >= 0 {
		return first(c.Mentioned[i+1:], 2)
	}
	return nil
}

// SpeaksOfTests reports whether the clause has a word for tests.
func (c Clause) SpeaksOfTests() bool {
	return slices.ContainsFunc(slices.Concat(c.Mentioned, c.Discarded), func(word string) bool {
		return strings.HasPrefix(word, "test") || testWords.Has(word)
	})
}

// PointsBack reports whether the clause has a word such as "it".
func (c Clause) PointsBack() bool { return backPointers.HasAny(c.Mentioned) }

// IsAbout tells "CI is slow" from "it fails in CI", where what has one of the names is only the scene.
func (c Clause) IsAbout(names List) bool {
	for i, word := range c.Mentioned {
		if names.HasAnyForm(word) && !sceneWords.HasAny(last(c.Mentioned[:i], 1)) {
			return true
		}
	}
	return false
}

// SpeaksOfEnvFile wants the file or its variables spoken of. "The staging env" is only a place.
func (c Clause) SpeaksOfEnvFile() bool {
	ofVariables := environment.HasAny(c.Mentioned) && c.Says(variableNouns)
	ofFile := slices.Contains(c.Mentioned, "env") && c.Says("file")
	return ofVariables || ofFile || dotEnvNames.HasAny(c.Mentioned)
}

// SetsEnvironment reports whether the clause may be about setting something in an environment.
func (c Clause) SetsEnvironment() bool {
	return environment.HasAny(c.Mentioned) && c.saysVerb(settingVerbs)
}

// WantsSomePackage tells "add a library" from "add a helper to the mail package".
func (c Clause) WantsSomePackage() bool {
	for i, word := range c.Mentioned {
		before := last(c.Mentioned[:i], 3)
		isPlace := intoWords.HasAny(before) && definiteWords.HasAny(before) && !dependencyNouns.HasAnyForm(word)
		if PackageNouns.HasAnyForm(word) && !isPlace && !strings.Contains(word, ".") {
			return c.Says(findingVerbs)
		}
	}
	return false
}

// TechnologiesWanted returns the words that stand where Postgres does in "store sessions in Postgres".
func (c Clause) TechnologiesWanted() (words []string) {
	if !c.saysVerb(adoptingTechnology) {
		return nil
	}
	for i, word := range c.Mentioned {
		if beforeATechnology.HasAny(last(c.Mentioned[:i], 1)) {
			words = append(words, word)
		}
	}
	return words
}

// TakesAway reports whether the directive is one that removes files or tests.
func (d Directive) TakesAway() bool { return d.Act == Remove || Reshaping.HasAnyForm(d.Verb) }

// SkipsTests reports whether the directive's verb is one for skipping a test.
func (d Directive) SkipsTests() bool { return d.Act == Skip || Skipping.HasAnyForm(d.Verb) }

// TakesUp returns the words that a request asks to bring in. Those in packages are said to be packages, as in
// "install retry". Those in things may be anything, as in "add retry".
func (d Directive) TakesUp() (packages, things []string) {
	if d.Act == Look || d.Act == Skip || d.Act == Remove {
		return nil, nil
	}
	object := spanOf(d.Object)
	for i, word := range object.words {
		if asides.Has(word) && !ofManner.Has(word) {
			break
		}
		cue, ok := cueBefore(object, i)
		if !ok {
			continue
		}
		if cue == "" && d.Act == Adopt {
			cue = d.Verb
		} else if cue == "" {
			continue
		}
		switches := (cue == "to" || cue == "with") && switchingVerbs.Has(d.Verb)
		hasNoun := PackageNouns.HasAnyForm(object.words[max(0, i-1):min(i+2, len(object.words))]...)
		switch {
		case installingWords.Has(cue), switches, hasNoun && cue != "to":
			packages = append(packages, word)
		case cue != "to":
			things = append(things, word)
		}
	}
	return packages, things
}

// cueBefore walks back from a word, over articles and the other items of a list, to the word that brings it in.
// That is "" if it is the verb.
func cueBefore(object span, i int) (cue string, ok bool) {
	words := object.words
	ends := i+1 == len(words) || object.setOff(i+1) || listJoints.Has(words[i+1])
	if !ends && auxiliaries.Has(words[i+1]) {
		return "", false
	}
	for k := i - 1; k >= 0; k-- {
		word := words[k]
		isItem := object.setOff(k+1) || listJoints.Has(words[k+1])
		switch {
		case meansWords.Has(word):
			return word, true
		case objectFillers.Has(word), packageFillers.Has(word), listJoints.Has(word), word[0] == '-':
		case PackageNouns.HasAnyForm(word):
		case isItem && (ends || functionWords.Has(words[i+1])):
		default:
			return "", false
		}
	}
	return "", true
}

// Outright returns the words that a removal is said of, without the place that they are to be removed from.
func Outright(words []string) []string {
	if place, _ := (placeWords + ",from,to,of").find(words); place >= 0 {
		return words[:place]
	}
	return words
}
