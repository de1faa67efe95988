package wire

import (
	"os"
	"path/filepath"

	"beckon/bridge/agent"
)

// Command describes a shell call that is about to run in workdir, which may be empty or relative to dir.
// It returns nil if there is no command.
func Command(text, dir, workdir string, route agent.Route) *agent.Command {
	if text == "" {
		return nil
	}
	command := &agent.Command{Text: text, Dir: Within(dir, workdir), Route: route}
	command.Dialog = func() *agent.Dialog {
		d := &agent.Dialog{Call: text}
		DescribeCommand(d, command.Dir, text)
		return d
	}
	return command
}

// Within returns a path that may be relative to dir.
func Within(dir, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}

// InstalledRoute is for a client that runs the command if its hook times out.
func InstalledRoute() agent.Route {
	if os.Getenv(agent.MayWaitVariable) == "" {
		return agent.NoRoute
	}
	return agent.InHook
}
