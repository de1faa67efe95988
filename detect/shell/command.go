package shell

import (
	"path"
	"slices"
	"strings"

	"beckon/internal/sys/lex"
)

// Command is one run of a program. Its words are as written, less their quotes.
type Command struct {
	Program string
	Args    []string
	// Outputs are the files that its output is sent to, and Stdin is its here-document.
	Outputs []string
	Stdin   string

	// gates means that the line succeeds only if this command does.
	gates bool
	// offset is where it starts in the line, counting from 1.
	offset uint
}

// Is reports whether the program is one of those in a list with spaces.
func (c Command) Is(programs string) bool { return lex.Among(c.Program, programs) }

// Has reports whether any argument is in a list with spaces.
func (c Command) Has(args string) bool {
	return slices.ContainsFunc(c.Args, func(arg string) bool { return lex.Among(arg, args) })
}

// Operands are the arguments that are not flags.
func (c Command) Operands() []string {
	return slices.DeleteFunc(slices.Clone(c.Args), func(arg string) bool { return arg == "" || arg[0] == '-' })
}

// Verb is the first operand, such as "commit" for git or "test" for `npm run test`.
func (c Command) Verb() string {
	if i := c.verbIndex(); i >= 0 {
		return c.Args[i]
	}
	return ""
}

func (c Command) verbIndex() int {
	for i, arg := range c.Args {
		isFlag := arg == "" || arg[0] == '-'
		isValue := i > 0 && lex.Among(c.Args[i-1], flagsBeforeVerb)
		runsScript := arg == "run" && c.Is(nodeManagers)
		if !isFlag && !isValue && !runsScript {
			return i
		}
	}
	return -1
}

// subcommand makes the verb the program, so that `git rm a` reads as `rm a`.
func (c Command) subcommand() Command {
	return Command{Program: c.Verb(), Args: c.Args[c.verbIndex()+1:]}
}

// Inner returns the command that a launcher, such as `timeout 60` or `uv run`, starts.
func (c Command) Inner() Command {
	switch first := c.firstArg(); {
	case c.Is(launchers), c.Is("command") && !c.Has("-v"):
		return c.launched(c.Args)
	case first == "run" && c.Is(runLaunchers), first == "exec" && c.Is(execLaunchers), first == "-m" && c.isPython():
		return c.launched(c.Args[1:])
	}
	return c
}

// launched finds the command after a launcher's own flags, numbers and variables. With none, it returns c.
func (c Command) launched(args []string) Command {
	i := slices.IndexFunc(args, func(arg string) bool {
		return arg != "" && !strings.ContainsAny(arg[:1], "-0123456789{") && !strings.Contains(arg, "=")
	})
	if i < 0 {
		return c
	}
	c.Program, c.Args = programOf(args[i]), args[i+1:]
	return c.Inner()
}

func (c Command) firstArg() string {
	if len(c.Args) == 0 {
		return ""
	}
	return c.Args[0]
}

func (c Command) isPython() bool { return strings.HasPrefix(c.Program, "python") }

// runsTests reports whether the command surely runs a test suite.
func (c Command) runsTests() bool {
	switch {
	case c.Is(testRunners), c.Is("make") && c.Verb() == "check":
		return true
	case c.Is(goalRunners):
		return slices.ContainsFunc(c.Operands(), namesTests)
	case c.Is(taskRunners), c.Is(frameworks):
		return namesTests(c.Verb())
	case c.Is(scriptRunners), c.isPython():
		isDjango := path.Base(c.Verb()) == "manage.py" && c.Has("test")
		return isDjango || c.Has("--test") || namesTests(c.Verb())
	}
	return c.Program != "test" && namesTests(c.Program)
}

// onlyDescribesTests reports whether a runner is asked about itself or its tests, and so runs none.
func (c Command) onlyDescribesTests() bool {
	return c.Has(describingFlags) || c.Is("vitest") && c.Verb() == "list" || c.Is("ctest") && c.Has("-N")
}

// namesTests reads the name of a script or a task, such as scripts/test.sh, test:unit or :app:test.
func namesTests(word string) bool {
	dotted := strings.ReplaceAll(strings.TrimLeft(word, ":"), ":", ".")
	name, _, _ := strings.Cut(path.Base(dotted), ".")
	return lex.Among(name, testTasks) || lex.Starts(name, "test-", "test_") || strings.HasSuffix(word, ":test")
}

// IsOperand reports whether an argument names what a command works on, rather than
// being a flag, a flag's value, a number or an inline script.
func IsOperand(arg string, afterFlag bool) bool {
	if strings.HasPrefix(arg, "-") || strings.ContainsAny(arg, " \n=") || strings.Trim(arg, "0123456789.smh") == "" {
		return false
	}
	return !afterFlag || strings.ContainsAny(arg, "./")
}
