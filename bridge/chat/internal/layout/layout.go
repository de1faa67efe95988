// Package layout flattens a message's styles into paragraphs and runs, from which each platform builds its own
// formatting. A style that breaks the rules of bridge.Style may be lost here, but no text ever is.
package layout

import (
	"strings"
	"unicode/utf8"

	"beckon/bridge"
)

// Look is a set of the styles that lie within a line.
type Look uint8

// The looks. Code goes with no other, since neither Telegram nor Discord can nest it safely.
const (
	Bold Look = 1 << iota
	Italic
	Strike
	Code
)

// Has reports whether the set includes the other.
func (l Look) Has(other Look) bool { return l&other != 0 }

// Run is a stretch of text with one look.
type Run struct {
	Text string
	Look Look
}

// Paragraph is whole lines. Joined by line breaks, a message's paragraphs are its text.
type Paragraph struct {
	// Kind is bridge.Block, bridge.Quote or empty.
	Kind     bridge.StyleKind
	Language string
	Text     string
	// Runs make up Text. Those of a block have no look.
	Runs []Run
}

// Paragraphs lays a message out.
func Paragraphs(m bridge.Message) []Paragraph {
	looks := looksOf(m)
	var all []Paragraph
	add := func(p Paragraph, start, end int) {
		if p.Kind == bridge.Block {
			clear(looks[start:end])
		}
		p.Text = m.Text[start:end]
		p.Runs = runs(p.Text, looks[start:end])
		all = append(all, p)
	}
	next := 0
	for _, s := range m.Styles {
		if s.Kind != bridge.Block && s.Kind != bridge.Quote || !isWithin(s, m.Text) {
			continue
		}
		start, end := wholeLines(m.Text, s)
		if start < next || strings.TrimSpace(m.Text[start:end]) == "" {
			continue
		}
		if start > next {
			add(Paragraph{}, next, start-1)
		}
		add(Paragraph{Kind: s.Kind, Language: language(s)}, start, end)
		next = end + 1
	}
	if next <= len(m.Text) {
		add(Paragraph{}, next, len(m.Text))
	}
	return all
}

func looksOf(m bridge.Message) []Look {
	named := map[bridge.StyleKind]Look{
		bridge.Bold: Bold, bridge.Italic: Italic, bridge.Strike: Strike, bridge.Code: Code,
	}
	looks := make([]Look, len(m.Text))
	for _, s := range m.Styles {
		look := named[s.Kind]
		if look == 0 || !isWithin(s, m.Text) {
			continue
		}
		for i := s.Start; i < s.End; i++ {
			looks[i] |= look
			if looks[i].Has(Code) {
				looks[i] = Code
			}
		}
	}
	return looks
}

func isWithin(s bridge.Style, text string) bool {
	if s.Start < 0 || s.Start >= s.End || s.End > len(text) {
		return false
	}
	return utf8.RuneStart(text[s.Start]) && (s.End == len(text) || utf8.RuneStart(text[s.End]))
}

// wholeLines leaves out the line break that ends the last of them.
func wholeLines(text string, s bridge.Style) (start, end int) {
	start = strings.LastIndexByte(text[:s.Start], '\n') + 1
	rest, _, _ := strings.Cut(text[s.End-1:], "\n")
	return start, s.End - 1 + len(rest)
}

func language(s bridge.Style) string {
	const longest, allowed = 20, "abcdefghijklmnopqrstuvwxyz0123456789"
	name := strings.ToLower(s.Language)
	if s.Kind != bridge.Block || len(name) > longest || strings.Trim(name, allowed) != "" {
		return ""
	}
	return name
}

func runs(text string, looks []Look) []Run {
	var all []Run
	start := 0
	for end := 1; end <= len(text); end++ {
		if end == len(text) || looks[end] != looks[start] {
			all = append(all, Run{text[start:end], looks[start]})
			start = end
		}
	}
	return all
}
