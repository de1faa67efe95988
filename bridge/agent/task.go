package agent

import (
	"cmp"
	"regexp"
	"strings"
	"sync"

	"beckon/cards"
	"beckon/detect/prose"
	"beckon/internal/sys/proc"
	"beckon/internal/sys/text"
)

// attend records the session. A prompt becomes its task, unless it only says to go on, or answers a question.
func (v *visit) attend(tx *cards.Tx, prompt string) {
	const shortAnswer = 5 // In words.
	origin := v.origin()
	task := v.readable(prompt)
	answers := v.state.Asked && len(strings.Fields(task)) <= shortAnswer
	if known, _ := tx.Session(v.in.Session); known.Origin.Task == "" || !answers && prose.NamesTask(task) {
		origin.Task = task
	}
	tx.Attend(origin, proc.Find(v.in.PID), v.in.Unattended)
}

// attendByMail is attend for a prompt that nobody typed. A message of the owner's that starts the turn can be its task.
func (v *visit) attendByMail(tx *cards.Tx, midTurn bool) {
	v.attend(tx, "")
	if v.in.Moment != Woken || midTurn {
		return
	}
	for _, l := range tx.Mailbox(v.in.Session) {
		if l.Card.Kind != cards.Notice || l.Card.Asks || !prose.NamesTask(l.Text) {
			continue
		}
		v.attend(tx, l.Text)
		if isReceipt := l.Card.Solicited && l.Card.Summary == ""; isReceipt {
			tx.RenewTask(l.Card.ID)
		}
	}
}

// readable returns the start of a prompt without what a client or a template wrapped it in.
// It leaves each line's words as they are, so that `memory forget` finds them.
func (v *visit) readable(prompt string) string {
	const searched, kept = 64_000, 3000
	prompt = text.Clip(prompt, searched)
	if strings.Contains(prompt, "<") || strings.Contains(prompt, " #") {
		prompt = wrappers().ReplaceAllString(prompt, "\n")
	}
	// Masked first, since a secret may be known by the lines around it.
	return withoutScaffolding(v.mask(text.Clip(strings.TrimSpace(prompt), kept)))
}

// wrappers matches comments, what a client adds to a prompt, and the marks around and in place of a paste.
var wrappers = sync.OnceValue(func() *regexp.Regexp {
	const added = `(?:system-reminder|ide_\w+|\w+_context|user_instructions|command-message)`
	return regexp.MustCompile(`(?s)<!--.*?-->|<` + added + `\b[^>]*>.*?</` + added + `>|` +
		`</?(?:pasted_content|details|summary|` + clientTags + `)(?:\s[^>]*)?>|\[(?:Pasted text|Image) #\d+[^\]]*\]`)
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
