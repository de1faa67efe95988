package shell

import (
	"path"
	"slices"
	"strings"

	"beckon/internal/sys/lex"
)

// Output is read without regular expressions: compiling them would cost each tool call's hook.

// How common tools word a line that reports an error. The compiler lays these out, so they cost nothing at start.
var (
	errorStarts = []string{
		"ERROR", "[ERROR]", "error:", "error[", "fatal:", "panic:", "FAIL", "--- FAIL", "E   ", "E: ", "npm ERR!",
		"npm error",
	}
	errorParts = []string{
		": error", ": undefined", "command not found", ": No module named", "No such file or directory",
		"Permission denied", "Connection refused",
	}
	errorEnds = []string{"timed out", "TIMED OUT"}
)

// ErrorLines returns the lines of a text that report an error. A call has its own in its Outcome.
func ErrorLines(output string) (found []string) {
	for line := range strings.Lines(output) {
		if line = strings.TrimSpace(line); isErrorLine(line) {
			found = append(found, line)
		}
	}
	return found
}

func isErrorLine(line string) bool {
	first, _, _ := strings.Cut(line, " ")
	name, isLabel := strings.CutSuffix(first, ":")
	switch {
	case lex.Ends(name, "Error", "Exception") && (isLabel || first == line):
		return true
	case isLabel && isShell(name):
		return true
	}
	return lex.Starts(line, errorStarts...) || lex.Ends(line, errorEnds...) || lex.Has(line, errorParts...)
}

func isShell(name string) bool { return lex.Among(path.Base(name), "bash sh zsh") }

// LacksProgram reports whether the call failed because the machine has no such program.
func (o Outcome) LacksProgram() bool {
	return slices.ContainsFunc(o.Errors, func(line string) bool {
		speaker, message, _ := strings.Cut(line, ": ")
		fromShell := isShell(speaker) && !strings.Contains(message, "cd: ")
		notThere := lex.Ends(message, "not found", "No such file or directory")
		return fromShell && notThere || strings.Contains(line, "command not found")
	})
}

// LacksModule reports whether the call failed because something that it imports was not found.
func (o Outcome) LacksModule() bool {
	return slices.ContainsFunc(o.Errors, func(line string) bool {
		return lex.Has(line, "No module named", "Cannot find module") && !strings.Contains(line, "__main__")
	})
}
