package redact

import "strings"

// urls finds the password in a URL, a token in its user's place, and the webhooks whose path is their secret.
func (s *search) urls() {
	s.after("://", s.userInfo)
	s.after("://", s.keyInPath)
	s.after("@", s.bareLogin)
	for _, webhook := range [...]string{
		"hooks.slack.com/services/", "hooks.slack.com/triggers/", "hooks.slack.com/workflows/", "/api/webhooks/",
		"webhook.office.com/webhookb2/",
	} {
		s.after(webhook, func(at int) int {
			end := (dashed | sign).skip(s.text, at)
			if strings.HasPrefix(s.text[end:], "@") {
				end = (dashed | sign).skip(s.text, end+1)
			}
			if path := s.text[at:end]; len(path) >= 20 && digit.some(path) {
				s.add(at, end)
			}
			return end
		})
	}
}

func (s *search) userInfo(at int) int {
	const longest, shortestToken = 2000, 20
	colon := until(s.text, at, " \t\r\n\"/:@")
	if strings.HasPrefix(s.text[colon:], "@") && colon-at >= shortestToken && dashed.all(s.text[at:colon]) &&
		!isPhrase(s.text[at:colon]) {
		return s.add(at, colon)
	}
	if strings.HasPrefix(s.text[colon:], "@") { // The user may be a mail address.
		colon = until(s.text, colon, " \t\r\n\"/:")
	}
	if !strings.HasPrefix(s.text[colon:], ":") {
		return colon
	}
	start := colon + 1
	rest := s.text[start:min(len(s.text), start+longest)]
	rest, _, _ = strings.Cut(rest, "://")
	rest = rest[:until(rest, 0, " \t\r\n\"")]
	// A password may hold an @ or a slash, but a port and a path are no password.
	end := strings.LastIndexByte(rest[:until(rest, 0, "/")], '@')
	if port := digit.skip(rest, 0); end < 0 && !hasPrefix(rest[port:], "/", "?") {
		end = strings.IndexByte(rest, '@')
	}
	if end > 0 && !isPlaceholder(rest[:end]) {
		return s.add(start, start+end)
	}
	return colon
}

// keyInPath masks the key that some services take as the last part of a path, and that others take as a code.
func (s *search) keyInPath(at int) int {
	const shortest = 20
	end := (dotted | sign).skip(s.text, at)
	if hasPrefix(s.text[end:], ":") {
		end = (dotted | sign).skip(s.text, end+1)
	}
	address := strings.TrimRight(s.text[at:end], "/.")
	slash := strings.LastIndexByte(address, '/')
	if slash < 0 || len(address)-slash <= shortest {
		return end
	}
	folder, key := address[:slash], address[slash+1:]
	parent := folder[strings.LastIndexByte(folder, '/')+1:]
	isVersion := len(parent) == 2 && parent[0] == 'v' && digit.at(parent, 1)
	isCommit := len(key) == 40 && isHex(key)
	takesKey := isVersion || hasPart(folder, "hook hooks webhook webhooks ping rpc token key quiknode live")
	isID := isCommit || isUUID(key)
	if takesKey && !isID && isGenerated(key) && !hasPart(folder, "github") {
		s.add(at+slash+1, at+len(address))
	}
	return end
}

// bareLogin masks the password before an @ where there is no scheme: user:password@tcp(…), or user/password@host.
func (s *search) bareLogin(at int) int {
	before := s.behind(at-1, 120)
	before = before[strings.LastIndexAny(before, " \t\n\"'`")+1:]
	if strings.Contains(before, "://") {
		return at
	}
	separator := strings.IndexByte(before, ':')
	isCertain := hasPrefix(s.text[at:], "tcp(", "unix(", "(", "/")
	if _, login, isOracle := strings.Cut(before, ":thin:"); isOracle && strings.Contains(login, "/") {
		separator, isCertain = len(before)-len(login)+strings.IndexByte(login, '/'), true
	}
	password := before[separator+1:]
	isSaidToBeOne := isCertain && !isPlaceholder(password)
	if separator > 0 && (isSaidToBeOne || alnum.at(s.text, at) && looksLikePassword(password)) {
		s.add(at-1-len(password), at-1)
	}
	return at
}
