package fakechat

import (
	"regexp"
	"strings"
	"sync"
)

// dcRender returns what a client would show, or else the first thing that it would act on other than formatting.
func dcRender(content string) (shown string, spans []Span, markup string) {
	r := &dcRenderer{}
	r.bare.WriteByte('\n')
	r.render(content, true)
	bare := r.bare.String()
	for _, rule := range dcMarkup() {
		r.note(rule.FindString(bare))
	}
	return r.shown.String(), r.spans, r.markup
}

// A dcRenderer reads as Discord's parser does: from the left, and to a marker's end whatever lies between.
type dcRenderer struct {
	shown strings.Builder
	spans []Span
	// bare is the text that is neither escaped nor in code, with a NUL for each gap.
	bare   strings.Builder
	markup string
}

func (r *dcRenderer) note(markup string) {
	if r.markup == "" {
		r.markup = markup
	}
}

func (r *dcRenderer) render(s string, mayQuote bool) {
	for i := 0; i < len(s); {
		startsLine := i == 0 || s[i-1] == '\n'
		if mayQuote && startsLine && strings.HasPrefix(s[i:], "> ") {
			i += r.quote(s[i:])
		} else {
			i += r.step(s[i:])
		}
	}
}

// step reads one thing from the start of s, and returns its length.
func (r *dcRenderer) step(s string) int {
	const zeroWidth = "\u200b"
	switch {
	case strings.HasPrefix(s, zeroWidth):
		r.bare.WriteByte(0)
		return len(zeroWidth)
	case strings.HasPrefix(s, "@everyone"), strings.HasPrefix(s, "@here"):
		r.note(s)
	case s[0] == '\\' && dcRules().escape.MatchString(s) && !strings.HasPrefix(s[1:], "@"):
		r.shown.WriteByte(s[1])
		r.bare.WriteByte(0)
		return 2
	case s[0] == '[' || s[0] == '_' || s[0] == '<':
		r.note(dcRules().reaching.FindString(s))
	case s[0] == '`':
		if kind, language, code, length := dcCode(s); length > 0 {
			r.span(kind, language, func() { r.shown.WriteString(strings.ReplaceAll(code, zeroWidth, "")) })
			return length
		}
	case s[0] == '*' || s[0] == '~':
		if kind, inside, length := dcEmphasis(s); length > 0 {
			r.span(kind, "", func() { r.render(inside, false) })
			return length
		}
	}
	r.shown.WriteByte(s[0])
	r.bare.WriteByte(s[0])
	return 1
}

func (r *dcRenderer) span(kind, language string, write func()) {
	i := len(r.spans)
	r.spans = append(r.spans, Span{Kind: kind, Start: r.shown.Len(), Language: language})
	r.bare.WriteByte(0)
	write()
	r.bare.WriteByte(0)
	r.spans[i].End = r.shown.Len()
}

func (r *dcRenderer) quote(s string) (length int) {
	quoted := dcRules().quote.FindString(s)
	r.span("quote", "", func() {
		r.bare.WriteByte('\n')
		r.render(strings.ReplaceAll(quoted[2:], "\n> ", "\n"), false)
	})
	return len(quoted)
}

func dcCode(s string) (kind, language, code string, length int) {
	if match := dcRules().block.FindStringSubmatch(s); match != nil {
		return "block", match[1], match[2], len(match[0])
	}
	inside := strings.TrimLeft(s, "`")
	ticks := s[:len(s)-len(inside)]
	for i := 1; i < len(inside); i++ {
		if inside[i-1] != '`' && dcCloses(inside[i:], ticks) {
			return "code", "", inside[:i], i + 2*len(ticks)
		}
	}
	return "", "", "", 0
}

func dcCloses(s, marker string) bool {
	return strings.HasPrefix(s, marker) && !strings.HasPrefix(s[len(marker):], marker[:1])
}

// dcEmphasis takes the longer of italic and bold, and italic if they are equal.
func dcEmphasis(s string) (kind, inside string, length int) {
	if match := dcRules().strike.FindStringSubmatch(s); match != nil {
		return "strike", match[1], len(match[0])
	}
	italic, bold := dcStarred(s, "*"), dcStarred(s, "**")
	switch {
	case bold > italic:
		return "bold", s[2 : bold-2], bold
	case italic > 0:
		return "italic", s[1 : italic-1], italic
	}
	return "", "", 0
}

// dcStarred returns the length of what the stars enclose, with them, or 0.
func dcStarred(s, stars string) int {
	isItalic := stars == "*"
	if !strings.HasPrefix(s, stars) || isItalic && strings.HasPrefix(s, "* ") {
		return 0
	}
	for i := len(stars); i < len(s); i++ {
		switch {
		case i > len(stars) && dcCloses(s[i:], stars) && (!isItalic || s[i-1] != ' '):
			return i + len(stars)
		case s[i] == '\\', isItalic && strings.HasPrefix(s[i:], "**"):
			i++
		case isItalic && s[i] == '*':
			return 0
		}
	}
	return 0
}

type dcSyntax struct {
	escape, quote, block, strike *regexp.Regexp
	// reaching is markup whose end Discord would find even inside code.
	reaching *regexp.Regexp
}

var dcRules = sync.OnceValue(func() dcSyntax {
	return dcSyntax{
		escape:   regexp.MustCompile(`^\\[^0-9A-Za-z\s]`),
		quote:    regexp.MustCompile(`^> .*(?:\n> .*)*`),
		block:    regexp.MustCompile("^```(?:([a-z0-9_+.#-]+)\n)?\n*([^\n](?s:.*?))\n*```"),
		strike:   regexp.MustCompile(`^~~((?s:.+?))~~`),
		reaching: regexp.MustCompile(`^(?:\[[^\]]*\]\(|_(?:\\(?s:.)|[^\\_])+_\b|<\w+:/[^\s<>]+>)`),
	}
})

// Each of these starts with a literal, which makes it far faster than one pattern for all.
var dcMarkup = sync.OnceValue(func() (rules []*regexp.Regexp) {
	for _, pattern := range []string{
		`\*(?s:.+)\*`, "`(?s:.+)`", `_[^_]+_\b`, `__(?s:.+)__`, `~~(?s:.+)~~`, `\|\|(?s:.+)\|\|`,
		`\n *(?:#{1,3}|-#|[-*>]|>>>|\d+\.) `,
		`\[(?s:.*)\]\(`, `://`, `discord(?:app)?\.\w+/`,
		`<(?:@[!&]?\d+|#\d+|t:\d+(?::\w)?|a?:\w+:\d+|/[\w -]+:\d+|id:\w+|\w+:/[^\s<>]+)>`,
		`:(?:[a-z][a-z0-9_]*|[+-]1|100|1234):`,
	} {
		rules = append(rules, regexp.MustCompile(pattern))
	}
	return rules
})
