package config

import (
	"regexp"
	"slices"
	"strings"

	"github.com/adrg/xdg"
	"github.com/bmatcuk/doublestar/v4"

	"beckon/internal/sys/text"
)

const separateGlobs = `a list with each glob in its own quotes, as in ["docs/", "*.md"]`

func (c *checker) globs(key string, v value, into *[]string) {
	if v.set && !v.quoted {
		c.fail("%s must be %s", key, separateGlobs)
		return
	}
	for _, glob := range v.items {
		if mistake := globMistake(glob); mistake != "" {
			c.fail("%s has %q, which %s", key, text.Clip(glob, 60), mistake)
		} else {
			*into = append(*into, glob)
		}
	}
}

// globMistake returns "" for a good glob. Most mistakes are valid patterns, which would just never match.
func globMistake(glob string) string {
	switch {
	case isSeveral(glob):
		return "is several globs in one; it must be " + separateGlobs + ", with [,] for a comma in a name"
	case glob == "" || glob[0] == '!' || strings.Contains(glob, `\`) || !doublestar.ValidatePattern(glob):
		return `is not a glob such as "docs/**" or "*.md"; use / between folders, and no !`
	case strings.Contains(glob, ", "):
		return "has a space after a comma; write {a,b} without it"
	case glob[0] == '^' || strings.HasSuffix(glob, "$"):
		return `is a regular expression; write a glob such as "docs/**" or "*.md"`
	case strings.ContainsAny(glob[:1], `"'`):
		return "has a second pair of quotes; remove it"
	case startsOutside(glob):
		return `starts outside the repository; write it from the repository's root, as in "docs/"`
	}
	return ""
}

// isSeveral looks for a separator outside braces. A space is one only where no name would have it.
func isSeveral(glob string) bool {
	depth, previous := 0, ' '
	for _, r := range glob {
		switch {
		case r == '{':
			depth++
		case r == '}':
			depth--
		case depth == 0 && previous != '[' && strings.ContainsRune(",;|\n\t", r):
			return true
		}
		previous = r
	}
	return strings.Contains(glob, " ") && regexp.MustCompile(`/ | \*\*|\*\.\w+ |/\*+ |\.\w+ +\*\.`).MatchString(glob)
}

func startsOutside(glob string) bool {
	first, _, _ := strings.Cut(glob, "/")
	isDrive := len(first) == 2 && first[1] == ':'
	// A leading slash means the repository's root, which could share a short name with a home such as /app.
	inHome := strings.Count(xdg.Home, "/") > 1 && strings.HasPrefix(glob, xdg.Home+"/")
	return slices.Contains([]string{"~", "$HOME", ".."}, first) || isDrive || inHome
}
