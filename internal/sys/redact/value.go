package redact

import "strings"

type value struct {
	span
	quoted bool
}

// value returns the quoted text or the word that begins at an index. It ends
// before a substitution, so that the card of a permission still shows what would run.
func (s *search) value(at int) value {
	for _, quote := range [...]string{`"`, `'`, `\"`} {
		if !strings.HasPrefix(s.text[at:], quote) {
			continue
		}
		at += len(quote)
		for i := at; i < len(s.text) && !endsQuoted(s.text[i:], quote); i++ {
			if strings.HasPrefix(s.text[i:], quote) {
				return value{span{at, i}, true}
			}
			if s.text[i] == '\\' && hasPrefix(s.text[i+1:], quote) {
				i++
			}
		}
		break
	}
	end := at
	for end < len(s.text) && (!endsWord(s.text, end) || s.goesOn(end)) {
		end++
	}
	return value{span{at, at + len(strings.TrimRight(s.text[at:end], ".,:)}"))}, false}
}

// goesOn is true of an operator that more of a password follows.
func (s *search) goesOn(i int) bool {
	if s.text[i] != ';' && s.text[i] != '|' && !hasPrefix(s.text[i:], `\;`, `\&`, `\|`, `\$`, `\!`) {
		return false
	}
	rest := s.ahead(i+1, 80)
	return s.text[i] == '\\' || s.text[i-1] == '\\' || looksLikePassword(rest[:until(rest, 0, " \t\r\n\"'=")])
}

// endsQuoted takes an operator between spaces to mean that the quote closed an earlier text, and opened none.
func endsQuoted(rest, quote string) bool {
	return hasPrefix(rest, "\n", " && ", " || ", " | ", "; ", " > ", " >> ") ||
		quote != "'" && hasPrefix(rest, "$(", "`")
}

func endsWord(text string, i int) bool {
	switch text[i] {
	case ' ', '\t', '\r', '\n', '"', '\'', '`', '\\', ';', '|':
		return true
	case returnSymbol[0]:
		return hasPrefix(text[i:], returnSymbol)
	case ',': // As in -o password=…,vers=3.
		return hasPrefix(text[dotted.skip(text, i+1):], "=") && lower.at(text, i+1) && lower.at(text, i+2)
	case '$':
		return hasPrefix(text[i:], "$(")
	case '&': // Passwords hold it too, so it must be an operator, or begin a URL's next parameter.
		next := dotted.skip(text, i+1)
		return hasPrefix(text[next:], "=") || hasPrefix(text[i:], "&&", "& ")
	}
	return false
}

// isSecret weighs a value against its name. The less that the name and the joint prove, the more the value
// must look like a secret.
func isSecret(v string, n name, j joint, quoted bool) bool {
	const shortest, long, longest = 4, 16, 200
	switch {
	case len(v) > longest && !quoted:
		// No expression is so long. To take it also keeps a text of nothing but names from being read again and again.
		return true
	case isRandomPassword(v) && j != spoken && !isPlaceholder(v):
		return true
	case len(v) < shortest, isPlaceholder(v), isPath(v), isLabel(v), strings.IndexByte(" \t,;:)", v[0]) >= 0,
		hasExtension(v) && (n != certain || isListed(v[strings.LastIndexByte(v, '.')+1:], "pem key txt json p12")),
		hasPrefix(v, "env:", "file:", "op://", "arn:", "http://", "https://", "id=", "./"),
		!quoted && (isCode(v, j) || j < tight && v[0] == '('):
		return false
	}
	solid := !blank.some(v)
	random := solid && len(v) >= long && looksRandom(v)
	mixed := solid && len(v) >= 6 && digit.some(v) && letter.some(v)
	password := looksLikePassword(v)
	switch {
	case n == vague:
		return isVagueSecret(v, j)
	case j == spoken:
		isMixedWord := mixed && len(v) >= 8 && !isPhrase(v)
		isLongDraw := len(v) >= 32 && isGenerated(v)
		isNamedValue := n == certain && (password || isMixedWord)
		return random || isLongDraw || isNamedValue
	case j == listed:
		isMixedWord := n == certain && mixed && !isPhrase(v)
		isValue := (isMixedWord || isGenerated(v)) && !isVariable(v)
		return quoted && (password || isValue)
	case n == likely && quoted:
		isLongWord := solid && len(v) >= long
		return random || mixed || password || isLongWord
	}
	looksSecret := random || mixed || password
	if quoted || j >= tight || looksSecret {
		return true
	}
	isNumber := len(v) >= 6 && digit.all(v)
	isLongWord := len(v) >= long && !isPhrase(v) && !upper.some(v)
	return n == certain && (isNumber || isLongWord)
}

