package redact

import "strings"

// pairedValue finds the value of a name that is itself a value, as in {"name": "DB_PASSWORD", "value": "…"},
// <key>ApiKey</key><string>…</string>, or a Terraform variable's default. It returns where that field's name ends.
func (s *search) pairedValue(end int) (fieldEnd int, found bool) {
	const near = 240
	text := s.ahead(end, near)
	if !hasPrefix(text, `"`, "'", `\"`, "<", "\n", "\r", ",") {
		return 0, false
	}
	isBlock := hasPrefix(text, `" {`)
	for from, to := letter.next(text, 0); from < to; from, to = letter.next(text, to) {
		field := text[from:to]
		switch {
		case strings.Contains(text[:from], "}"):
			return 0, false
		case isOneOf(field, "value", "ParameterValue", "default"), field == "string" && text[from-1] == '<':
			return end + to, true
		case !isBlock && text[from-1] != '/':
			return 0, false
		}
	}
	return 0, false
}

// fallback finds the literal that stands in for a variable that is not set, as in env.SECRET || "…".
func (s *search) fallback(end int) (at int, found bool) {
	at = end + len(s.ahead(end, 4)) - len(strings.TrimLeft(s.ahead(end, 4), `"')] `))
	if !hasPrefix(s.text[at:], "|| ", "?? ", "or ", "?: ") {
		return 0, false
	}
	return at + 3, hasPrefix(s.text[at+3:], `"`, "'")
}

// loginCall masks the password in a call or a tuple that takes a user and then a password.
func (s *search) loginCall(end int) {
	const near = 200
	text := strings.TrimLeft(firstLine(s.ahead(end, near)), " =:")
	if !hasPrefix(text, "(", "[") {
		return
	}
	comma := until(text, 0, ",)]")
	if !hasPrefix(text[comma:], ",") {
		return
	}
	at := blank.skip(s.text, end+len(firstLine(s.ahead(end, near)))-len(text)+comma+1)
	v := s.value(at)
	password := s.text[v.start:v.end]
	if v.quoted && !blank.some(password) && isSecret(password, certain, spaced, true) {
		s.add(v.start, v.end)
	}
}

func isLoginCall(word string) bool {
	return endsWith(word, "auth", "login", "signin", "authenticate", "credential", "credentials", "userpassword")
}

// tables masks the cells of a Markdown table that stand under or beside the name of a secret.
func (s *search) tables() {
	s.after("|\n|", func(at int) int { return s.table(at - 1) })
	s.after("|\r\n|", func(at int) int { return s.table(at - 1) })
}

// table takes the start of the second row, which rules off the heads, and returns the end of the last.
func (s *search) table(rule int) int {
	if strings.Trim(firstLine(s.ahead(rule, 1000)), "|-: ") != "" {
		return rule + 1
	}
	heads := strings.Split(lastLine(strings.TrimRight(s.behind(rule, 1000), "\r\n")), "|")
	at := until(s.text, rule, "\n")
	for hasPrefix(s.text[at:], "\n|") {
		row, beside := firstLine(s.text[at+1:]), ordinary
		start, column := at+1, 0
		for cell := range strings.SplitSeq(row, "|") {
			value := strings.Trim(cell, " `*")
			under := ordinary
			if column < len(heads) {
				under = nameOfLabel(heads[column])
			}
			isWord := under == certain && len(value) >= 6 && lower.all(value) && !isListed(value, notPasswords)
			if max(under, beside) > ordinary && (looksLikePassword(value) || isGenerated(value) || isWord) {
				from := start + strings.Index(cell, value)
				s.add(from, from+len(value))
			}
			start, column, beside = start+len(cell)+1, column+1, nameOfLabel(cell)
		}
		at = until(s.text, at+1, "\n")
	}
	return at
}

// nameOfLabel is nameOf for words that people read, such as "API key".
func nameOfLabel(label string) name {
	label = strings.Trim(label, " `*:")
	if label == "" || len(label) > 40 {
		return ordinary
	}
	if isOneOf(label, "pass", "pw") {
		return certain
	}
	return nameOf(strings.ReplaceAll(label, " ", "_"))
}
