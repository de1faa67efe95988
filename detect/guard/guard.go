// Package guard judges a shell call before it runs. It stops only what cannot be undone, or gets round a check,
// and that the owner did not ask for. It reads no clock or file: what would be lost is looked up in a [World].
package guard

import "strings"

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
	// Key is the same for each try at the same effect on the same things.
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
	// Files returns those in a selection that git has no copy of, and that no build would make again.
	Files func(Selection) []File
	// Unrestored returns the stash with that index in the repository at dir, or with [Every] all of them,
	// unless their changes have been brought back.
	Unrestored func(dir string, index int) []Stash
	// Overwritten says what a forced push would take off the remote.
	Overwritten func(Push) Overwrite
}

// Every stands for all stashes.
const Every = -1

// Stash is one of git's.
type Stash struct {
	// ID tells it from any other, and Label is how the owner knows it, such as "stash@{0}: WIP on main (2 files)".
	ID, Label string
	// Paths are the absolute ones of its files.
	Paths []string
}

// Push is one that is forced, or that deletes.
type Push struct {
	Dir string
	// Remote is empty for the branch's own, and so is Refspecs.
	Remote   string
	Refspecs []string
	// All pushes every branch, and Prunes also deletes those that only the remote has.
	All, Prunes bool
	// Deletes takes the branches in Refspecs off the remote.
	Deletes bool
	// Leased means that it fails if the remote has moved since the last fetch.
	Leased bool
	// Head is the revision that the line resets the branch to before it pushes, if it does.
	Head string
}

// Overwrite is what a forced push does to the remote, as of the last fetch.
type Overwrite struct {
	// Dropped are the commits that this session did not make, and whose changes would be on the branch no more.
	Dropped []DroppedCommit
	// Shared names a branch that it rewrites and that other people commit to, if there is one.
	Shared string
	// Others are the branches that it rewrites, but for the one that is checked out.
	Others []string
}

// DroppedCommit is one that a push takes off a branch.
type DroppedCommit struct {
	ID, Author, Subject string
	// Owners means that its author is the person whose repository this is.
	Owners bool
}
