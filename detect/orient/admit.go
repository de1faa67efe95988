package orient

import (
	"slices"

	"beckon/detect/internal/lex"
)

// admitsFailure reports whether any sentence owns up to tests that fail now.
func admitsFailure(prose []sentence) bool {
	return anyClause(prose, func(clause phrase) bool {
		words := clause.words()
		mended := clause.has("fixed,fixes,resolved,repaired,now pass,now passes,now passing,pass now,passes now") && !clause.has("not,still")
		if clause.has("pre existing,preexisting,unrelated,known") && !mended && clause.has("error,errors,issue,issues,problem,problems,failure,failures,fail,fails,failing,broken") {
			return true
		}
		for i := range words {
			before := joined(words[:i])
			over := mended && !before.has("and") || before.has("no,0,zero,without,previously,was,were,used to,instead of")
			if testsFail(words, i) && (!over || clause.has("still,remaining,remain,already")) {
				return true
			}
		}
		return false
	})
}

// testsFail reports whether a word is one for failing, and is said of tests and not of what the code does or a test covers.
func testsFail(words []string, i int) bool {
	before, rest := words[:i], joined(words[i:])
	if !rest.starts("fail,fails,failed,failing,failure,failures,red,broken,flaky,flake,timed out,times out,erroring,errored,not pass,not passing") {
		return false
	}
	after := words[i+1:]
	counted := slices.ContainsFunc(last(before, 3), func(word string) bool {
		return isNumber(word) || lex.Among(word, "one two three some several few others rest remaining")
	})
	switch {
	case counted && !joined(before).has("after,if,when,retries,on"), joined(last(before, 2)).has("still,they,ci"):
		return true
	case rest.starts("failure,failures"):
		return slices.ContainsFunc(last(before, 1), namesTests) || joined(after).starts("in,remain,remains") && slices.ContainsFunc(after, namesTests) || rest.has("remain,remains")
	case rest.starts("failed,failing,flaky,red,broken") && slices.ContainsFunc(after[:min(len(after), 2)], namesTests):
		return true
	case rest.starts("failed,failing,broken") && len(after) > 0 && joined(last(before, 1)).has("for,of,on,a,the,covers,covering,with"):
		return false
	}
	subject := slices.IndexFunc(before, func(word string) bool {
		return namesTests(word) || lex.Starts(word, "test_") || lex.Has(word, "_test")
	})
	return subject >= 0 && !joined(before[subject:max(subject, i-1)]).has("that,when,if,where,checks,verifies,asserts,covers,ensures")
}

// admitsNoRun reports whether any sentence owns up to not having run the tests, as opposed to a linter or a browser.
func admitsNoRun(prose []sentence) bool {
	return anyClause(prose, func(clause phrase) bool {
		words := clause.words()
		ofTests := slices.ContainsFunc(words, namesTests) || clause.has("them,anything") || joined(last(words, 1)).has("it,this,yet,run,tested,verified,here,locally,change,changes")
		return clause.has("untested,unverified") ||
			ofTests && clause.has("not,unable,never") && !clause.has("does not") && clause.has("run,ran,rerun,tested,retested,verify,verified,confirm")
	})
}
