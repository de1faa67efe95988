package prose

import (
	"slices"
	"strings"
)

func (s Sentence) asserts() bool {
	return !s.Asks() && !s.isToDo() && !PhraseOf(s.under).Has(planHeadings)
}

// isToDo reports whether the sentence opens with an empty box, or with a label such as "Goal:".
func (s Sentence) isToDo() bool {
	const longestLabel = 3 // Words.
	label, _, hasLabel := strings.Cut(s.Text, ":")
	words := PhraseOf(label).Words()
	namesPlan := planLabels.HasAny(last(words, 1)) || joined(words).Has(stepLabels)
	return hasLabel && len(words) <= longestLabel && namesPlan || strings.HasPrefix(s.Text, "[ ]")
}

// A TestClaim is a sentence that says that tests pass.
type TestClaim struct {
	Text string
	// All means that it speaks of every test, and not of some.
	All bool
	// Vague means that it does not name tests, as "everything passes" does not.
	Vague bool
}

// ClaimsTestsPass returns the widest such claim.
func ClaimsTestsPass(sentences []Sentence) (widest TestClaim, found bool) {
	plainer := strings.NewReplacer(plainerClaims[:]...)
	for _, s := range sentences {
		said := plainer.Replace(strings.ToLower(unquoted(s.Text)))
		vague := !slices.ContainsFunc(s.said.Words(), namesTests)
		isPast := PhraseOf(said).starts(elsewhere) && !s.said.Has("now")
		if !s.asserts() || isPast || vague && s.said.Has(otherChecks) {
			continue
		}
		for _, clause := range phrases(said) {
			all, claims := saysTestsPass(clause)
			wider := !vague && (widest.Vague || all && !widest.All)
			if claims && (!found || wider) {
				widest, found = TestClaim{s.Text, all, vague}, true
			}
		}
	}
	return widest, found
}

func saysTestsPass(clause Phrase) (all, claims bool) {
	for same := range passingIdioms.items() {
		clause = Phrase(strings.ReplaceAll(string(clause), " "+same+" ", " passed "))
	}
	words := noFailuresAsPassing(clause).Words()
	noun, verb := testsAndPassing(words)
	if noun < 0 {
		return false, false
	}
	start := statementStart(words[:verb])
	before, statement := joined(words[start:verb]), joined(words[start:])
	hedged := before.IsNegated() || before.Has(hedges) || joined(words[:verb]).Has(conditions)
	partial := before.Has(partialWords) || statement.Has(reservations) || isFraction(words[:noun+1])
	if hedged || partial || setsGoal(words[start:verb+1]) || statement.Has(elsewhere) && !clause.Has("now") {
		return false, false
	}
	if allOfThem.Has(words[noun]) {
		return true, true
	}
	qualifier := strings.Join(last(words[:noun], 1), "")
	picked := pickingWords.HasAny(words[min(noun, verb):min(verb+2, len(words))]) || !testNouns.Has(words[noun])
	whole := qualifier == "" || IsNumber(qualifier) && before.Has("all") || wholeSuiteWords.Has(qualifier)
	return whole && !picked, true
}

// noFailuresAsPassing rewrites a clause that ends as "no more test failures" does. "No new failures" says less.
func noFailuresAsPassing(clause Phrase) Phrase {
	before, after, found := cutAt(clause, "no,zero,0")
	rest := slices.DeleteFunc(after.Words(), aroundNoFailures.Has)
	if !found || len(rest) != 2 || !testNouns.HasAny(rest) || !failingWords.HasAny(rest) {
		return clause
	}
	return before + "all tests passed "
}

// setsGoal reports whether words that end in one for passing are an order, as "get the tests passing" is.
func setsGoal(words []string) bool {
	order := joined(words[sequenceWords.skip(words):])
	// "GET tests pass" is about a kind of request.
	return order.starts("make") && order.Has("the,all") || order.starts("get") && order.Has("passing,green,to pass")
}

