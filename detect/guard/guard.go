// Package guard judges a shell call before it runs. It stops only what cannot be undone, or gets round a check,
// and that the owner did not ask for. It reads no clock or file: what would be lost is looked up in a [World].
package guard

import (
	"strings"
	"time"
)

// Topic names the guard in the journal, in `replay` and on its cards.
const Topic = "guard"

// Effect is what an act does, however it is spelt.
type Effect string

// The effects. The first four are refused once, and the others go straight to the owner.
const (
	// Discard throws away uncommitted changes or untracked files, and Commit stages or commits them.
	Discard   Effect = "discard"
	Commit    Effect = "commit"
	DropStash Effect = "drop stash"
	SkipCheck Effect = "skip check"

	AdminMerge Effect = "admin merge"
	ForcePush  Effect = "force push"
	// Wipe empties a database or a volume.
	Wipe Effect = "wipe"
)

// Ruling is what is to become of a call.
type Ruling int

// The rulings, from the mildest.
const (
	Pass Ruling = iota
	// Refuse turns the call away, with the reason and the safe way.
	Refuse
	// Ask lets it run only if the owner says so.
	Ask
)

// Verdict is a ruling with its grounds. Its text quotes paths and commits, so whoever shows it must mask it.
type Verdict struct {
	Ruling Ruling
	Effect Effect
	// Title says in a few words what the call would do, such as "discard changes that are not this session's".
	Title string
	// Reason is one or two sentences, for the agent and the owner alike. SafeWay tells the agent what to do instead.
	Reason, SafeWay string
	// Lost has a line for each thing that would be lost, ten at most.
	Lost []string
	// Key is the same for each try at the same effect on the same things. [State.Allow] takes it.
	Key string
}

// Refusal is all that the agent is told of a call that does not run.
func (v Verdict) Refusal() string {
	lines := []string{"This command was not run. " + v.Reason}
	for _, lost := range v.Lost {
		lines = append(lines, "- "+lost)
	}
	return strings.Join(append(lines, v.SafeWay), "\n")
}

// World is what the guard may look up. Each func is called only when its answer matters, and may be nil.
// One that cannot tell returns nothing, and so lets the call run.
type World struct {
	Now time.Time
	// Files returns those in a selection that hold work which is not this session's.
	Files func(Selection) []File
	// Stashes returns those of the repository at dir, newest first.
	Stashes func(dir string) []Stash
	// Overwritten says what a forced push would take off the remote.
	Overwritten func(Push) Overwrite
}
