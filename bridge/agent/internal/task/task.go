// Package task finds the words of the task in a prompt.
package task

import (
	"cmp"
	"regexp"
	"strings"
	"sync"

	"beckon/bridge/agent/internal/markup"
	"beckon/internal/sys/text"
)

// Readable returns the start of a prompt without what a client or a template wrapped it in.
// It leaves each line's words as they are, so that `memory forget` finds them.
func Readable(prompt string, mask func(string) string) string {
	const searched, kept = 64_000, 3000
	prompt = text.Clip(prompt, searched)
	if strings.Contains(prompt, "<") || strings.Contains(prompt, " #") {
		prompt = wrappers().ReplaceAllString(prompt, "\n")
	}
	// Masked first, since a secret may be known by the lines around it.
	return withoutScaffolding(mask(text.Clip(strings.TrimSpace(prompt), kept)))
}

// wrappers matches comments, what a client adds to a prompt, and the marks around and in place of a paste.
var wrappers = sync.OnceValue(func() *regexp.Regexp {
	const added = `(?:system-reminder|ide_\w+|\w+_context|user_instructions|command-message)`
	return regexp.MustCompile(`(?s)<!--.*?-->|<` + added + `\b[^>]*>.*?</` + added + `>|` +
		`</?(?:pasted_content|details|summary|` + markup.ClientTags + `)(?:\s[^>]*)?>|` +
		`\[(?:Pasted text|Image) #\d+[^\]]*\]`)
})

// withoutScaffolding keeps Markdown's prose and its title. Headings, ticked boxes and code do only if there is none.
func withoutScaffolding(markdown string) string {
	var prose, rest []string
	fenced := false
	for line := range strings.Lines(markdown) {
		line = strings.TrimSpace(line)
		if strings.HasPrefix(line, "```") && strings.Count(line, "```") == 1 || strings.HasPrefix(line, "~~~") {
			fenced = !fenced
			continue
		}
		words, scaffold := unmarked(line)
		switch {
		case strings.Trim(words, "-=*_|:#> ") == "", words == "_No response_":
		case fenced || scaffold:
			rest = append(rest, words)
		default:
			prose = append(prose, words)
		}
	}
	return cmp.Or(strings.Join(prose, "\n"), strings.Join(rest, "\n"))
}

// unmarked takes the marks off the start of a line, and reports whether it is a heading or a ticked box.
func unmarked(line string) (words string, scaffold bool) {
	for {
		mark, after, _ := strings.Cut(line, " ")
		switch {
		case after == "":
		case mark == "[x]" || mark == "[X]" || len(mark) > 1 && strings.Trim(mark, "#") == "":
			line, scaffold = strings.TrimSpace(after), true
			continue
		case len(mark) == 1 && strings.Contains("#>-*+", mark):
			line = strings.TrimSpace(after)
			continue
		}
		bold := strings.HasPrefix(line, "**") && strings.HasSuffix(strings.TrimSuffix(line, ":"), "**")
		if bold && strings.Count(line, "**") == 2 {
			return strings.ReplaceAll(line, "**", ""), true
		}
		return strings.TrimPrefix(line, "[ ] "), scaffold
	}
}
