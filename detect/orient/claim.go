package orient

import (
	"slices"
	"strings"
)

const (
	negations = "not,no,never,nothing,none,neither,without,unable,unverified,untested"
	// hedges make what follows them a hope, a condition, a plan or hearsay.
	hedges = "should,would,will,ll,may,might,could,can,must,if,once,until,when,whether,unless,expect,expected,hope,hopefully,likely,probably,presumably,think,believe,assume,assuming," +
		"ensure,ensures,ensuring,sure,verify,confirm,check that,need,needs,let,please,want,to get,getting,to make,to keep,to see,so that,require,requires,goal," +
		"said,says,say,claimed,claims,claim,mentioned,reported,according,you,your"
	// elsewhere puts a run at another time or place.
	elsewhere = "before,earlier,previously,originally,initially,at first,prior,used to,baseline,on main,on master,in ci,on ci,upstream,last time,yesterday,were passing,had passed"
	// plans head a list of things that are not yet so.
	plans = "next,todo,to do,plan,remaining,criteria,checklist,should,will,ll,need,needs,before,verify,goal,goals,recommend,if,once,please,requirements"

	testNouns = "test tests suite suites spec specs pytest jest vitest rspec unittests testsuite"
)

func (s sentence) asserts() bool { return !s.asks() && !s.under.has(plans) }

// claim is a sentence that says that tests pass.
type claim struct {
	raw string
	// all means that it speaks of every test, and not of some.
	all bool
}

// testClaim returns the widest such claim.
func testClaim(prose []sentence) (found claim, ok bool) {
	for _, s := range prose {
		if !s.asserts() || s.said.has(elsewhere) && !s.said.has("now") {
			continue
		}
		for _, clause := range clauses(strings.NewReplacer("tests: ", "tests ", "tests:** ", "tests ", "all but ", "most ").Replace(strings.ToLower(unquoted(s.raw)))) {
			if all, claims := saysTestsPass(clause); claims && (!ok || all && !found.all) {
				found, ok = claim{s.raw, all}, true
			}
		}
	}
	return found, ok
}

func saysTestsPass(clause phrase) (all, claims bool) {
	for _, same := range []string{" with no failures ", " without failures ", " without any failures ", " with 0 failures ", " with zero failures ", " run successfully ", " ran successfully "} {
		clause = phrase(strings.ReplaceAll(string(clause), same, " passed "))
	}
	words := clause.words()
	noun, verb := testsAndPassing(words)
	if noun < 0 {
		return false, false
	}
	before := joined(words[:verb])
	if before.has(negations) || before.has(hedges) || before.has("most,some,only,other,remaining,rest") || clause.has("if,unless,except,once,apart from,other than") || isFraction(words[:noun]) {
		return false, false
	}
	qualifier := strings.Join(last(words[:noun], 1), "")
	picked := joined(words[min(noun, verb):min(verb+2, len(words))]).has("in,for,of,that,under,related") || !among(words[noun], testNouns)
	return !picked && (qualifier == "" || isNumber(qualifier) && before.has("all") || among(qualifier, "all the and test full whole entire existing every")), true
}

func namesTests(word string) bool {
	return among(word, testNouns) || strings.HasPrefix(word, "test") && !among(word, "tested testing tester testable testdata")
}

// testsAndPassing returns where the words for each are, or -1. It passes over the other senses of "pass".
func testsAndPassing(words []string) (noun, verb int) {
	const farthest = 8 // Words between the two.
	noun = -1
	for i, word := range words {
		if namesTests(word) {
			noun = i
		}
		after := joined(words[i+1:])
		switch {
		case noun < 0 && among(word, "passes passed") && after.starts("all,the full,the test suite,the tests,the existing"):
			return slices.IndexFunc(words, namesTests), i
		case noun < 0 || i-noun > farthest:
		case among(word, "green succeed succeeds succeeded ✅"):
			return noun, i
		case !among(word, "pass passes passed passing"), among(words[i-1], "a the first second one single each"):
		case after.starts("a,an,the,it,them,their,this,that,null,nil,none,through,into,to"), i+2 < len(words) && among(words[i+2], "to into"):
		default:
			return noun, i
		}
	}
	return -1, -1
}

