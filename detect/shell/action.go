package shell

import (
	"path"
	"slices"
	"strings"

	"beckon/internal/sys/lex"
)

// Action is what one command of a line does. Its files are words as written: they may be relative, folders or
// globs, and one that was taken for a file may be a value, and so a secret.
type Action struct {
	// Command is the one that does the work, without any launcher.
	Command
	Does Effects
	// Edits are the files whose content it changes, with those that its output is sent to.
	Edits []Edit
	// Removed are deleted or moved away, and Restored are put back by git: "." stands for all.
	Removed, Restored []string
	// Reads are the files that it takes to be there.
	Reads []string
	// Adds and Drops are the packages that it is told to install and to uninstall. They are not nil if
	// that is its verb, even when it names none.
	Adds, Drops []string

	// touched may be changed in some other way, such as by being linked to or copied into.
	touched []string
}

// Edit is a change to a file's content. Old and New are both empty if the command does not show them.
type Edit struct{ Path, Old, New string }

func (a *Action) classify() {
	switch a.Program {
	case "git":
		a.classifyGit()
	case "find":
		a.classifyFind()
	case "xargs":
		a.repeats(a.Args)
	case "command": // With -v: Inner has taken any other away.
		a.Does = Searches
	case "sort":
		a.Does.addIf(a.namesOutput(), Changes|MayWrite)
	case "awk", "yq":
		a.Does.addIf(a.Has("-i"), Changes|MayWrite)
		a.Does.addIf(slices.ContainsFunc(a.Args, printsToFile), MayWrite)
	case "watch":
		a.Does = Sleeps | MayWrite | MayTest
	default:
		a.classifyByTable()
	}
}

func (a *Action) classifyByTable() {
	if a.Is(lookers) {
		a.Does.addIf(a.Is(searchers), Searches)
		a.Does.addIf(a.Is(sleepers), Sleeps)
		if a.Is(fileViewers) {
			a.Reads = a.Operands()
		}
		return
	}
	if !a.changesFiles(a.Command) {
		a.classifyProgram()
	}
}

func (a *Action) classifyFind() {
	a.Does = Searches
	a.Does.addIf(a.Has("-delete"), Changes|MayWrite)
	a.Does.addIf(a.Has("-fprint"), MayWrite)
	for i, arg := range a.Args {
		if lex.Among(arg, "-exec -execdir -ok") {
			a.repeats(a.Args[i+1:])
			a.Does.addIf(slices.ContainsFunc(a.Args[i+1:], func(arg string) bool { return arg == "-exec" }), MayWrite)
			return
		}
	}
}

// repeats is for xargs and find, which run a command on files that the line does not name.
func (a *Action) repeats(args []string) {
	inner := Action{Command: Command{Program: "echo"}.launched(args)}
	if inner.Is("xargs find") { // This bounds the depth.
		inner.Does = Runs | MayWrite | MayTest
	} else {
		inner.classify()
	}
	a.Does |= inner.Does &^ (Installs | RunsScript)
	a.Does.addIf(inner.Does.Any(Changes), MayWrite)
}

// classifyProgram is for a program that does work of its own.
func (a *Action) classifyProgram() {
	a.Does = Runs
	a.Does.addIf(a.mayTest(), MayTest)
	if a.Is(serviceClients) {
		sparesFiles := a.Is("beckon") || a.Is(forgeClients) && !a.Has(forgeDownloads)
		a.Does.addIf(!sparesFiles && !a.isInert(), MayWrite)
		a.Does.addIf(a.Has(statusArgs), Watches)
		return
	}
	a.Does.addIf(a.runsTests(), Tests|MayTest|Checks)
	if a.Does.Any(Tests) && a.onlyDescribesTests() {
		a.Does &^= Tests | MayTest
	}
	a.Does.addIf(a.lintsOrBuilds(), Checks)
	a.Does.addIf(a.Has(changeArgs) || a.formats(), Changes)
	a.Does.addIf(len(a.Args) == 1 && a.Has(versionArgs), AsksVersion)
	a.notePackages()
	a.noteInterpreter()

	// A build, a lint or a test run leaves the sources alone, unless it is told to mend them.
	onlyChecks := a.Does.Any(Checks) && !slices.ContainsFunc(a.Args, asksToMend)
	onlyFetches := a.Is("curl") && !a.namesOutput()
	isKnown := onlyChecks || onlyFetches || a.Does.Any(Installs) || a.isInert()
	a.Does.addIf(!isKnown, MayWrite)
}

