package orient

import (
	"slices"
	"strings"

	"beckon/detect"
	"beckon/detect/internal/lex"
	"beckon/detect/shell"
)

// result is how a run of tests went. Zero is no run.
type result int

const (
	// unclear is a run whose result did not show, or a call that may have run tests. It contradicts no claim.
	unclear result = iota + 1
	passed
	failed
)

// run is what a step says about the tests.
type run struct {
	result result
	// name is the runner, if the step surely ran tests, and key tells it from a run of others.
	name string
	key  uint32
	// counted means that the output itself gave the result, and whole that no tests were picked out.
	counted, whole bool
}

func (s step) readRun() run {
	if s.delegates() || s.Tool == detect.Other && (s.MayWrite || strings.Contains(toolName(s.Input), "test")) {
		return run{result: unclear}
	}
	if s.Tool != detect.Shell {
		return run{}
	}
	i := slices.IndexFunc(s.calls, tests)
	sure := i >= 0
	if !sure {
		if i = slices.IndexFunc(s.calls, mayTest); i < 0 && s.git("commit push") && strings.Contains(s.Output, "test") && s.Result != detect.Failed {
			return run{result: unclear} // A hook of git's may have run them.
		} else if i < 0 && len(s.calls) > 0 {
			return run{}
		}
	}
	r := run{result: summary(s.Output), name: "a script"}
	if i >= 0 {
		r.name, r.key, r.whole = runnerName(s.calls[i]), digest(s.calls[i].Operands()...), picksAll(s.calls[i])
	}
	r.counted = r.result != unclear
	switch {
	case s.git("stash") && !strings.Contains(s.Input, "stash pop &&"): // It tried the code as it was before.
		r.result = unclear
	case !sure && !r.counted:
		r.name = ""
	case r.counted, s.Background:
	case lex.Has(s.Output, "command not found", "No module named", "Missing script") && s.hidesExit:
		r.result = failed
	case s.hidesExit:
	case s.Result == detect.Succeeded:
		r.result = passed
	case s.Result == detect.Failed && i == len(s.calls)-1:
		r.result = failed
	}
	return r
}

func (s step) delegates() bool {
	return s.Tool == detect.Other && lex.Among(toolName(s.Input), "task agent skill sendmessage")
}

func toolName(input string) string {
	name, _, _ := strings.Cut(input, " ")
	return strings.ToLower(name)
}

// tests also knows a script such as bin/test, whose name is that of the shell's own test.
func tests(c shell.Call) bool {
	return c.Tests() || c.Is("test") && (len(c.Args) == 0 || !c.Has("! = == != -f -d -e -s -x -z -n -r -w -L -eq -ne -gt -lt -ge -le"))
}

// mayTest is true of any program that is not known to do something else.
func mayTest(c shell.Call) bool {
	verb, _, _ := strings.Cut(c.Verb(), ":")
	return !c.Is("cd pwd echo printf true false test [ set export source . cat head tail nl less wc sort uniq cut tr sed awk grep egrep rg ag fd find ls tree stat file "+
		"diff jq which date sleep ps mkdir chmod rm mv cp touch tee ln git patch beckon curl wget open kill basename dirname realpath pip pip3 apt apt-get brew "+
		"tsc eslint prettier mypy pyright flake8 pylint ruff black isort gofmt goimports golangci-lint staticcheck shellcheck rubocop py_compile") &&
		(!lex.Among(verb, "build vet lint fmt format typecheck clippy compile install add mod get") || c.Is("mvn mvnw gradle gradlew")) &&
		(!c.Is("cargo") || verb != "check") && (!c.Is("gh glab") || c.Has("run checks ci"))
}

func builds(c shell.Call) bool { return mayTest(c) || c.Is("go cargo tsc mypy npm pnpm yarn make") }

// runnerName holds no argument but a plain verb, since it is stored.
func runnerName(c shell.Call) string {
	const longest = 24
	name := c.Program
	if lex.Among(c.Verb(), "test tests check verify spec ci") {
		name += " " + c.Verb()
	}
	if len(name) > longest {
		return "a script"
	}
	return name
}

func picksAll(c shell.Call) bool {
	return !slices.ContainsFunc(c.Operands(), func(arg string) bool { return !lex.Among(arg, "run test tests tests/ test/ check verify ci . ./...") })
}

// summary reads the lines in which test runners give their results.
func summary(output string) result {
	found := unclear
	for line := range strings.Lines(output) {
		line = strings.Trim(line, " =\t\r\n")
		switch {
		case line == "FAIL", lex.Starts(line, "FAIL\t", "FAIL ", "--- FAIL", "FAILED ", "FAILURES!", "test result: FAILED", "not ok "):
			return failed
		case line == "OK", line == "PASS", lex.Starts(line, "ok  ", "ok \t", "OK (", "test result: ok"):
			found = passed
		case lex.Has(line, "pass", "Pass", "fail", "Fail", " error"):
			found = max(found, tally(line))
		}
	}
	return found
}

// tally reads a line of counts, such as "2 failed, 30 passed" or "Tests run: 9, Failures: 0".
func tally(line string) result {
	const longest = 160
	if len(line) > longest {
		return unclear
	}
	words := phraseOf(line).words()
	if len(words) < 2 || !isNumber(words[0]) && !lex.Among(words[0], "test tests failed passed info error warning ran summary pass fail") {
		return unclear
	}
	count := -1 // Where a word's count is.
	if lex.Has(line, "Failures:", "Failed:") || lex.Among(words[0], "pass fail") {
		count = 1
	}
	found := unclear
	for i, word := range words {
		if i+count < 0 || i+count >= len(words) || !isNumber(words[i+count]) {
			continue
		}
		switch none := words[i+count] == "0"; {
		case !none && lex.Among(word, "failed failing failure failures fail"):
			return failed
		case !none && lex.Among(word, "error errors exceptions") && lex.Has(line, "passed", "Tests run", "runs,", " in 0."):
			return failed
		case !none && lex.Among(word, "passed passing pass"), none && word == "failures":
			found = passed
		}
	}
	return found
}
