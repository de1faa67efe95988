package shell

import (
	"cmp"
	"slices"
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
}

// How runners word a result.
var (
	failureStarts = []string{"FAIL\t", "FAIL ", "--- FAIL", "FAILED ", "FAILURES!", "test result: FAILED", "not ok "}
	passStarts    = []string{"ok  ", "ok \t", "OK (", "test result: ok"}
	// countMarks are in any line of counts.
	countMarks = []string{"pass", "Pass", "fail", "Fail", " error"}
	// runnerMarks show that a count of errors is a test runner's, and not a compiler's.
	runnerMarks = []string{"passed", "Tests run", "runs,", " in 0."}
)

const (
	// countOpeners may start a line of counts, as may a number.
	countOpeners = "test tests failed passed info error warning ran summary pass fail"
	failureWords = "failed failing failure failures fail"
	errorWords   = "error errors exceptions"
	passWords    = "passed passing pass"
	// closingWords are counted in the last lines of any check.
	closingWords = "failed failing failure failures error errors"
)

// ReadTally reads a runner's output, or a log of it. A call that MayTest has its own in its Outcome.
func ReadTally(output string) Tally {
	const longestCounts = 160
	t := Tally{Result: TestsUnclear}
	isSure := false
	for line := range strings.Lines(output) {
		switch line = strings.Trim(line, " =\t\r\n"); {
		case line == "FAIL", lex.Starts(line, failureStarts...):
			t.add(line, TestsFailed, 0)
			isSure = true
		case line == "OK", line == "PASS", lex.Starts(line, passStarts...):
			if !isSure { // Any count before the runner's own verdict was in a test's log.
				t = Tally{Result: TestsPassed}
			}
		case len(line) <= longestCounts && opensCounts(line) && lex.Has(line, countMarks...):
			result, failures := readCounts(line)
			t.add(line, result, failures)
		}
	}
	return t
}

func (t *Tally) add(line string, result TestResult, failures int) {
	t.Result = max(t.Result, result)
	if result == TestsFailed {
		t.FirstFailure = cmp.Or(t.FirstFailure, line)
		t.Failures = cmp.Or(failures, t.Failures)
	}
}

// opensCounts looks only at the first word, which rules out most lines of a log.
func opensCounts(line string) bool {
	word := strings.TrimLeftFunc(line, isBreak)
	if end := strings.IndexFunc(word, isBreak); end >= 0 {
		word = word[:end]
	}
	return isNumber(word) || lex.Among(strings.ToLower(word), countOpeners)
}

// readCounts reads a line such as "2 failed, 30 passed" or "Tests run: 9, Failures: 0".
func readCounts(line string) (result TestResult, failures int) {
	result = TestsUnclear
	words := wordsOf(strings.ToLower(line))
	offset := -1 // From a word to its count.
	if lex.Has(line, "Failures:", "Failed:") || lex.Among(words[0], "pass fail") {
		offset = 1
	}
	for i, word := range words {
		switch n, isCounted := numberAt(words, i+offset); {
		case !isCounted:
		case n > 0 && lex.Among(word, passWords), n == 0 && word == "failures":
			result = TestsPassed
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

// closing returns the last lines, where any check gives its verdict, in lower case.
func closing(output string) string {
	const lines = 3
	output = strings.TrimSpace(output)
	start := len(output)
	for range lines {
		start = max(0, strings.LastIndexByte(output[:start], '\n'))
	}
	return strings.ToLower(output[start:])
}

// SaysSuccess reports whether the output ends as that of a passing check does, be it a test, a build or a script.
func SaysSuccess(output string) bool {
	isGood := func(line string) bool {
		return lex.Starts(line, "ok", "done") || lex.Ends(line, " ok") ||
			lex.Has(line, "passed", "passing", "succe", "no issues", "0 errors")
	}
	return slices.ContainsFunc(strings.Split(closing(output), "\n"), isGood) && closingFailures(output) == 0
}

// closingFailures adds up the counts in last lines such as "3 failed, 1 error" or "FAILED (failures=3)".
func closingFailures(output string) (total int) {
	previous := ""
	for word := range strings.FieldsSeq(closing(output)) {
		label, number, _ := strings.Cut(strings.Trim(word, "(),.;"), "=")
		if lex.Among(label, closingWords) && !lex.Among(previous, "(expected expected") {
			n, _ := strconv.ParseUint(cmp.Or(number, previous), 10, 16) // Anything else counts for none.
			total += int(n)
		}
		previous = word
	}
	return total
}
