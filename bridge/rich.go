package bridge

import (
	"slices"
	"strings"
)

// Rich is text with its styles, which keep the rules of [Style].
type Rich struct {
	Text   string
	Styles []Style
}

// quoteMark starts each line that is not beckon's own, where there is no formatting.
const quoteMark = "»"

// own is beckon's own lines. They have no style, which is how the owner tells them from anyone else's.
func own(lines ...string) Rich { return Rich{Text: strings.Join(lines, "\n")} }

// literal shows text character for character.
func literal(s, language string) Rich {
	s = strings.Trim(s, "\n")
	if strings.TrimSpace(s) == "" {
		return Rich{}
	}
	return Rich{Text: s, Styles: []Style{{Kind: Block, End: len(s), Language: language}}}
}

// quoted sets off as a Quote each line that is in no Block.
func quoted(r Rich) Rich {
	var quotes []Style
	quote := func(start, end int) {
		start, end = trimLines(r.Text, start, end)
		if start < end {
			quotes = append(quotes, Style{Kind: Quote, Start: start, End: end})
		}
	}
	from := 0
	for _, style := range r.Styles {
		if style.Kind == Block {
			quote(from, style.Start)
			from = style.End
		}
	}
	quote(from, len(r.Text))
	r.Styles = append(quotes, r.Styles...)
	slices.SortStableFunc(r.Styles, func(a, b Style) int { return a.Start - b.Start })
	return r.slice(0, len(r.Text))
}

// trimLines narrows a span past the blank lines at its ends.
func trimLines(s string, start, end int) (int, int) {
	span := s[start:end]
	lead := len(span) - len(strings.TrimLeft(span, " \t\n"))
	if lead == len(span) {
		return start, start
	}
	last := len(strings.TrimRight(span, " \t\n"))
	if gap := strings.IndexByte(span[last:], '\n'); gap >= 0 {
		end = start + last + gap
	}
	return start + strings.LastIndexByte(span[:lead], '\n') + 1, end
}

// slice returns a span without the blank lines at its ends. A style that is cut goes on to the edge.
func (r Rich) slice(start, end int) Rich {
	start, end = trimLines(r.Text, start, end)
	part := Rich{Text: r.Text[start:end]}
	for _, style := range r.Styles {
		if style.Start >= end {
			break
		}
		style.Start, style.End = max(style.Start, start)-start, min(style.End, end)-start
		if style.Start < style.End {
			part.Styles = append(part.Styles, style)
		}
	}
	return part
}

// stack puts each piece that is not empty on lines of its own.
func stack(pieces ...Rich) (all Rich) {
	for _, piece := range pieces {
		if piece.Text == "" {
			continue
		}
		if all.Text != "" {
			all.Text += "\n"
		}
		for _, style := range piece.Styles {
			style.Start += len(all.Text)
			style.End += len(all.Text)
			all.Styles = append(all.Styles, style)
		}
		all.Text += piece.Text
	}
	return all
}

// plain does with marks what the styles did: it sets off foreign lines, code, and what was struck out.
func (r Rich) plain() string {
	marks, foreign := map[int]string{}, make([]bool, len(r.Text))
	for _, style := range r.Styles {
		mark := ""
		switch style.Kind {
		case Quote, Block:
			for i := style.Start; i < style.End; i++ {
				foreign[i] = true
			}
		case Code:
			mark = "`"
		case Strike:
			mark = "~~"
		}
		marks[style.Start] += mark
		marks[style.End] = mark + marks[style.End]
	}
	var out strings.Builder
	for i := range len(r.Text) {
		if foreign[i] && (i == 0 || r.Text[i-1] == '\n') {
			out.WriteString(quoteMark)
			if r.Text[i] != '\n' {
				out.WriteByte(' ')
			}
		}
		out.WriteString(marks[i])
		out.WriteByte(r.Text[i])
	}
	return out.String() + marks[len(r.Text)]
}
