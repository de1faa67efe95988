package loop

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"beckon/detect/internal/lex"
	"beckon/detect/shell"
)

// command is what a shell line does, as far as its syntax tells.
type command struct {
	// programs and operands tell one check run over many files from one check run again.
	// A word after a flag may be its value or an operand, so words has both.
	programs, operands, words []string
	// hidesExit: its exit code is not that of every program in it.
	hidesExit bool
	// writes: it changes files or installs something.
	writes bool
	// runs: it does more than look, so error lines in its output are its own.
	runs bool
	// script: it hands a file to an interpreter, as agents do to reproduce a bug.
	script bool
	// values are what the script is given, apart from bare flags.
	values []string
	// tests: it runs a test suite.
	tests bool
	// inline: it hands an interpreter the code itself. prints: that code has a statement that prints.
	inline, prints bool
	// searches: it looks for files or text. surveys: it asks a program for its version.
	searches, surveys bool
	// discards: it throws away the changes to a file.
	discards bool
	// moves: it takes the working tree to another commit, if there is one to go to.
	moves bool
	// file is the script that it runs, or else the file that it writes.
	file string
	// sleeps: it waits. watches: it asks after something that changes by itself.
	sleeps, watches bool
}

func parseCommand(line string) command {
	parsed := shell.Parse(line)
	if parsed.Unread {
		return command{programs: []string{line}, runs: true, hidesExit: true}
	}
	c := command{hidesExit: parsed.HidesExit}
	for _, call := range parsed.Calls {
		c.addCall(call)
	}
	for _, file := range parsed.Outputs {
		if !strings.HasSuffix(file, ".log") {
			c.writes, c.file = true, cmp.Or(c.file, file)
		}
	}
	// A script given inline often edits files, and the shell's syntax cannot show that.
	c.writes = c.writes || lex.Has(line, ".write(", ".write_text(", ".writelines(", "writeFileSync(")
	c.prints = c.inline && lex.Has(line, "print", "console.", "puts", "echo", "dump")
	return c
}

func (c *command) addCall(call shell.Call) {
	call = unwrap(call)
	program, args := call.Program, call.Args
	if program != "cd" {
		c.programs = append(c.programs, program)
	}
	for i, arg := range args {
		if isOperand(arg, false) {
			c.words = append(c.words, arg)
		}
		if isOperand(arg, i > 0 && strings.HasPrefix(args[i-1], "-")) {
			c.operands = append(c.operands, arg)
		}
	}

	switch program {
	case "sleep", "wait", "watch":
		c.sleeps = true
	case "cd", "pwd", "echo", "printf", "true", "cat", "head", "nl", "less", "wc", "sort", "uniq", "cut", "awk",
		"ls", "tree", "stat", "file", "diff", "jq":
	case "grep", "egrep", "rg", "find", "which":
		c.searches = true
	case "tail", "ps", "pgrep", "jobs", "date", "squeue", "journalctl":
		c.watches = c.watches || len(c.programs) == 1 // Not as the end of a pipe.
	case "sed", "perl":
		inPlace := slices.ContainsFunc(args, func(arg string) bool {
			return strings.HasPrefix(arg, "-i") || strings.HasPrefix(arg, "-pi") || arg == "--in-place"
		})
		c.writes, c.runs = c.writes || inPlace, c.runs || program == "perl"
		if inPlace {
			c.file = cmp.Or(c.file, args[len(args)-1])
		}
	case "git":
		c.moves = c.moves || moves(call)
		c.writes = c.writes || c.moves || call.Has("apply checkout switch restore reset stash commit add mv rm") ||
			call.Verb() == "clean" || call.Verb() == "submodule" && call.Has("update")
		c.discards = c.discards || discards(call)
	case "mv", "cp", "rm", "touch", "mkdir", "chmod", "ln", "patch", "tee":
		c.writes = true
	case "gh", "glab", "kubectl", "docker", "systemctl", "aws", "gcloud", "az", "beckon":
		c.watches = c.watches || call.Has("view list watch checks status get describe logs ps wait show")
		c.runs = true
	default:
		c.writes = c.writes || call.Has("install add tidy --write --fix")
		c.tests = c.tests || call.Tests()
		c.surveys = c.surveys || len(args) == 1 && call.Has("--version -version version -v -V")
		c.runs = true
		if lex.Starts(program, "python", "node", "ruby", "php", "java") {
			c.addInterpreter(args)
		}
	}
}

// unwrap returns the call that does the work, such as the one after `timeout 60`.
func unwrap(call shell.Call) shell.Call {
	switch {
	case call.Program == "command" && call.Has("-v"):
		return shell.Call{Program: "which", Args: call.Args}
	case call.Program == "xargs" && call.Verb() == "grep":
		return shell.Call{Program: "grep", Args: call.Args}
	}
	return call.Inner()
}

func (c *command) addInterpreter(args []string) {
	switch {
	case len(args) == 0 || slices.Contains([]string{"-", "-c", "-e"}, args[0]):
		c.inline = true
	case isOperand(args[0], false) && !slices.ContainsFunc(args, namesACheck):
		c.script, c.file = true, args[0]
		for _, arg := range args[1:] {
			if !strings.HasPrefix(arg, "-") || strings.Contains(arg, "=") {
				c.values = append(c.values, arg)
			}
		}
	}
}

func moves(git shell.Call) bool {
	return slices.Contains([]string{"bisect", "rebase", "cherry-pick", "revert", "am", "merge", "pull"}, git.Verb())
}

// discards tells a git command that resets files from one that changes branch, settles a conflict or only unstages.
func discards(git shell.Call) bool {
	if git.Has("--ours --theirs") {
		return false
	}
	switch git.Verb() {
	case "checkout":
		return git.Has("-- .") || path.Ext(git.Args[len(git.Args)-1]) != ""
	case "restore":
		return !git.Has("--staged")
	}
	return git.Verb() == "reset" && git.Has("--hard")
}

// namesACheck recognises a project's own runner, as in `manage.py test` or `build.js`.
func namesACheck(arg string) bool {
	stem, _, _ := strings.Cut(path.Base(arg), ".")
	return slices.Contains([]string{"test", "tests", "runtests", "build", "check", "lint"}, stem)
}

// isOperand reports whether arg names what the command works on, rather than
// being a flag, a flag's value, a number or an inline script.
func isOperand(arg string, afterFlag bool) bool {
	if strings.HasPrefix(arg, "-") || strings.ContainsAny(arg, " \n=") || strings.Trim(arg, "0123456789.smh") == "" {
		return false
	}
	return !afterFlag || strings.ContainsAny(arg, "./")
}
