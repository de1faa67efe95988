package guard

import (
	"slices"
	"strings"

	"beckon/detect"
	"beckon/detect/shell"
	"beckon/internal/sys/lex"
)

// noteCall reads what a finished call shows of the checks, and of the data that is the session's own.
func (s *State) noteCall(c shell.Call) {
	for step := range c.Proven() {
		if !strings.Contains(c.Output, "already exists") { // A client that is given many statements may go on.
			s.Made = latest(append(s.Made, madeBy(step)...), mostNames)
		}
	}
	for _, step := range shell.Steps(c.Input, "") {
		switch {
		case isMerge(step):
			s.setRefusing(mergeRules, c.Ended.Failed || lex.Has(c.Output, "not mergeable", "--admin"))
		case step.Is(containerTools):
			s.noteVolumes(c.Output)
		case step.Is("git"):
			s.noteGit(gitStepOf(step), c)
		}
	}
}

// noteVolumes reads compose's "Volume shop_data  Created".
func (s *State) noteVolumes(output string) {
	for line := range strings.Lines(output) {
		words := strings.Fields(strings.ReplaceAll(line, `"`, ""))
		at := slices.Index(words, "Volume")
		if at >= 0 && at+2 < len(words) && words[at+2] == "Created" && !slices.Contains(s.Made, words[at+1]) {
			s.Made = latest(append(s.Made, words[at+1]), mostNames)
		}
	}
}

func (s *State) noteGit(g gitStep, c shell.Call) {
	updatedRefs := strings.Contains(c.Output, " -> ") && !strings.Contains(c.Output, "rejected]")
	gotThrough := updatedRefs || !c.Ended.Failed && !lex.Has(c.Output, "fatal: ", "failed to push")
	switch g.verb {
	case "fetch", "pull":
		if gotThrough {
			s.setRefusing(remoteAhead, false)
		}
	case "commit":
		if !g.skipsHooks() {
			s.setRefusing(g.verb, commitRefused(c))
		}
	case "push":
		isAhead := lex.Has(c.Output, "(fetch first)", "(stale info)")
		if isAhead || gotThrough {
			s.setRefusing(remoteAhead, isAhead)
		}
		failed := strings.Contains(c.Output, "failed to push some refs")
		if !g.skipsHooks() && (failed || gotThrough) {
			// Git names the ref if the remote said no. It names none if the hook did.
			s.setRefusing(g.verb, failed && !lex.Has(c.Output, "rejected]", "src refspec"))
		}
	}
}

// commitRefused tells a hook's refusal from git's own errors, and from the failure of another command in the line.
func commitRefused(c shell.Call) bool {
	gitsOwn := lex.Has(c.Output, "nothing to commit", "nothing added to commit", "no changes added to commit",
		"failed to write commit object", "index.lock", "Please tell me who you are", "did not match any file",
		"empty commit message", "unmerged files", "not a git repository", "ignored by one of your")
	if gitsOwn || shell.ShowsCommit(c.Output) {
		return false
	}
	lower := strings.ToLower(c.Output)
	exitIsHidden := c.HidesExit || c.Result == detect.Unknown
	if lex.Has(lower, "pre-commit", "commit-msg", "husky", "lefthook", "lint-staged", "hook id") {
		return c.Result == detect.Failed || exitIsHidden && lex.Has(lower, "fail", "error")
	}
	runsMore := slices.ContainsFunc(c.Actions, func(a shell.Action) bool { return a.Does.Any(shell.Runs) })
	if exitIsHidden {
		return !runsMore && (c.Result == detect.Failed || len(shell.ErrorLines(c.Output)) > 0)
	}
	return c.Result == detect.Failed && !runsMore && !strings.Contains(c.Output, "failed to push")
}

// StashMove is one thing that a finished call did with the stashes of the repository at Dir.
type StashMove struct {
	Dir string
	// Makes adds a stash. Restores brought back the one at Index, perhaps with conflicts, and Drops removed it.
	Makes, Restores, Drops bool
	Index                  int
}

// StashMoves returns those of a call whose session is in dir.
func StashMoves(c shell.Call, dir string) (moves []StashMove) {
	if c.Tool != detect.Shell || !strings.Contains(c.Input, "stash") {
		return nil
	}
	aborted := lex.Has(c.Output, "would be overwritten", "could not restore untracked", "No stash entries")
	for _, step := range shell.Steps(c.Input, c.Start(dir)) {
		g := gitStepOf(step)
		if !step.Is("git") || g.verb != "stash" {
			continue
		}
		move := StashMove{Dir: g.Dir, Index: stashIndex(g.operand(1))}
		switch order := g.operand(0); {
		case g.stashes():
			failed := c.Result == detect.Failed && !strings.Contains(c.Output, "Saved working directory")
			move.Makes = !failed && !strings.Contains(c.Output, "No local changes to save")
		case order == "pop", order == "apply":
			move.Restores = !aborted
			move.Drops = order == "pop" && !aborted && !lex.Has(c.Output, "CONFLICT", "entry is kept")
		case order == "drop":
			move.Drops = true
		}
		moves = append(moves, move)
	}
	return moves
}
