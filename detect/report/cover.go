package report

import (
	"path"
	"slices"
	"strings"

	"beckon/detect/shell"
	"beckon/internal/sys/lex"
)

// This file says when one run of a check stands for another, however the two are spelt.

// A reach is how much of the project a check looks at.
type reach struct {
	// targets are files, folders and packages, and filters pick tests or parts by name. With neither, it is all.
	targets, filters []string
	// modes make it look for more, or at other code.
	modes []string
}

// The flags of checks.
const (
	filterFlags = "-run -skip -bench -k -t -m -g --grep --filter -F --testNamePattern --test-name-pattern " +
		"--testPathPattern --testPathPatterns --test --tests -p --package --project -w --workspace --deselect " +
		"--ignore --exclude -Dtest -pl --enable-only --new-from-rev -C --prefix --cwd --dir --bin"
	bareFilters = "-short --lib --doc --lf --onlyChanged --changed --new"
	modeFlags   = "-tags --features --target --build-tags"
	bareModes   = "-race --release --all-features --all-targets"
	// valueFlags take a value that changes nothing of what is checked.
	valueFlags = "-o -count -timeout --timeout -c --config --configuration -v --verbosity --reporter --logger " +
		"-coverprofile -D -W -A -j -n --tb --maxWorkers --max-warnings --format -parallel"
	// mainLinters are all that a project's lint task is likely to run. Any other is one part of it.
	mainLinters = "golangci-lint eslint biome ultracite ruff cargo rubocop"
	// wideVariants name the task that runs the others, as in test:all.
	wideVariants = "all ci full"
)

func reachOf(c shell.Check) (r reach) {
	for i := 0; i < len(c.Args); i++ {
		flag, value, hasValue := strings.Cut(c.Args[i], "=")
		takesValue := lex.Among(flag, filterFlags) || lex.Among(flag, modeFlags) || lex.Among(flag, valueFlags)
		if takesValue && !hasValue && i+1 < len(c.Args) && takes(c, flag, c.Args[i+1]) {
			i++
			value = c.Args[i]
		}
		switch {
		case lex.Among(flag, filterFlags) && value != "", lex.Among(flag, bareFilters):
			r.filters = append(r.filters, flag+" "+value)
		case lex.Among(flag, modeFlags), lex.Among(flag, bareModes):
			r.modes = append(r.modes, flag+" "+value)
		case !hasValue && flag != "" && flag[0] != '-':
			r.targets = append(r.targets, path.Clean(flag))
		}
	}
	isAll := func(target string) bool {
		return target == "..." || target == "." && c.Tool != "go" || path.Ext(target) == ".sln"
	}
	switch {
	case slices.ContainsFunc(r.targets, isAll):
		r.targets = nil
	case len(r.targets) == 0 && c.Tool == "go":
		r.targets = []string{"."}
	}
	return r
}

// takes reports whether the next word is a flag's value. Only dotnet's -v has one.
func takes(c shell.Check, flag, next string) bool {
	return !strings.HasPrefix(next, "-") && (flag != "-v" || c.Tool == "dotnet")
}

// isApart reports whether the two name different files or packages.
func (r reach) isApart(other reach, tool string) bool {
	meets := func(mine string) bool {
		return slices.ContainsFunc(other.targets, func(theirs string) bool {
			return contains(mine, theirs, tool) || contains(theirs, mine, tool)
		})
	}
	return len(r.targets) > 0 && len(other.targets) > 0 && !slices.ContainsFunc(r.targets, meets)
}

// holds reports whether r looks at all that the other does.
func (r reach) holds(other reach, tool string) bool {
	for _, filter := range r.filters {
		if !slices.ContainsFunc(other.filters, func(narrow string) bool { return picksAll(filter, narrow) }) {
			return false
		}
	}
	if len(r.targets) == 0 {
		return true
	}
	isLeftOut := func(target string) bool {
		return !slices.ContainsFunc(r.targets, func(wide string) bool { return contains(wide, target, tool) })
	}
	return len(other.targets) > 0 && !slices.ContainsFunc(other.targets, isLeftOut)
}

