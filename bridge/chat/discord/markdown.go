package discord

import (
	"strings"
	"unicode"

	"beckon/bridge"
	"beckon/bridge/chat/internal/layout"
)

const fence = "```"

// markdown writes a message with its styles, and with all else escaped. No marker spans a line or holds code,
// since Discord looks for a marker's end without regard to what lies between.
func markdown(m bridge.Message) string {
	if len(m.Styles) == 0 {
		return escape(m.Text, "")
	}
	paragraphs := layout.Paragraphs(m)
	openers := riskyOpeners(paragraphs)
	var parts []string
	for _, p := range paragraphs {
		switch p.Kind {
		case bridge.Block:
			parts = append(parts, fence+p.Language+"\n"+withoutFences(p.Text)+"\n"+fence)
		case bridge.Quote:
			for line := range strings.SplitSeq(inline(p.Runs, openers), "\n") {
				parts = append(parts, "> "+notBlank(line))
			}
		default:
			parts = append(parts, inline(p.Runs, openers))
		}
	}
	return strings.Join(parts, "\n")
}

// riskyOpeners returns the characters that could begin markup which ends inside code, where nothing can be escaped.
func riskyOpeners(paragraphs []layout.Paragraph) string {
	var code strings.Builder
	for _, p := range paragraphs {
		for _, run := range p.Runs {
			if p.Kind == bridge.Block || run.Look == layout.Code {
				code.WriteString(run.Text)
			}
		}
	}
	openers := "<"
	if strings.Contains(code.String(), "]") {
		openers += "["
	}
	if strings.Contains(code.String(), "_") {
		openers += "_"
	}
	return openers
}

// withoutFences breaks up each run of backticks that would end a block.
func withoutFences(code string) string {
	for strings.Contains(code, fence) {
		code = strings.ReplaceAll(code, fence, "``"+zeroWidth+"`")
	}
	return code
}

func inline(runs []layout.Run, openers string) string {
	var out strings.Builder
	for _, run := range runs {
		for line := range strings.Lines(run.Text) {
			written := styled(line, run.Look, openers)
			if endsInMarker(out.String()) && strings.ContainsAny(written[:1], markers) {
				out.WriteString(zeroWidth)
			}
			out.WriteString(written)
		}
	}
	return out.String()
}

// markers are the characters that mean something else when two of them touch.
const markers = "*~`|"

func endsInMarker(s string) bool { return s != "" && strings.ContainsAny(s[len(s)-1:], markers) }

// styled keeps white space outside the markers, where Discord wants it.
func styled(line string, look layout.Look, openers string) string {
	words := strings.TrimSpace(line)
	if look == 0 || words == "" {
		return escape(line, openers)
	}
	start := len(line) - len(strings.TrimLeftFunc(line, unicode.IsSpace))
	before, after := line[:start], line[start+len(words):]
	if look == layout.Code {
		return before + inlineCode(words) + after
	}
	words = escape(words, openers)
	if look.Has(layout.Strike) {
		words = "~~" + apartFromTildes(words) + "~~"
	}
	if look.Has(layout.Bold) {
		words = "**" + words + "**"
	}
	if look.Has(layout.Italic) {
		words = "*" + words + "*"
	}
	return before + words + after
}

func apartFromTildes(words string) string {
	if strings.HasPrefix(words, "~") {
		words = zeroWidth + words
	}
	if strings.HasSuffix(words, "~") {
		words += zeroWidth
	}
	return words
}

func inlineCode(code string) string {
	if !strings.Contains(code, "`") {
		return "`" + code + "`"
	}
	return "``" + strings.ReplaceAll(code, "`", zeroWidth+"`"+zeroWidth) + "``"
}

// plainText undoes markdown, for a message of the bot's own that is read back.
func plainText(content string) string {
	var lines []string
	inBlock := false
	for line := range strings.SplitSeq(content, "\n") {
		switch {
		case strings.HasPrefix(line, fence):
			inBlock = !inBlock
		case inBlock:
			lines = append(lines, line)
		default:
			lines = append(lines, plainLine(strings.TrimPrefix(line, "> ")))
		}
	}
	return strings.ReplaceAll(strings.Join(lines, "\n"), zeroWidth, "")
}

func plainLine(rest string) string {
	var out strings.Builder
	for rest != "" {
		switch {
		case rest[0] == '\\' && len(rest) > 1 && !isAlphanumeric(rest[1]):
			out.WriteByte(rest[1])
			rest = rest[2:]
		case rest[0] == '`':
			inside := strings.TrimLeft(rest, "`")
			code, after, _ := strings.Cut(inside, rest[:len(rest)-len(inside)])
			out.WriteString(code)
			rest = after
		case rest[0] == '*':
			rest = rest[1:]
		case strings.HasPrefix(rest, "~~"):
			rest = rest[2:]
		default:
			out.WriteByte(rest[0])
			rest = rest[1:]
		}
	}
	return out.String()
}
