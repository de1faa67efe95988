package claude

import (
	"slices"
	"strconv"
	"strings"

	"beckon/bridge/agent/internal/wire"
	"beckon/bridge/agent/transcript"
	"beckon/detect"
)

// How the client words the ends of calls, for the model.
const (
	refusedByOwner = "The user doesn't want to"
	interrupted    = "[Request interrupted by user"
	exitCodePrefix = "Exit code "
)

// A response is what the model was given for a call.
type response struct {
	text string
	// failed is the client's own flag. Most hooks are not given it.
	failed bool
}

// response goes by the text, if the hook has no flag to go by.
func (c call) response() response {
	if c.Error != nil {
		return response{wire.Text(c.Error), true}
	}
	text := wire.Text(c.Response)
	failed := transcript.HasAnyPrefix(text, "<tool_use_error>", refusedByOwner, interrupted,
		"Permission to use ", "Permission for this action", "PreToolUse:")
	if isShell(c.Name) {
		// A command that failed always has its code. One that only prints "Error: " has not failed.
		_, _, exited := cutExitCode(text)
		return response{text, failed || exited}
	}
	return response{text, failed || transcript.HasAnyPrefix(text, "File does not exist", "Error: ", "MCP error")}
}

func isShell(tool string) bool { return tool == "Bash" || tool == "PowerShell" }

func cutExitCode(text string) (code int, output string, found bool) {
	line, output, _ := strings.Cut(text, "\n")
	digits, found := strings.CutPrefix(line, exitCodePrefix)
	code, err := strconv.Atoi(digits)
	return code, output, found && err == nil
}

// event translates a finished call. One that was cancelled, interrupted or refused by the owner is no attempt.
func (c call) event(r response) (e detect.Event, attempted bool) {
	e = c.request()
	e.Output, e.Result = r.text, detect.Succeeded
	if !r.failed {
		return succeeded(e), true
	}
	e.Result = detect.Failed
	if inner, wrapped := strings.CutPrefix(r.text, "<tool_use_error>"); wrapped {
		e.Output = strings.TrimSuffix(inner, "</tool_use_error>")
	}
	if e.Tool == detect.Shell {
		if code, output, exited := cutExitCode(e.Output); exited {
			e.Output, e.ExitCode = output, code
		} else if neverStarted(r.text) {
			e = wire.NotRun(c.Name, e)
		}
	}
	calledOff := transcript.HasAnyPrefix(e.Output,
		refusedByOwner, interrupted, "Cancelled: parallel tool call", "Sibling tool call errored")
	return e, !calledOff && !c.Interrupted
}

// neverStarted is for a command that failed with no exit code. Unless it ran out of time, it was refused:
// by a rule, a hook, or the client's own checks, each in words of its own.
func neverStarted(text string) bool { return !strings.Contains(text, "Command timed out") }

func succeeded(e detect.Event) detect.Event {
	switch {
	case e.Tool != detect.Shell:
	case e.Output == "(Bash completed with no output)":
		e.Output = ""
	case transcript.HasAnyPrefix(e.Output, "Command running in background", "Command did not complete within",
		"Command was manually backgrounded"):
		e.Background, e.Result = true, detect.Unknown // It has no exit code yet.
	}
	return e
}

// ownersWords returns what the owner typed as they refused a call.
func (c call) ownersWords(r response) string {
	// An MCP server writes its own errors, so it could pass for the owner.
	if !r.failed || !strings.HasPrefix(r.text, refusedByOwner) || strings.HasPrefix(c.Name, "mcp__") {
		return ""
	}
	_, words, _ := strings.Cut(r.text, "the user said:\n")
	words, _, _ = strings.Cut(words, "\n\nNote: The user's next message")
	if strings.HasPrefix(words, "The user wants to clarify") { // The client types this for a button.
		return ""
	}
	return transcript.Without(words, "system-reminder")
}

// reallyFailed reports whether a hook's response is the client's refusal, and not a command's output that copies one.
// The client itself words all that these few tools return. For any other, only the transcript has the flag.
func (c call) reallyFailed(transcriptPath string) bool {
	clientWorded := []string{"Edit", "MultiEdit", "Write", "NotebookEdit", planTool, askTool}
	if slices.Contains(clientWorded, c.Name) {
		return true
	}
	isFailure := func(b contentBlock) bool { return b.ResultOf == c.ID && b.isFlagged() }
	_, found := transcript.Last(transcriptPath, c.ID, func(row transcriptRow) bool {
		return row.Type == "user" && slices.ContainsFunc(row.Message.Content, isFailure)
	})
	return found && c.ID != ""
}
