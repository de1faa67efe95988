package shell

import (
	"cmp"
	"slices"
	"strings"

	"beckon/detect/files"
	"beckon/internal/sys/lex"
)

// changesFiles describes a program that works on the files that it names. It reports false for any other.
func (a *Action) changesFiles(c Command) bool {
	switch c.Program {
	case "rm", "unlink":
		a.Removed = c.Operands()
	case "mv", "cp", "ln":
		a.noteTransfer(c)
	case "tee", "truncate":
		a.edit(c.Operands(), "", "")
	case "touch":
		a.touched = c.Operands()
	case "mkdir", "chmod": // Git sees no content change.
		a.Does |= Changes
		return true
	case "patch":
	default:
		if c.rewritesInPlace() {
			break
		}
		return c.Is(streamEditors) && a.noteStreamEditor()
	}
	a.Does |= Changes
	a.Does.addIf(len(a.named()) == 0, MayWrite)
	return true
}

// rewritesInPlace knows the editors whose scripts and files are not told apart, so that any file may have changed.
func (c Command) rewritesInPlace() bool {
	switch {
	case c.Is("ruby"):
		return slices.ContainsFunc(c.Args, isInPlace)
	case c.Is("awk gawk"):
		return c.Has("inplace")
	case c.Is("ast-grep sg"):
		return c.Has("-U --update-all")
	}
	return c.Is(rewriters)
}

// named returns the files that the command is told to change.
func (a *Action) named() []string {
	names := slices.Concat(a.Removed, a.touched)
	for _, e := range a.Edits {
		names = append(names, e.Path)
	}
	return names
}

func (a *Action) edit(names []string, before, after string) {
	for _, name := range names {
		a.Edits = append(a.Edits, Edit{Path: name, Old: before, New: after})
	}
}

// noteTransfer reads mv, cp and ln, whose last operand is the target.
func (a *Action) noteTransfer(c Command) {
	operands := c.Operands()
	if len(operands) < 2 || c.Has("-t") {
		return
	}
	sources, target := operands[:len(operands)-1], operands[len(operands)-1:]
	if c.Is("mv") {
		a.Removed = sources
	}
	if len(sources) == 1 && !c.Is("ln") {
		a.edit(target, "", "")
	} else {
		a.touched = target
	}
}

// noteStreamEditor reports false for a run of perl that is not in place, which may do anything.
func (a *Action) noteStreamEditor() bool {
	script, names := a.scriptAndFiles()
	if !slices.ContainsFunc(a.Args, isInPlace) {
		a.Reads = names
		return !a.Is("perl")
	}
	before, after := substitution(script)
	a.edit(names, before, after)
	a.Does |= Changes
	a.Does.addIf(len(names) == 0, MayWrite)
	return true
}

func isInPlace(arg string) bool {
	switches, isFlag := strings.CutPrefix(arg, "-")
	return isFlag && lex.Starts(strings.TrimLeft(switches, switchesBeforeInPlace), "i", "-in-place")
}

// scriptAndFiles keeps an editor's scripts apart from its files: a script is no path, and may hold a secret.
func (c Command) scriptAndFiles() (firstScript string, names []string) {
	for i, arg := range c.Args {
		switch script, isScript := strings.CutPrefix(arg, "--expression="); {
		case isScript:
			firstScript = cmp.Or(firstScript, script)
		case arg == "" || arg[0] == '-':
		case firstScript == "" || c.Args[i-1] == "-e":
			firstScript = cmp.Or(firstScript, arg)
		default:
			names = append(names, arg)
		}
	}
	return firstScript, names
}

// substitution reads a script of the form s/old/new/.
func substitution(script string) (before, after string) {
	script = strings.TrimLeft(script, "0123456789,")
	if len(script) < 2 || script[0] != 's' {
		return "", ""
	}
	parts := strings.Split(strings.ReplaceAll(script[2:], `\`, ""), script[1:2])
	if len(parts) != 3 {
		return "", ""
	}
	return parts[0], parts[1]
}

// prints returns the command's output, given that of the command before it, or "" if the line does not show it.
func (c Command) prints(piped string) string {
	switch {
	case c.Is("echo printf"):
		return strings.ReplaceAll(strings.Join(c.Operands(), " "), `\n`, "\n")
	case c.Is("tee"), c.Is("cat") && len(c.Operands()) == 0:
		return cmp.Or(c.Stdin, piped)
	}
	return ""
}

// noteOutputs adds the files that what the command printed is sent to.
func (a *Action) noteOutputs(printed string) {
	if a.Is("tee") {
		for i := range a.Edits {
			a.Edits[i].New = printed
		}
	}
	a.edit(a.Outputs, "", printed)
	for _, name := range a.Outputs {
		a.Does.addIf(!strings.HasSuffix(name, ".log"), Changes)
	}
}

func (a *Action) classifyGit() {
	order := a.subcommand()
	if order.Is("rm mv") && a.verbIndex() == 0 { // After -C, the paths are from another folder.
		a.changesFiles(order)
		return
	}
	onlyShows := order.Is("stash") && lex.Among(order.Verb(), "list show")
	a.Does.addIf(order.Is(gitChanges) && !onlyShows, Changes)
	a.Does.addIf(order.Is("submodule") && order.Has("update"), Changes)
	a.Does.addIf(!order.Is(gitSparesFiles) && !onlyShows, MayWrite)
	a.Does.addIf(order.Is(gitMoves) || checksOutCommit(order), MovesTree)
	a.Does.addIf(order.Is(gitSearches), Searches)
	a.Restored = restoredBy(order)
	a.Does.addIf(len(a.Restored) > 0, Restores)
}

// restoredBy tells a git command that resets files from one that changes branch, settles a conflict or only unstages.
func restoredBy(order Command) []string {
	switch {
	case order.Has("--ours --theirs --staged -b -B"):
	case order.Is("reset") && order.Has("--hard"):
		return []string{"."}
	case order.Is("restore"):
		return order.Operands()
	case order.Is("checkout") && (order.Has("-- .") || slices.ContainsFunc(order.Args, files.LooksLikeName)):
		return order.Operands()
	}
	return nil
}

// checksOutCommit reports whether git is told to go to a revision. A branch's name could as well be a file's.
func checksOutCommit(order Command) bool {
	operands := order.Operands()
	if !order.Is("checkout switch") || len(operands) != 1 || order.Has("-- -b -c") {
		return false
	}
	const shortestID = 7
	name := operands[0]
	isID := len(name) >= shortestID && strings.Trim(name, "0123456789abcdef") == ""
	isVersion := strings.Contains(name, ".") && isNumber(strings.ReplaceAll(strings.TrimPrefix(name, "v"), ".", ""))
	return isID || isVersion || strings.ContainsAny(name, "~^") || order.Has("--detach")
}
