package redact

import "strings"

const (
	keyBegin = "-----BEGIN "
	keyEnd   = "-----END "
)

// keys finds private keys, whole or in part: a diff, `head` and `tail` each show only some lines of one.
func (s *search) keys() {
	s.after(keyEnd, func(at int) int {
		if _, private := s.label(at); private {
			s.lineBefore(at - len(keyEnd))
		}
		return at
	})
	s.after(keyBegin, func(at int) int {
		end, private := s.label(at)
		if !private {
			return at
		}
		return s.linesAfter(end)
	})
	for start, end := base64.next(s.text, 0); start < end; start, end = base64.next(s.text, end) {
		if isBareKey(s.text, start, end) {
			if s.text[start] == '+' || s.behind(start, 1) == `\` {
				start++
			}
			s.add(start, end)
		}
	}
}

// label reads the rest of a BEGIN or END line.
func (s *search) label(at int) (end int, private bool) {
	end = (upper | digit | blank).skip(s.text, at)
	private = strings.Contains(s.text[at:end], "PRIVATE KEY")
	if !strings.HasPrefix(s.text[end:], "-----") {
		return end, false
	}
	return end + len("-----"), private
}

// linesAfter masks a key's lines one by one, so that nothing else between its marks is hidden.
// Quotes, numbers or headers may stand between them.
func (s *search) linesAfter(at int) int {
	const shortestLine, widestGap = 16, 120
	for start, end := base64.next(s.text, at); start < end; start, end = base64.next(s.text, end) {
		if start-at > widestGap || hasPrefix(s.text[start:], "END") && s.behind(start, 1) == "-" {
			break
		}
		isCut := end == len(s.text) && strings.IndexByte("\n\t\\", s.text[start-1]) >= 0
		if line := s.text[start:end]; isCut && !isPath(line) || len(line) >= shortestLine && isKeyLine(line) {
			at = s.keyLine(start, end)
		}
	}
	return at
}

// lineBefore masks a key's last line, which is too short to be known by itself.
func (s *search) lineBefore(at int) {
	end := len(strings.TrimRight(strings.TrimSuffix(s.text[:at], `\n`), " \t\r\n+="))
	start := base64.back(s.text, end)
	isAlone := !letter.some(lastLine(s.behind(start, 8))) || s.behind(start, 1) == `\`
	if line := s.text[start:end]; isAlone && !lower.all(line) && !isPath(line) || isKeyLine(line) {
		s.keyLine(start, end)
	}
}

// isKeyLine allows for the long runs of zeros in OpenSSH's keys.
func isKeyLine(line string) bool {
	isRandom := !hasFolder(line) && (isNoise(line) || len(line) >= 16 && looksRandom(line))
	isFullLine := len(line) >= 64 && digit.some(line)
	return isRandom || isFullLine || strings.Contains(line, "AAAA")
}

func (s *search) keyLine(start, end int) int {
	if s.behind(start, 1) == `\` {
		start++
	}
	for hasPrefix(s.text[end:], "=") {
		end++
	}
	return s.add(start, end)
}

// isBareKey is true of random base64 that stands alone and is as long as AWS's secret key, or as a line of a
// PEM or OpenSSH key.
func isBareKey(text string, start, end int) bool {
	switch end - start {
	case 40, 64, 70:
	case 41, 65, 71: // After a diff's +, or the n of \n.
		if text[start] != '+' && (start == 0 || text[start-1] != '\\') {
			return false
		}
	default:
		return false
	}
	const joint = dash | dot
	partOfName := joint.at(text, start-1) && alnum.at(text, start-2) || joint.at(text, end) && alnum.at(text, end+1)
	return !partOfName && looksRandom(text[start:end])
}
