// Package redact masks secrets in text. It knows a secret by its shape, by the name that it stands beside, or by
// its place in a command. Hooks call it, so it compiles no pattern, and its work grows in line with the text.
package redact

import (
	"cmp"
	"slices"
	"strings"

	"beckon/internal/sys/text"
)

// Masked stands where a secret stood.
const Masked = "[masked]"

// minKnown keeps a trivially short configured secret from shredding ordinary text.
const minKnown = 6

// Mask replaces common kinds of secret, and each of the known ones, with Masked.
// Call it before cutting or splitting text: half a secret no longer looks like one.
func Mask(s string, known ...string) string { return replace(s, find(s, known)) }

// MaskKnown replaces the known secrets with Masked, and nothing else.
func MaskKnown(s string, known ...string) string {
	secrets := search{text: s}
	secrets.known(known)
	return replace(s, merge(secrets.found))
}

// Clean is [text.Clean] with a Mask on each side, since dropping a control character
// can join the halves of a secret, or join a secret to the word before it.
func Clean(s string, known ...string) string {
	masked := Mask(s, known...)
	if cleaned := text.Clean(masked); cleaned != masked {
		return Mask(cleaned, known...)
	}
	return masked
}

// MaskCommand is Clean for what someone is asked to allow. Its masks cover no operator and no other command,
// and it shows as a symbol any control character whose loss would change what the command seems to do.
func MaskCommand(s string, known ...string) string {
	masked := maskCommand(showControls(s), known)
	if cleaned := text.Clean(masked); cleaned != masked {
		return maskCommand(cleaned, known)
	}
	return masked
}

func maskCommand(command string, known []string) string {
	s := search{text: command}
	s.guess()
	r := reader{text: command, layout: make(layout, len(command))}
	r.script(excerpt(command, 0, len(command)))
	s.found = r.layout.trim(command, append(s.found, r.found...))
	s.known(known)
	return replace(command, merge(s.found))
}

// returnSymbol stands for a carriage return that ends no line. A shell takes that as part of a word.
const returnSymbol = "␍"

func showControls(s string) string {
	s = strings.ReplaceAll(s, "\r\n", "\n")
	parts := strings.Split(strings.ReplaceAll(s, "\r", returnSymbol), "\x1b[")
	for i := 1; i < len(parts); i++ {
		if isTerminalCode(parts[i]) {
			parts[i] = "\x1b[" + parts[i]
		} else { // text.Clean would drop an operator with it.
			parts[i] = "␛[" + parts[i]
		}
	}
	return strings.Join(parts, "")
}

// isTerminalCode is true if the text starts with numbers and a letter, as a colour's code does.
func isTerminalCode(text string) bool {
	end := digit.skip(text, 0)
	for hasPrefix(text[end:], ";") && digit.at(text, end+1) {
		end = digit.skip(text, end+1)
	}
	return letter.at(text, end)
}

func replace(s string, spans []span) string {
	if len(spans) == 0 {
		return s
	}
	var out strings.Builder
	out.Grow(len(s))
	rest := 0
	for _, secret := range spans {
		out.WriteString(s[rest:secret.start])
		out.WriteString(Masked)
		rest = secret.end
	}
	out.WriteString(s[rest:])
	return out.String()
}

type span struct{ start, end int }

// A search collects the secrets in one text. Each rule reads the text as it was given,
// so none can hide a secret from another.
type search struct {
	text     string
	found    []span
	commands commandScan
}

// add returns end, which is where a rule goes on.
func (s *search) add(start, end int) int {
	if start < end {
		s.found = append(s.found, span{start, end})
	}
	return end
}

// find returns spans that are in order and do not touch.
func find(text string, known []string) []span {
	s := search{text: text}
	s.known(known)
	s.guess()
	return merge(s.found)
}

func (s *search) known(secrets []string) {
	for _, secret := range secrets {
		if len(secret) >= minKnown {
			s.after(secret, func(end int) int { return s.add(end-len(secret), end) })
		}
	}
}

func (s *search) guess() {
	s.tokens()
	s.keys()
	s.urls()
	s.namedValues()
	s.tables()
	s.quotedPasswords()
}

func merge(spans []span) []span {
	slices.SortFunc(spans, func(a, b span) int { return cmp.Compare(a.start, b.start) })
	merged := spans[:0]
	for _, next := range spans {
		if last := len(merged) - 1; last >= 0 && next.start <= merged[last].end {
			merged[last].end = max(merged[last].end, next.end)
		} else {
			merged = append(merged, next)
		}
	}
	return merged
}

// after calls rule with the end of each occurrence of the marker. The rule returns how far it has read.
func (s *search) after(marker string, rule func(at int) int) {
	for at := 0; ; {
		i := strings.Index(s.text[at:], marker)
		if i < 0 {
			return
		}
		at = rule(at + i + len(marker))
	}
}

// ahead and behind bound what a rule reads round one word, which keeps the work linear.
func (s *search) ahead(at, most int) string  { return s.text[at:min(len(s.text), at+most)] }
func (s *search) behind(at, most int) string { return s.text[max(0, at-most):at] }
