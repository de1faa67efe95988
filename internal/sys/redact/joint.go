package redact

import "strings"

// A joint is what stands between a name and its value.
type joint int

const (
	unjoined joint = iota
	spaced         // name: value, name = value
	tagged         // <name>value
	spoken         // name value, name is value
	listed         // "name", "value"
	// From here on, the joint alone nearly proves that a value follows.
	tight    // name=value
	exported // NAME=value
)

// joint returns where the value begins, given where its name ends.
func (s *search) joint(end int) (int, joint) {
	i := end
	for i < len(s.text) && i < end+3 && strings.IndexByte(`\"']`, s.text[i]) >= 0 {
		i++
	}
	at := blank.skip(s.text, i)
	switch rest := s.text[at:]; {
	case hasPrefix(rest, "==", "::", "=~"):
	case at == end && hasPrefix(rest, ":-") && strings.Contains(s.behind(end, 64), "${"): // A variable's default.
		return at + 2, tight
	case at == end && hasPrefix(rest, `("`, "('"): // As in setPassword("…").
		if hasPart(s.text[dashed.back(s.text, end):end], "set with") {
			return at + 1, spaced
		}
		return at + 1, listed
	case hasPrefix(rest, ":=", "=>"):
		return blank.skip(s.text, at+2), spaced
	case at == end && hasPrefix(rest, "="):
		return at + 1, tight
	case hasPrefix(rest, "=", ":"):
		return s.pastDecoration(at + 1), spaced
	case i > end && hasPrefix(rest, ","):
		return blank.skip(s.text, at+1), listed
	case i == end && hasPrefix(rest, "string = "):
		return s.pastDecoration(at), spaced
	case at == i && hasPrefix(rest, ">"):
		return at + 1, tagged
	case i == end && at > end && hasPrefix(rest, "is ", "is: ", "to ", "BY ", "by "):
		return blank.skip(s.text, at+3), spoken
	case i == end && at > end:
		return at, spoken
	}
	return end, unjoined
}

// pastDecoration skips what can stand between a colon and its value: a type, a string's prefix, the end of bold type,
// or a line break before a quote or an item of a list.
func (s *search) pastDecoration(at int) int {
	const longestType = 24
	at = blank.skip(s.text, at)
	kind, _, isTyped := strings.Cut(firstLine(s.ahead(at, longestType)), " = ")
	switch rest := s.text[at:]; {
	case isTyped && hasPart(kind, "str string char") && !strings.ContainsAny(kind, `",`):
		return at + len(kind) + len(" = ")
	case hasPrefix(rest, `b"`, "b'", `r"`, "r'", `u"`, "u'", `@"`):
		return at + 1
	case hasPrefix(rest, "** "):
		return at + len("** ")
	case !hasPrefix(rest, "\n", "\r\n"):
	case hasPrefix(s.text[s.pastBreak(at):], "- "):
		return s.pastBreak(at) + len("- ")
	case at >= 2 && s.text[at-2] == '"' && hasPrefix(s.text[s.pastBreak(at):], `"`):
		return s.pastBreak(at)
	}
	return at
}

// pastBreak returns the first word of the next line, given the end of this one.
func (s *search) pastBreak(at int) int { return blank.skip(s.text, until(s.text, at, "\n")+1) }
