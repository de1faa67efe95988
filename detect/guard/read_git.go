package guard

import (
	"slices"
	"strings"

	"beckon/internal/sys/lex"
)

func (r *reader) git(g gitStep) {
	if g.has("-h --help --dry-run") {
		return
	}
	r.hookFlags(g)
	switch g.verb {
	case "checkout", "switch":
		r.checkout(g)
	case "restore", "reset", "read-tree", "checkout-index", "rm":
		r.restore(g)
	case "clean":
		r.clean(g)
	case "show", "cat-file", "diff":
		r.redirected(g)
	case "apply":
		r.patch(g.Step)
	case "stash":
		r.stash(g)
	case "update-ref", "reflog":
		deletes := g.has("-d") || lex.Among(g.operand(0), "delete expire")
		if deletes && (g.Has("refs/stash stash") || slices.ContainsFunc(g.operands, isStashName)) {
			r.add(Act{Effect: DropStash, dir: g.Dir, stash: Every})
		}
	case "add", "stage", "commit":
		r.commit(g)
	case "worktree":
		if g.operand(0) == "remove" && g.forced() && g.operand(1) != "" {
			r.discard(Selection{Dir: g.Dir, Paths: []string{g.Path(g.operand(1))}, Kinds: changed | Untracked})
		}
	case "fetch":
		r.fetched = true
	case "push":
		r.push(g)
	}
}

func (g gitStep) forced() bool { return g.has("-f") || g.abbreviates("--fo", "--force") }

// lists selects the files that the command prints the names or the changes of.
func (g gitStep) lists() Selection {
	var kinds Kinds
	switch {
	case g.verb == "status":
		kinds = changed | Untracked
	case g.verb == "diff":
		kinds = changed
	case g.verb != "ls-files":
	case g.has("-i --ignored"):
		kinds = Ignored
	case g.has("-o --others") && g.has("--exclude-standard"):
		kinds = Untracked
	case g.has("-o --others"):
		kinds = Untracked | Ignored
	default:
		kinds = changed
	}
	if paths := slices.DeleteFunc(slices.Clone(g.operands), isHead); len(paths) > 0 {
		return pathspecs(g.Step, paths, kinds)
	}
	return wholeTree(g.Dir, kinds)
}

func isHead(word string) bool { return word == "HEAD" || word == "@" }

// fromIndex is what is lost when files are put back as the index has them.
func (r *reader) fromIndex() Kinds {
	if r.unstaged {
		return changed
	}
	return Unstaged
}

func (r *reader) checkout(g gitStep) {
	before := len(g.operands) - g.dashed // How many operands may be a revision.
	switch {
	case g.has("-p --patch"):
	case g.has("--ours --theirs"): // It also puts back the files that have no conflict.
		r.discard(pathspecs(g.Step, g.operands, r.fromIndex()))
	case g.verb == "switch", g.has("-b -B --orphan --detach"), len(g.operands) == 0, g.hasDashes && g.dashed == 0:
		if g.forced() || g.abbreviates("--di", "--discard-changes") {
			r.discard(wholeTree(g.Dir, changed))
		}
	case g.hasDashes && before == 0:
		r.discard(pathspecs(g.Step, g.operands, r.fromIndex()))
	case g.hasDashes:
		r.discard(pathspecs(g.Step, g.after(before), changed))
	case len(g.operands) > 1:
		r.discard(pathspecs(g.Step, g.operands, changed)) // A revision among them matches no file.
	case g.forced() && !strings.Contains(g.operand(0), "."):
		r.discard(wholeTree(g.Dir, changed))
	case isUnknown(g.operand(0)) && (g.Source == nil || listedBy(*g.Source).Kinds == 0): // It is a branch.
	default:
		sel := pathspecs(g.Step, g.operands, r.fromIndex())
		sel.Revision, sel.Forced = g.operand(0), g.forced()
		if sel.Forced {
			sel.Kinds = changed
		}
		r.discard(sel)
	}
}

func (r *reader) restore(g gitStep) {
	switch g.verb {
	case "restore":
		switch staged := g.has("-S --staged"); {
		case g.has("-p --patch"):
		case staged && !g.has("-W --worktree"):
			r.unstage(g, g.operands)
		case staged:
			r.discard(pathspecs(g.Step, g.operands, changed))
		default:
			r.discard(pathspecs(g.Step, g.operands, r.fromIndex()))
		}
	case "reset":
		if g.abbreviates("--ha", "--hard") {
			r.discard(wholeTree(g.Dir, changed))
			r.head = g.operand(0)
		}
		if !g.has("--soft") {
			r.unstage(g, slices.DeleteFunc(slices.Clone(g.operands), isHead))
		}
	case "read-tree":
		if g.has("-u") && g.has("--reset") {
			r.discard(wholeTree(g.Dir, changed))
		}
	case "checkout-index":
		if g.forced() && g.has("-a --all") && !g.has("--prefix") {
			r.discard(pathspecs(g.Step, []string{"."}, r.fromIndex()))
		} else if g.forced() && !g.has("--prefix") {
			r.discard(pathspecs(g.Step, g.operands, r.fromIndex()))
		}
	case "rm":
		if g.forced() && !g.has("--cached -n") {
			r.discard(pathspecs(g.Step, g.operands, changed))
		}
	}
}

// unstage takes paths out of what the line has staged, as in `git add -A; git reset notes.md`.
func (r *reader) unstage(g gitStep, paths []string) {
	r.unstaged = true
	for i, a := range r.acts {
		if a.Effect == Commit && i >= r.committed {
			r.acts[i].files.Except = slices.Concat(a.files.Except, pathspecs(g.Step, paths, 0).Paths)
		}
	}
}

func (r *reader) clean(g gitStep) {
	if g.has("-n -i --interactive") {
		return
	}
	kinds := Untracked
	if g.has("-x") {
		kinds |= Ignored
	} else if g.has("-X") {
		kinds = Ignored
	}
	paths := g.operands
	if len(paths) == 0 {
		paths = []string{"."}
	}
	sel := pathspecs(g.Step, paths, kinds)
	sel.Shallow = !g.has("-d") && len(g.operands) == 0
	sel.Nested = len(g.values("-f --force")) > 1
	sel.Spared = g.values("-e --exclude")
	r.discard(sel)
}

// redirected is for a patch that is saved, and for an old version that is written over its own file.
func (r *reader) redirected(g gitStep) {
	if len(g.Outputs) == 0 {
		return
	}
	if g.verb == "diff" {
		sel := g.lists()
		switch {
		case g.has("--stat --name-only --name-status"):
			return
		case g.has("--cached --staged"):
			sel.Kinds = Staged
		case !slices.ContainsFunc(g.operands, isHead):
			sel.Kinds = Unstaged
		}
		r.savePatch(g.Path(g.Outputs[0]), sel)
		return
	}
	r.discard(Selection{Dir: g.Dir, Paths: []string{g.Path(g.Outputs[0])}, Kinds: Unstaged, Shallow: true})
}
