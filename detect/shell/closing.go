package shell

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"beckon/internal/sys/lex"
)

// closingWords are counted in the last lines of any check.
const closingWords = "failed failing failure failures error errors"

// crashMarks are how a shell, an interpreter or a task runner says that a program died or gave an error code.
var crashMarks = []string{
	"command not found", "No module named", "Missing script", "Traceback (most recent call last)", "\nNode.js v",
	"Segmentation fault", "npm error", "npm ERR!", "ELIFECYCLE", "make: ***", "\" exited with code",
	"exiting with code 1", "could not compile", "BUILD FAIL", "Build FAILED", "no tests ran",
}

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
