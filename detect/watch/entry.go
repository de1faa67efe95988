// Package watch is what the monitor and each detector agree on: the entries of an agent's run,
// what may be looked up about them, and the findings that come back.
package watch

import (
	"time"

	"beckon/detect"
	"beckon/detect/shell"
)

// Detector follows one agent through a session. Its zero value is ready, and it is kept as JSON between entries,
// so it must stay small. It reads no clock or file.
type Detector interface {
	// Observe takes the next entry. It passes over the kinds that it has no use for.
	Observe(World, Entry) []Finding
	// Scripts has one for each topic that its findings can have.
	Scripts() []Script
}

// Speaker is whose words or deeds an entry holds.
type Speaker int

// The speakers. Only the Owner's words make or lift a rule.
const (
	// Client is the program that runs the agent, as when it says that background work has ended.
	Client Speaker = iota
	// Agent is any model, also when it writes a prompt for another.
	Agent
	Owner
)

// Kind says what an entry is.
type Kind int

// The kinds of entry.
const (
	// Prompt begins a turn, and Aside is typed while one runs.
	Prompt Kind = iota + 1
	Aside
	// Question is one that the agent puts in a dialog, and Answer is the owner's to it.
	Question
	Answer
	// Plan is one that the owner approved.
	Plan
	// Mail is what the owner wrote or chose on a card.
	Mail
	// Calls are the finished calls of one reply of the model.
	Calls
	// Stop is the agent's last words. A hint turns it back, so a turn may have several.
	Stop
	// TurnEnd follows a Stop that was not turned back.
	TurnEnd
	// Abort is a turn cut short, by the owner or by an error. A Prompt that follows one may only be sent again.
	Abort
	// Accepted ends the episode of a Topic, whose troubles are not to be raised again.
	Accepted
	// GivenUp ends the episode of a Topic, so that more trouble starts from the first hint.
	GivenUp
)

// Entry is one thing that happened in an agent's run, whether a hook has just reported it or a transcript records it.
type Entry struct {
	Kind Kind
	By   Speaker
	Time time.Time
	// Subagent is empty in the main agent's run.
	Subagent string
	Text     string
	// Question is what an Answer answers, and Options are those that it offered. Mail has the words of its card.
	Question string
	Options  []Option
	// Wakes marks Mail that sets an agent going, which had stopped.
	Wakes bool
	// Unsure marks Mail that approves nothing: the transcript of a voice note, or a message that was edited.
	Unsure bool
	Calls  []shell.Call
	Topic  string
}

// Opens reports whether a turn begins with these words, whether they were typed or mailed.
func (e Entry) Opens() bool { return e.Kind == Prompt || e.Wakes }

// World is what a detector may look up. Each func is called only when its answer matters, and may be nil.
type World struct {
	// Root is the repository's root, or else the project's folder. Dir is where the agent's shell is.
	// The paths below are from Root, with slashes.
	Root, Dir string
	// Decisions returns the owner's decisions that are in force, newest first.
	Decisions func() []detect.Decision
	Exists    func(path string) bool
	// Untracked reports whether a file is there, and neither tracked nor ignored.
	Untracked func(path string) bool
	// Changed returns the files that differ since the prompt, or nil if that is not known.
	Changed func() []string
	// Answers says how far the owner's answer has got, for each topic that has a card.
	Answers map[string]Progress
}

// Progress is how far the owner's answer to a card has got.
type Progress int

// The stages of an answer.
const (
	Unanswered Progress = iota
	// Answered is an answer that the agent has yet to read.
	Answered
	Delivered
)
