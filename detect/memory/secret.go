package memory

import (
	"slices"
	"strings"
	"unicode"

	"beckon/detect/internal/lex"
)

const (
	passwords   = "password passwords passwd passphrase passcode pw pwd pin"
	secretNouns = passwords + " secret secrets token tokens credential credentials creds apikey otp"
)

// discreet returns the store with the secrets that only a record's wording gives away, so that they are masked in every field.
func (s Store) discreet(r Record) *Store {
	if r.Source == Commit || r.Source == Changelog { // Those are in the repository for all to read, and full of hashes.
		return &s
	}
	s.secrets = slices.Clone(s.secrets)
	asked := r.Source.FromOwner() && r.Source != Plan && slices.ContainsFunc(plainWords(r.Intent), namesSecret)
	for line := range strings.Lines(strings.Join(append([]string{r.Intent, r.Decision + " " + r.Rationale}, r.Rejected...), "\n")) {
		if asked || slices.ContainsFunc(plainWords(line), namesSecret) {
			s.secrets = append(s.secrets, secretsIn(line)...)
		}
	}
	return &s
}

func namesSecret(word string) bool { return lex.Among(word, secretNouns+" key keys login") }

// secretsIn returns the words that look like values, and any word that is said to be a password.
func secretsIn(line string) (found []string) {
	fields, since := strings.Fields(line), -1
	for i, field := range fields {
		word := strings.Trim(field, "\"'`“”()[],;:.?")
		told := since >= 0 && i-since <= 6 && (lex.Among(fields[i-1], "is =") || strings.HasSuffix(fields[i-1], ":"))
		closes := i == len(fields)-1 || word != field
		describes := strings.HasSuffix(word, "ed") || strings.HasSuffix(word, "ing") || lex.Among(word, "optional incorrect invalid correct secret mandatory different")
		if looksLikeValue(word) || told && closes && !describes && !isFile(word) {
			found = append(found, word)
		}
		if lex.Among(strings.ToLower(word), passwords) && (i == len(fields)-1 || word != field || lex.Among(fields[i+1], "is = for of to on")) {
			since = i
		}
	}
	return found
}

// looksLikeValue is true of letters mixed with digits or signs, unless they name a file or an algorithm.
func looksLikeValue(word string) bool {
	const shortest = 8
	algorithm := len(word) <= 12 && lex.Starts(strings.ToLower(word), "sha", "argon", "pbkdf", "base", "oauth", "aes", "rsa", "hmac", "chacha", "secp", "curve")
	if algorithm || strings.Contains(word, "://") || isFile(word) && strings.Contains(word, ".") {
		return false
	}
	return slices.ContainsFunc(strings.FieldsFunc(word, func(r rune) bool { return strings.ContainsRune("_-.", r) }), func(piece string) bool {
		return len(piece) >= shortest && strings.ContainsFunc(piece, unicode.IsLetter) && strings.ContainsAny(strings.Trim(piece, "$@*!"), "0123456789!@#$%^&*")
	})
}

// isSecret reports whether the record is the answer to a request for a secret, which may look like anything.
func (r Record) isSecret() bool {
	if !r.Source.FromOwner() || r.Source == Plan || r.Agrees() || r.Refuses() || setOf(Words(r.Decision)).within(setOf(Words(r.Intent))) {
		return false
	}
	question := strings.NewReplacer("value of ", "", "value for ", "", ", ", "\n", ": ", "\n").Replace(r.Intent)
	return slices.ContainsFunc(sentences(question), func(part string) bool {
		wanted, _, _ := cutAny(part, " for ", " of ", " in ", " on ", " to ", " with ", " should ", " do ", " does ", " shall ")
		words := slices.DeleteFunc(plainWords(wanted), func(word string) bool { return lex.Among(word, "please is here value") })
		n := len(words)
		return n > 0 && !lex.Among(words[0], "where how when why should shall") &&
			(lex.Among(words[n-1], secretNouns) || n > 1 && words[n-1] == "key" && lex.Among(words[n-2], "api access secret private license licence ssh signing encryption"))
	})
}

// plainWords returns a text's words in lower case, with identifiers split and nothing stemmed or dropped.
func plainWords(text string) (words []string) {
	for token := range tokens(text) {
		for part := range parts(token) {
			words = append(words, strings.ToLower(part))
		}
	}
	return words
}
