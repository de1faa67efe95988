package redact

import "strings"

// isCue is true of the words after which people write a password in a sentence.
func isCue(word string) bool {
	switch word[0] | 0x20 {
	case 'p':
		return isOneOf(word, "pw", "pass", "password", "passwords", "passcode", "passphrase")
	case 'a', 'c', 'l', 'u':
		return isOneOf(word, "as", "admin", "account", "creds", "credentials", "login", "user", "username")
	}
	return false
}

// sentence looks for a password among the words that follow a cue.
func (s *search) sentence(start, end int) {
	const near, mostWords = 160, 10
	if !hasPrefix(s.text[end:], " ", `:"`, ": ", ":\n", ":**", "**", "/") || start > 0 && s.text[start-1] == '/' {
		return
	}
	cue := s.text[start:end]
	isAboutPassword := len(cue) > len("pass") && isOneOf(cue[:len("pass")], "pass") ||
		isOneOf(cue, "pw", "creds", "credentials")
	if isOneOf(cue, "as") && !endsWith(strings.TrimSpace(s.behind(start, 16)), "in", "on", "authenticate", "connect") {
		return
	}
	text := s.ahead(end, near)
	if line := firstLine(text); !strings.HasSuffix(strings.TrimRight(line, "* "), ":") { // A colon may lead to a fence.
		text = line
	}
	previous := ""
	for at, words := 0, 0; at < len(text) && words < mostWords; words++ {
		to := until(text, at, " \t\r\n")
		written := text[at:to]
		candidate := bare(written)
		isSecond := previous == "/" && words <= 4
		user, password, paired := cutLogin(candidate)
		if paired && words <= 4 && (user != "" || isOneOf(cue, "admin")) {
			candidate, isSecond = password, true
		}
		isWord := previous == "/" && isSecond && !isOneOf(cue, "user", "account", "pass") &&
			isPlainPassword(candidate, cue)
		isInPlace := isAboutPassword || isSecond || isOneOf(previous, "with", "and")
		if isInPlace && looksLikePassword(candidate) || isWord {
			from := end + at + strings.LastIndex(written, candidate)
			s.add(from, from+len(candidate))
			return
		}
		if strings.HasSuffix(written, ".") {
			return
		}
		previous = written
		at = len(text) - len(strings.TrimLeft(text[to:], " \t\r\n"))
	}
}

// bare drops the marks that a sentence or Markdown puts round a word.
func bare(written string) string {
	written, _, _ = strings.Cut(written, `\`) // As in the \r that expect sends.
	written = strings.TrimRight(strings.TrimPrefix(written, "("), ".,;:)")
	return strings.Trim(strings.TrimSuffix(strings.TrimPrefix(written, "**"), "**"), "`\"'")
}

// cutLogin reads user/password and user:password.
func cutLogin(text string) (user, password string, paired bool) {
	i := until(text, 0, "/:")
	if i == len(text) || strings.ContainsAny(text[:i], "=([{<") {
		return "", "", false
	}
	return text[:i], strings.Trim(text[i+1:], "`"), true
}

// isPlainPassword is for the word after "log in as admin /", which may be any.
func isPlainPassword(text, cue string) bool {
	const shortest = 6
	isOrdinary := len(text) >= shortest && !isPlaceholder(text) && nameOf(text) == ordinary
	isMixed := digit.some(text) && letter.some(text) && !dash.some(text)
	return isOrdinary && (isMixed || isOneOf(cue, "as", "creds", "credentials"))
}

const (
	passwordCues = "password passwd passphrase pw pwd unlock encrypt decrypt"
	loginCues    = "user username superuser login auth connect admin root secret credentials au"
)

// passwordNearCue masks a word that looks like a person's password, in a line that speaks of logging in.
// It takes a part of the word that has a digit, and returns how far it has read.
func (s *search) passwordNearCue(start, end int) int {
	const near, bounds = 100, " \t\r\n\"'`,:=()[]<>;|\\"
	before := s.behind(start, longestPassword)
	start -= len(before) - (strings.LastIndexAny(before, bounds) + 1)
	end += until(s.ahead(end, longestPassword), 0, bounds)
	word := strings.TrimRight(s.text[start:end], ".")
	hasOperator := dot.some(word) || strings.ContainsAny(word, "&$") || hasPrefix(word, "#")
	isCode := hasOperator || hasPrefix(s.text[end:], "(", "=", ":", "[") || hasPart(word, "test")
	if isCode || !looksLikePassword(word) || isPublic(word) || s.isSaidToBePublic(start) {
		return end
	}
	before = s.behind(start, near)
	line := lastLine(before)
	if strings.HasSuffix(line, ",") && !blank.some(line) { // A row of CSV, whose heads stand above.
		line = before
	}
	line += " " + firstLine(s.ahead(end, near/2))
	isQuoted := hasPrefix(s.text[end:], "'", `"`) && s.behind(start, 1) == s.text[end:end+1]
	isMadeUp := upper.at(word, 0) && lower.at(word, 1) || isQuoted || strings.ContainsAny(word, passwordSymbols)
	if isMadeUp && hasPart(line, loginCues) || hasPart(line, passwordCues) && !hasPart(word, passwordCues) {
		s.add(start, start+len(word))
	}
	return end
}
