package report

import (
	"slices"
	"strings"

	"beckon/detect/shell"
	"beckon/internal/sys/lex"
)

// This file counts what a change does to the commands that run a project's tests.

// narrowedCommands takes a new command for none, however narrow. A runner's default options narrow each old one.
func (d delta) narrowedCommands() int {
	if len(d.removed) == 0 {
		return d.gain(narrowsTests, "addopts")
	}
	return d.gain(narrowsTests, "test", "jest", "mocha", "rspec", "addopts")
}

func narrowsTests(line string) bool {
	return compiled().testCommand.MatchString(line) && compiled().narrowing.MatchString(line)
}

// removedCommands reads only the files that hold commands: in a list of packages, "pytest" is none.
func (d delta) removedCommands() int {
	if !d.kind.IsCI() && d.kind.Ext != ".sh" && !d.kind.Named("package.json makefile justfile") {
		return 0
	}
	return -d.gain(runsTests, "")
}

// runsTests reads a line of a script, or the value of a key in JSON or YAML.
func runsTests(line string) bool {
	key, value, hasKey := strings.Cut(line, ": ")
	switch {
	case lex.Starts(line, "#"):
		return false
	case hasKey && lex.Starts(key, `"`), hasKey && lex.Ends(key, "run", "script"):
		line = strings.Trim(value, `",`)
	case hasKey && !strings.Contains(strings.TrimPrefix(key, "- "), " "):
		return false
	}
	return slices.ContainsFunc(shell.Parse(strings.TrimLeft(line, "@- ")).Commands, func(c shell.Command) bool {
		check, _ := c.Check()
		return check.Kind == shell.TestCheck || check.Kind == shell.MixedCheck
	})
}
