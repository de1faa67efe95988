package redact

import "strings"

// namedValues finds the secrets that only their place gives away: after a telling word, or in a command.
func (s *search) namedValues() {
	read := 0 // What is masked already holds no further names.
	for start, end := dotted.next(s.text, 0); start < end; start, end = dotted.next(s.text, end) {
		s.command(start, end)
		if start >= read {
			read = s.namedValue(start, end)
		}
	}
}

func (s *search) namedValue(start, end int) int {
	word := s.text[start:end]
	if isCue(word) {
		s.sentence(start, end)
	}
	if hasPrefix(s.text[end:], "(", "=", " =", ":") && isLoginCall(word) {
		s.loginCall(end)
	}
	switch {
	case endsWith(word, "authorization"), isOneOf(word, "bearer"):
		return s.authorization(word, end)
	case isOneOf(word, "cookie", "set-cookie", "--cookie"), word == "-b":
		return s.cookie(word, end)
	case word == "PWD" && s.behind(start, 1) == ";": // In a connection string.
		return s.valueOf(certain, start, end)
	case word == "PWD", word == "PASS" && !hasPrefix(s.text[end:], "="): // The folder, and a test's result.
		return end
	}
	if n := nameOf(withoutSuffix(word)); n != ordinary {
		return s.valueOf(n, start, end)
	}
	return end
}

// valueOf masks what is assigned to the name from start to end, and returns how far it has read.
func (s *search) valueOf(n name, start, end int) int {
	word := s.text[start:end]
	at, j := s.joint(end)
	if field, paired := s.pairedValue(end); paired && (n > vague || len(word) > len("key")) {
		at, j = s.joint(field)
		start = letter.back(s.text, field)
		j = min(j, tagged)
	} else if literal, found := s.fallback(end); found {
		at, j = literal, spaced
	}
	switch {
	case j == unjoined, j == spaced && at == end+1 && (s.behind(start, 1) == "/" && word[0] != '_' || n == vague):
		return end // The latter is an image and its tag, or a key in a store.
	case j == spoken && hasPrefix(word, "-"),
		j == spoken && isListed(word, "PASSWORD IDENTIFIED requirepass") && hasPrefix(s.text[at:], "'", `"`): // SQL.
		j = spaced
	case j == spoken && word == "secret" && at == end+1: // As in `kubectl delete secret NAME`.
		n = vague
	case j == tight && hasPrefix(word, "--") && endsWith(word, "secret") && !hasPart(word, "client"):
		j = spaced // Often the name of a stored one.
	case isVariable(word) && (j == tight || j == spaced && hasPrefix(s.text[end:], ":")): // Or in a Compose file.
		j = exported
	}
	if n > vague && j != spoken && s.block(start, at) {
		return at
	}
	v := s.valueAfter(j, start, at)
	text := s.text[v.start:v.end]
	if !isSecret(text, n, j, v.quoted) && !(n > vague && s.isSetting(n, start, v)) {
		return end
	}
	return s.add(v.start, v.end)
}

// valueAfter reads a value in the way that its joint, and what stands before its name, call for.
func (s *search) valueAfter(j joint, name, at int) value {
	const longest = 2000
	rest := s.ahead(at, longest)
	switch opening := s.behind(name, 1); {
	case j == tagged && s.behind(at, 1) == ">":
		if closing := until(rest, 0, "<\n"); hasPrefix(rest[closing:], "</") {
			return value{span{at, at + closing}, true}
		}
		return value{}
	case j < tight && hasPrefix(rest, "`"): // Markdown or JavaScript. After a bare = it would be a command.
		if closing := until(rest, 1, "` \t\n"); hasPrefix(rest[closing:], "`") {
			return value{span{at + 1, at + closing}, true}
		}
		return value{}
	case j >= tight && opening == ";" && hasPrefix(rest, "{"): // As ODBC quotes.
		return value{span{at + 1, at + max(1, until(rest, 0, "}\n"))}, true}
	case j >= tight && (opening == "'" || opening == `"`): // 'NAME=value'
		closing := until(rest, 0, opening+" \t\n\\`")
		if hasPrefix(rest[closing:], opening) && !strings.Contains(rest[:closing], "=") && !strings.Contains(rest[:closing], "$(") {
			return value{span{at, at + closing}, strings.ContainsAny(rest[:closing], ";&|(")}
		}
	}
	return s.value(at)
}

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
	if n != certain && !isOneOf(name, "pass", "pwd") || strings.Trim(lastLine(s.behind(start, 80)), " \t+-") != "" {
		return false
	}
	rest := strings.TrimSpace(firstLine(s.ahead(v.end, 80)))
	joint := strings.TrimSpace(s.text[start+len(name) : v.start])
	isWord := (lower|dash).all(text) && !strings.Contains(text, "_") || letter.all(text) && isNoise(text)
	isYAML := joint == ":" && lower.at(name, 0) || joint == "" && !isCue(name) && !isOneOf(name, "secret")
	return (rest == "" || hasPrefix(rest, "#")) && !isListed(text, notPasswords) && nameOf(text) == ordinary &&
		(isYAML && isWord || joint == "=" && isWord && hasPart(name, "password passwd") || looksLikePassword(text))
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
