package redact

import "strings"

const (
	keyBegin = "-----BEGIN "
	keyEnd   = "-----END "
)

// keys finds private keys, whole or in part: a diff, `head` and `tail` each show only some lines of one.
func (s *search) keys() {
	lastEnd := -1
	s.after(keyEnd, func(at int) int {
		lastEnd = at
		if end, private := s.label(at); private {
			s.add(s.lineBefore(at-len(keyEnd)), end)
		}
		return at
	})
	s.after(keyBegin, func(at int) int {
		end, private := s.label(at)
		switch {
		case !private:
			return at
		case end < lastEnd-len(keyEnd):
			end, _ = s.label(end + strings.Index(s.text[end:], keyEnd) + len(keyEnd))
		default:
			end = s.linesAfter(end)
		}
		return s.add(at-len(keyBegin), end)
	})
	for start, end := base64.next(s.text, 0); start < end; start, end = base64.next(s.text, end) {
		if isBareKey(s.text, start, end) {
			if s.text[start] == '+' {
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

// linesAfter returns the end of a key that was cut short. Quotes, numbers or headers may stand between its lines.
func (s *search) linesAfter(at int) int {
	const shortestLine, widestGap = 16, 80
	for start, end := base64.next(s.text, at); start < end && start-at <= widestGap; start, end = base64.next(s.text, end) {
		if end-start >= shortestLine || end == len(s.text) && strings.IndexByte("\n\t\\", s.text[start-1]) >= 0 {
			at = end
		}
	}
	return at
}

// lineBefore returns the start of a key's last line, which is too short to be known by itself.
func (s *search) lineBefore(at int) int {
	i := len(strings.TrimRight(strings.TrimSuffix(s.text[:at], `\n`), " \t\r\n+="))
	if !base64.at(s.text, i-1) {
		return at
	}
	for base64.at(s.text, i-1) {
		i--
	}
	return i
}

// isBareKey is true of random base64 that stands alone and is as long as AWS's secret key, or as a line of a PEM or OpenSSH key.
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
