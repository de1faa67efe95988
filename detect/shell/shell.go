// Package shell says what a command line does, as far as its syntax tells. It runs nothing.
package shell

import (
	"path"
	"slices"
	"strings"
	"sync"

	"mvdan.cc/sh/v3/syntax"

	"beckon/detect/internal/lex"
)

// maxParsed bounds the parser's time and depth.
const maxParsed = 16 << 10

// Line is a parsed command line.
type Line struct {
	// Calls are in the order written. There are none if the line is Unread.
	Calls []Call
	// Outputs are the files that output is sent to.
	Outputs []string
	// Background means that something may go on after the line ends.
	Background bool
	// HidesExit means that its exit code is not that of every program in it.
	HidesExit bool
	// Unread means that it is too long, or not valid.
	Unread bool
}

// Call is one run of a program. Its words are as written, less their quotes.
type Call struct {
	Program string
	Args    []string
}

// parsers are reused, since each holds buffers that cost more than a short line does.
var parsers = sync.Pool{New: func() any { return syntax.NewParser() }}

// Parse reads a line of bash.
func Parse(text string) (l Line) {
	if len(text) > maxParsed {
		return Line{Unread: true, HidesExit: true}
	}
	parser := parsers.Get().(*syntax.Parser)
	defer parsers.Put(parser)
	file, err := parser.Parse(strings.NewReader(text), "")
	if err != nil {
		return Line{Unread: true, HidesExit: true}
	}
	source := func(w *syntax.Word) string {
		return strings.Trim(text[min(int(w.Pos().Offset()), len(text)):min(int(w.End().Offset()), len(text))], `"'`)
	}
	l.HidesExit = len(file.Stmts) > 1
	syntax.Walk(file, func(node syntax.Node) bool {
		switch n := node.(type) {
		case *syntax.Stmt:
			l.Background = l.Background || n.Background
		case *syntax.CallExpr:
			if len(n.Args) > 0 {
				c := Call{Program: programOf(source(n.Args[0]))}
				for _, word := range n.Args[1:] {
					c.Args = append(c.Args, source(word))
				}
				l.Calls = append(l.Calls, c)
			}
		case *syntax.BinaryCmd:
			l.HidesExit = l.HidesExit || n.Op != syntax.AndStmt
		case *syntax.Redirect:
			toFile := slices.Contains([]syntax.RedirOperator{syntax.RdrOut, syntax.AppOut, syntax.RdrAll, syntax.AppAll, syntax.RdrClob}, n.Op) ||
				n.Op == syntax.DplOut && strings.Trim(source(n.Word), "0123456789-") != ""
			if toFile && !strings.HasPrefix(source(n.Word), "/dev/") {
				l.Outputs = append(l.Outputs, source(n.Word))
			}
		}
		return true
	})
	return l
}

// programOf drops the folder, unless a project's own script would then pass for the shell's test.
func programOf(word string) string {
	if name := path.Base(word); name != "test" || word == name || lex.Among(word, "/bin/test /usr/bin/test") {
		return name
	}
	return "./test"
}

// Is reports whether the program is one of those in a list with spaces.
func (c Call) Is(programs string) bool { return lex.Among(c.Program, programs) }

// Has reports whether any argument is in a list with spaces.
func (c Call) Has(args string) bool {
	return slices.ContainsFunc(c.Args, func(arg string) bool { return lex.Among(arg, args) })
}

// Operands are the arguments that are not flags.
func (c Call) Operands() []string {
	return slices.DeleteFunc(slices.Clone(c.Args), func(arg string) bool { return arg == "" || arg[0] == '-' })
}

// Inner returns the call that a launcher, such as `timeout 60` or `uv run`, makes.
func (c Call) Inner() Call {
	args := c.Args
	switch {
	case c.Is("sudo env time timeout nice nohup exec npx bunx uvx"), c.Is("command") && !c.Has("-v"):
	case c.Is("uv poetry pipenv pdm hatch") && len(args) > 0 && args[0] == "run", c.Is("bundle pnpm") && len(args) > 0 && args[0] == "exec",
		strings.HasPrefix(c.Program, "python") && len(args) > 0 && args[0] == "-m":
		args = args[1:]
	default:
		return c
	}
	i := slices.IndexFunc(args, func(arg string) bool {
		return arg != "" && !strings.ContainsAny(arg[:1], "-0123456789") && !strings.Contains(arg, "=")
	})
	if i < 0 {
		return c
	}
	return Call{Program: programOf(args[i]), Args: args[i+1:]}.Inner()
}

// Verb is the first operand, such as "commit" for git or "test" for `npm run test`.
func (c Call) Verb() string {
	for i, arg := range c.Args {
		isValue := i > 0 && lex.Among(c.Args[i-1], "-C -c --prefix --filter --cwd")
		if arg != "" && arg[0] != '-' && !isValue && (arg != "run" || !c.Is("npm pnpm yarn bun")) {
			return arg
		}
	}
	return ""
}

const taskRunners = "go cargo npm pnpm yarn bun deno make just task mvn mvnw gradle gradlew dotnet swift mix rake bazel composer flutter sbt"

// Tests reports whether the call runs a test suite.
func (c Call) Tests() bool {
	c = c.Inner()
	isTest := func(word string) bool {
		name, _, _ := strings.Cut(path.Base(strings.ReplaceAll(strings.TrimLeft(word, ":"), ":", ".")), ".")
		return lex.Among(name, "test tests spec nextest runtests run_tests run-tests verify") || strings.HasPrefix(name, "test-") || strings.HasPrefix(name, "test_") || strings.HasSuffix(word, ":test")
	}
	switch {
	case c.Is("pytest py.test unittest tox nox jest vitest mocha ava rspec phpunit ctest gotestsum"):
		return true
	case c.Is(taskRunners + " playwright rails"):
		return isTest(c.Verb()) || c.Is("mvn mvnw gradle gradlew make") && slices.ContainsFunc(c.Operands(), isTest) || c.Is("make") && c.Verb() == "check"
	case c.Is("node sh bash ruby php") || strings.HasPrefix(c.Program, "python"):
		return c.Has("--test") || isTest(c.Verb()) || path.Base(c.Verb()) == "manage.py" && c.Has("test")
	}
	return c.Program != "test" && isTest(c.Program)
}
