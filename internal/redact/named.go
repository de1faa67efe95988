package redact

import "strings"

// namedValues finds the secrets that only their place gives away: after a telling name, in a header, or as a program's option.
func (s *search) namedValues() {
	var option string // What the program that is being run takes a password with.
	last := 0
	for start, end := dotted.next(s.text, 0); start < end; start, end = dotted.next(s.text, end) {
		word, gap := s.text[start:end], s.text[last:start]
		if option != "" && (strings.ContainsAny(gap, "|;&") || strings.Contains(gap, "\n") && !strings.Contains(gap, "\\")) {
			option = ""
		}
		if own := passwordOption(word); own != "" {
			option = own
		}
		switch {
		case option != "" && word[0] == '-' && blank.at(s.text, start-1) && s.isOption(option, start, end):
			end, option = max(end, s.optionValue(option, start, end)), ""
		case endsWith(word, "authorization"), isOneOf(word, "bearer"):
			end = s.authorization(word, end)
		case isOneOf(word, "cookie", "set-cookie"):
			end = s.cookie(end)
		default:
			if n := nameOf(word); n != ordinary {
				end = s.valueOf(n, start, end)
			}
		}
		last = end
	}
}

// A name says how likely its value is to be a secret.
type name int

const (
	ordinary name = iota
	// vague names hold a secret only if the value looks random.
	vague
	// likely names are common in code too.
	likely
	certain
)

func nameOf(word string) name {
	switch c := word[len(word)-1] | 0x20; {
	case len(word) < 3 || strings.IndexByte("adeghlnsty", c) < 0: // No name below ends so.
		return ordinary
	case endsWith(word, "password", "passwd", "passphrase", "secret", "apikey", "accesskey", "secretkey", "privatekey", "accountkey",
		"authkey", "masterkey", "signingkey", "encryptionkey", "secretkeybase", "clientkeydata", "authtoken", "accesstoken", "apitoken"),
		word == "_auth", word == "IDENTIFIED", isVariable(word) && endsWithPart(word, "token", "pass", "pwd"):
		return certain
	case endsWith(word, "publickey", "primarykey", "foreignkey", "sortkey", "cachekey", "partitionkey", "idempotencykey"):
		return ordinary
	case isVariable(word) && endsWithPart(word, "key"):
		return certain
	case endsWith(word, "token", "credential", "credentials"), endsWithPart(word, "pass", "pwd"), word == "Pwd":
		return likely
	case endsWith(word, "key", "signature"), isOneOf(word, "sig", "auth"), endsWithPart(word, "auth"):
		return vague
	}
	return ordinary
}

// isVariable is true of a name in the style of the environment's.
func isVariable(word string) bool { return !lower.some(word) && upper.some(word) }

// endsWith compares with endings in small letters, and passes over the word's case, - and _.
func endsWith(word string, endings ...string) bool {
	for _, ending := range endings {
		i, j := len(word)-1, len(ending)-1
		for ; i >= 0 && j >= 0; i-- {
			if word[i]|0x20 == ending[j] {
				j--
			} else if !dash.at(word, i) {
				break
			}
		}
		if j < 0 {
			return true
		}
	}
	return false
}

// endsWithPart is for short endings, which must follow a separator: DB_PASS, but neither PASS nor bypass.
func endsWithPart(word string, parts ...string) bool {
	i := strings.LastIndexAny(word, "-_.")
	return i > 0 && isOneOf(word[i+1:], parts...)
}

// valueOf masks what is assigned to the name from start to end, and returns how far it has read.
func (s *search) valueOf(n name, start, end int) int {
	word := s.text[start:end]
	at, j := s.joint(end)
	switch {
	case j == unjoined, j == tagged && (start == 0 || s.text[start-1] != '<'):
		return end
	case j == spoken && strings.HasPrefix(word, "--"):
		j = spaced
	case j == spaced && isVariable(word) && strings.HasPrefix(s.text[end:], ":"): // As in a Compose file.
		j = tight
	}
	var v value
	if j != tagged {
		v = s.value(at)
	} else if closing := until(s.text, at, "<\n"); hasPrefix(s.text[closing:], "</") {
		v = value{span{at, closing}, true}
	}
	if !isSecret(s.text[v.start:v.end], n, j, v.quoted) {
		return end
	}
	return s.add(v.start, v.end)
}

// A joint is what stands between a name and its value.
type joint int

const (
	unjoined joint = iota
	tight          // name=value
	spaced         // name: value, name = value
	tagged         // <name>value
	spoken         // name value, name is value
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
	case hasPrefix(rest, ":=", "=>"):
		return blank.skip(s.text, at+2), spaced
	case at == end && hasPrefix(rest, "="):
		return at + 1, tight
	case hasPrefix(rest, "=", ":"):
		return blank.skip(s.text, at+1), spaced
	case at == end && hasPrefix(rest, ">"):
		return at + 1, tagged
	case i == end && at > end && hasPrefix(rest, "is ", "is: ", "to ", "BY "):
		return blank.skip(s.text, at+3), spoken
	case i == end && at > end:
		return at, spoken
	}
	return end, unjoined
}

func (s *search) authorization(word string, end int) int {
	at, j := s.joint(end)
	least := 8
	switch bearer := isOneOf(word, "bearer"); {
	case bearer && j == spoken:
		least = 20
	case bearer, j != tight && j != spaced:
		return end
	}
	for at < len(s.text) && strings.IndexByte(`\"'`, s.text[at]) >= 0 {
		at++
	}
	if scheme := letter.skip(s.text, at); isOneOf(s.text[at:scheme], "bearer", "basic", "token", "bot", "apikey") && blank.at(s.text, scheme) {
		at = blank.skip(s.text, scheme)
	} else {
		least = 20
	}
	to := at
	for (dotted|sign).at(s.text, to) || hasPrefix(s.text[to:], "=", "~", "|", "%") {
		to++
	}
	if credential := s.text[at:to]; len(credential) < least || least == 20 && isPhrase(credential) {
		return max(end, to)
	}
	return s.add(at, to)
}

// cookie masks all of the header's value, since any cookie may be a session's.
func (s *search) cookie(end int) int {
	const shortest = 16
	at, j := s.joint(end)
	if j != spaced {
		return end
	}
	if hasPrefix(s.text[at:], `"`, "'") {
		at++
	}
	if !strings.HasPrefix(s.text[dotted.skip(s.text, at):], "=") {
		return end
	}
	to := until(s.text, at, "\"'\\\r\n")
	if to-at >= shortest {
		s.add(at, to)
	}
	return to
}
