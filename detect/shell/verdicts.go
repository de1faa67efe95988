package shell

import (
	"slices"
	"strconv"
	"strings"

	"beckon/internal/sys/lex"
	"beckon/internal/sys/text"
)

// How checks, and the programs that start them, give a verdict in their own words.
var (
	failureMarks = []string{
		"ELIFECYCLE", "ERR_PNPM_RECURSIVE_RUN_FIRST_FAIL", "npm error code", "npm error Lifecycle", "npm ERR! code",
		"make: ***", "ERROR task failed", "run failed: command", "\" exited with code", "error Command failed with",
		"could not compile", "BUILD FAIL", "Build FAILED", "Failed to compile", "Build error occurred",
		"): error TS", " - error TS", "): error CS", "[build failed]", "[setup failed]", "error[E",
	}
	successMarks = []string{
		"Build succeeded", "BUILD SUCCESS", "Build complete!", "All checks passed", "Success: no issues", "✓ built in",
		"No ESLint warnings or errors", "no offenses detected",
	}
	notStartedMarks = []string{
		"command not found", "Missing script", "No rule to make target", "ERR_PNPM_NO_SCRIPT", "Script not found",
		"ERR_PNPM_RECURSIVE_RUN_NO_SCRIPT", "No projects matched the filters", "no task named", "\" not found",
		"cd: no such file", ": cd: ", ":cd:",
	}
	noTestMarks = []string{
		"no tests to run", "no tests ran", "[no test files]", "No test files found", "No tests found", "ok. 0 passed",
	}
)

// verdicts are what the lines of a call's output say of its checks.
type verdicts struct {
	tally Tally
	// marked is a line that says that a check failed, and cited one that gives a fault's file and line.
	marked, cited bool
	// blames has the kinds of check whose own words for a failure are there.
	blames [MixedCheck + 1]bool
	// successes counts the verdicts that are no test runner's, and others has the lines that give none.
	successes int
	others    []string
	// cutShort means that the client has left out the end.
	cutShort bool
	// noTests means that no suite had a test to run.
	noTests, notStarted, timedOut bool
	// failing names the first tests that failed.
	failing []string
	// faults are the counts that linters and compilers give, such as "3 issues".
	faults []string
	// heard has the tools whose own words are there, and failedIn those whose tests failed.
	heard, failedIn []Family
	hostFailures    []hostFailure
}

func readVerdicts(output string) (v verdicts) {
	const shortOutput = 12 // In lines. A program that could not start has little to say.
	var plain strings.Builder
	lines, ranSome, isNone := 0, false, false
	for line := range strings.Lines(text.Clean(output)) {
		line = withoutTaskName(strings.TrimSpace(line))
		plain.WriteString(line + "\n")
		lines++
		v.read(line)
		v.readVoice(line)
		followsNone := isNone
		isNone = countsNone(line) || isNone && line == ""
		switch {
		case lex.Has(line, noTestMarks...), skipsAll(line), countsNone(line):
			v.noTests = true
		case followsNone && line == "OK":
		case lex.Has(line, successMarks...) || isAllClear(line):
			v.successes++
		case line == "" || line == "PASS":
		case lex.Starts(line, "--- PASS") || readMark(strings.Trim(line, " =")).result > TestsUnclear:
			ranSome = true
		default:
			v.others = append(v.others, line)
		}
	}
	v.tally = ReadTally(plain.String())
	v.noTests = v.noTests && !ranSome
	v.notStarted = v.notStarted && lines <= shortOutput && v.tally.Result == TestsUnclear && !v.cited
	return v
}

func (v *verdicts) read(line string) {
	v.marked = v.marked || lex.Has(line, failureMarks...)
	v.notStarted = v.notStarted || lex.Has(line, notStartedMarks...)
	v.timedOut = v.timedOut || lex.Starts(line, "Command timed out", "command timed out")
	v.cited = v.cited || citesSource(line)
	v.cutShort = v.cutShort || lex.Starts(line, "<persisted-output>")
	v.blames[TypeCheck] = v.blames[TypeCheck] || lex.Has(line, "): error TS", " - error TS")
	if count := faultCount(line); count != "" {
		v.marked = true
		if !slices.Contains(v.faults, count) {
			v.faults = append(v.faults, count)
		}
		v.blames[LintCheck] = v.blames[LintCheck] || lex.Ends(line, " issues:") || lex.Starts(line, "✖ ")
	}
	if name := failingTest(line); name != "" && !slices.Contains(v.failing, name) {
		v.failing = append(v.failing, name)
	}
}

