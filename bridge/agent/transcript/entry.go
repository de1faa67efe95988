// Package transcript finds the sessions that agents' clients have recorded, and
// streams each as one common sequence of entries. It only ever reads. The text
// that it gives is as recorded: whoever shows or stores it must mask it.
package transcript

import (
	"time"

	"beckon/cards"
	"beckon/detect"
)

// Kind says what an entry is.
type Kind string

// The kinds of entry.
const (
	// Prompt is what the owner typed to begin a turn, and Aside is what they typed while one ran,
	// also as they allowed or refused a call. A slash command is given as typed, "/name arguments", never as expanded.
	Prompt Kind = "prompt"
	Aside  Kind = "aside"
	// Task is a prompt that a model wrote: what a subagent was asked to do, or a plan that the client hands to a fresh
	// context. It is not the owner's word.
	Task Kind = "task"
	// Usage is the cost of one reply of the model.
	Usage Kind = "usage"
	// Calls are the finished calls of one reply. Those that were cancelled, interrupted or refused by the owner
	// are left out.
	Calls Kind = "calls"
	// Unrun are the shell calls of one reply that did not run or did not finish, in Entry.Unrun. They are no steps.
	Unrun Kind = "unrun"
	// Plan is a plan that the owner approved.
	Plan Kind = "plan"
	// Answer is the owner's answer to a question in one of the agent's dialogs.
	Answer Kind = "answer"
	// Stop is the agent's last words in a turn. A hook or a notification can make it go on, so a turn may have several.
	Stop Kind = "stop"
	// Abort is a turn cut short or taken back, by the owner or by an error.
	// One comes before a prompt that is sent again.
	Abort Kind = "abort"
	// Compaction is where a summary replaced the agent's context.
	Compaction Kind = "compaction"
	// Wait is the end of a dialog at which the main agent stood still, whatever the owner answered.
	Wait Kind = "wait"
)

// Dialog is what an agent waited for.
type Dialog string

// The dialogs. A transcript shows only some of those that ask for permission.
const (
	ForAnswer     Dialog = "question"
	ForApproval   Dialog = "plan approval"
	ForPermission Dialog = "permission"
)

// Entry is one thing that happened in a session. What a client says in the
// user's name, such as notifications, hook context and summaries, gives none.
type Entry struct {
	Kind Kind
	Time time.Time
	// Subagent is empty for the main agent.
	Subagent string
	Text     string
	// Question is what an Answer answers, and Options are those that it offered.
	Question string
	Options  []cards.Option
	Calls    []detect.Event
	// Unrun has the command of each such call.
	Unrun  []string
	Tokens Tokens
	// Dialog and Waited describe a Wait.
	Dialog Dialog
	Waited time.Duration
}

// Tokens counts what a model read and wrote. Cached is the part of Total that it read from a cache.
type Tokens struct {
	Total  int64 `json:"total"`
	Cached int64 `json:"cached"`
}

// Add counts more tokens.
func (t *Tokens) Add(more Tokens) { t.Total, t.Cached = t.Total+more.Total, t.Cached+more.Cached }

// Skipped counts the rows that were passed over, apart from the client's known bookkeeping.
type Skipped struct {
	// Unknown rows are of a kind that beckon has not met. Broken ones are cut off, malformed or too long.
	Unknown int `json:"unknown"`
	Broken  int `json:"broken"`
}

// Add counts more rows.
func (s *Skipped) Add(more Skipped) {
	s.Unknown, s.Broken = s.Unknown+more.Unknown, s.Broken+more.Broken
}
