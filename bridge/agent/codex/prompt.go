package codex

import "strings"

// asTyped leaves out what the desktop app and editors put before the owner's words, such as open files.
func asTyped(prompt string) string {
	if _, request, found := strings.Cut(prompt, "\n## My request for Codex:\n"); found {
		return strings.TrimSpace(request)
	}
	return prompt
}

// isDelegated reports whether another of Codex's sessions wrote the prompt.
func isDelegated(prompt string) bool { return strings.HasPrefix(prompt, "<codex_delegation>") }