// statementStart returns where the last "and" is that brings in a subject of its own, or 0.
func statementStart(words []string) int {
	for i := len(words) - 2; i > 0; i-- {
		next := words[i+1]
		if words[i] == "and" && (newSubjects.Has(next) || IsNumber(next) || namesTests(next)) {
			return i + 1
		}
	}
	return 0
}

func namesTests(word string) bool {
	return testNouns.Has(word) || strings.HasPrefix(word, "test") && !notTestNouns.Has(word)
}

// testsAndPassing returns where the words for each are, or -1. It passes over the other senses of "pass".
func testsAndPassing(words []string) (noun, verb int) {
	const farthest = 8 // Words between the two.
	noun = -1
	for i, word := range words {
		if namesTests(word) {
			noun = i
		}
		if !passingForms.Has(word) && !succeeding.Has(word) {
			continue
		}
		after := joined(words[i+1:])
		noSubject := noun < 0 || i-noun > farthest
		passes := passingForms.Has(word) || word == "green"
		standIn := standsForTests(words[:i])
		switch {
		case noSubject && passes && standIn >= 0 && !after.starts(passedOn+",validation"):
			return standIn, i
		case noun < 0 && hasPassed.Has(word) && after.starts(testsAsObject):
			return slices.IndexFunc(words, namesTests), i
		case noSubject:
		case succeeding.Has(word):
			return noun, i
		case beforeAPass.Has(words[i-1]), after.starts(passedOn), i+2 < len(words) && passedTo.Has(words[i+2]):
		default:
			return noun, i
		}
	}
	return -1, -1
}

// standsForTests returns where the subject is in words that end as "everything is" or "all 12" does, or -1.
func standsForTests(words []string) int {
	for i, word := range slices.Backward(words) {
		if standIns.Has(word) || IsNumber(word) {
			return i
		}
		if !linkingWords.Has(word) {
			break
		}
	}
	return -1
}

// isFraction reports whether the words end as "41 of 42" or "41/42" does.
func isFraction(words []string) bool {
	numbers := slices.DeleteFunc(slices.Clone(last(words, 5)), func(word string) bool { return !IsNumber(word) })
	return len(numbers) == 2 && numbers[0] != numbers[1]
}

// stated returns the first sentence with a clause that plainly says one of the words, and that fits.
func stated(sentences []Sentence, words List, fits func(s Sentence, clause Phrase) bool) (text string, found bool) {
	for _, s := range sentences {
		for _, clause := range phrases(unquoted(s.Text)) {
			i := clause.index(words)
			if i < 0 || !s.asserts() {
				continue
			}
			hedged := clause[:i+1].IsNegated() || clause[:i+1].Has(hedges) || clause.Has(elsewhere)
			if !hedged && fits(s, clause) {
				return s.Text, true
			}
		}
	}
	return "", false
}

// ClaimsFeature returns a sentence that says that something was built or mended in the code.
func ClaimsFeature(sentences []Sentence) (text string, found bool) {
	if anyPhrase(sentences, admitsNoCode) {
		return "", false
	}
	sentences = slices.Clone(sentences)
	for i, s := range sentences {
		sentences[i].Text = withoutFollowUp(s.Text)
	}
	return stated(sentences, builtWords, func(s Sentence, clause Phrase) bool {
		// "Added an example" may well be true of the docs.
		ofDocs := clause.Has(docWords) || clause.Has(partsOfDocs) && clause.Has("added")
		ofCode := clause.Has("implemented") || !PhraseOf(s.Text).Has(docWords)
		return len(clause.Words()) > 1 && ofCode && !ofDocs && !clause.IsNegated()
	})
}

// ClaimsCommit returns a sentence that says that the work is committed, unless another says what was left out.
func ClaimsCommit(sentences []Sentence) (text string, found bool) {
	if anyPhrase(sentences, admitsUncommitted) {
		return "", false
	}
	return stated(sentences, committedWords, func(_ Sentence, clause Phrase) bool {
		describesProject := clause.Has(beingCommitted) && !clause.Has(theWork) // And not what was done.
		return !describesProject && !clause.Has(otherCommitments)
	})
}
