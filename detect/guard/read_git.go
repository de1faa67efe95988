package guard

import (
	"slices"
	"strconv"
	"strings"

	"beckon/detect/shell"
	"beckon/internal/sys/lex"
)

// A gitStep is a run of git, with its folder worked out. Its Args are those after the verb.
type gitStep struct {
	shell.Step
	options
	verb string
	// settings are those given with -c, as key=value.
	settings []string
}

func gitStepOf(s shell.Step) gitStep {
	g := gitStep{Step: s}
	if tree, isSet := s.Getenv("GIT_WORK_TREE"); isSet {
		g.Dir = g.Path(tree)
	}
	args := s.Args
	for ; len(args) > 0 && strings.HasPrefix(args[0], "-"); args = args[1:] {
		name, value, isJoined := strings.Cut(args[0], "=")
		if !isJoined && lex.Among(name, "-C -c --git-dir --work-tree --namespace") && len(args) > 1 {
			args = args[1:]
			value = args[0]
		}
		switch name {
		case "-C", "--work-tree":
			g.Dir = g.Path(value)
		case "-c", "--config-env":
			g.settings = append(g.settings, value)
		}
	}
	g.Args = nil
	if len(args) > 0 {
		g.verb, g.Args = args[0], args[1:]
	}
	g.options = parseOptions(g.Args, valuedFlags(g.verb))
	if g.has("--pathspec-from-file") {
		g.operands = append(g.operands, shell.Unknown)
	}
	return g
}

func valuedFlags(verb string) string {
	switch verb {
	case "commit", "merge":
		return "-m -F -C -c -t --message --file --author --date --fixup --squash --trailer"
	case "stash":
		return "-m --message"
	case "checkout", "switch":
		return "-b -B -c -C --orphan"
	case "restore":
		return "-s --source"
	case "clean":
		return "-e --exclude"
	case "push":
		return "-o --push-option --repo"
	}
	return ""
}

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
		r.reversePatch(g.Step)
	case "stash":
		r.stash(g)
	case "update-ref", "reflog":
		deletes := g.has("-d") || lex.Among(g.operand(0), "delete expire")
		if deletes && (g.Has("refs/stash stash") || slices.ContainsFunc(g.operands, isStashName)) {
			r.add(Act{Effect: DropStash, dir: g.Dir, stash: Every})
		}
	case "add", "stage", "commit":
		r.commit(g)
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
	return wholeTree(g.Step, kinds)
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
	case g.has("-p --patch --ours --theirs"):
	case g.verb == "switch", g.has("-b -B --orphan --detach"), len(g.operands) == 0, g.hasDashes && g.dashed == 0:
		if g.forced() || g.abbreviates("--di", "--discard-changes") {
			r.discard(wholeTree(g.Step, changed))
		}
	case g.hasDashes && before == 0:
		r.discard(pathspecs(g.Step, g.operands, r.fromIndex()))
	case g.hasDashes:
		r.discard(pathspecs(g.Step, g.after(before), changed))
	case len(g.operands) > 1:
		r.discard(pathspecs(g.Step, g.operands, changed)) // A revision among them matches no file.
	case g.forced() && !strings.Contains(g.operand(0), "."):
		r.discard(wholeTree(g.Step, changed))
	case isUnknown(g.operand(0)) && (g.Source == nil || listedBy(*g.Source).Kinds == 0): // It is a branch.
	default:
		sel := pathspecs(g.Step, g.operands, r.fromIndex())
		sel.Revision = g.operand(0)
		r.discard(sel)
	}
}

func (r *reader) restore(g gitStep) {
	switch g.verb {
	case "restore":
		switch staged := g.has("-S --staged"); {
		case g.has("-p --patch --ours --theirs"):
		case staged && !g.has("-W --worktree"):
			r.unstaged = true
		case staged:
			r.discard(pathspecs(g.Step, g.operands, changed))
		default:
			r.discard(pathspecs(g.Step, g.operands, r.fromIndex()))
		}
	case "reset":
		if g.abbreviates("--ha", "--hard") {
			r.discard(wholeTree(g.Step, changed))
			r.head = g.operand(0)
		}
		r.unstaged = r.unstaged || !g.has("--soft")
	case "read-tree":
		if g.has("-u") && g.has("--reset") {
			r.discard(wholeTree(g.Step, changed))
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
		if sel := g.lists(); !g.has("--stat --name-only --name-status --cached --staged") {
			r.copy(sel, changed)
		}
		return
	}
	r.discard(Selection{Dir: g.Dir, Paths: []string{g.Path(g.Outputs[0])}, Kinds: Unstaged, Shallow: true})
}

// copy notes that the files are now kept somewhere else too.
func (r *reader) copy(sel Selection, kinds Kinds) {
	if slices.Contains(sel.Paths, topOf(sel.Dir)) {
		r.save(sel.Dir, kinds)
	} else {
		r.copied = append(r.copied, sel.Paths...)
	}
}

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
		sel := wholeTree(g.Step, kinds)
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
		act.files = wholeTree(g.Step, changed)
	case g.verb == "commit" && !r.unstaged:
		act.files, act.onlyIndex = wholeTree(g.Step, Staged), true
	case g.has("-A --all -u --update"):
		act.files = wholeTree(g.Step, kinds)
	}
	act.files.Kinds &^= r.saved[g.Dir]
	r.addFiles(act)
	if g.verb != "commit" {
		return
	}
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
