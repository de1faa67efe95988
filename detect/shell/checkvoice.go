package shell

import (
	"slices"
	"strings"

	"beckon/detect"
	"beckon/internal/sys/lex"
)

// This file tells from a call's output which tools ran, and which of them failed.

// Family groups the tools that could be running one another. A tool that has none, such as make, may run any.
type Family string

// The families. They are stored by name.
const (
	goTools     Family = "go"
	rustTools   Family = "rust"
	dotnetTools Family = "dotnet"
	pythonTools Family = "python"
	nodeTools   Family = "node"
	jvmTools    Family = "jvm"
	rubyTools   Family = "ruby"
	phpTools    Family = "php"
	swiftTools  Family = "swift"
)

// FamilyOf returns that of a check's tool, or "".
func FamilyOf(tool string) Family {
	switch {
	case lex.Among(tool, "go golangci-lint staticcheck gotestsum"):
		return goTools
	case lex.Among(tool, "cargo cargo-fmt"):
		return rustTools
	case lex.Among(tool, "dotnet msbuild"):
		return dotnetTools
	case lex.Among(tool, "pytest py.test unittest tox nox ruff mypy pyright basedpyright flake8 pylint black behave"),
		strings.HasPrefix(tool, "python"):
		return pythonTools
	case lex.Among(tool, "npm pnpm yarn bun node turbo nx lerna jest vitest mocha ava karma jasmine tsc tsgo vue-tsc "+
		"svelte-check eslint biome ultracite oxlint knip vite next playwright cypress prettier"):
		return nodeTools
	case lex.Among(tool, "mvn mvnw gradle gradlew"):
		return jvmTools
	case lex.Among(tool, "ruby rspec rails minitest rubocop"):
		return rubyTools
	case lex.Among(tool, "php phpunit pest phpstan phpcs composer"):
		return phpTools
	case lex.Among(tool, "swift xcodebuild swiftlint"):
		return swiftTools
	}
	return ""
}

// runnerOf returns the family of the test runner whose verdict or tally a line is, or "".
func runnerOf(line string) Family {
	line = strings.Trim(line, " =")
	isTally := formOfCounts(line) != ""
	switch {
	case lex.Starts(line, "ok  \t", "FAIL\t", "--- FAIL: ", "--- PASS: "):
		return goTools
	case lex.Starts(line, "test result: "):
		return rustTools
	case lex.Starts(line, "Passed!  - ", "Failed!  - "):
		return dotnetTools
	case lex.Starts(line, "# pass ", "# fail ", "ℹ pass ", "ℹ fail ", "Test Suites: ", "Test Files  "):
		return nodeTools
	case lex.Starts(line, "FAILED (failures=", "FAILED (errors="):
		return pythonTools
	case strings.Contains(line, "Tests run: ") && strings.Contains(line, "Failures: "):
		return jvmTools
	case !isTally:
	case lex.Has(line, " example, ", " examples, ", " runs, "):
		return rubyTools
	case lex.Ends(line, " pass", " fail", " failing"), strings.Contains(line, " passing ("):
		return nodeTools
	case lex.Starts(line, "Ran ") && lex.Has(line, " test in ", " tests in "),
		isNumber(line[:1]) && lex.Has(line, " passed", " failed") && strings.Contains(line, " in "):
		return pythonTools
	}
	return ""
}

// readVoice notes whose line it is: a runner's verdict, or a check's command that a task runner has echoed.
func (v *verdicts) readVoice(line string) {
	family := runnerOf(line)
	if family != "" && readMark(strings.Trim(line, " =")).result == TestsFailed {
		v.failedIn = with(v.failedIn, family)
	}
	if family == "" {
		family = echoedFamily(line)
	}
	if family != "" {
		v.heard = with(v.heard, family)
	}
	if host := failedHost(line); host != "" {
		v.hostFailures = append(v.hostFailures, hostFailure{host, line})
	}
}

func with(families []Family, one Family) []Family {
	if slices.Contains(families, one) {
		return families
	}
	return append(families, one)
}

func echoedFamily(line string) Family {
	line = strings.TrimLeft(line, "$>+ ")
	first, _, _ := strings.Cut(line, " ")
	if program := programOf(first); FamilyOf(program) == "" && !lex.Among(program, "npx uv poetry bundle") {
		return ""
	}
	words := strings.Fields(line)
	check, _ := Command{Program: programOf(first), Args: words[1:]}.Check()
	if check.Kind == 0 {
		return ""
	}
	return FamilyOf(check.Tool)
}

// A hostFailure is the line with which a task runner says that it has failed.
type hostFailure struct{ host, line string }