// skipsAll reads a tally such as "4 skipped in 0.1s".
func skipsAll(line string) bool {
	skips := lex.Has(line, " skipped", " deselected") && !lex.Has(line, countMarks...)
	return skips && formOfCounts(line) != ""
}

// countsNone reads what unittest, node, Mocha, RSpec and Maven say of a run with no test.
func countsNone(line string) bool {
	return line == "# tests 0" || line == "ℹ tests 0" || lex.Ends(line, "] Tests are skipped.", "] No tests to run.") ||
		lex.Starts(line, "Ran 0 tests ", "0 passing (", "0 examples, 0 failures")
}

// withoutTaskName drops what a task runner puts before each line, as in "[lint] " or "web:test: ".
func withoutTaskName(line string) string {
	first, rest, _ := strings.Cut(line, " ")
	isBracketed := lex.Starts(first, "[") && lex.Ends(first, "]") && first == strings.ToLower(first)
	isQualified := lex.Ends(first, ":") && strings.Count(first, ":") > 1 && !strings.Contains(first, ".")
	if isBracketed || isQualified {
		return strings.TrimSpace(rest)
	}
	return line
}

// citesSource wants a column too, which a test's log lines lack.
func citesSource(line string) bool {
	parts := strings.SplitN(strings.TrimPrefix(line, "vet: "), ":", 4)
	return len(parts) == 4 && strings.Contains(parts[0], ".") && isNumber(parts[1]) && isNumber(parts[2])
}

// isAllClear knows the last lines of golangci-lint, cargo, biome and turbo.
func isAllClear(line string) bool {
	words := strings.Fields(line)
	switch {
	case line == "0 issues.", lex.Starts(line, "Finished `"):
		return true
	case lex.Starts(line, "Checked "):
		return lex.Has(line, "No fixes applied.", ". Fixed ")
	}
	return len(words) == 5 && words[0] == "Tasks:" && words[1] == words[3] && words[1] != "0"
}

// faultCount reads "3 issues:", "Found 3 errors" and "✖ 5 problems (3 errors, 2 warnings)".
func faultCount(line string) string {
	if lex.Starts(line, "✖ ") {
		_, line, _ = strings.Cut(line, "(")
	} else if rest, found := strings.CutPrefix(line, "Found "); found {
		line = rest
	} else if !lex.Ends(line, " issues:", " Error(s)") {
		return ""
	}
	number, rest, _ := strings.Cut(line, " ")
	noun, _ := cutWord(rest)
	n, err := strconv.Atoi(number)
	if err != nil || n == 0 || !lex.Among(noun, "error errors issues") || strings.Contains(rest, "fixed") {
		return ""
	}
	return text.Count(n, strings.TrimSuffix(noun, "s"))
}

// failingTest reads the lines of Go, pytest, cargo, Jest and Vitest.
func failingTest(line string) string {
	words := strings.Fields(line)
	switch {
	case len(words) < 2:
	case len(words) > 2 && lex.Starts(line, "--- FAIL: "):
		name, _, _ := strings.Cut(words[2], "/")
		return name
	case words[0] == "FAILED" && strings.Contains(words[1], "::"):
		return words[1][strings.LastIndex(words[1], "::")+2:]
	case len(words) == 4 && words[0] == "test" && words[3] == "FAILED":
		return words[1]
	case words[0] == "FAIL" && lex.Has(words[1], ".test.", ".spec."):
		return words[1][strings.LastIndexByte(words[1], '/')+1:]
	}
	return ""
}

func (v verdicts) anyFailure() bool { return v.marked || v.cited || v.tally.Result == TestsFailed }

// failed takes a cited line for a failure only from the tools that never just warn.
func (v verdicts) failed(check Check) bool {
	neverWarns := check.Task == "" && lex.Among(check.Tool, "go golangci-lint staticcheck flake8")
	return v.marked || v.cited && neverWarns && check.Kind != TestCheck
}

func (v verdicts) detail(kind CheckKind) string {
	const mostNamed = 2
	switch {
	case kind != TestCheck && len(v.faults) == 1: // Of several, each is only a part.
		return v.faults[0]
	case kind != TestCheck:
	case len(v.failing) > mostNamed:
		return strings.Join(v.failing[:mostNamed], ", ") + " and others"
	case len(v.failing) > 0:
		return strings.Join(v.failing, ", ")
	case v.tally.Failures > 0:
		return v.tally.lastCount
	}
	return ""
}
