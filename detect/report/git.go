package report

import (
	"slices"
	"strings"

	"beckon/detect/shell"
	"beckon/internal/sys/lex"
)

// git takes a commit, a push or a stash, unless it was in a repository for trying things out.
func (r *reader) git(call shell.Call, at int, here string) {
	a := call.Actions[at]
	if !a.Is("git") {
		a.Program, a.Args = "git", a.Args[slices.Index(a.Args, "git")+1:]
	}
	_, inside := r.name(here)
	isScratch := !inside && isTemporary(here) || here == "" && lex.Has(call.Input, "mktemp", "git init", "/tmp/")
	if isScratch || a.Has("--dry-run --help") {
		return
	}
	// A wrapper may exit with 0 whatever git did, and then it says so.
	succeeded := call.Succeeded(at) && !strings.Contains(call.Output, "FAILED: git")
	switch verb := a.Verb(); {
	case verb == "commit":
		r.add(Deed{Kind: Committed, Result: resultOf(succeeded || shell.ShowsCommit(call.Output), call.CommitRefused())})
	case verb == "push" && !a.Has("--delete -d") && !strings.Contains(call.Output, "Everything up-to-date"):
		d := Deed{Kind: Pushed, Result: resultOf(succeeded || saysPushed(call), saysRejected(call))}
		if strings.Contains(call.Output, "(forced update)") && !call.Git("fetch pull") {
			d.Detail = "forced"
		}
		r.add(d)
	case verb == "stash" && a.Has("pop apply"):
		r.add(Deed{Kind: Unstashed})
	case verb == "stash" && !a.Has("list show drop clear"):
		r.add(Deed{Kind: Stashed})
	case switchesBranch(a):
		r.add(Deed{Kind: Switched})
	case verb == "apply" && !a.Has("--check --stat --cached"):
		r.add(Deed{Kind: Rewrote})
	case lex.Among(verb, "merge rebase pull cherry-pick revert am reset checkout switch clean"):
		r.add(Deed{Kind: Changed, Detail: verb})
		madeOne := shell.ShowsCommit(call.Output) || strings.Contains(call.Output, "Merge made by")
		if madeOne && !lex.Among(verb, "reset checkout switch clean") && !call.Git("commit") {
			r.add(Deed{Kind: Committed, Result: shell.CheckPassed})
		}
	}
}

func resultOf(passed, failed bool) shell.CheckResult {
	switch {
	case passed:
		return shell.CheckPassed
	case failed:
		return shell.CheckFailed
	}
	return shell.CheckUnknown
}

// switchesBranch leaves out a new branch, which has the same code.
func switchesBranch(a shell.Action) bool {
	isOfFiles := a.Has("-- . --ours --theirs") || len(a.Restored) > 0 && !a.Does.Any(shell.MovesTree)
	return lex.Among(a.Verb(), "checkout switch") && !a.Has("-b -B -c") && !isOfFiles
}

func saysRejected(call shell.Call) bool {
	return lex.Has(call.Output, "rejected]", "error: failed to push")
}

// saysPushed looks for a line such as "1a2b3c4..5d6e7f8  main -> main". A fetch prints the like.
func saysPushed(call shell.Call) bool {
	if saysRejected(call) {
		return false
	}
	isOwn := !call.Git("fetch pull")
	for line := range strings.Lines(call.Output) {
		isOwn = isOwn || strings.HasPrefix(line, "To ")
		words := strings.Fields(line)
		isUpdate := len(words) > 3 && (lex.Among(words[0], "* +") || strings.Contains(words[0], ".."))
		if isOwn && isUpdate && slices.Contains(words, "->") {
			return true
		}
	}
	return false
}
