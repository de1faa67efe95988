package report

import (
	"path"
	"slices"
	"strings"

	"beckon/detect/shell"
	"beckon/internal/sys/lex"
)

// A reach is how much of the project a check looks at.
type reach struct {
	// targets are files, folders and packages, and filters pick tests or parts by name. With neither, it is all.
	targets, filters []string
	// modes make it look for more, or at other code.
	modes []string
	// unknown has each other flag and variable that is not known to be harmless. It may be a filter or a mode.
	unknown []string
}

// The flags of checks.
const (
	filterFlags = "-run -skip -bench -k -t -m -g --grep --filter -F --testNamePattern --test-name-pattern " +
		"--testPathPattern --testPathPatterns --testPathIgnorePatterns --test --tests -p --package --project -w " +
		"--deselect --ignore --exclude -Dtest -pl --enable-only --new-from-rev --bin"
	bareFilters = "-short --lib --doc --lf --onlyChanged --changed --new -DskipTests"
	modeFlags   = "-tags --features --target --build-tags"
	bareModes   = "-race --release --all-features --all-targets --workspace --all"
	// harmlessFlags change how a check runs or what it prints, and not what it checks. These take a value.
	harmlessFlags = "-o -count -timeout --timeout --testTimeout --verbosity --reporter --logger --log-level " +
		"-coverprofile -D -W -j -n --tb --maxWorkers --max-warnings --max-diagnostics --format --output-format " +
		"--message-format -parallel --test-threads --maxfail -C --prefix --cwd --dir"
	bareHarmless = "-- -v -vv -vvv -q -qq -x -s -xvs -xv -sv -ra -json --json --verbose --quiet --silent --run " +
		"--color --no-color --pretty --no-header --nocapture --nologo --fix --write --noEmit --no-emit --bail " +
		"-failfast --no-fail-fast -cover --coverage --no-coverage --runInBand --forceExit --watchAll --no-cache " +
		"--force --no-restore --no-build --offline --locked --console"
	// harmlessVariables do the same. So do those that name a cache or a folder, by their endings.
	harmlessVariables = "CI NO_COLOR FORCE_COLOR TERM NODE_OPTIONS RUST_BACKTRACE RUST_LOG PYTHONUNBUFFERED"
)

// Narrows reports whether a run of the wanted check may look at less than that does.
func Narrows(ran, wanted shell.Command) bool {
	whole, isCheck := wanted.Check()
	part, _ := ran.Check()
	mine, theirs := reachOf(part, nil), reachOf(whole, nil)
	return isCheck && (!mine.holds(theirs, part.Tool) || !hasAll(theirs.unknown, mine.unknown))
}

func hasAll[T comparable](all, some []T) bool {
	return !slices.ContainsFunc(some, func(s T) bool { return !slices.Contains(all, s) })
}

func isHarmlessVariable(pair string) bool {
	name, _, _ := strings.Cut(pair, "=")
	return lex.Among(name, harmlessVariables) || lex.Ends(name, "PATH", "CACHE", "DIR", "HOME")
}

func reachOf(c shell.Check, env []string) reach {
	r := reach{unknown: slices.Clone(env)}
	for i := 0; i < len(c.Args); i++ {
		flag, value, hasValue := strings.Cut(c.Args[i], "=")
		isLast := i+1 == len(c.Args)
		if !hasValue && !isLast && takes(c, flag, c.Args[i+1]) {
			i++
			value = c.Args[i]
		}
		switch {
		case lex.Among(flag, harmlessFlags), lex.Among(flag, bareHarmless), flag == "", flag == "-c" && c.Tool == "go":
		case lex.Among(flag, bareFilters), picksPart(c, flag) && value != "":
			r.filters = append(r.filters, flag+" "+value)
		case lex.Among(flag, modeFlags), lex.Among(flag, bareModes):
			r.modes = append(r.modes, flag+" "+value)
		case hasValue || flag[0] == '-':
			r.unknown = append(r.unknown, flag+" "+value)
		default:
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

// picksPart knows that cargo's --workspace takes all of them, and npm's names one.
func picksPart(c shell.Check, flag string) bool {
	return lex.Among(flag, filterFlags) || flag == "--workspace" && c.Tool != "cargo"
}

// takes reports whether the next word is a flag's value. Only dotnet's -v has one.
func takes(c shell.Check, flag, next string) bool {
	hasOne := picksPart(c, flag) || lex.Among(flag, modeFlags) || lex.Among(flag, harmlessFlags) ||
		lex.Among(flag, "-c --config --configuration") && c.Tool != "go" || flag == "-v" && c.Tool == "dotnet"
	return hasOne && !strings.HasPrefix(next, "-")
}

// seenFrom names the targets of a run in dir from another folder. It reports false if some lie outside that.
func (r reach) seenFrom(other, dir, tool string) (moved reach, isInside bool) {
	if other == dir {
		return r, true
	}
	targets := r.targets
	if len(targets) == 0 && tool == "go" {
		targets = []string{"..."}
	} else if len(targets) == 0 {
		targets = []string{"."}
	}
	r.targets = nil
	for _, target := range targets {
		if !path.IsAbs(target) {
			target = path.Join(dir, target)
		}
		name, isInside := strings.CutPrefix(target+"/", other+"/")
		if !isInside {
			return r, false
		}
		r.targets = append(r.targets, path.Clean(name))
	}
	return r, true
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
	negates := slices.Contains(strings.Fields(names), "not") || strings.Contains(names, "?!")
	if wide == narrow || flag != otherFlag || negates || !lex.Among(flag, "-run -t -k") {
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
