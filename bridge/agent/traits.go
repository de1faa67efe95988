package agent

// Traits say where a client differs from Claude Code, as of one event.
type Traits struct {
	// NoWake means that nothing but a typed prompt starts the session's next turn.
	NoWake bool
	// Custom is someone's own loop. Secondhand means that an agent runs it, so its prompts are not the owner's.
	Custom, Secondhand bool
	// FinalStop means that a stop cannot be turned back.
	FinalStop bool
	// HaltsByRefusal means that no hook can end a turn, so each call of a halted session must be refused.
	HaltsByRefusal bool
	// KeepsPrompts means that a notification stays in the conversation when beckon cancels its turn.
	KeepsPrompts bool
	// RingsWhenIdle means that it reports the bell only between turns.
	RingsWhenIdle bool
	// Echoes means that the words that turn back a stop come through the prompt hook next.
	Echoes  bool
	Dialogs DialogKind
	// Delegates is 1 before a call that runs a subagent and -1 after it.
	// It is for a client in which a subagent's calls look like its parent's.
	Delegates int
	// MirrorsQuestions means that the agent has a tool of its own for questions, and that those become cards.
	MirrorsQuestions bool
	// Advice is what the agent must know about asking in this client.
	Advice string
}

// DialogKind is how a client lets a hook take part in its dialogs.
type DialogKind int

// The kinds of dialog.
const (
	// Beside is a hook that waits beside the dialog, and learns only from the call's result who was first.
	Beside DialogKind = iota
	// Reported is the same, but the client says how the dialog ended, as Replied.
	Reported
	// Ahead is a hook that runs first. The dialog opens only if it gives no decision.
	Ahead
	// DeskOnly is a hook that is told of the dialog, and cannot answer it.
	DeskOnly
)

// stalls reports whether a hook that waits for a dialog's answer keeps anyone else from giving one.
func (in Input) stalls() bool { return in.Unattended || in.Dialogs == Ahead }
