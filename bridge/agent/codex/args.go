package codex

import (
	"path/filepath"
	"slices"
	"strings"
)

// isUnattended reports whether a command line runs Codex with no terminal.
func isUnattended(args []string) bool {
	program := slices.IndexFunc(args, func(arg string) bool { return strings.HasPrefix(filepath.Base(arg), "codex") })
	return slices.Contains([]string{"exec", "e", "review"}, subcommand(args[program+1:]))
}

// subcommand returns the first argument that is neither an option nor an option's value. It may also be a prompt.
func subcommand(args []string) string {
	takeValue := []string{
		"-c", "--config", "--enable", "--disable", "--remote", "--remote-auth-token-env", "--env", "-m", "--model",
		"--local-provider", "-p", "--profile", "-s", "--sandbox", "-C", "--cd", "--add-dir", "-a", "--ask-for-approval",
	}
	images := false // That option takes all arguments up to the next.
	for i := 0; i < len(args) && args[i] != "--"; i++ {
		switch arg := args[i]; {
		case strings.HasPrefix(arg, "-"):
			images = arg == "-i" || arg == "--image"
			if slices.Contains(takeValue, arg) {
				i++
			}
		case !images:
			return arg
		}
	}
	return ""
}
