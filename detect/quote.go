package detect

import (
	"strings"

	"beckon/internal/sys/redact"
	"beckon/internal/sys/text"
)

// withheld stands for the part of a call that may have the values of a file meant for secrets.
const withheld = "(not shown: it may hold secrets)"

// quoteReach is how much of a call is looked at. What is quoted is far shorter, and comes from its ends.
const quoteReach = 64 << 10

// QuotableInput is the call's path or else its input, without the values of a file meant for secrets.
// It still needs masking for other secrets.
func (e Event) QuotableInput() string {
	switch {
	case e.Path != "":
		return e.Path
	case !e.touchesSecrets():
		return e.Input
	case e.Tool == Shell:
		first, _, isLong := strings.Cut(redact.MaskCommand(text.Clip(e.Input, quoteReach)), "\n")
		first = redact.MaskAssignments(first)
		if isLong { // The rest may be what it writes there.
			return first + " …"
		}
		return first
	}
	tool, _, _ := strings.Cut(e.Input, " ")
	return tool + " " + withheld
}

// QuotableOutput is the call's output, unless that may have the values of a file meant for secrets.
// It still needs masking for other secrets.
func (e Event) QuotableOutput() string {
	if e.Output == "" || isRefusalToOpen(e.Output) {
		return e.Output
	}
	if e.touchesSecrets() || citesSecrets(text.ClipMiddle(e.Output, quoteReach)) {
		return withheld
	}
	return e.Output
}

func (e Event) touchesSecrets() bool {
	if e.Path != "" {
		return redact.IsSecretFile(e.Path, e.Old+"\n"+e.New)
	}
	input := text.Clip(e.Input, quoteReach)
	return redact.NamesSecretFile(input) || redact.IsSecretFile("", input)
}

// citesSecrets knows a Kubernetes Secret, and the ways in which grep, a shell, diff and head say what file they quote.
func citesSecrets(output string) bool {
	for line := range strings.Lines(output) {
		source, _, isCited := strings.Cut(line, ":")
		isCited = isCited && !strings.Contains(source, " ") && !isRefusalToOpen(line)
		isHeading := strings.HasPrefix(line, "+++ ") || strings.HasPrefix(line, "==> ")
		if (isCited || isHeading) && redact.NamesSecretFile(source) {
			return true
		}
	}
	return redact.IsSecretFile("", output)
}

// isRefusalToOpen is for one line that says that a file could not be opened, and so shows nothing of it.
func isRefusalToOpen(output string) bool {
	output = strings.TrimSpace(output)
	if strings.Contains(output, "\n") {
		return false
	}
	source, found := strings.CutSuffix(strings.ToLower(output), ": no such file or directory")
	if !found {
		source, found = strings.CutSuffix(strings.ToLower(output), ": permission denied")
	}
	// A shell says the same of a value that it took for a command, so the file itself must be what is missing.
	return found && redact.NamesSecretFile(source[strings.LastIndexByte(source, ' ')+1:])
}
