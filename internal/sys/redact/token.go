package redact

import "strings"

// tokens finds the secrets that their own shape gives away.
func (s *search) tokens() {
	const shortest, longestName = 15, 30
	for start, end := dotted.next(s.text, 0); start < end; start, end = dotted.next(s.text, end) {
		if strings.HasPrefix(s.text[end:], ":") && digit.at(s.text, end-1) {
			s.telegramToken(end)
		}
		goesOn := sign.at(s.text, end) || hasPrefix(s.text[end:], "~")
		isName := end-start <= longestName && classesIn(s.text[start:end])&(upper|digit) == 0
		if !goesOn && (end-start < shortest || isName) {
			continue
		}
		s.dottedTokens(start, end)
		s.otherTokens(start, end)
		for i := start; i < end; i++ {
			if !startsWord(s.text, i) {
				continue
			}
			if n := tokenLen(s.text[i:]); n > 0 {
				i = s.add(i, i+n)
				end = max(end, i)
			}
		}
	}
	s.oddWords()
	s.after("Q~", s.entraSecret)
	for _, scheme := range [...]string{"$apr1$", "$2a$", "$2b$", "$2y$", "$5$", "$6$", "$y$", "$argon2"} {
		s.after(scheme, func(at int) int { return s.passwordHash(at-len(scheme), at) })
	}
}

// startsWord sees past what clings to a word: an escape such as \n or %3D, or a colour code.
func startsWord(text string, i int) bool {
	if !alnum.at(text, i-1) {
		return true
	}
	followsEscape := i >= 2 && text[i-2] == '\\' || i >= 3 && text[i-3] == '%'
	followsColour := i >= 2 && text[i-1] == 'm' && (digit.at(text, i-2) || text[i-2] == '[')
	return followsEscape || followsColour
}

// tokenLen returns the length of the token of a known shape that the text starts with, or 0.
func tokenLen(text string) int {
	const enough = 100 // To judge a tail by.
	for i := range shapes {
		sh := &shapes[i]
		if sh.prefix[0] != text[0] || !strings.HasPrefix(text, sh.prefix) {
			continue
		}
		from := len(sh.prefix)
		tail := text[from:sh.tail.skip(text[:min(len(text), enough)], from)]
		if len(tail) >= sh.least && !isPhrase(tail) {
			end := (sh.tail | alnum).skip(text, from)
			if hasPrefix(text[end:], "=") && alnum.at(text, end+1) { // A checksum after the padding.
				end = alnum.skip(text, end+1)
			}
			return len(strings.TrimRight(text[:end], "."))
		}
	}
	return 0
}

// isPhrase is true of short words and numbers that are joined, as in the name of a branch.
func isPhrase(text string) bool {
	const longestWord, longestNumber = 15, 3
	for start, end := alnum.next(text, 0); start < end; start, end = alnum.next(text, end) {
		if word := text[start:end]; len(word) > longestWord || len(word) > longestNumber && !lower.all(word) {
			return false
		}
	}
	return true
}

// telegramToken looks on both sides of a colon, for a bot's number and its secret.
func (s *search) telegramToken(colon int) {
	start := colon
	for digit.at(s.text, start-1) {
		start--
	}
	end := dashed.skip(s.text, colon+1)
	// An account's number and a digest or a UUID are often written so too, but have no capitals.
	if secret := s.text[colon+1 : end]; colon-start >= 6 && len(secret) >= 30 && upper.some(secret) {
		s.add(start, end)
	}
}

// dottedTokens finds those of three parts: a JSON web token, and Discord's, SendGrid's and Terraform's.
func (s *search) dottedTokens(start, end int) {
	var parts [3]span
	for from, to := dashed.next(s.text[:end], start); from < to; from, to = dashed.next(s.text[:end], to) {
		parts = [3]span{parts[1], parts[2], {from, to}}
		if parts[0].end == 0 {
			continue
		}
		first, second := s.text[parts[0].start:parts[0].end], s.text[parts[1].start:parts[1].end]
		third := s.text[from:to]
		startsWithBotID := len(first) >= 24 && len(first) <= 29 && strings.ContainsAny(first[:2], "MNO")
		hasDiscordShape := startsWithBotID && len(second) == 6 && len(third) >= 27
		switch header := strings.Index(first, "eyJ"); {
		case header >= 0 && len(first)-header >= 11 && len(second) >= 8:
			s.add(parts[0].start+header, to)
		case strings.HasSuffix(first, "SG") && len(second) >= 16 && len(third) >= 16:
			s.add(parts[0].end-len("SG"), to)
		case hasDiscordShape && (digit.some(third) || looksRandom(third)),
			second == "atlasv1" && len(third) >= 40:
			s.add(parts[0].start, to)
		}
	}
}

// otherTokens finds those whose mark is no plain prefix: Twilio's, Mailchimp's and Airtable's.
func (s *search) otherTokens(start, end int) {
	switch word := strings.TrimRight(s.text[start:end], "."); {
	case len(word) < 34:
	case len(word) == 34 && hasPrefix(word, "SK") && isHex(word[2:]),
		isHex(word[:32]) && hasPrefix(word[32:], "-us") && digit.all(word[35:]),
		len(word) == 82 && hasPrefix(word, "pat") && isHex(word[18:]):
		s.add(start, start+len(word))
	}
}

// entraSecret takes the end of the mark that Microsoft puts after a secret's fourth character.
func (s *search) entraSecret(at int) int {
	const before, shortestTail = len("xxx8Q~"), 31
	end := at
	for hasPrefix(s.text[end:], "~") || dotted.at(s.text, end) {
		end++
	}
	if at >= before && end-at >= shortestTail && dotted.all(strings.ReplaceAll(s.text[at-before:at], "~", "")) {
		s.add(at-before, end)
	}
	return end
}

func (s *search) passwordHash(start, at int) int {
	end := at
	for end < len(s.text) && ((dotted|sign).at(s.text, end) || strings.IndexByte("$=,", s.text[end]) >= 0) {
		end++
	}
	if end-at >= 16 {
		s.add(start, end)
	}
	return end
}
