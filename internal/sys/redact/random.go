package redact

import (
	encoding "encoding/base64"
	"strings"
)

// publicNames are the parts of a name whose value is random, but no secret.
const publicNames = "id ids uid uuid guid sha hash digest checksum sum md commit rev revision ref etag " +
	"nonce integrity public pub pubkey publishable fingerprint cursor page next trace request version tag cache " +
	"idempotency address state challenge boundary list name file dir path branch image"

// oddWords finds the secrets that look like no name.
func (s *search) oddWords() {
	const wordLike = dotted | sign
	weighed := 0
	for start, end := wordLike.next(s.text, 0); start < end; start, end = wordLike.next(s.text, end) {
		has := classesIn(s.text[start:end])
		if has&digit != 0 && has&lower != 0 && has&sign == 0 && start >= weighed {
			weighed = s.passwordNearCue(start, end)
		}
		if has&digit != 0 || has&letter == letter {
			end = max(end, s.randomWord(start, end))
		}
	}
}

// randomWord masks a word that only its randomness gives away. It returns how far it has read.
func (s *search) randomWord(start, end int) int {
	const shortest = 12
	end = start + len(strings.TrimRight(s.text[start:end], "."))
	if hasPrefix(s.text[start:], "+", "-") && (start == 0 || s.text[start-1] == '\n') { // A diff's mark.
		start++
	}
	if start > 0 && s.text[start-1] == '\\' && hasPrefix(s.text[start:], "n", "t") {
		start++
	}
	if strings.HasSuffix(s.behind(start, 2), "\x1b[") { // A colour's code.
		start = min(end, digit.skip(s.text, start)+1)
	}
	isInURL := hasPrefix(s.text[start:], "//") || s.behind(start, 1) == ":" && digit.at(s.text, start-2)
	if end-start < shortest || isInURL {
		return end
	}
	word := s.text[start:end]
	if !isRandomWord(word) && !s.isHexSetting(start, end) || isPublic(word) || s.isSaidToBePublic(start) {
		return end
	}
	for range 2 {
		if hasPrefix(s.text[end:], "=") && !alnum.at(s.text, end+1) {
			end++
		}
	}
	return s.add(start, end)
}

func isRandomWord(word string) bool {
	const shortest, shortestBase64, shortestOfOneCase = 12, 24, 24
	if word[0] == '-' || word[0] == '.' || hasExtension(word) {
		return false
	}
	if strings.Contains(word, "/") {
		isEncoded := len(word) >= shortestBase64 && base64.all(word)
		return isEncoded && looksRandom(word) && isNoise(word) && !hasFolder(word)
	}
	for start, end := alnum.next(word, 0); start < end; start, end = alnum.next(word, end) {
		switch piece := word[start:end]; {
		case len(piece) < shortest:
		case isHex(piece):
			if len(piece) >= 32 && isKeyPrefix(word[:start]) {
				return true
			}
		case upper.some(piece) && lower.some(piece), len(piece) >= shortestOfOneCase && digit.some(piece):
			// A short one after a word is the id of some record, as in cus_NffrFeUfNV2Hib.
			isID := len(piece) < 20 && start > 0 && (lower | dash | dot).all(word[:start])
			if !isID && isNoise(piece) {
				return true
			}
		}
	}
	return len(word) >= shortestBase64 && looksRandom(word) && noise(word) >= len(word) && isVaried(word)
}

// hasFolder is true if a plain word stands first in the path.
func hasFolder(path string) bool {
	first, _, _ := strings.Cut(strings.TrimPrefix(path, "/"), "/")
	return len(first) >= 3 && lower.all(first[1:]) && noise(first) < 3
}

// isKeyPrefix tells what a service puts before its keys from what a build puts before a digest.
func isKeyPrefix(prefix string) bool {
	isInitials := strings.HasSuffix(prefix, "_") && len(prefix) <= 6 && lower.at(prefix, 0) && noise(prefix) > 0
	return isInitials || len(prefix) <= 20 && hasPart(prefix, "live sk ak pat key api secret token")
}

// isHexSetting is true of a variable of the environment that is set to hex of a key's length.
func (s *search) isHexSetting(start, end int) bool {
	if n := end - start; n != 32 && n != 48 && n != 64 || !isHex(s.text[start:end]) {
		return false
	}
	name, assigned := strings.CutSuffix(strings.TrimRight(s.behind(start, 40), `"'`), "=")
	return assigned && isVariable(name[dashed.back(name, len(name)):])
}

// isPublic knows ids, digests, public keys and encoded text by their own shape.
func isPublic(word string) bool {
	const ids = "ses toolu srvtoolu msg msgbatch call req resp chatcmpl run thread asst file org proj user acct cus " +
		"sub pi pm ch in evt price prod cs txn dpl prj team pk phc diff sha1 sha256 sha384 sha512"
	isULID := len(word) == 26 && hasPrefix(word, "01")
	isID := isULID || isListed(word[:alnum.skip(word, 0)], ids)
	isSSHKey := hasPrefix(word, "AAAAB3Nza", "AAAAC3Nza", "AAAAE2Vj")
	isAddress := hasPrefix(word, "Qm", "bafy", "age1", "bc1") && len(word) >= 40 ||
		hasPrefix(word, "0x") && isHex(word[2:])
	if isID || isSSHKey || isAddress {
		return true
	}
	isAlphabet := hasPrefix(strings.ToLower(word), "abcdef", "0123456789")
	return isAlphabet || isEncodedText(word)
}

func isEncodedText(word string) bool {
	const enough = 200
	word = word[:min(len(word), enough)]
	data, err := encoding.RawStdEncoding.DecodeString(word)
	text := string(data)
	isBinary := strings.ContainsFunc(text, func(r rune) bool { return r > '~' || r < ' ' && r != '\n' })
	return err == nil && !isBinary && strings.Contains(text, " ") && !strings.ContainsAny(text, ":=")
}

func (s *search) isSaidToBePublic(start int) bool {
	before := s.behind(start, 48)
	if strings.HasSuffix(before, ";base64,") || strings.HasSuffix(before, " h1:") || strings.HasSuffix(before, `\`) {
		return true
	}
	before = strings.TrimRight(before, " =:\"'`")
	name := before[dashed.back(before, len(before)):]
	return hasPart(name, publicNames) && !hasPart(name, "secret private password")
}

// quotedPasswords finds random ones that punctuation breaks into pieces too short to be known as words.
func (s *search) quotedPasswords() {
	for _, quote := range [...]string{"'", `"`, "`"} {
		s.after(quote, func(at int) int {
			text := s.ahead(at, longestPassword+1)
			end := strings.Index(text, quote)
			if end > 0 && !alnum.at(s.text, at-2) && !alnum.at(text, end+1) && isRandomPassword(text[:end]) {
				return s.add(at, at+end)
			}
			return at
		})
	}
}

func isRandomPassword(text string) bool {
	const shortest = 10
	isOneWord := len(text) >= shortest && len(text) <= longestPassword && !strings.ContainsAny(text, " \t\n\\\"'")
	if !isOneWord || !strings.ContainsAny(text, passwordSymbols+";") || !upper.some(text) || !lower.some(text) {
		return false
	}
	hasRange := strings.Contains(text, "a-z") || strings.Contains(text, "0-9")
	hasExpansion := strings.Contains(text, "${") || strings.Contains(text, "$(")
	isPattern := hasRange || hasExpansion || strings.Count(text, "%") > 2 || strings.Contains(text, "://")
	isSetting := text[0] == '-' || hasPrefix(text[dashed.skip(text, 0):], "=", ":")
	return !isPattern && !isSetting && noise(text) >= len(text)
}