// picksAll compares two filters. A pattern picks every name that has one of its alternatives in it.
func picksAll(wide, narrow string) bool {
	flag, pattern, _ := strings.Cut(wide, " ")
	otherFlag, names, _ := strings.Cut(narrow, " ")
	if wide == narrow || flag != otherFlag || !lex.Among(flag, "-run -t -k") {
		return wide == narrow
	}
	isMissed := func(name string) bool { return !lex.Has(name, strings.Split(pattern, "|")...) }
	return !slices.ContainsFunc(strings.Split(names, "|"), isMissed)
}

func contains(wide, target, tool string) bool {
	folder, isTree := strings.CutSuffix(wide, "/...")
	if tool == "go" && !isTree {
		return wide == target
	}
	// The same file may be named from another folder.
	return target == folder || lex.Starts(target, folder+"/", folder+"::") || strings.HasSuffix(target, "/"+folder) ||
		strings.HasSuffix(folder, "/"+target)
}

// families group the tools that could be running one another. A tool that is in none, such as make, may run any.
var families = []string{
	"go golangci-lint staticcheck gotestsum",
	"cargo cargo-fmt",
	"dotnet msbuild",
	"pytest py.test unittest tox nox ruff mypy pyright flake8 pylint python python3 black",
	"npm pnpm yarn bun node turbo nx jest vitest mocha tsc vue-tsc eslint biome ultracite oxlint knip vite next " +
		"playwright cypress prettier",
	"mvn mvnw gradle gradlew",
}

func familyOf(tool string) int {
	return slices.IndexFunc(families, func(family string) bool { return lex.Among(tool, family) })
}

// akin reports whether two runs could be of the same code.
func (r run) akin(other run) bool {
	mine, theirs := familyOf(r.check.Tool), familyOf(other.check.Tool)
	return mine == theirs || mine < 0 || theirs < 0
}

// covers reports whether r looks at all that an earlier run did, so that only r's result is still news.
func (r run) covers(earlier run) bool {
	isElsewhere := r.Dir != "" && earlier.Dir != "" && r.Dir != "." && !contains(r.Dir, earlier.Dir, "")
	switch {
	case isElsewhere || !r.akin(earlier):
		return false
	case r.Text == earlier.Text:
		return true
	case !r.hasModesOf(earlier):
		return false
	case r.check.Kind != earlier.check.Kind:
		built := reach{targets: r.reach.targets} // Tests that are picked by name are all built.
		return r.Result == shell.CheckPassed && r.compiles(earlier) && built.holds(earlier.reach, r.check.Tool)
	case !r.reach.holds(earlier.reach, r.check.Tool):
		return false
	case r.check.Task == "" && earlier.check.Task == "":
		return r.check.Tool == earlier.check.Tool
	}
	return r.runsTaskOf(earlier)
}

// compiles reports whether r cannot pass unless what an earlier compiler's run built does build.
func (r run) compiles(earlier run) bool {
	isCompiler := earlier.check.Kind == shell.BuildCheck && lex.Among(earlier.check.Tool, "go cargo dotnet swift")
	return isCompiler && (r.check.Tool == earlier.check.Tool || r.check.Kind == shell.TestCheck && r.check.Task != "")
}

func (r run) hasModesOf(earlier run) bool {
	variant := r.variant()
	return !slices.ContainsFunc(earlier.reach.modes, func(mode string) bool {
		isNamed := variant != "" && (lex.Among(variant, wideVariants) || strings.Contains(mode, variant))
		return !isNamed && !slices.Contains(r.reach.modes, mode)
	})
}

// runsTaskOf is for two runs of one kind, of which at least one is a project's own task.
func (r run) runsTaskOf(earlier run) bool {
	mine, theirs := r.variant(), earlier.variant()
	isOnePart := r.check.Task == "" && r.check.Kind == shell.LintCheck && !lex.Among(r.check.Tool, mainLinters)
	switch {
	case isOnePart:
		return false
	case mine == theirs:
		return true
	case mine == "":
		return r.check.Kind != shell.TestCheck && r.check.Task != "" // The plain test task leaves out the slow suites.
	}
	isItsMode := func(mode string) bool { return strings.Contains(mode, mine) }
	return lex.Among(mine, wideVariants) || slices.ContainsFunc(earlier.reach.modes, isItsMode)
}

// variant is "unit" for the task test:unit.
func (r run) variant() string {
	if at := strings.IndexAny(r.check.Task, ":-_"); at >= 0 && r.check.Kind != shell.TypeCheck {
		return strings.TrimSuffix(r.check.Task[at+1:], "fix")
	}
	return ""
}
