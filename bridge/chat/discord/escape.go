package discord

import "strings"

const (
	zeroWidth = "\u200b"
	digits    = "0123456789"
)

// escape makes Discord, which has no plain mode, show text as it is. It touches only
// what could be markup, since a backslash counts against the limit and hides words from a search.
// The characters in always are escaped wherever they stand.
func escape(s, always string) string {
	var out strings.Builder
	out.Grow(len(s))
	for line := range strings.Lines(s) {
		block := blockMarker(line)
		for i := range len(line) {
			if i == block || strings.IndexByte(always, line[i]) >= 0 || isInlineMarker(line[:i], line[i], line[i+1:]) {
				out.WriteByte('\\')
			}
			out.WriteByte(line[i])
			// Discord finds these two mentions even after a backslash.
			if line[i] == '@' && (strings.HasPrefix(line[i+1:], "everyone") || strings.HasPrefix(line[i+1:], "here")) {
				out.WriteString(zeroWidth)
			}
		}
	}
	return out.String()
}

// blockMarker returns the place of the character that would make the line a heading, quotation or list, or -1.
func blockMarker(line string) int {
	rest := strings.TrimLeft(line, " \t")
	indent, word := len(line)-len(rest), rest
	if end := strings.IndexAny(rest, " \t\r\n"); end >= 0 {
		word = rest[:end]
	}
	switch word {
	case "#", "##", "###", "-#", "-", ">", ">>>":
		return indent
	}
	if len(word) > 1 && strings.TrimLeft(word, digits) == "." { // A list would be numbered anew.
		return indent + len(word) - 1
	}
	return -1
}

func isInlineMarker(before string, c byte, after string) bool {
	switch c {
	case '*', '`':
		return true
	case '\\':
		return after == "" || !isAlphanumeric(after[0])
	case '_': // One inside a word cannot end italics.
		return before == "" || after == "" || !isAlphanumeric(before[len(before)-1]) || !isAlphanumeric(after[0])
	case '~', '|':
		return strings.HasSuffix(before, string(c)) || strings.HasPrefix(after, string(c))
	case '(':
		return strings.HasSuffix(before, "]")
	case '<':
		return opensTag(after)
	case ':':
		return strings.HasPrefix(after, "//") || opensEmoji(after)
	case '.': // Discord's own addresses, invitations among them, are links even without a scheme.
		return after != "" && isAlphanumeric(after[0]) && (endsIn(before, "discord") || endsIn(before, "discordapp"))
	}
	return false
}

// opensTag spots a mention, timestamp, custom emoji, link, mail address or phone number in angle brackets.
func opensTag(after string) bool {
	end := strings.IndexAny(after, "<>")
	isClosed := end > 0 && after[end] == '>'
	return isClosed && (after[0] == '#' || after[0] == '+' || strings.ContainsAny(after[:end], ":@"))
}

// opensEmoji spots a name such as the one in "main.go:100:5", and leaves times of day alone.
func opensEmoji(after string) bool {
	rest := strings.TrimLeft(after, "abcdefghijklmnopqrstuvwxyz_+-"+digits)
	name := after[:len(after)-len(rest)]
	return strings.HasPrefix(rest, ":") && (strings.Trim(name, digits) != "" || name == "100" || name == "1234")
}

func endsIn(s, word string) bool { return strings.EqualFold(s[max(len(s)-len(word), 0):], word) }

func isAlphanumeric(c byte) bool {
	isLetter := 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z'
	return isLetter || '0' <= c && c <= '9'
}
