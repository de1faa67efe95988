package redact

import (
	"slices"
	"strings"
	"unicode"
)

// MaskValues keeps only the names of the keys in a file that is meant for secrets, or in a part of one.
// It reads env, ini, YAML, JSON, HCL and netrc, and masks whole any line that it cannot read.
// Each line of the content gives one line.
func MaskValues(content string) string {
	var out strings.Builder
	var open openValue
	for line := range strings.Lines(strings.TrimPrefix(content, "\uFEFF")) {
		body := strings.TrimSpace(line)
		if body != "" {
			indent := line[:len(line)-len(strings.TrimLeft(line, " \t"))]
			out.WriteString(indent)
			out.WriteString(open.maskLine(len(indent), body))
		}
		if strings.HasSuffix(line, "\n") {
			out.WriteByte('\n')
		}
	}
	return out.String()
}

// An openValue says which of the coming lines belong to the last value, however much they look like keys.
type openValue struct {
	until  string // the quote, or the word that ends a here-document or a key
	joined bool   // the last line ended in a backslash
	deeper int    // lines that are indented at least this far; 0 for none
}

func (o *openValue) maskLine(indent int, line string) string {
	if o.takes(indent, line) {
		return Masked
	}
	*o = openValue{}
	item := line[:len(line)-len(afterDashes(line))]
	line = line[len(item):]
	switch {
	case line == "---" || isFileSection(line):
		return item + line
	case line[0] == '#':
		return item + "# " + Masked
	case strings.Contains("{}[]", line[:1]):
		return item + maskFlow(line)
	case isNetrcWord(strings.Fields(line)[0]) && !strings.ContainsAny(line, "=:"):
		return item + maskNetrc(line)
	}
	key, value := cutKey(line)
	if value == "" || strings.Trim(value, "{}[], ") == "" {
		return item + key + value
	}
	o.start(value)
	if key != "" {
		o.deeper = indent + len(item) + 1
	} else if item != "" {
		o.deeper = indent + 1
	}
	if strings.HasPrefix(key, `"`) && strings.HasPrefix(value, "{") {
		return item + key + maskFlow(value)
	}
	return item + key + Masked
}

func (o *openValue) takes(indent int, line string) bool {
	taken := o.until != "" || o.joined || o.deeper > 0 && indent >= o.deeper
	if o.until != "" && hasUnescaped(line, o.until) {
		o.until = ""
	}
	o.joined = strings.HasSuffix(line, `\`)
	return taken
}

func (o *openValue) start(value string) {
	o.joined = strings.HasSuffix(value, `\`)
	for _, quote := range []string{`"""`, "'''", `"`, "'", "`"} {
		if rest, quoted := strings.CutPrefix(value, quote); quoted {
			if !hasUnescaped(rest, quote) {
				o.until = quote
			}
			return
		}
	}
	if word, found := strings.CutPrefix(value, "<<"); found {
		o.until = strings.Trim(word, `-~"' `)
	} else if strings.Contains(value, "-----BEGIN") && !strings.Contains(value, "-----END") {
		o.until = "-----END"
	}
}

func hasUnescaped(text, mark string) bool {
	text = strings.ReplaceAll(text, `\\`, "")
	return strings.Contains(strings.ReplaceAll(text, `\`+mark[:1], ""), mark)
}

// afterDashes skips what starts an item of a YAML list.
func afterDashes(line string) string {
	for strings.HasPrefix(line, "- ") {
		line = strings.TrimSpace(line[2:])
	}
	return line
}

// cutKey returns the key with what joins it to its value. A line without a key is all value.
func cutKey(line string) (key, value string) {
	rest := strings.TrimPrefix(line, "export ")
	joint := strings.IndexAny(rest, "=:")
	if joint < 0 {
		return "", line
	}
	written, after := strings.TrimSpace(rest[:joint]), rest[joint+1:]
	name := strings.Trim(written, `"'`)
	value = strings.TrimLeft(after, " \t")

	isQuoted := len(written) == len(name)+2
	isFields := rest[joint] == ':' && !isQuoted && after != "" && value == after // As in host:port:user:password.
	endsAtEquals := rest[joint] == '=' && strings.Trim(after, `="',`) == ""
	mayBeBase64 := strings.HasPrefix(after, "=") || strings.ContainsFunc(name, unicode.IsLower)
	isPadding := endsAtEquals && mayBeBase64 && !strings.Contains(name, "_")
	hasStrayQuote := written != name && !isQuoted
	if !isKeyName(name) || hasStrayQuote || isFields || isPadding {
		return "", line
	}
	return line[:len(line)-len(value)], value
}

func isKeyByte(c byte) bool {
	isLetter := 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z'
	isDigit := '0' <= c && c <= '9'
	isJoiner := c == '_' || c == '.' || c == '-'
	return isLetter || isDigit || isJoiner
}

// isKeyName tells a name from a piece of a secret, which switches between cases and digits far more often.
func isKeyName(name string) bool {
	const longest, freeSwitches, lettersPerSwitch = 64, 2, 5
	switches := 0
	for i := range len(name) {
		if !isKeyByte(name[i]) {
			return false
		}
		if i == 0 {
			continue
		}
		last, next := rune(name[i-1]), rune(name[i])
		risesInCase := unicode.IsLower(last) && unicode.IsUpper(next)
		entersNumber := unicode.IsLetter(last) && unicode.IsDigit(next)
		leavesNumber := unicode.IsDigit(last) && unicode.IsLetter(next)
		if risesInCase || entersNumber || leavesNumber {
			switches++
		}
	}
	return name != "" && len(name) <= longest && !unicode.IsDigit(rune(name[0])) &&
		switches <= max(freeSwitches, len(name)/lettersPerSwitch)
}

func isFileSection(line string) bool {
	name, opens := strings.CutPrefix(line, "[")
	name, closes := strings.CutSuffix(name, "]")
	return opens && closes && isKeyName(strings.TrimPrefix(name, "profile "))
}

// maskFlow keeps the brackets and the quoted keys of JSON that stands on one line.
func maskFlow(line string) string {
	const marks = "{}[],: "
	var out strings.Builder
	for line != "" {
		if strings.Contains(marks, line[:1]) {
			out.WriteByte(line[0])
			line = line[1:]
			continue
		}
		end := flowValueLen(line)
		isKey := line[0] == '"' && strings.HasPrefix(strings.TrimLeft(line[end:], " "), ":")
		if isKey && isKeyName(line[1:end-1]) {
			out.WriteString(line[:end])
		} else {
			out.WriteString(Masked)
		}
		line = line[end:]
	}
	return out.String()
}

func flowValueLen(text string) int {
	for i := 1; i < len(text); i++ {
		switch {
		case text[0] != '"' && strings.Contains(",]}", text[i:i+1]):
			return i
		case text[i] == '\\':
			i++
		case text[0] == '"' && text[i] == '"':
			return i + 1
		}
	}
	return len(text)
}

func isNetrcWord(word string) bool {
	return slices.Contains([]string{"machine", "login", "password", "account"}, word)
}

func maskNetrc(line string) string {
	words := strings.Fields(line)
	for i, word := range words {
		if i%2 == 1 || !isNetrcWord(word) || i == len(words)-1 {
			words[i] = Masked
		}
	}
	return strings.Join(words, " ")
}
