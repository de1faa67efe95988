package redact

import "strings"

func (s *search) authorization(word string, end int) int {
	at, j := s.joint(end)
	least := 8
	switch bearer := endsWith(word, "bearer"); {
	case bearer && j == spoken:
		least = 20
	case bearer, j != tight && j != spaced:
		return end
	}
	for at < len(s.text) && strings.IndexByte(`\"'`, s.text[at]) >= 0 {
		at++
	}
	scheme := letter.skip(s.text, at)
	if isOneOf(s.text[at:scheme], "bearer", "basic", "token", "bot", "apikey") && blank.at(s.text, scheme) {
		at = blank.skip(s.text, scheme)
	} else if other := dashed.skip(s.text, at); other-at < 20 && blank.at(s.text, other) { // A service's own scheme.
		at, least = blank.skip(s.text, other), 20
	} else {
		least = 20
	}
	to := at
	for (dotted|sign).at(s.text, to) || hasPrefix(s.text[to:], "=", "~", "|", "%") ||
		hasPrefix(s.text[to:], ":") && alnum.at(s.text, to+1) {
		to++
	}
	credential := s.text[at:to]
	if len(credential) < least || isPlaceholder(credential) || least == 20 && isPhrase(credential) {
		return max(end, to)
	}
	return s.add(at, to)
}

// cookie masks all of the header's value, since any cookie may be a session's.
func (s *search) cookie(name string, end int) int {
	const shortest, stops = 16, "\"'\\\r\n "
	at, j := s.joint(end)
	if j != spaced && (j != spoken || name[0] != '-') {
		return end
	}
	if hasPrefix(s.text[at:], `"`, "'") {
		at++
	}
	if !strings.HasPrefix(s.text[dotted.skip(s.text, at):], "=") {
		return end
	}
	to := until(s.text, at, stops)
	for s.text[to-1] == ';' && hasPrefix(s.text[to:], " ") && hasPrefix(s.text[dotted.skip(s.text, to+1):], "=") {
		to = until(s.text, to+1, stops)
	}
	if to-at >= shortest {
		s.add(at, to)
	}
	return to
}
