package redact

import "strings"

// urls finds the password in a URL, a token in its user's place, and the webhooks whose path is their secret.
func (s *search) urls() {
	s.after("://", s.userInfo)
	for _, webhook := range [...]string{"hooks.slack.com/services/", "hooks.slack.com/triggers/", "/api/webhooks/", "webhook.office.com/webhookb2/"} {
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
	if strings.HasPrefix(s.text[colon:], "@") && colon-at >= shortestToken && dashed.all(s.text[at:colon]) && !isPhrase(s.text[at:colon]) {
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
