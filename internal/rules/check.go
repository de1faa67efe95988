package rules

import (
	"path/filepath"
	"slices"
	"strings"

	"beckon/detect"
	"beckon/detect/prose"
	"beckon/detect/report"
	"beckon/detect/shell"
	"beckon/internal/sys/lex"
)

const (
	// checkTasks are what projects call their checks, as in `mise run lint` or scripts/verify.sh.
	checkTasks = "test tests lint check checks typecheck fmt format vet build verify validate ci clippy precommit " +
		"pre-commit"
	// notChecks are in the names of tasks that never end.
	notChecks = "watch dev serve"
	// scriptRunners all run the scripts of package.json.
	scriptRunners = "npm pnpm yarn bun"
)

func describe(line string) shell.Call {
	return shell.Describe(detect.Event{Tool: detect.Shell, Input: line})
}

// checksIn returns the commands of a line from an instruction file that are checks, each as it is written.
// One that follows a cd keeps it. A line with a placeholder is about some part of the project, and gives none.
func checksIn(line string) (commands []string) {
	line, _, _ = strings.Cut(line, " #")
	if strings.ContainsAny(line, "<>$|;[") || strings.Contains(line, "path/to") {
		return nil
	}
	folder := "."
	for command := range strings.SplitSeq(line, "&&") {
		command = strings.Join(strings.Fields(command), " ")
		if target, moves := strings.CutPrefix(command, "cd "); moves {
			folder = filepath.Join(folder, target)
			if !filepath.IsLocal(folder) || filepath.IsAbs(target) || strings.ContainsAny(target, ` "'~*`) {
				return nil
			}
			continue
		}
		actions := describe(command).Actions
		switch {
		case len(actions) != 1 || !isCheck(actions[0], command):
		case folder == ".":
			commands = append(commands, command)
		default:
			commands = append(commands, "cd "+folder+" && "+command)
		}
	}
	return commands
}

// check takes apart the subject of a Check. The folder is "" if it may run in any.
func (r Rule) check() (folder, command string) {
	move, command, moves := strings.Cut(r.Subject, " && ")
	if !moves {
		return "", r.Subject
	}
	return strings.TrimPrefix(move, "cd "), command
}

// isRunBy reports whether a command that works in dir runs all of the rule's check.
func (r Rule) isRunBy(c shell.Command, dir string) bool {
	folder, command := r.check()
	isThere := folder == "" || dir == "" || strings.HasSuffix(dir, "/"+folder) || c.Has(folder)
	return isThere && runsCheck(c, command)
}

func isCheck(a shell.Action, written string) bool {
	isOneWord := !strings.Contains(written, " ")
	isScript := strings.HasPrefix(written, "./") || strings.HasSuffix(a.Program, ".sh")
	parts := strings.FieldsFunc(written, func(r rune) bool { return strings.ContainsRune(" :/._-", r) })
	names := func(list string) bool {
		return slices.ContainsFunc(parts, func(part string) bool { return lex.Among(part, list) })
	}
	switch {
	case !a.Does.Any(shell.Runs) || a.Does.Any(shell.Installs) || a.Is("git gh") || names(notChecks):
		return false
	case a.Is("pre-commit"):
		return !isOneWord && a.Verb() == "run"
	case a.Is(checkTasks) && !isScript, prose.IsFunctionWord(a.Program), a.Is("all any unit full"):
		return false // It is English, as in "run all tests".
	case isOneWord && !isScript:
		return a.Does.Any(shell.Tests|shell.Checks) && !strings.ContainsAny(written, "./:_")
	}
	return isScript || a.Does.Any(shell.Tests|shell.Checks) || names(checkTasks) || a.Is("gofmt prettier black")
}

// keyWords returns the words that any spelling of a check has: its program, and its operands up to a flag.
func keyWords(check string) []string {
	actions := describe(check).Actions
	if len(actions) == 0 {
		return []string{check}
	}
	words := []string{actions[0].Program}
	for _, arg := range actions[0].Args {
		isFlag := strings.HasPrefix(arg, "-")
		if isFlag && len(words) > 1 {
			break
		}
		if !isFlag && arg != "run" && arg != "." {
			words = append(words, arg)
		}
	}
	return words
}

// spells reports whether some words run the check.
func spells(words []string, check string) bool {
	return !slices.ContainsFunc(keyWords(check), func(key string) bool {
		return !slices.ContainsFunc(words, func(word string) bool {
			areRunners := lex.Among(key, scriptRunners) && lex.Among(word, scriptRunners)
			return word == key || filepath.Base(word) == key || areRunners
		})
	})
}

// runsCheck reports whether a command runs all of a check.
func runsCheck(c shell.Command, check string) bool {
	wanted := describe(check).Actions
	if len(wanted) == 0 || c.Is("echo printf grep cat") || !spells(append([]string{c.Program}, c.Args...), check) {
		return false
	}
	_, mustCheck := wanted[0].Check()
	_, checks := c.Check()
	return (checks || !mustCheck) && !report.Narrows(c, wanted[0].Command)
}

// gateOf returns "" for a command that sends no work on.
func gateOf(a shell.Action) prose.Gate {
	operands := a.Operands()
	switch {
	case a.Has("--dry-run --help -h"):
	case a.Is("git") && a.Verb() == "commit":
		return prose.AtCommit
	case a.Is("git") && a.Verb() == "push" && !a.Has("-n -d --delete"):
		return prose.AtPush
	case a.Is("gh") && len(operands) > 1 && operands[0] == "pr" && operands[1] == "create":
		return prose.AtPullRequest
	}
	return ""
}
