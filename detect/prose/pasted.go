package prose

import "strings"

// A shape is what the look of a prompt says of who wrote it.
type shape struct {
	// isDocument means that it has headings or markup, as a template, a plan or a pasted page has.
	isDocument bool
	// isLong means that its middle may be pasted, and first and last are then the paragraphs that were typed.
	isLong      bool
	first, last string
}

func shapeOf(prompt string) shape {
	const long, typedParagraph = 1200, 600
	prompt = strings.TrimSpace(strings.ReplaceAll(prompt, "\r", ""))
	opensAsDocument := documentOpenings.Opens(prompt)
	s := shape{isLong: len(prompt) > long}
	s.isDocument = opensAsDocument && !ourRules.HasAny(plainWords(firstLine(prompt))) ||
		s.isLong && strings.Contains(prompt, "\n#") || hasMarkup(prompt)
	if opensAsDocument {
		return s
	}
	paragraphs := strings.Split(prompt, "\n\n")
	if opening := paragraphs[0]; len(opening) <= typedParagraph && !hasMarkup(opening) {
		s.first = opening
	}
	s.last = paragraphs[len(paragraphs)-1]
	return s
}

// hasMarkup reports whether a tag opens a line. One inside a sentence is only spoken of.
func hasMarkup(text string) bool {
	for line := range strings.Lines(text) {
		if strings.HasPrefix(strings.TrimSpace(line), "<") {
			return strings.Contains(text, "</")
		}
	}
	return false
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(text, "\n")
	return line
}

// isTyped reports whether a statement is where the owner's own words are.
func (sh shape) isTyped(s Statement) bool {
	if !sh.isDocument && !sh.isLong {
		return true
	}
	return strings.Contains(sh.first, s.Text) || s.isOutspoken() && strings.Contains(sh.last, s.Text)
}

// asksIfSo reports whether a question is about the sentence before it, as "is that right?" is. "Is that clear?"
// only presses it home.
func asksIfSo(question string) bool {
	if !strings.HasSuffix(question, "?") {
		return false
	}
	words := Names(question)
	n := List("is,was,does,would,not").skip(words)
	if n == 0 || !List("that,this").HasAny(first(words[n:], 1)) {
		return verdicts.HasAny(last(words, 1)) && (len(words) <= 2 || len(words) == n+2 && words[n] == "it")
	}
	rest := words[n+1:]
	rest = rest[List("still,really,actually,even,be,sound,seem,look,a,the").skip(rest):]
	return len(rest) == 1 && !List("clear,understood").Has(rest[0]) || verdicts.opening(rest) > 0
}
