// Package redact masks secrets in text. It knows a secret by its shape, or by the name or the
// command that it stands beside. Hooks call it, so it compiles no pattern, and its work grows
// in line with the text.
package redact

import (
	"cmp"
	"slices"
	"strings"

	"beckon/internal/text"
)

// Masked stands where a secret stood.
const Masked = "[masked]"

const maskedSyntax = "[masked, with operators or line breaks, so it could hide a command]"

// minKnown keeps a trivially short configured secret from shredding ordinary text.
const minKnown = 6

// Mask replaces common kinds of secret, and each of the known ones, with Masked.
// Call it before cutting or splitting text: half a secret no longer looks like one.
func Mask(s string, known ...string) string {
	return replace(s, find(s, known), func(string) string { return Masked })
}

// MaskKnown replaces the known secrets with Masked, and nothing else.
func MaskKnown(s string, known ...string) string {
	secrets := search{text: s}
	secrets.known(known)
	return replace(s, secrets.merged(), func(string) string { return Masked })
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

// MaskCommand is Mask for what someone is asked to allow. A secret can have any character, so no rule
// can always tell its end from the start of the next command. It says so where that could matter.
func MaskCommand(s string, known ...string) string {
	return replace(s, find(s, known), func(secret string) string {
		if strings.ContainsAny(secret, ";&|<>`\n") || strings.Contains(secret, "$(") {
			return maskedSyntax
		}
		return Masked
	})
}

func replace(s string, spans []span, mark func(secret string) string) string {
	if len(spans) == 0 {
		return s
	}
	var out strings.Builder
	out.Grow(len(s))
	rest := 0
	for _, secret := range spans {
		out.WriteString(s[rest:secret.start])
		out.WriteString(mark(s[secret.start:secret.end]))
		rest = secret.end
	}
	out.WriteString(s[rest:])
	return out.String()
}

type span struct{ start, end int }

// A search collects the secrets in one text. Each rule reads the text as it was given, so none can hide a secret from another.
type search struct {
	text  string
	found []span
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
	s.tokens()
	s.keys()
	s.urls()
	s.namedValues()
	return s.merged()
}

func (s *search) known(secrets []string) {
	for _, secret := range secrets {
		if len(secret) >= minKnown {
			s.after(secret, func(end int) int { return s.add(end-len(secret), end) })
		}
	}
}

func (s *search) merged() []span {
	slices.SortFunc(s.found, func(a, b span) int { return cmp.Compare(a.start, b.start) })
	merged := s.found[:0]
	for _, next := range s.found {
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
