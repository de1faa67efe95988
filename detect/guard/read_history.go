package guard

import (
	"slices"
	"strconv"
	"strings"

	"beckon/internal/sys/lex"
)

// This file reads the commands of git that work on stashes, commits and remotes.

func isStashName(word string) bool { return strings.Contains(word, "stash@{") }

// stashIndex reads "stash@{2}" and "2".
func stashIndex(word string) int {
	index, _ := strconv.Atoi(strings.Trim(word, "refs/tah@{}")) // With none, it is the latest.
	return max(index, 0)
}

// stashes reports whether the step makes a stash.
func (g gitStep) stashes() bool {
	return g.verb == "stash" && (len(g.operands) == g.dashed || lex.Among(g.operand(0), "push save"))
}

func (r *reader) stash(g gitStep) {
	switch order := g.operand(0); {
	case g.stashes():
		kinds := changed
		if g.has("-u --include-untracked") {
			kinds |= Untracked
		} else if g.has("-a --all") {
			kinds |= Untracked | Ignored
		}
		sel := wholeTree(g.Dir, kinds)
		if paths := g.after(min(1, len(g.operands)-g.dashed)); len(paths) > 0 && order != "save" {
			sel = pathspecs(g.Step, paths, kinds)
		}
		r.stashed = &sel
		r.copy(sel, kinds)
	case order == "pop", order == "apply":
		r.applied = order == "apply"
		r.stashed, r.saved, r.copied = nil, nil, nil
	case order == "clear", order == "drop":
		index := stashIndex(g.operand(1))
		if order == "clear" || isUnknown(g.operand(1)) {
			index = Every
		}
		if r.stashed != nil && index <= 0 {
			r.addFiles(Act{Effect: Discard, files: *r.stashed})
		}
		isDone := index == 0 && r.stashed != nil || index >= 0 && r.applied
		if r.stashed != nil && index > 0 {
			index--
		}
		if !isDone && !isUnknown(g.Dir) {
			r.add(Act{Effect: DropStash, dir: g.Dir, stash: index})
		}
		r.stashed, r.applied = nil, false
	}
}

func (r *reader) commit(g gitStep) {
	kinds := Unstaged
	if g.verb != "commit" && !g.has("-u --update") {
		kinds |= Untracked
	}
	if g.verb != "commit" && g.forced() {
		kinds |= Ignored
	}
	act := Act{Effect: Commit}
	switch {
	case g.has("-p --patch --interactive"), g.verb != "commit" && g.has("-n -N -i --intent-to-add"):
	case len(g.operands) > 0:
		act.files = pathspecs(g.Step, g.operands, kinds)
	case g.verb == "commit" && g.has("-a --all"):
		act.files = wholeTree(g.Dir, changed)
	case g.verb == "commit" && !r.unstaged:
		act.files, act.onlyIndex = wholeTree(g.Dir, Staged), true
	case g.has("-A --all -u --update"):
		act.files = wholeTree(g.Dir, kinds)
	}
	act.files.Kinds &^= r.saved[g.Dir]
	r.addFiles(act)
	if g.verb != "commit" {
		return
	}
	r.committed = len(r.acts)
	for _, earlier := range r.acts {
		if earlier.Effect == Commit && earlier.files.Dir == g.Dir {
			r.copy(earlier.files, earlier.files.Kinds)
		}
	}
}

func (r *reader) push(g gitStep) {
	p := Push{Dir: g.Dir, Remote: g.operand(0), Head: r.head}
	p.All, p.Prunes = g.has("--all --branches --mirror"), g.has("--mirror --prune")
	forcesAll := g.has("-f --force --mirror")
	p.Leased = !forcesAll && g.abbreviates("--force-w", "--force-with-lease")
	for _, refspec := range g.after(1) {
		plain, isForced := strings.CutPrefix(refspec, "+")
		if isForced || forcesAll || p.Leased {
			p.Refspecs = append(p.Refspecs, plain)
		}
	}
	if slices.ContainsFunc(p.Refspecs, isUnknown) { // As in "$(git branch --show-current)".
		p.Refspecs = []string{"HEAD"}
	}
	isForced := forcesAll || p.Leased || len(p.Refspecs) > 0
	if isForced && !g.has("-n -d --delete") && !isUnknown(g.Dir) {
		r.add(Act{Effect: ForcePush, push: p})
	}
}
