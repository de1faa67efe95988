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
		s.isLong && strings.Contains(prompt, "\n#") || strings.Contains(prompt, "</")
	if opensAsDocument {
		return s
	}
	paragraphs := strings.Split(prompt, "\n\n")
	if opening := paragraphs[0]; len(opening) <= typedParagraph && !strings.Contains(opening, "</") {
		s.first = opening
	}
	s.last = paragraphs[len(paragraphs)-1]
	return s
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
