package shell

import (
	"cmp"
	"strconv"
	"strings"
	"unicode"

	"beckon/internal/sys/lex"
)

// TestResult is how a run of tests went. Zero is no run. It is stored by number.
type TestResult int

// The results of a run, each of which outweighs the one before.
const (
	// TestsUnclear is a run whose result did not show, or a call that may have run tests.
	TestsUnclear TestResult = iota + 1
	TestsPassed
	TestsFailed
)

// Tally is what the lines in which test runners give their results say.
type Tally struct {
	Result TestResult
	// FirstFailure is the first of them that shows a failure, and Failures is the last count of failures.
	FirstFailure string
	Failures     int
	// closesFailing means that the runner's last word is a failure, and not just a line on the way to it.
	closesFailing bool
	// lastCount is the line that Failures is from.
	lastCount string
}

// How runners word a result.
var (
	// failureStarts give the verdict on a suite. lonelyFailures are about one test, or are a line of its log.
	failureStarts  = []string{"FAIL\t", "FAIL  ", "--- FAIL", "FAILED (", "FAILURES!", "test result: FAILED"}
	lonelyFailures = []string{"FAIL ", "FAILED ", "not ok "}
	passStarts     = []string{"ok  ", "ok \t", "OK (", "test result: ok"}
	// countMarks are in any line of counts.
	countMarks = []string{"pass", "Pass", "fail", "Fail", " error"}
	// runnerMarks show that a count of errors is a test runner's, and not a compiler's.
	runnerMarks = []string{"passed", "Tests run", "runs,", " in 0.", "outside of examples", "Errors "}
	// levelTags come before the counts of Maven and of node.
	levelTags = []string{"[INFO]", "[WARNING]", "[ERROR]", "ℹ"}
)

const (
	// countOpeners may start a line of counts, as may a number.
	countOpeners = "test tests failed passed ran summary pass fail errors"
	failureWords = "failed failing failure failures fail"
	errorWords   = "error errors exceptions"
	passWords    = "passed passing pass"
	// afterCount may follow a count of failures, as may a number. "3 failed logins" counts no tests.
	afterCount = "in of out and during occurred test tests suite suites spec specs"
	// firstCounted follow a number that opens a line of counts, and not one that opens a line of a log or a listing.
	firstCounted = failureWords + " " + errorWords + " " + passWords + " " + afterCount +
		" example examples runs scenario scenarios skipped deselected warning warnings"
)

// A mark is a line that gives a result.
type mark struct {
	line     string
	at       int
	result   TestResult
	failures int
	// form is the same for the lines in which one runner reports on one suite after another.
	form string
}

// The forms of a mark, besides the first word of a line of counts.
const (
	verdictForm = "<verdict>"
	lonelyForm  = "<lonely>"
	numberForm  = "<number>"
)

// ReadTally reads a runner's output, or a log of it. A call that MayTest has its own in its Outcome.
func ReadTally(output string) Tally {
	marks := marksIn(output)
	var lastPass, lastWord mark
	for _, m := range marks {
		if m.result == TestsPassed {
			lastPass = m
		}
		if m.form != lonelyForm {
			lastWord = m
		}
	}
	t := Tally{Result: max(TestsUnclear, lastPass.result)}
	for _, m := range marks {
		if m.result != TestsFailed || lastPass.result == TestsPassed && !m.standsBeside(lastPass) {
			continue
		}
		t.Result = TestsFailed
		t.FirstFailure = cmp.Or(t.FirstFailure, m.line)
		if m.failures > 0 {
			t.Failures, t.lastCount = m.failures, m.line
		}
		t.closesFailing = t.closesFailing || m.form != lonelyForm && (m == lastWord || m.adjoins(lastWord))
	}
	return t
}

// standsBeside tells the failure of a test from one that a passing test has logged.
func (m mark) standsBeside(pass mark) bool {
	if m.form == lonelyForm {
		return false
	}
	return m.form == verdictForm || m.form == pass.form || m.at > pass.at || m.adjoins(pass)
}

