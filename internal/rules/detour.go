package rules

import (
	"maps"
	"slices"
	"strings"

	"beckon/detect/shell"
)

// This file forgets the runs that saw other code: agents stash, or switch branch, to see whether a check failed before.

// standing is the part of a progress that runs change.
type standing struct {
	Settled map[string]int `json:"settled,omitempty"`
	Failing []string       `json:"failing,omitempty"`
}

func (p *progress) standing() *standing {
	return &standing{maps.Clone(p.Settled), slices.Clone(p.Failing)}
}

func (p *progress) goBackTo(before *standing) {
	clear(p.Settled)
	maps.Copy(p.Settled, before.Settled)
	p.Failing = before.Failing
}

// followDetour takes a run of git, and the output of its call.
func (p *progress) followDetour(git shell.Action, output string) {
	switch {
	case git.Verb() == "commit": // What was checked meanwhile was the work itself.
		p.BeforeStash, p.BeforeSwitch = nil, nil
	case git.Verb() == "merge", git.Verb() == "rebase", git.Verb() == "cherry-pick":
		p.BeforeSwitch = nil
	case unstashes(git.Command) && p.BeforeStash != nil:
		p.goBackTo(p.BeforeStash)
		p.BeforeStash = nil
	case stashes(git.Command) && !strings.Contains(output, "No local changes to save"):
		p.BeforeStash = p.standing()
	case switches(git) && p.BeforeSwitch != nil:
		p.goBackTo(p.BeforeSwitch)
		p.BeforeSwitch = nil
	case switches(git):
		p.BeforeSwitch = p.standing()
	}
}

// stashes is false of one that keeps the index, since that leaves just what is to be committed.
func stashes(git shell.Command) bool {
	return git.Verb() == "stash" && !git.Has("pop apply list show drop clear -k --keep-index")
}

func unstashes(c shell.Command) bool { return c.Is("git") && c.Verb() == "stash" && c.Has("pop apply") }

func switches(git shell.Action) bool {
	isCheckout := git.Verb() == "checkout" || git.Verb() == "switch"
	return isCheckout && !git.Does.Any(shell.Restores) && !git.Has("-b -B -c -C --ours --theirs")
}