func (a *Action) notePackages() {
	if !a.Is(packageManagers) || a.firstArg() == "run" { // A project's script may be called ci or update.
		return
	}
	order := a.subcommand()
	if order.Is("mod pip") && lex.Among(order.Verb(), packageQueries) {
		a.Does |= Checks
		return
	}
	if order.Is("pip") { // As in `uv pip install`.
		order = order.subcommand()
	}
	isBare := len(a.Args) == 0 && a.Is(bareInstallers)
	a.Does.addIf(isBare || order.Is(installVerbs), Installs|Changes)
	switch {
	case order.Is(addVerbs):
		a.Adds = append([]string{}, order.Operands()...)
	case order.Is(dropVerbs):
		a.Drops = append([]string{}, order.Operands()...)
	default:
		return
	}
	a.Does &^= MayTest
}

func (a *Action) noteInterpreter() {
	if a.isPython() || a.Is(scriptRunners) {
		a.Reads = a.Operands()
	}
	if !lex.Starts(a.Program, "python", "node", "ruby", "php", "java") {
		return
	}
	switch {
	case len(a.Args) == 0 || lex.Among(a.Args[0], "- -c -e"):
		a.Does |= RunsInline
	case IsOperand(a.Args[0], false) && !slices.ContainsFunc(a.Args, namesACheck):
		a.Does |= RunsScript
	}
}

// task is the verb without its variant: "lint" for `npm run lint:css`.
func (c Command) task() string {
	task, _, _ := strings.Cut(c.Verb(), ":")
	return task
}

func (c Command) mayTest() bool {
	switch task := c.task(); {
	case c.Is(jvmBuilders):
		return true
	case c.Is(neverTest), lex.Among(task, neverTestVerbs), c.Is("cargo") && task == "check":
		return false
	}
	return !c.Is(forgeClients) || c.Has(forgeChecks)
}

func (c Command) lintsOrBuilds() bool {
	if c.Is(taskRunners) {
		return lex.Among(c.task(), checkVerbs)
	}
	return c.Is(linters) || c.Is("ruff") && c.task() == "check"
}

func (c Command) formats() bool {
	switch {
	case c.Has(reportOnly), c.Has(versionArgs):
		return false
	case c.Is(flagFormatters):
		return c.Has("-w")
	case c.Is(taskRunners), c.Is("ruff"):
		return lex.Among(c.Verb(), formatVerbs)
	}
	return c.Is(formatters)
}

// isInert is for a program that is only asked its version, or given a script that loads nothing to write a file with.
func (c Command) isInert() bool {
	interprets := c.Is("node") || c.isPython()
	switch len(c.Args) {
	case 1:
		return c.Args[0] == "--version" || interprets && c.Has("-v -V")
	case 2:
		isInline := interprets && lex.Among(c.Args[0], "-e -p -c")
		return isInline && !lex.Has(strings.ToLower(c.Args[1]), strings.Fields(scriptEscapes)...)
	}
	return false
}

// namesOutput reads the flags of sort and curl.
func (c Command) namesOutput() bool {
	return slices.ContainsFunc(c.Args, func(arg string) bool {
		if strings.HasPrefix(arg, "--") {
			return strings.HasPrefix(arg, "--output") || arg == "--remote-name"
		}
		return strings.HasPrefix(arg, "-") && strings.HasSuffix(strings.ToLower(arg), "o")
	})
}

func printsToFile(awkScript string) bool {
	return strings.Contains(strings.ReplaceAll(awkScript, " ", ""), `>"`)
}

func asksToMend(arg string) bool {
	return lex.Among(arg, mendFlags) || strings.Contains(arg, "-update") || strings.HasSuffix(arg, "fix")
}

func namesACheck(arg string) bool {
	stem, _, _ := strings.Cut(path.Base(arg), ".")
	return lex.Among(stem, checkScripts)
}
