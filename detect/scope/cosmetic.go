package scope

import (
	"regexp"
	"strings"
	"sync"
	"unicode"
)

// A statement may run over several lines inside its brackets.
var importPattern = sync.OnceValue(func() *regexp.Regexp {
	const (
		keyword  = `(?:import|from \S+ import|use|using|require|#include)\b`
		brackets = `[^\n({]*(?:\([^)]*\)|\{[^}]*\})`
		commonJS = `(?:const|let|var) [^\n=]+= require\(`
	)
	return regexp.MustCompile(`(?m)^\s*(?:` + keyword + `(?:` + brackets + `)?|` + commonJS + `)[^\n]*`)
})

// cosmetic says how the change is only cosmetic, or returns "".
func (p *profile) cosmetic() string {
	if p.Opaque != "" || p.Created || p.Deleted || p.from != "" {
		return ""
	}
	indents := p.place.Named("*.py", "*.yml", "*.yaml") // In these, indentation is meaning.
	bare := func(text string) string {
		var out strings.Builder
		for line := range strings.Lines(text) {
			fields := strings.Fields(line)
			if len(fields) > 0 && indents {
				out.WriteString("\n" + line[:strings.Index(line, fields[0])])
			}
			out.WriteString(strings.Join(fields, ""))
		}
		return out.String()
	}
	withoutImports := func(text string) string { return bare(importPattern().ReplaceAllString(text, "")) }
	switch {
	case bare(p.Before) == bare(p.After):
		return "whitespace only"
	case !p.place.IsDoc() && withoutImports(p.Before) == withoutImports(p.After):
		return "imports only"
	}
	return ""
}

// isReformatted also allows for the commas, quotes and brackets that a formatter adds and takes away.
func (p *profile) isReformatted() bool {
	bare := func(text string) string {
		return strings.Map(func(r rune) rune {
			if unicode.IsSpace(r) || strings.ContainsRune(`,;'"(){}`, r) {
				return -1
			}
			return r
		}, text)
	}
	return p.cosmetic() != "" || p.Before != "" && bare(p.Before) == bare(p.After)
}
