package prose

import (
	"slices"
	"strings"
	"unicode"
)

// SpeaksOfSecret reports whether a text has a word such as "password" or "token".
func SpeaksOfSecret(text string) bool { return secretHints.HasAny(plainWords(text)) }

// SecretsIn returns the words of a line that look like values, and any word that is said to be a password.
func SecretsIn(line string) (found []string) {
	const farthest = 6 // Words from "password" to its value.
	fields, announced := strings.Fields(line), -1
	for i, field := range fields {
		word := strings.Trim(field, "\"'`“”()[],;:.?")
		near := announced >= 0 && i-announced <= farthest
		told := near && (equals.Has(fields[i-1]) || strings.HasSuffix(fields[i-1], ":"))
		closes := i == len(fields)-1 || word != field
		describes := strings.HasSuffix(word, "ed") || strings.HasSuffix(word, "ing") || passwordQualities.Has(word)
		isPassword := told && closes && !describes && !isFile(word)
		if isPassword || looksLikeValue(word) {
			found = append(found, word)
		}
		if passwordNouns.Has(strings.ToLower(word)) && (closes || afterPassword.Has(fields[i+1])) {
			announced = i
		}
	}
	return found
}

// looksLikeValue is true of letters mixed with digits or signs, unless they name a file or an algorithm.
func looksLikeValue(word string) bool {
	const shortest, longestAlgorithm = 8, 12
	algorithm := len(word) <= longestAlgorithm && algorithms.Opens(strings.ToLower(word))
	if algorithm || strings.Contains(word, "://") || isFile(word) && strings.Contains(word, ".") {
		return false
	}
	pieces := strings.FieldsFunc(word, func(r rune) bool { return strings.ContainsRune("_-.", r) })
	return slices.ContainsFunc(pieces, func(piece string) bool {
		mixed := strings.ContainsAny(strings.Trim(piece, "$@*!"), "0123456789!@#$%^&*")
		return len(piece) >= shortest && strings.ContainsFunc(piece, unicode.IsLetter) && mixed
	})
}

// GivesSecret reports whether it is the answer to a request for a secret, which may look like anything.
func (c Choice) GivesSecret() bool {
	if !c.isAnswer() || c.Agrees() || c.Refuses() {
		return false
	}
	if SetOf(Words(c.Answer)).Within(SetOf(Words(c.Question))) {
		return false
	}
	question := strings.NewReplacer("value of ", "", "value for ", "", ", ", ". ", ": ", ". ").Replace(c.Question)
	return slices.ContainsFunc(Sentences(question), func(part Sentence) bool {
		words := slices.DeleteFunc(plainWords(wantedEnds.Before(part.Text)), askingFillers.Has)
		n := len(words)
		if n == 0 || askingAbout.Has(words[0]) {
			return false
		}
		return secretNouns.Has(words[n-1]) || n > 1 && words[n-1] == "key" && secretKeyKinds.Has(words[n-2])
	})
}
