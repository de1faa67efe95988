package redact

import (
	"cmp"
	"strings"
)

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
			if n := nameOf(withoutSuffix(word)); n != ordinary {
				end = s.valueOf(n, start, end)
			} else if word == "PWD" && gap == ";" { // In a connection string.
				end = s.valueOf(certain, start, end)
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

// withoutSuffix drops what tells several secrets of one name apart, as in API_KEY_2 or DB_PASSWORD_PROD.
func withoutSuffix(word string) string {
	if digit.at(word, len(word)-1) {
		return cmp.Or(strings.TrimRight(word, "0123456789_"), word)
	}
	if i := strings.LastIndexByte(word, '_'); i > 0 && isOneOf(word[i+1:], "prod", "production", "staging", "dev", "test", "live", "ci", "old", "new", "confirmation") {
		return word[:i]
	}
	return word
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
	case j == spoken && word == "secret" && at == end+1: // As in `kubectl delete secret NAME`.
		n = likely
	case isVariable(word) && (j == tight || j == spaced && strings.HasPrefix(s.text[end:], ":")): // The latter as in a Compose file.
		j = exported
	}
	var v value
	switch {
	case j == tagged:
		if closing := until(s.text, at, "<\n"); hasPrefix(s.text[closing:], "</") {
			v = value{span{at, closing}, true}
		}
	case j < tight && hasPrefix(s.text[at:], "`"): // Markdown or JavaScript. After a bare = it would be a command.
		if closing := until(s.text, at+1, "` \t\n"); hasPrefix(s.text[closing:], "`") {
			v = value{span{at + 1, closing}, true}
		}
	default:
		v = s.value(at)
	}
	if !isSecret(s.text[v.start:v.end], n, j, v.quoted) {
		return end
	}
	return s.add(v.start, v.end)
}
