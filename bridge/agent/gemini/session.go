package gemini

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"beckon/bridge/agent/install"
	"beckon/bridge/agent/internal/wire"
	"beckon/cards"
	"beckon/detect/shell"
)

// withSession returns a command's arguments with the session's id set for each
// run of beckon in it, or nil if there is none. Gemini CLI gives its commands no id.
func withSession(input json.RawMessage, session string) (args map[string]json.RawMessage) {
	if json.Unmarshal(input, &args) != nil || cards.CheckSessionID(session) != nil {
		return nil
	}
	command := wire.Text(args["command"])
	executable, _ := os.Executable() // Without it, beckon is still known by its usual name.
	if !strings.Contains(command, "beckon") && !strings.Contains(command, filepath.Base(executable)) {
		return nil
	}
	starts := runsOf(command, executable)
	if len(starts) == 0 {
		return nil
	}
	for _, at := range slices.Backward(starts) {
		command = command[:at] + sessionVariable + "=" + session + " " + command[at:]
	}
	args["command"], _ = json.Marshal(command) // A string always marshals.
	return args
}

// runsOf returns where each call of beckon starts, in order, also behind a launcher such as timeout.
func runsOf(command, executable string) (starts []int) {
	file := shell.Tree(command)
	if file == nil {
		return nil
	}
	syntax.Walk(file, func(node syntax.Node) bool {
		if call, ok := node.(*syntax.CallExpr); ok && len(call.Args) > 0 {
			words := make([]string, len(call.Args))
			for i, word := range call.Args {
				start, end := min(int(word.Pos().Offset()), len(command)), min(int(word.End().Offset()), len(command))
				words[i] = strings.Trim(command[start:end], `"'`)
			}
			launched := shell.Command{Program: filepath.Base(words[0]), Args: words[1:]}.Inner()
			if install.IsBeckon(words[0], executable) || launched.Is("beckon") {
				starts = append(starts, int(call.Args[0].Pos().Offset()))
			}
		}
		return true
	})
	slices.Sort(starts)
	return starts
}
