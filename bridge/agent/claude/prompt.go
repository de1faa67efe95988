package claude

import (
	"strings"

	"beckon/bridge/agent/transcript"
)

// blockedPrompt follows a prompt that a hook kept from the model.
const blockedPrompt = "Operation stopped by hook:"

// isClients reports whether a prompt bears the mark of one from the client or another agent, and not from a person.
func isClients(prompt string) bool {
	return transcript.HasAnyPrefix(strings.TrimSpace(prompt),
		"<task-notification>", "<agent-notification>", `{"task_id":`, "<teammate-message", "<ci-monitor-event>",
		"<scheduled-task ", "<command-name>", "<local-command-", "<bash-", blockedPrompt, "Stop hook feedback:",
		"This session is being continued from a previous conversation", limitReset)
}

// isHandedPlan reports whether a prompt is the one that the client writes when the owner approves a plan and clears
// the context. It sets the task, but its words are the model's.
func isHandedPlan(prompt string) bool {
	return strings.HasPrefix(prompt, "Implement the following plan:\n\n") &&
		strings.Contains(prompt, "before exiting plan mode")
}

// asTyped returns a user's message without what the client put in it, or nothing if the client wrote it all.
func asTyped(message string) string {
	text := transcript.Without(message,
		"system-reminder", "ide_opened_file", "ide_selection", "user-prompt-submit-hook")
	switch {
	case strings.HasPrefix(text, "<command-message>"): // It prompts the model. The client's own begin with their name.
		name := "/" + strings.TrimPrefix(inside(text, "command-name"), "/")
		return strings.TrimSpace(name + " " + inside(text, "command-args"))
	case strings.HasPrefix(text, "<create-pr-command>"): // A button of the desktop app, already expanded.
		return "/create-pr"
	case isClients(text):
		return ""
	}
	return text
}

func inside(s, tag string) string {
	_, s, _ = strings.Cut(s, "<"+tag+">")
	s, _, _ = strings.Cut(s, "</"+tag+">")
	return s
}
