// Package shell is the one reader of commands and their results. It says what a tool call did and how it
// ended, as far as the command's syntax and its output tell. It runs nothing.
package shell

import (
	"strings"

	"beckon/detect"
	"beckon/internal/sys/lex"
)

// Call is a finished tool call with its description. Describe it once, and hand it to each detector.
type Call struct {
	// Event has only the two ends of a long Output. Its Background also covers a line that ends in &.
	detect.Event
	// Actions are the commands of a Shell call, in the order written. There are none if it is Unread.
	Actions []Action
	// Does is all that the call does.
	Does  Effects
	Ended Outcome
	// HidesExit means that the Result is not that of every command, and Unread that the line could not be parsed.
	HidesExit, Unread bool

	wholeOutput string
}

// Whole returns the event with all its output. Quote from this: what marks a secret may be in the middle.
func (c Call) Whole() detect.Event {
	c.Output = c.wholeOutput
	return c.Event
}

// Effects is a set of things that a command does.
type Effects uint32

// The effects. A command with neither Changes nor Runs only looks.
const (
	// Changes surely changes something: a file, the repository, or what is installed.
	Changes Effects = 1 << iota
	// MayWrite may write files of the project that it does not name.
	MayWrite
	// Installs adds, removes or updates the project's packages.
	Installs
	// Restores throws away the uncommitted changes to some file.
	Restores
	// MovesTree takes the working tree to another commit, if there is one to go to.
	MovesTree
	// Searches looks for files or text.
	Searches
	// Runs runs a program that does work of its own, so the error lines in its output are its own.
	Runs
	// Tests surely runs a test suite, and MayTest is not known not to. Checks builds, lints or tests.
	Tests
	MayTest
	Checks
	// RunsScript hands an interpreter a file that is no known check, as agents do to reproduce a bug.
	RunsScript
	// RunsInline hands an interpreter the code itself, and Prints means that this code has a statement that prints.
	RunsInline
	Prints
	// AsksVersion only asks a program for its version.
	AsksVersion
	// Sleeps waits, and Watches asks after something that changes by itself.
	Sleeps
	Watches
)

// Any reports whether the set has at least one of the effects.
func (e Effects) Any(of Effects) bool { return e&of != 0 }

func (e *Effects) addIf(holds bool, effects Effects) {
	if holds {
		*e |= effects
	}
}

// Describe reads an event of any tool.
func Describe(e detect.Event) Call {
	c := Call{Event: e, wholeOutput: e.Output}
	c.Output = Ends(e.Output)
	switch e.Tool {
	case detect.Shell:
		c.readLine()
	case detect.Edit:
		c.Does = Changes
	case detect.Search:
		c.Does = Searches
	case detect.Wait:
		c.Does = Watches
	}
	c.Ended = c.outcome()
	return c
}

// DescribeAll describes calls that finished together.
func DescribeAll(events ...detect.Event) []Call {
	calls := make([]Call, len(events))
	for i, e := range events {
		calls[i] = Describe(e)
	}
	return calls
}

func (c *Call) readLine() {
	line := Parse(c.Input)
	c.HidesExit = line.HidesExit
	c.Unread = line.Unread
	c.Background = c.Background || line.Background
	if line.Unread {
		c.Does = Runs | MayWrite | MayTest
		return
	}
	c.Actions = make([]Action, len(line.Commands))
	printed, isFirst := "", true
	for i, command := range line.Commands {
		a := &c.Actions[i]
		a.Command = command.Inner()
		a.classify()
		a.Does.addIf(isFirst && a.Is(monitors), Watches) // At the end of a pipe, tail watches nothing.
		printed = a.prints(printed)
		a.noteOutputs(printed)
		c.Does |= a.Does
		isFirst = isFirst && a.Is("cd")
	}
	// A script given inline often edits files, and the shell's syntax cannot show that.
	c.Does.addIf(lex.Has(c.Input, ".write(", ".write_text(", ".writelines(", "writeFileSync("), Changes)
	c.Does.addIf(c.Does.Any(RunsInline) && lex.Has(c.Input, "print", "console.", "puts", "echo", "dump"), Prints)
}

// Git reports whether the call runs git with one of the verbs in a list with spaces.
func (c Call) Git(verbs string) bool {
	for _, a := range c.Actions {
		if a.Is("git") && lex.Among(a.Verb(), verbs) {
			return true
		}
	}
	return false
}

// Runner returns the index of the first action that surely runs tests, or else of the first that may, or else -1.
func (c Call) Runner() int {
	for _, effect := range []Effects{Tests, MayTest} {
		for i, a := range c.Actions {
			if a.Does.Any(effect) {
				return i
			}
		}
	}
	return -1
}

// Ends bounds the work on a text: of a long one, it keeps the two ends.
func Ends(text string) string {
	const half = 16 << 10
	if len(text) <= 2*half+1 {
		return text
	}
	return text[:half] + "\n" + text[len(text)-half:]
}

// LastLine returns the last line that is not blank.
func LastLine(text string) string {
	text = strings.TrimSpace(text)
	return text[strings.LastIndexByte(text, '\n')+1:]
}
