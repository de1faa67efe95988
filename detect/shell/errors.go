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

// summaryStarts open the lines that say that something failed, but not why.
var summaryStarts = []string{"FAIL", "--- FAIL", "npm ", "ERROR collecting", "error: 'test failed'", "error: script "}

// FirstError returns the first line that says what went wrong, or else the first that says that something did.
func FirstError(output string) (summary string) {
	inBlock := false
	for line := range strings.Lines(output) {
		// TAP shows a test's own output as comments, and a long message as a block under "error:".
		line = strings.TrimPrefix(strings.TrimSpace(line), "# ")
		switch {
		case inBlock && line != "":
			return line
		case line == "error: |-":
			inBlock = true
		case !isErrorLine(line):
		case !lex.Starts(line, summaryStarts...):
			return line
		case summary == "":
			summary = line
		}
	}
	return summary
}

func isErrorLine(line string) bool {
	first, rest, _ := strings.Cut(line, " ")
	name, isLabel := strings.CutSuffix(first, ":")
	isLabel = isLabel || strings.HasPrefix(rest, "[ERR_") // Node gives the code before the colon.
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

// CitesSource reports whether the output opens as a linter's findings do, with a file and a line.
func (c Call) CitesSource() bool {
	name, rest, _ := strings.Cut(strings.TrimSpace(c.Output), ":")
	number, _, _ := strings.Cut(rest, ":")
	return isNumber(number) && path.Ext(name) != "" && !strings.ContainsAny(name, " \n")
}
