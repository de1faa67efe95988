package redact

import "strings"

// notPasswords are what forms, types and schemas say about a password.
const notPasswords = "string boolean number integer object required optional hidden secret password passwd token " +
	"unknown missing invalid incorrect changed unchanged default random generated prompt inherit enabled disabled"

// isSetting is true of a line of YAML or of a config file that holds only a password's name and one word.
func (s *search) isSetting(n name, start int, v value) bool {
	const shortest = 6
	text := s.text[v.start:v.end]
	if len(text) < shortest || v.start < start || isPlaceholder(text) || isPath(text) {
		return false
	}
	name := s.text[start:dotted.skip(s.text, start)]
	before, rest := lastLine(s.behind(start, 80)), strings.TrimSpace(firstLine(s.ahead(v.end, 80)))
	if strings.Contains(before, ": {") && hasPrefix(rest, ",", "}") { // YAML on one line.
		before, rest = "", ""
	}
	if n != certain && !isOneOf(name, "pass", "pwd") || strings.Trim(before, " \t+-") != "" {
		return false
	}
	joint := strings.TrimSpace(s.text[start+len(name) : v.start])
	isWord := (lower|dash).all(text) && !strings.Contains(text, "_") || letter.all(text) && isNoise(text)
	isNameAlone := joint == "" && !isCue(name) && !isOneOf(name, "secret")
	isYAML := joint == ":" && lower.at(name, 0) || isNameAlone
	takesWord := isYAML || joint == "=" && hasPart(name, "password passwd")
	endsLine := rest == "" || hasPrefix(rest, "#")
	mayBeValue := endsLine && !isListed(text, notPasswords) && nameOf(text) == ordinary
	return mayBeValue && (takesWord && isWord || looksLikePassword(text))
}

// block masks a value of several lines, in a YAML block or in triple quotes, and reports whether there was one.
func (s *search) block(name, at int) bool {
	const longest = 16 << 10
	text := s.ahead(at, longest)
	if hasPrefix(text, `"""`, "'''") {
		body, _, _ := strings.Cut(text[3:], text[:3])
		s.lines(at+3, body, 0)
		return true
	}
	if !hasPrefix(text, "|", ">") {
		return false
	}
	head := firstLine(text)
	if strings.Trim(head[1:], "+-123456789 ") != "" {
		return false
	}
	body := min(len(text), until(text, 0, "\n")+1)
	s.lines(at+body, text[body:], len(lastLine(s.behind(name, 200)))+1)
	return true
}

// lines masks each line of the text at an index, for as long as they are indented so far.
func (s *search) lines(at int, text string, indent int) {
	for line := range strings.Lines(text) {
		start := blank.skip(line, 0)
		if indent > 0 && hasPrefix(line, "+ ", "- ") { // In a diff.
			start = blank.skip(line, 1)
		}
		content := strings.TrimSpace(line[start:])
		if content != "" && start < indent {
			return
		}
		if !isPlaceholder(content) {
			s.add(at+start, at+start+len(content))
		}
		at += len(line)
	}
}
