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
	case endsWith(word, "authorization"), isOneOf(word, "bearer", "--oauth2-bearer"):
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
	if hasPrefix(s.text[end:], "=", ":") && isAboutSecret(word) {
		return s.valueOf(vague, start, end)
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
	// An image and its tag, or a key in a store, has no space after its colon.
	isTight := j == spaced && at == end+1
	isCertainWord := n == certain && !isOneOf(word, "secret")
	switch {
	case j == unjoined, isTight && (isListed(s.behind(start, 1), "/ :") && word[0] != '_' || n == vague):
		return end
	case j == spoken && word == "--secret": // Often the name of a stored one.
	case j == spoken && (hasPrefix(word, "-") || isVariable(word) && n == vague):
		j = spaced
	case j == spoken && isCertainWord && upper.some(word[1:]) && hasPrefix(s.text[at:], "'", `"`):
		j = spaced // As in SQL, a macro or Gradle.
	case j == spoken && word == "secret" && at == end+1: // As in `kubectl delete secret NAME`.
		n = vague
	case j == tight && hasPrefix(word, "--") && endsWith(word, "secret") && !hasPart(word, "client"):
		j = spaced // Often the name of a stored one.
	case n == vague && j == spaced && upper.at(word, 0) && strings.HasSuffix(word, "-Key"): // A header.
		j = exported
	case isVariable(word) && (j == tight || j == spaced && hasPrefix(s.text[end:], ":")): // Or in a Compose file.
		j = exported
	}
	if n > vague && j != spoken && s.block(start, at) {
		return at
	}
	v := s.valueAfter(j, start, at)
	text := s.text[v.start:v.end]
	if isSecret(text, n, j, v.quoted) || n > vague && s.isSetting(n, start, v) {
		return s.add(v.start, v.end)
	}
	return end
}

// valueAfter reads a value in the way that its joint, and what stands before its name, call for.
func (s *search) valueAfter(j joint, name, at int) value {
	const longest = 2000
	rest := s.ahead(at, longest)
	switch opening := s.behind(name, 1); {
	case j == tagged && hasPrefix(rest, "<![CDATA["):
		return value{span{at + len("<![CDATA["), at + until(rest, len("<![CDATA["), "]\n")}, true}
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
		if hasPrefix(rest[closing:], opening) && !strings.Contains(rest[:closing], "=") &&
			!strings.Contains(rest[:closing], "$(") {
			return value{span{at, at + closing}, strings.ContainsAny(rest[:closing], ";&|(")}
		}
	}
	return s.value(at)
}
