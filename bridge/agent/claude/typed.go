package claude

import (
	"slices"
	"strings"
)

// Typed reports whether a prompt is a person's, and bears none of the marks of one from the client or another agent.
func Typed(prompt string) bool {
	marks := []string{
		"<task-notification>", "<command-name>", "<local-command-", "<bash-", "<teammate-message",
		"Stop hook feedback:", "This session is being continued from a previous conversation",
	}
	return !slices.ContainsFunc(marks, func(mark string) bool { return strings.HasPrefix(strings.TrimSpace(prompt), mark) })
}
