package opencode

import (
	"os"
	"slices"
	"strings"

	"beckon/internal/sys/proc"
)

// A sender is where a prompt came from. OpenCode 2 runs its plugins in a service, which does not say.
type sender struct {
	// run is the process of `opencode run` that has sent it. If none has, it may be from one of these terminals.
	run       int
	terminals []int
}

// senderOf leaves out the known runs, since each sends one prompt. One with no message reads it from its standard
// input, and so could have sent any. It is taken for the sender only if no terminal in the folder could be.
func senderOf(p payload, running []proc.Command) sender {
	serversParent := 0
	if i := slices.IndexFunc(running, func(c proc.Command) bool { return c.PID == p.PID }); i >= 0 {
		serversParent = running[i].Parent
	}
	var found sender
	for _, c := range running {
		line, isHere := parseLine(c.Args[1:]), isSameFolder(c.Dir, p.Dir)
		switch {
		case line.remote && !isHere, line.standalone && c.PID != serversParent, slices.Contains(p.KnownRuns, c.PID):
		case line.command != "run":
			if isHere && line.isTerminal() {
				found.terminals = append(found.terminals, c.PID)
			}
		case line.message == "":
			if isHere && !line.remote {
				found.run = c.PID
			}
		case strings.HasPrefix(p.Prompt+"\n", line.message+"\n"): // Its input and files follow.
			return sender{run: c.PID}
		}
	}
	if len(found.terminals) > 0 {
		found.run = 0
	}
	return found
}

func isSameFolder(a, b string) bool {
	first, firstErr := os.Stat(a)
	second, secondErr := os.Stat(b)
	return firstErr == nil && secondErr == nil && os.SameFile(first, second)
}

// commandLine is one of OpenCode.
type commandLine struct {
	// command is its first word, and message is the rest as `run` sends it.
	command, message string
	// standalone means that it starts a server of its own, and remote that it names one.
	standalone, remote bool
}

// isTerminal leaves out a terminal that is given a folder, which is hard to tell from another command.
func (l commandLine) isTerminal() bool {
	return l.command == "" || l.command == "." || l.command == "mini"
}

func parseLine(args []string) (line commandLine) {
	var words []string
	for i := 0; i < len(args); i++ {
		flag, _, hasValue := strings.Cut(args[i], "=")
		switch {
		case args[i] == "--":
			words, i = append(words, args[i+1:]...), len(args)
		case !strings.HasPrefix(flag, "-"):
			words = append(words, args[i])
		case takesValue(flag) && !hasValue:
			i++
		}
		line.standalone = line.standalone || flag == "--standalone"
		line.remote = line.remote || flag == "--server"
	}
	if len(words) == 0 {
		return line
	}
	for i, word := range words {
		if strings.Contains(word, " ") {
			words[i] = `"` + strings.ReplaceAll(word, `"`, `\"`) + `"`
		}
	}
	line.command, line.message = words[0], strings.Join(words[1:], " ")
	return line
}

func takesValue(flag string) bool {
	return slices.Contains([]string{
		"--session", "-s", "--model", "-m", "--agent", "--format", "--file", "-f", "--title", "--log-level", "--server",
		"--prompt",
	}, flag)
}