func failedHost(line string) string {
	switch {
	case lex.Starts(line, "make: *** [") && strings.Contains(line, "] Error "):
		return "make"
	case lex.Starts(line, "error: Recipe `") && strings.Contains(line, " failed"):
		return "just"
	case lex.Starts(line, "ERROR task failed"):
		return "mise"
	case lex.Starts(line, "npm error Lifecycle script "):
		return "npm"
	case lex.Starts(line, "ELIFECYCLE"):
		return "pnpm"
	case lex.Starts(line, `error: script "`) && strings.Contains(line, "exited with code"):
		return "bun"
	}
	return ""
}

func (f hostFailure) names(task string) bool {
	return lex.Has(f.line, " "+task+"]", "["+task+"]", "`"+task+"`", `"`+task+`"`)
}

// isSignedFailure reports whether the output has a failure in words that only this run could have printed.
func (r reading) isSignedFailure(run CheckRun) bool {
	return !r.showsForeign(run) && (r.hostSaysFailed(run) || r.runnerSaysFailed(run))
}

func (r reading) hostSaysFailed(run CheckRun) bool {
	return slices.ContainsFunc(r.said.hostFailures, func(f hostFailure) bool {
		if f.host != run.check.Tool {
			return false
		}
		for i, a := range r.Actions {
			isOtherTask := f.names(run.check.Task) && !slices.ContainsFunc(a.Args, f.names)
			mayStartIt := a.Is(scriptHosts) && FamilyOf(a.Program) == "" && FamilyOf(f.host) != ""
			if i != run.Action && !r.Succeeded(i) && (a.Is(f.host) && !isOtherTask || mayStartIt) {
				return false
			}
		}
		return true
	})
}

func (r reading) runnerSaysFailed(run CheckRun) bool {
	if run.check.Kind != TestCheck || r.said.tally.Result != TestsFailed && len(r.said.heard) < 2 {
		return false
	}
	return slices.ContainsFunc(r.said.failedIn, func(family Family) bool {
		isRival := func(other CheckRun) bool {
			// A script may swallow its exit code, so its own runner's words are never taken for make's.
			isLikelier := FamilyOf(run.check.Tool) == "" && FamilyOf(other.check.Tool) == family
			mayHaveFailed := isLikelier || !r.Succeeded(other.Action)
			return other.Action != run.Action && other.check.mayTest(family) && mayHaveFailed
		}
		return run.check.mayTest(family) && !slices.ContainsFunc(r.runs, isRival)
	})
}

func (c Check) mayTest(family Family) bool {
	own := FamilyOf(c.Tool)
	return (c.Kind == TestCheck || c.Kind == MixedCheck) && (own == "" || own == family)
}

// noteTools says what a check that may run any tool was seen to run: what no other check of the line accounts for.
func (r reading) noteTools(run *CheckRun) {
	if FamilyOf(run.check.Tool) != "" {
		return
	}
	for _, family := range r.said.heard {
		isItsOwn := func(other CheckRun) bool { return FamilyOf(other.check.Tool) == family }
		if !slices.ContainsFunc(r.runs, isItsOwn) {
			run.Ran = append(run.Ran, family)
		}
	}
	isFiltered := len(r.filtersOf(run.Action)) > 0 || len(r.Actions[run.Action].Outputs) > 0
	// Tests always say something. A linter may not, and a run that fails stops short.
	isWhole := run.check.Kind == TestCheck && len(r.runs) == 1 && !isFiltered && !r.said.cutShort
	run.RanOnly = isWhole && len(run.Ran) > 0 && r.Result != detect.Failed
}

// didNothing is for a task that make took for a file that is there already. For a build, that is a pass.
func (r reading) didNothing(run CheckRun) bool {
	isIdle := func(line string) bool {
		isOfTask := lex.Has(line, "'"+run.check.Task+"'", "`"+run.check.Task+"'")
		isOfSubfolder := strings.Contains(line, "make[") // The tests may be in another.
		return isOfTask && !isOfSubfolder && lex.Has(line, " is up to date", "Nothing to be done for")
	}
	isOnlyGoal := !slices.ContainsFunc(run.check.Args, func(arg string) bool { return kindOfTask(arg) != 0 })
	return run.check.Tool == "make" && run.check.Kind != BuildCheck && isOnlyGoal &&
		slices.ContainsFunc(r.said.others, isIdle)
}

// mayHaveIdled is for a check that says nothing, and would exit with 0 even if it had no test to run: a file of
// tests that is given to an interpreter, which may only define them, or a script that need not be there.
func (r reading) mayHaveIdled(run CheckRun) bool {
	a := r.Actions[run.Action]
	isFile := run.check.Task == "" && (a.isPython() || a.Is("ruby php node") && !a.Has("--test"))
	isFile = isFile && run.check.Tool == a.Program
	isOwnWord := func(line string) bool { return !strings.Contains(r.Input, line) }
	isSilent := r.said.tally.Result == TestsUnclear && r.said.successes == 0 &&
		!slices.ContainsFunc(r.said.others, isOwnWord)
	return (isFile || a.Has("--if-present")) && isSilent
}