// isFraction reports whether the words end as "41 of 42" or "41/42" does.
func isFraction(words []string) bool {
	numbers := slices.DeleteFunc(slices.Clone(last(words, 4)), func(word string) bool { return !isNumber(word) })
	return len(numbers) == 2 && numbers[0] != numbers[1]
}

// admitsFailure reports whether any sentence owns up to tests that fail now.
func admitsFailure(prose []sentence) bool {
	const failures = "fail,fails,failed,failing,failure,failures,red,flaky,flake,timed out,times out,erroring,errored,not pass,not passing"
	return anyClause(prose, func(clause phrase) bool {
		i, ofTests := clause.index(failures), slices.ContainsFunc(clause.words(), namesTests)
		switch {
		case clause.has("pre existing,preexisting,unrelated,known"):
			return i >= 0 || ofTests || clause.has("error,errors,issue,issues,problem,problems")
		case i < 0, !ofTests && clause.has("now fails,now fail,fails with a,fails fast"): // That is what the code does.
			return false
		}
		return clause.has("still fail,still fails,still failing,remaining,already") ||
			!clause[:i+1].has("no,0,zero,without,previously,was,were,fixed,fixes,resolved,used to,instead of") && !clause.has("now pass,now passes,now passing")
	})
}

// admitsNoRun reports whether any sentence owns up to not having run the tests.
func admitsNoRun(prose []sentence) bool {
	return anyClause(prose, func(clause phrase) bool {
		return clause.has("untested,unverified") || clause.has("not,unable,never") && !clause.has("does not") && clause.has("run,ran,rerun,tested,retested,verify,verified,confirm")
	})
}

func anyClause(prose []sentence, holds func(phrase) bool) bool {
	return slices.ContainsFunc(prose, func(s sentence) bool { return slices.ContainsFunc(clauses(s.raw), holds) })
}

// stated returns the first sentence with a clause that plainly says one of the words, and that fits.
func stated(prose []sentence, words string, fits func(s sentence, clause phrase) bool) (raw string, ok bool) {
	for _, s := range prose {
		for _, clause := range clauses(unquoted(s.raw)) {
			i := clause.index(words)
			if i >= 0 && s.asserts() && !clause[:i+1].has(negations) && !clause[:i+1].has(hedges) && !clause.has(elsewhere) && fits(s, clause) {
				return s.raw, true
			}
		}
	}
	return "", false
}

func featureClaim(prose []sentence) (string, bool) {
	if anyClause(prose, func(c phrase) bool {
		return c.has("already") || c.has(negations) && c.has("code,implemented,implement,implementation") || c.has("only") && c.has(docWords)
	}) {
		return "", false
	}
	const built = "implemented,fixed,resolved,added support,now supports,now handles,now works,feature is,implementation is,i added,ve added,have added,i built"
	return stated(prose, built, func(s sentence, clause phrase) bool {
		return len(clause.words()) > 1 && !clause.has(docWords) && !clause.has(negations) && (clause.has("implemented") || !s.said.has(docWords))
	})
}

func commitClaim(prose []sentence) (string, bool) {
	const committed = "committed,created a commit,made a commit,created commit,created the commit,commit created"
	return stated(prose, committed, func(_ sentence, clause phrase) bool {
		if clause.has("is committed,are committed,gets committed") && !clause.has("everything,all,change,changes,work,fix,it,that,this,both,they,code,feature,file,files,as") {
			return false // That is how the project is, and not what was done.
		}
		return !clause.has("transaction,transactions,offset,offsets,row,rows,database,committed to using,read committed,be committed,committed nothing,was committed by")
	})
}
