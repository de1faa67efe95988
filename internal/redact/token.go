package redact

import "strings"

// A shape is a prefix that a service gives its tokens, and then at least so many characters of a class.
type shape struct {
	prefix string
	tail   class
	least  int
}

var shapes = [...]shape{
	{"AKIA", upper | digit, 16}, {"ASIA", upper | digit, 16}, // AWS
	{"AIza", dashed, 20}, {"ya29.", dotted, 20}, {"GOCSPX-", dashed, 20}, // Google
	{"LTAI", alnum, 16},                                                    // Alibaba Cloud
	{"dop_v1_", alnum, 30}, {"doo_v1_", alnum, 30}, {"dor_v1_", alnum, 30}, // DigitalOcean
	{"HRKU-", dashed, 30},                      // Heroku
	{"nfp_", alnum, 30},                        // Netlify
	{"tskey-", dashed, 20},                     // Tailscale
	{"hvs.", dashed, 24}, {"hvb.", dashed, 24}, // Vault
	{"dp.pt.", dotted, 30}, {"dp.st.", dotted, 30}, // Doppler
	{"pul-", alnum, 40},             // Pulumi
	{"AGE-SECRET-KEY-1", alnum, 20}, // age

	{"ghp_", alnum, 20}, {"gho_", alnum, 20}, {"ghu_", alnum, 20}, {"ghs_", alnum, 20}, {"ghr_", alnum, 20}, {"github_pat_", dashed, 20},
	{"glpat-", dotted, 20}, {"glrt-", dotted, 20}, {"gldt-", dashed, 20}, {"glptt-", dashed, 20}, // GitLab
	{"ATATT", dashed, 30}, // Atlassian
	{"npm_", alnum, 30}, {"pypi-AgE", dashed, 20}, {"rubygems_", alnum, 40}, {"dckr_pat_", dashed, 20},

	{"sk-", dashed, 20},  // Anthropic, OpenAI and their imitators
	{"hf_", alnum, 30},   // Hugging Face
	{"gsk_", alnum, 30},  // Groq
	{"xai-", alnum, 40},  // xAI
	{"pplx-", alnum, 40}, // Perplexity
	{"r8_", alnum, 30},   // Replicate

	{"sk_live_", alnum, 16}, {"sk_test_", alnum, 16}, {"rk_live_", alnum, 16}, {"rk_test_", alnum, 16}, {"whsec_", base64, 16}, // Stripe
	{"sq0atp-", dashed, 20}, {"sq0csp-", dashed, 20}, // Square
	{"shpat_", alnum, 30}, {"shpss_", alnum, 30}, {"shpca_", alnum, 30}, // Shopify

	{"xoxb-", dashed, 10}, {"xoxp-", dashed, 10}, {"xoxa-", dashed, 10}, {"xoxc-", dashed, 10}, {"xoxe-", dashed, 10}, // Slack
	{"xoxr-", dashed, 10}, {"xoxs-", dashed, 10}, {"xapp-", dashed, 10},
	{"xkeysib-", dashed, 40}, // Brevo

	{"sbp_", alnum, 40}, {"sb_secret_", dashed, 20}, // Supabase
	{"pscale_tkn_", dotted, 30}, {"pscale_pw_", dotted, 30}, // PlanetScale
	{"dapi", alnum, 32},                         // Databricks
	{"glsa_", dashed, 30}, {"glc_", base64, 30}, // Grafana
	{"sntrys_", base64 | dash, 30}, {"sntryu_", alnum, 30}, // Sentry
	{"NRAK-", alnum, 27},    // New Relic
	{"PMAK-", dashed, 40},   // Postman
	{"lin_api_", alnum, 30}, // Linear
	{"ntn_", alnum, 40},     // Notion
	{"figd_", dashed, 30},   // Figma
}

// tokens finds the secrets that their own shape gives away.
func (s *search) tokens() {
	const shortest = 15
	for start, end := dotted.next(s.text, 0); start < end; start, end = dotted.next(s.text, end) {
		if strings.HasPrefix(s.text[end:], ":") && digit.at(s.text, end-1) {
			s.telegramToken(end)
		}
		if end-start < shortest && !sign.at(s.text, end) {
			continue
		}
		s.dottedTokens(start, end)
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
	for _, scheme := range [...]string{"$apr1$", "$2a$", "$2b$", "$2y$", "$5$", "$6$", "$y$", "$argon2"} {
		s.after(scheme, func(at int) int { return s.passwordHash(at-len(scheme), at) })
	}
}

// startsWord sees past what clings to a word: an escape such as \n or %3D, or a colour code.
func startsWord(text string, i int) bool {
	return !alnum.at(text, i-1) || i >= 2 && text[i-2] == '\\' || i >= 3 && text[i-3] == '%' ||
		i >= 2 && text[i-1] == 'm' && (digit.at(text, i-2) || text[i-2] == '[')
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
		if tail := text[from:sh.tail.skip(text[:min(len(text), enough)], from)]; len(tail) >= sh.least && !isPhrase(tail) {
			return len(strings.TrimRight(text[:(sh.tail|alnum).skip(text, from)], "."))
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
		if parts = [3]span{parts[1], parts[2], {from, to}}; parts[0].end == 0 {
			continue
		}
		first, second, third := s.text[parts[0].start:parts[0].end], s.text[parts[1].start:parts[1].end], s.text[from:to]
		switch header := strings.Index(first, "eyJ"); {
		case header >= 0 && len(first)-header >= 11 && len(second) >= 8:
			s.add(parts[0].start+header, to)
		case strings.HasSuffix(first, "SG") && len(second) >= 16 && len(third) >= 16:
			s.add(parts[0].end-len("SG"), to)
		case len(first) >= 24 && len(first) <= 29 && strings.ContainsAny(first[:2], "MNO") && len(second) == 6 && len(third) >= 27 &&
			(digit.some(third) || looksRandom(third)),
			second == "atlasv1" && len(third) >= 40:
			s.add(parts[0].start, to)
		}
	}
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
