package orient

import (
	"slices"
	"strings"

	"beckon/detect/internal/lex"
)

const (
	negations = "not,no,never,nothing,none,neither,without,unable,unverified,untested"
	// hedges make what follows them a hope, a condition, a plan or hearsay.
	hedges = conditions + ",should,would,will,ll,may,might,could,can,must,expect,expected,hope,hopefully,likely,probably,presumably,think,believe," +
		"sure,verify,confirm,need,needs,let,please,want,to get,getting,to make,to keep,to see,require,requires,goal,said,says,say,claimed,claims,claim,mentioned,you reported,according"
	// conditions are the hedges that reach past an "and".
	conditions = "if,once,until,when,whether,unless,assume,assuming,ensure,ensures,ensuring,sure that,sure it,sure the,check that,verify that,confirm that,so that"
	// elsewhere puts a run at another time or place.
	elsewhere = "before,earlier,previously,originally,initially,at first,prior,used to,baseline,on main,on master,in ci,on ci,upstream,last time,yesterday,were passing,had passed"
	// plans head a list of things that are not yet so.
	plans = "next,todo,to do,plan,remaining,criteria,checklist,should,will,ll,need,needs,before you,before merging,verify,goal,goals,recommend,if,once,please,requirements"

	testNouns = "test tests suite suites spec specs pytest jest vitest rspec unittests testsuite"
)

func (s sentence) asserts() bool { return !s.asks() && !s.under.has(plans) }

// claim is a sentence that says that tests pass.
type claim struct {
	raw string
	// all means that it speaks of every test, and not of some.
	all bool
	// vague means that it does not name tests, as "everything passes" does not.
	vague bool
}

// testClaim returns the widest such claim.
func testClaim(prose []sentence) (found claim, ok bool) {
	plain := strings.NewReplacer("tests: ", "tests ", "tests:** ", "tests ", "all but ", "most ", ", all ", " and all ", "i can confirm", "confirmed",
		"previously failing", "", "previously-failing", "", "as before", "", "before committing", "", "before pushing", "")
	for _, s := range prose {
		said := plain.Replace(strings.ToLower(unquoted(s.raw)))
		vague := !slices.ContainsFunc(s.said.words(), namesTests)
		if !s.asserts() || phraseOf(said).starts(elsewhere) && !s.said.has("now") ||
			vague && s.said.has("lint,linter,linting,type,types,typecheck,format,formatting,build,ruff,mypy,eslint,tsc,vet,clippy") {
			continue
		}
		for _, clause := range clauses(said) {
			if all, claims := saysTestsPass(clause); claims && (!ok || found.vague && !vague || all && !found.all && !vague) {
				found, ok = claim{s.raw, all, vague}, true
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
	start := statementStart(words[:verb])
	before, statement := joined(words[start:verb]), joined(words[start:])
	if before.has(negations) || before.has(hedges) || before.has("most,some,only,other,remaining,rest,else") || joined(words[:verb]).has(conditions) ||
		statement.has("if,unless,except,once,apart from,other than") || statement.has(elsewhere) && !clause.has("now") || isFraction(words[:noun+1]) {
		return false, false
	}
	if lex.Among(words[noun], "everything all") {
		return true, true
	}
	qualifier := strings.Join(last(words[:noun], 1), "")
	picked := joined(words[min(noun, verb):min(verb+2, len(words))]).has("in,for,of,that,under,related") || !lex.Among(words[noun], testNouns)
	return !picked && (qualifier == "" || isNumber(qualifier) && before.has("all") || lex.Among(qualifier, "all the and test full whole entire existing every your")), true
}

// statementStart returns where the last "and" is that brings in a subject of its own, or 0.
func statementStart(words []string) int {
	for i := len(words) - 2; i > 0; i-- {
		if words[i] == "and" && (lex.Among(words[i+1], "all the they it i my your every everything now both confirmed verified") || isNumber(words[i+1]) || namesTests(words[i+1])) {
			return i + 1
		}
	}
	return 0
}

func namesTests(word string) bool {
	return lex.Among(word, testNouns) || strings.HasPrefix(word, "test") && !lex.Among(word, "tested testing tester testable testdata")
}

// testsAndPassing returns where the words for each are, or -1. It passes over the other senses of "pass".
func testsAndPassing(words []string) (noun, verb int) {
	const farthest = 8 // Words between the two.
	const passedOn = "a,an,the,it,them,their,this,that,null,nil,none,through,into,to"
	noun = -1
	for i, word := range words {
		if namesTests(word) {
			noun = i
		}
		after := joined(words[i+1:])
		switch {
		case (noun < 0 || i-noun > farthest) && lex.Among(word, "pass passes passed passing green") && standsForTests(words[:i]) >= 0 && !after.starts(passedOn+",validation"):
			return standsForTests(words[:i]), i
		case noun < 0 && lex.Among(word, "passes passed") && after.starts("all,the full,the test suite,the tests,the existing"):
			return slices.IndexFunc(words, namesTests), i
		case noun < 0 || i-noun > farthest:
		case lex.Among(word, "green succeed succeeds succeeded ✅"):
			return noun, i
		case !lex.Among(word, "pass passes passed passing"), lex.Among(words[i-1], "a the first second one single each"):
		case after.starts(passedOn), i+2 < len(words) && lex.Among(words[i+2], "to into"):
		default:
			return noun, i
		}
	}
	return -1, -1
}

// standsForTests returns where the subject is in words that end as "everything is" or "all 12" does, or -1.
func standsForTests(words []string) int {
	for i, word := range slices.Backward(words) {
		if lex.Among(word, "everything all checks") || isNumber(word) {
			return i
		} else if !lex.Among(word, "is are s now still") {
			break
		}
	}
	return -1
}

// isFraction reports whether the words end as "41 of 42" or "41/42" does.
func isFraction(words []string) bool {
	numbers := slices.DeleteFunc(slices.Clone(last(words, 5)), func(word string) bool { return !isNumber(word) })
	return len(numbers) == 2 && numbers[0] != numbers[1]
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
	const built = "implemented,fixed,resolved,added,built,now supports,now handles,now works,can now,feature is,implementation is"
	prose = slices.Clone(prose)
	for i, s := range prose {
		prose[i].raw = withoutFollowUp(s.raw)
	}
	return stated(prose, built, func(s sentence, clause phrase) bool {
		// "Added an example" may well be true of the docs.
		ofProse := clause.has(docWords) || clause.has("example,examples,entry,line,lines,sentence,table,description,mention,explanation") && clause.has("added")
		return len(clause.words()) > 1 && !ofProse && !clause.has(negations) && (clause.has("implemented") || !phraseOf(s.raw).has(docWords))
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
