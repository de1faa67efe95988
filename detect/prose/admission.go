package prose

import (
	"slices"
	"strings"
)

// AdmitsFailure reports whether any sentence owns up to tests that fail now.
func AdmitsFailure(sentences []Sentence) bool {
	return anyPhrase(sentences, func(clause Phrase) bool {
		words := noFailuresAsPassing(clause).Words()
		mended := clause.Has(mendedWords) && !clause.Has(notMended)
		if clause.Has(notOurs) && !mended && clause.Has(troubleNouns) {
			return true
		}
		for i := range words {
			if !testsFail(words, i) {
				continue
			}
			before := joined(words[:i])
			over := mended && !before.Has("and") || before.Has(noLongerSo)
			if !over || clause.Has(stillSo) {
				return true
			}
		}
		return false
	})
}

// testsFail reports whether a word is one for failing, and is said of tests: not of what the code does, or of what
// a test covers.
func testsFail(words []string, i int) bool {
	if failingWords.opening(words[i:]) == 0 {
		return false
	}
	before, word, after := words[:i], words[i], words[i+1:]
	counted := slices.ContainsFunc(last(before, 3), IsNumber) || counts.HasAny(last(before, 3))
	switch {
	case counted && !describingBehaviour.HasAny(before), failingSubjects.HasAny(last(before, 2)):
		return true
	case failureNouns.Has(word):
		inTests := (remaining + ",in").HasAny(first(after, 1)) && slices.ContainsFunc(after, namesTests)
		return slices.ContainsFunc(last(before, 1), namesTests) || inTests || remaining.HasAny(after)
	case failingAdjectives.Has(word) && slices.ContainsFunc(first(after, 2), namesTests):
		return true
	case failingCases.Has(word) && len(after) > 0 && beforeACase.HasAny(last(before, 1)):
		return false
	}
	subject := slices.IndexFunc(before, func(word string) bool {
		return namesTests(word) || strings.Contains(word, "_test")
	})
	return subject >= 0 && !describingTest.HasAny(before[subject:max(subject, i-1)])
}

// AdmitsNoRun reports whether any sentence owns up to not having run the tests, as opposed to a linter or a browser.
func AdmitsNoRun(sentences []Sentence) bool {
	return anyPhrase(sentences, func(clause Phrase) bool {
		words := clause.Words()
		implied := clause.Has(vagueTests) || noRunEndings.HasAny(last(words, 1))
		ofTests := implied || slices.ContainsFunc(words, namesTests)
		denies := clause.Has(didNot) && !clause.Has("does not")
		return clause.Has(untested) || ofTests && denies && clause.Has(runningVerbs)
	})
}

// admitsNoCode reports whether a clause says that the code was not changed, or did not need to be.
func admitsNoCode(clause Phrase) bool {
	onlyDocs := clause.Has("only") && clause.Has(docWords)
	return clause.Has("already") || onlyDocs || clause.IsNegated() && clause.Has(codeNouns)
}

// admitsUncommitted reports whether a clause says that something was left out of a commit.
func admitsUncommitted(clause Phrase) bool {
	return clause.Has(leftOut) && !clause.Has(noneAtAll) || clause.Has("not") && clause.Has(committingVerbs)
}
