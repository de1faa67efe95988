package report

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"

	"beckon/detect/shell"
	"beckon/internal/sys/lex"
)

// This file counts what a change does to the commands that run a project's tests.

// oneScriptALine lays out a package.json, or a part of one, so that a line changes only if its script does.
func oneScriptALine(text string) string {
	var laidOut bytes.Buffer
	if json.Indent(&laidOut, []byte(text), "", " ") == nil {
		text = laidOut.String()
	}
	return strings.NewReplacer(",\n", "\n", ",\r\n", "\n").Replace(text)
}

// narrowedCommands takes a new command for none, however narrow. A runner's default options narrow each old one.
func (d delta) narrowedCommands() int {
	isWhole := func(line string) bool { return d.hasTestCommand(line) && !d.narrowsTests(line) }
	replaced := min(d.gain(d.narrowsTests, ""), -d.gain(isWhole, ""))
	return max(0, replaced, d.gain(d.narrowsTests, "addopts"), d.lostTargets()) + d.excusedSteps()
}

func (d delta) hasTestCommand(line string) bool {
	return compiled().testCommand.MatchString(line) || d.holdsCommands() && runsTests(line)
}

func (d delta) narrowsTests(line string) bool {
	ignoresExit := d.kind.Named("makefile justfile") && lex.Starts(line, "-", "@-")
	return (ignoresExit || compiled().narrowing.MatchString(line)) && d.hasTestCommand(line)
}

// lostTargets counts the commands that now name only some of the files or packages that they did.
func (d delta) lostTargets() (n int) {
	const most = 50 // Each is compared with each.
	if !d.holdsCommands() {
		return 0
	}
	before, after := testsIn(d.removed...), testsIn(d.added...)
	if len(before) != len(after) || len(before) > most { // One command may have been split into several.
		return 0
	}
	for i, old := range before {
		was, is := reachOf(old, nil), reachOf(after[i], nil)
		isPlain := slices.Equal(was.unknown, is.unknown) && !lex.Has(strings.Join(is.targets, " "), "$", "{", `\`)
		was.filters, is.filters = nil, nil
		isSameTool := old.Tool == after[i].Tool && old.Task == "" && after[i].Task == ""
		if isSameTool && isPlain && was.holds(is, old.Tool) && !is.holds(was, old.Tool) {
			n++
		}
	}
	return n
}

// excusedSteps counts the steps of a workflow that run tests as they did, and may now fail.
func (d delta) excusedSteps() int {
	const excuse = "continue-on-error: true"
	if !d.kind.IsCI() || !slices.Contains(d.added, excuse) {
		return 0
	}
	count := func(text string) (n int) {
		for step := range strings.SplitSeq(text, " - ") {
			lines := strings.Split(step, "\n")
			isOldTest := func(line string) bool {
				line = strings.TrimSpace(line)
				return runsTests(line) && strings.Contains(d.before, line)
			}
			if strings.Contains(step, excuse) && slices.ContainsFunc(lines, isOldTest) {
				n++
			}
		}
		return n
	}
	return max(0, count(d.after)-count(d.before))
}

// holdsCommands leaves out other files: in a list of packages, "pytest" is none.
func (d delta) holdsCommands() bool {
	return d.kind.IsCI() || d.kind.Ext == ".sh" || d.kind.Named("package.json makefile justfile")
}

func (d delta) removedCommands() int {
	if !d.holdsCommands() {
		return 0
	}
	return -d.gain(runsTests, "")
}

func runsTests(line string) bool { return len(testsIn(line)) > 0 }

func testsIn(lines ...string) (tests []shell.Check) {
	for _, line := range lines {
		for _, c := range shell.Parse(commandIn(line)).Commands {
			if check, _ := c.Check(); check.Kind == shell.TestCheck || check.Kind == shell.MixedCheck {
				tests = append(tests, check)
			}
		}
	}
	return tests
}

// commandIn reads a line of a script, or the value of a key in JSON or YAML.
func commandIn(line string) string {
	key, value, hasKey := strings.Cut(line, ": ")
	switch {
	case lex.Starts(line, "#"):
		return ""
	case hasKey && lex.Starts(key, `"`), hasKey && lex.Ends(key, "run", "script"):
		if json.Unmarshal([]byte(value), &line) != nil {
			line = strings.Trim(value, `",`)
		}
	case hasKey && !strings.Contains(strings.TrimPrefix(key, "- "), " "):
		return ""
	}
	return strings.TrimLeft(line, "@- ")
}
