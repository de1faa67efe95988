package opencode

import (
	"slices"
	"strings"

	"beckon/internal/sys/proc"
)

// findRun returns the process of `opencode run` that has sent this prompt, or 0. OpenCode 2 runs its plugins in a
// service, which does not say what kind of client a prompt is from.
func findRun(p payload) int {
	if p.Prompt == "" {
		return 0
	}
	return senderOf(p.Prompt, proc.Named(name), p.PID, p.KnownRuns)
}

// senderOf leaves out the known runs, since each sends one prompt. One with no message reads it from its standard
// input, and so could have sent any.
func senderOf(prompt string, running []proc.Command, server int, known []int) (sender int) {
	serversParent := 0
	if i := slices.IndexFunc(running, func(c proc.Command) bool { return c.PID == server }); i >= 0 {
		serversParent = running[i].Parent
	}
	for _, c := range running {
		run, isRun := parseRun(c.Args[1:])
		if !isRun || slices.Contains(known, c.PID) || run.standalone && c.PID != serversParent {
			continue
		}
		if run.message == "" && !run.remote {
			sender = c.PID
		} else if run.message != "" && strings.HasPrefix(prompt+"\n", run.message+"\n") { // Its input and files follow.
			return c.PID
		}
	}
	return sender
}

// runLine is a command line of `opencode run`.
type runLine struct {
	// message is as the client sends it.
	message string
	// standalone means that it starts a server of its own, and remote that it names one.
	standalone, remote bool
}

func parseRun(args []string) (run runLine, isRun bool) {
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
		run.standalone = run.standalone || flag == "--standalone"
		run.remote = run.remote || flag == "--server"
	}
	if len(words) == 0 || words[0] != "run" {
		return runLine{}, false
	}
	for i, word := range words {
		if strings.Contains(word, " ") {
			words[i] = `"` + strings.ReplaceAll(word, `"`, `\"`) + `"`
		}
	}
	run.message = strings.Join(words[1:], " ")
	return run, true
}

func takesValue(flag string) bool {
	return slices.Contains([]string{
		"--session", "-s", "--model", "-m", "--agent", "--format", "--file", "-f", "--title", "--log-level", "--server",
	}, flag)
}