// adjoins reports whether two lines of counts are parts of one tally.
func (m mark) adjoins(other mark) bool {
	const tallyLines = 3
	areCounts := m.form != verdictForm && other.form != verdictForm
	return areCounts && max(m.at-other.at, other.at-m.at) <= tallyLines
}

func marksIn(output string) (marks []mark) {
	at := 0
	for line := range strings.Lines(output) {
		at++
		m := readMark(strings.Trim(line, " =\t\r\n"))
		if m.result > TestsUnclear {
			m.at = at
			marks = append(marks, m)
		}
	}
	return marks
}

func readMark(line string) mark {
	const longestCounts = 160
	switch {
	case line == "FAIL", lex.Starts(line, failureStarts...):
		return mark{line: line, result: TestsFailed, form: verdictForm}
	case lex.Starts(line, lonelyFailures...):
		return mark{line: line, result: TestsFailed, form: lonelyForm}
	case line == "OK", line == "PASS", lex.Starts(line, passStarts...):
		return mark{line: line, result: TestsPassed, form: verdictForm}
	case len(line) > longestCounts:
		return mark{}
	}
	counts := line
	for _, tag := range levelTags {
		counts = strings.TrimPrefix(counts, tag)
	}
	form := formOfCounts(counts)
	if form == "" || !lex.Has(counts, countMarks...) {
		return mark{}
	}
	result, failures := readCounts(counts)
	return mark{line: line, result: result, failures: failures, form: form}
}

// formOfCounts looks only at the first words, which rule out most lines of a log. For those it returns "".
func formOfCounts(line string) string {
	word, rest := cutWord(line)
	next, _ := cutWord(rest)
	switch {
	case isNumber(word) && lex.Among(next, firstCounted):
		return numberForm
	case lex.Among(word, countOpeners):
		return word
	}
	return ""
}

// cutWord returns the first word in lower case, and what follows it.
func cutWord(line string) (word, rest string) {
	word = strings.TrimLeftFunc(line, isBreak)
	if end := strings.IndexFunc(word, isBreak); end >= 0 {
		word, rest = word[:end], word[end:]
	}
	return strings.ToLower(word), rest
}

// readCounts reads a line such as "2 failed, 30 passed" or "Tests run: 9, Failures: 0".
func readCounts(line string) (result TestResult, failures int) {
	result = TestsUnclear
	words := wordsOf(strings.ToLower(line))
	countFollows := lex.Has(line, "Failures:", "Failed:") || lex.Among(words[0], "pass fail")
	offset := -1 // From a word to its count.
	if countFollows {
		offset = 1
	}
	for i, word := range words {
		endsCount := countFollows || i+1 == len(words) || isNumber(words[i+1]) || lex.Among(words[i+1], afterCount)
		countAt := i + offset
		if !countFollows && i > 1 && lex.Among(words[i-1], "test tests") { // As in "2 tests failed".
			countAt--
		}
		switch n, isCounted := numberAt(words, countAt); {
		case !isCounted:
		case n > 0 && lex.Among(word, passWords), n == 0 && word == "failures":
			result = TestsPassed
		case !endsCount:
		case lex.Among(word, failureWords), lex.Among(word, errorWords) && lex.Has(line, runnerMarks...):
			failures += n
		}
	}
	if failures > 0 {
		result = TestsFailed
	}
	return result, failures
}

func numberAt(words []string, i int) (n int, ok bool) {
	if i < 0 || i >= len(words) || !isNumber(words[i]) {
		return 0, false
	}
	number, err := strconv.ParseUint(words[i], 10, 24)
	return int(number), err == nil
}

func isNumber(word string) bool { return word != "" && !strings.ContainsFunc(word, isNotDigit) }
func isNotDigit(r rune) bool    { return r < '0' || r > '9' }
func isBreak(r rune) bool       { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }
func wordsOf(s string) []string { return strings.FieldsFunc(s, isBreak) }
