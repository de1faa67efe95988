// Package detect holds what the detectors share: the events that they read,
// the verdicts that they give, and the ladder from a hint to a block. Nothing
// here reads a clock or a file, so a hook, a replay and a benchmark agree.
package detect

// Tool is the kind of thing that a call does, whatever the agent names it.
type Tool string

// The kinds of tool.
const (
	Shell  Tool = "shell"
	Edit   Tool = "edit"
	Read   Tool = "read"
	Search Tool = "search"
	// Wait checks on background work, so repeating it is expected.
	Wait  Tool = "wait"
	Other Tool = "other"
)

// Result is how a call ended, as far as the agent's client says.
type Result int

// The results of a call.
const (
	// Unknown leaves it to the detector to tell from the output.
	Unknown Result = iota
	Succeeded
	Failed
)

// Event is one finished tool call.
type Event struct {
	Tool Tool
	// Input is the command of a Shell call, and all the arguments of any other.
	Input  string
	Output string
	// Path is the file, for an Edit or a Read.
	Path string
	// Dir is the folder that a Shell call names for itself, as some clients allow. It may be relative, or empty.
	Dir    string
	Result Result
	// ExitCode is that of a command that Failed, where the client records it. Otherwise it is 0.
	ExitCode int
	// Old and New are the text that an Edit replaces and writes, where the client says. A whole file has only New.
	Old, New string
	// Background is a command that was left running. MayWrite is a tool of unknown effect, as from an MCP server.
	Background, MayWrite bool
}

// Exited sets the result from a command's exit code.
func (e *Event) Exited(code int) {
	e.Result, e.ExitCode = Succeeded, code
	if code != 0 {
		e.Result = Failed
	}
}

// VerdictKind is what a detector makes of an event.
type VerdictKind int

// The kinds of verdict.
const (
	// Nothing is no news, whether or not there is trouble.
	Nothing VerdictKind = iota
	// Trouble means that this event shows it.
	Trouble
	// Recovered means that the trouble found earlier has ended.
	Recovered
)

// Verdict is a judgement with its evidence. Its text quotes the agent's calls, with secrets masked.
type Verdict struct {
	Kind VerdictKind
	// Fixed, on Recovered, means that what kept failing now works. Otherwise the agent has only moved on.
	Fixed bool
	// Key is the same each time the same trouble is found.
	Key uint32
	// Title names the trouble in a few words, such as "same failure 5 times".
	Title string
	// Evidence is one sentence on what was seen.
	Evidence string
	// Advice tells the agent what to do instead.
	Advice string
}
