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
		switch {
		case g.has("-p --patch"):
			kinds = 0
		case g.has("-S --staged"):
			kinds = Staged
		case g.has("-u --include-untracked"):
			kinds |= Untracked
		case g.has("-a --all"):
			kinds |= Untracked | Ignored
		}
		sel := wholeTree(g.Dir, kinds)
		if paths := g.after(min(1, len(g.operands)-g.dashed)); len(paths) > 0 && order != "save" {
			sel = pathspecs(g.Step, paths, kinds)
		}
		if kinds != 0 && slices.Contains(sel.Paths, topOf(g.Dir)) {
			sel.Kinds |= r.takeStaging(g.Dir)
		}
		r.stashed = &sel
		r.copy(sel)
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

// takeStaging is for `git add -A && git stash`, which commits nothing. It returns the kinds that were wholly staged.
func (r *reader) takeStaging(dir string) (whole Kinds) {
	kept := r.acts[:r.committed]
	for _, a := range r.acts[r.committed:] {
		switch {
		case a.Effect != Commit || a.files.Dir != dir:
			kept = append(kept, a)
		case len(a.files.Except) == 0 && slices.Contains(a.files.Paths, topOf(dir)):
			whole |= a.files.Kinds
		}
	}
	r.acts = kept
	return whole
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
			earlier.files.Kinds |= Staged
			r.copy(earlier.files)
		}
	}
}

func (r *reader) push(g gitStep) {
	if g.has("-n") || isUnknown(g.Dir) {
		return
	}
	p := Push{Dir: g.Dir, Remote: g.operand(0), Head: r.head}
	p.All, p.Prunes = g.has("--all --branches --mirror"), g.has("--mirror --prune")
	forcesAll := g.has("-f --force --mirror")
	p.Leased = !forcesAll && g.abbreviates("--force-w", "--force-with-lease")
	deletion := Push{Dir: g.Dir, Remote: p.Remote, Deletes: true}
	for _, refspec := range g.after(1) {
		plain, isForced := strings.CutPrefix(refspec, "+")
		branch, deletes := strings.CutPrefix(plain, ":")
		switch {
		case deletes || g.has("-d --delete"):
			deletion.Refspecs = append(deletion.Refspecs, branch)
		case isForced || forcesAll || p.Leased:
			p.Refspecs = append(p.Refspecs, plain)
		}
	}
	deletion.Refspecs = slices.DeleteFunc(deletion.Refspecs, isUnknown)
	if len(deletion.Refspecs) > 0 {
		r.add(Act{Effect: ForcePush, push: deletion})
	}
	if slices.ContainsFunc(p.Refspecs, isUnknown) { // As in "$(git branch --show-current)".
		p.Refspecs = []string{"HEAD"}
	}
	if len(p.Refspecs) > 0 || (forcesAll || p.Leased) && len(g.operands) < 2 {
		namesCommit := strings.Contains(strings.Join(g.values("--force-with-lease"), ""), ":")
		p.Leased = p.Leased && (namesCommit || !r.fetched) // A fetch makes the lease hold, whatever it brings.
		r.add(Act{Effect: ForcePush, push: p, fetchesFirst: r.fetched})
	}
}
