package prose

import (
	"slices"
	"strings"
	"unicode"
)

// A passage is a paragraph, an item of a list, a row of a table or a line of code, in a file of instructions.
type passage struct {
	text string
	// line counts from 1. wraps has, for each further line, how many of the words come before it.
	line   int
	wraps  []int
	isCode bool
	// heading is that of its section. leadIn is the paragraph or the item that introduces its list or its code.
	heading, leadIn string
	isListed        bool
	// isAfterword means that its section has had a list or code already, and then gone on in prose.
	isAfterword bool
}

// passageReader takes Markdown a line at a time. Unlike a prompt, such a file is wrapped anywhere.
type passageReader struct {
	passages        []passage
	heading, leadIn string
	// parent is the latest item at the margin, which introduces what is indented under it.
	parent string
	// fence is what opened the block of code that the reader is in.
	fence string
	// goesOn means that the next line may continue the last passage.
	goesOn bool
	// hasBlock means that the section has had a list or code.
	hasBlock, inAfterword bool
}

func passagesOf(markdown string) []passage {
	plain := strings.NewReplacer("\r\n", "\n", "\r", "\n", "\ufeff", "", "\u200b", "", "\u00a0", " ", "’", "'")
	var r passageReader
	for i, line := range strings.Split(withoutComments(plain.Replace(markdown)), "\n") {
		r.take(i+1, line)
	}
	return r.passages
}

// withoutComments keeps the lines' numbers.
func withoutComments(markdown string) string {
	var kept strings.Builder
	for {
		before, rest, _ := strings.Cut(markdown, "<!--")
		comment, after, isClosed := strings.Cut(rest, "-->")
		if !isClosed {
			return kept.String() + markdown
		}
		kept.WriteString(before + strings.Repeat("\n", strings.Count(comment, "\n")))
		markdown = after
	}
}

func (r *passageReader) take(number int, line string) {
	const longest = 2000
	text := strings.TrimSpace(line)
	isIndented := strings.HasPrefix(line, "  ") || strings.HasPrefix(line, "\t")
	if r.fence != "" {
		r.takeFenced(number, text)
		return
	}
	text = strings.TrimLeft(text, "> ")
	goesOn := r.goesOn
	r.goesOn = false
	switch item := TrimBullet(strings.Replace(text, "\t", " ", 1)); {
	case text == "" || len(text) > longest:
	case fences.Opens(text) && strings.Count(text, text[:3]) == 1:
		r.fence = text[:3]
		r.introduce(isIndented)
	case text[0] == '#':
		r.beginSection(strings.Trim(text, "# "))
	case strings.Trim(text, "=-") == "":
		if goesOn && !r.last().isListed { // It underlines a heading.
			r.beginSection(r.last().text)
		}
	case item != strings.Replace(text, "\t", " ", 1) || text[0] == '|':
		r.takeItem(number, item, isIndented)
	case goesOn && len(r.last().text) < longest:
		r.last().wraps = append(r.last().wraps, len(strings.Fields(r.last().text)))
		r.last().text += " " + text
		r.goesOn = true
	case strings.HasPrefix(line, "    ") || strings.HasPrefix(line, "\t"):
		r.introduce(true)
		r.add(passage{text: text, line: number, isCode: true})
	default:
		r.leadIn, r.parent, r.inAfterword = "", "", r.hasBlock
		r.add(passage{text: text, line: number})
		r.goesOn = true
	}
}

func (r *passageReader) takeFenced(number int, text string) {
	switch {
	case strings.HasPrefix(text, r.fence):
		r.fence = ""
	case text != "":
		r.add(passage{text: text, line: number, isCode: true})
	}
}

func (r *passageReader) takeItem(number int, item string, isIndented bool) {
	r.introduce(isIndented)
	if !isIndented {
		r.parent = ""
	}
	item = strings.TrimPrefix(strings.TrimPrefix(item, "[ ] "), "[x] ")
	r.add(passage{text: item, line: number, isListed: true})
	r.goesOn = !strings.HasPrefix(item, "|")
}

// introduce takes the last passage for the lead-in of the list or the code that begins here.
func (r *passageReader) introduce(isIndented bool) {
	if len(r.passages) == 0 || r.last().heading != r.heading || r.last().isCode {
		return
	}
	switch last := r.last(); {
	case !last.isListed:
		r.leadIn = last.text
	case r.parent == "" && (isIndented || r.fence != ""):
		r.parent = last.text
	}
}

func (r *passageReader) beginSection(heading string) {
	*r = passageReader{passages: r.passages, heading: heading}
}

func (r *passageReader) add(p passage) {
	p.heading, p.leadIn = r.heading, strings.TrimSpace(r.leadIn+" "+r.parent)
	p.isAfterword = r.inAfterword
	r.hasBlock = r.hasBlock || p.isCode || p.isListed
	r.passages = append(r.passages, p)
}

func (r *passageReader) last() *passage { return &r.passages[len(r.passages)-1] }

// lineAfter returns the line of the word that follows so many.
func (p passage) lineAfter(words int) int {
	further, _ := slices.BinarySearch(p.wraps, words+1)
	return p.line + further
}

// sentences leaves out the marks of emphasis, but not the stars of a glob.
func (p passage) sentences() []string { return splitSentences(withoutEmphasis(p.text)) }

func withoutEmphasis(text string) string {
	parts := strings.Split(text, "`")
	for i := 0; i < len(parts); i += 2 {
		parts[i] = strings.NewReplacer("/**", "/**", "**/", "**/", "**", "", "__", "").Replace(parts[i])
	}
	return strings.Join(parts, "`")
}

// codeSpans returns what a text has between backticks, and the text without it.
func codeSpans(text string) (spans []string, rest string) {
	for i, part := range strings.Split(text, "`") {
		if i%2 == 0 {
			rest += part + " "
		} else {
			spans = append(spans, strings.TrimFunc(part, unicode.IsSpace))
		}
	}
	return spans, rest
}