// isVagueSecret takes a digest of a commit's length, or a UUID, for a secret only in the environment.
func isVagueSecret(v string, j joint) bool {
	if j == spoken || j == listed {
		mixesCase := upper.some(v) && lower.some(v)
		return j == listed && mixesCase && (isNoise(v) || isRandomPassword(v))
	}
	_, password, _ := cutLogin(v)
	if j == exported {
		first, _, _ := strings.Cut(v, ",")
		return looksLikePassword(v) || looksLikePassword(password) || isGenerated(first) && !isPath(v)
	}
	hasHexPassword := len(password) >= 32 && isHex(password) && !hasPrefix(v, "sha") && strings.Contains(v, ":")
	isKey := len(v) >= 14 && isGenerated(v) && !isUUID(v) && !strings.ContainsAny(v, `:.\`)
	return hasHexPassword || isKey
}

// isLabel is true of what a form or a message says about a secret.
func isLabel(v string) bool {
	return v == "Password" || blank.some(v) && !digit.some(v) && hasPart(v, "password passwords token secret key")
}

// isPlaceholder is true of what stands for a secret, or says that there is none.
func isPlaceholder(v string) bool {
	isShellVariable := hasPrefix(v, "$") && (!lower.some(v) || !digit.some(v)) && (dotted | sign).all(v[1:])
	isWindowsVariable := len(v) > 2 && v[0] == '%' && v[len(v)-1] == '%' && dashed.all(v[1:len(v)-1])
	if isShellVariable || isWindowsVariable || hasPrefix(v, "${", "{{", "%(", "%s") {
		return true
	}
	inAngles := hasPrefix(v, "<") && strings.Contains(v, ">") && !isNoise(v)
	inBraces := hasPrefix(v, "{") && dotted.all(strings.Trim(v, "{}"))
	isHint := hasPrefix(v, "<your") || dashed.all(v) && dash.some(v) && hasPart(v, "your here placeholder")
	if inAngles || inBraces || isHint {
		return true
	}
	isCrossedOut := len(v) > 2 && strings.Trim(v, "xX") == "" || strings.Trim(v, "*.") == ""
	return isCrossedOut || hasPrefix(v, Masked[:len(Masked)-1]) ||
		isOneOf(v, "none", "null", "nil", "true", "false", "undefined", "stdin", "redacted")
}

func isPath(v string) bool {
	return hasPrefix(v, "/", "./", "../", "~/") && (dotted | sign).all(v[1:]) && !looksRandom(v)
}

// isCode is true of an expression that fetches a secret: a call, an index, a field, or a variable that is named for it.
func isCode(v string, j joint) bool {
	end := dotted.skip(v, 0)
	head := v[:end]
	isRandom := len(head) >= 8 && !dot.some(head) && looksRandom(head)
	switch {
	case end == 0 || digit.at(v, 0) || isRandom:
		return false
	case j == exported: // There a word is the value itself.
		return dot.some(head) && hasPrefix(v[end:], "(", "[")
	case end < len(v):
		isName := isPhrase(head) || !digit.some(head) || dot.some(head)
		return isName && hasPrefix(v[end:], "(", "[") && !strings.ContainsAny(v, "!@#^&")
	}
	return !digit.some(v) && (dot.some(v) || nameOf(v) != ordinary)
}
