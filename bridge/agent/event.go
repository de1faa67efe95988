package agent

import (
	"beckon/cards"
	"beckon/detect"
)

// Moment is a point in an agent's run.
type Moment int

// The moments.
const (
	// Ignored is an event that beckon has no use for.
	Ignored Moment = iota
	// Started is a session's start or resume.
	Started
	// Compacted is the agent's context having been summarised, perhaps in mid-turn.
	Compacted
	// Prompted is a prompt that a person or a script gave.
	Prompted
	// Notified is a prompt that the client made itself, as when background work ends.
	Notified
	// WakePrompt is the prompt that follows beckon's own wake-up.
	WakePrompt
	// Called is one or more finished tool calls.
	Called
	// Asking is the client opening a dialog.
	Asking
	// Stopping is the agent or a subagent about to end its turn.
	Stopping
	// Aborted is a turn that ended with no Stopping: by Esc, or an API error.
	Aborted
	// BellChanged is a change of the session's bell.
	BellChanged
	// Ended is the session's end.
	Ended
	// Calling is a tool call about to run.
	Calling
	// Replied is the end of a Reported dialog, wherever it was answered.
	Replied
	// WakeFailed follows a WakePrompt whose context the client would not take, so that no turn has begun.
	WakeFailed
)

// Input is one hook event.
type Input struct {
	Moment Moment
	// Agent names the client, and PID is its process, if known.
	Agent string
	PID   int
	// Unattended means that nobody is at a terminal, and the process ends with the turn.
	Unattended bool
	Traits

	Session, Subagent string
	// Turn is the same for all events of one turn.
	Turn string
	Dir  string

	// Resumed means that a Started session had run before.
	Resumed bool

	Prompt string
	// Calls are those that were attempted. Results also has those that were cancelled or refused.
	Calls   []detect.Event
	Results []Result
	Dialog  *Dialog
	// Command is set if a Calling is of the shell.
	Command *Command
	// MailUnsent means that the client would not take the mail that was last offered.
	MailUnsent bool
	// MailSeen means that it is in the conversation for good, even if the turn is cut short.
	MailSeen bool
	// LastWords are how the turn ended, and Failure names the API error that ended it, or why a wake-up failed.
	LastWords, Failure string
	// Limit is set if that error is a usage limit whose end is known.
	Limit cards.Limit
	// Background means that work goes on after this turn.
	Background bool
	// Transcript is the client's own record of the session, and Window how many tokens its model can hold.
	Transcript string
	Window     int
}

// Output is what the client should do.
type Output struct {
	// Context is for the model. At Stopping it makes the turn go on.
	Context string
	// Mail is the part of Context that is offered again after Input.MailUnsent.
	Mail string
	// Notice is for the person at the terminal.
	Notice string
	// Halt ends the turn, and Cancel drops the prompt. Each is the reason to show.
	Halt, Cancel string
	// Wake starts a turn in an idle session.
	Wake bool
	// Watch is the file whose changes the client should report as BellChanged.
	Watch string
	// Decision answers the dialog.
	Decision *Decision
	// Refuse keeps a Command from running, and tells the model why.
	// Ask has the client open its dialog, with that reason.
	Refuse, Ask string
}
