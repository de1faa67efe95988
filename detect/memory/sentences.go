package memory

import (
	"slices"
	"strings"
	"unicode"
)

// sentences returns those of the prose in a text, and leaves out code, quotations and logs.
func sentences(prose string) (found []string) {
	fenced := false
	for line := range strings.Lines(strings.ReplaceAll(prose, "’", "'")) {
		trimmed := strings.TrimSpace(strings.TrimPrefix(line, "\ufeff"))
		if startsWith(trimmed, "```", "~~~") {
			fenced = !fenced
			continue
		}
		if fenced || startsWith(line, "    ", "\t") || startsWith(trimmed, ">", "//", "#", "/*", "<", "+", "$") || isLog(trimmed) {
			continue
		}
		for rest := strings.ReplaceAll(trimBullet(trimmed), "**", ""); rest != ""; {
			_, after, _ := cutAny(rest, ". ", "! ", "? ")
			found, rest = append(found, strings.TrimSpace(rest[:len(rest)-len(after)])), after
		}
	}
	return found
}

func isLog(line string) bool {
	stamped := len(line) > 8 && strings.Trim(line[:8], "0123456789-:/[ ") == ""
	return stamped || containsAny(line, "WARN", "ERR", "INFO", "DEBUG", "Warning:", "Error:", "Exception:") ||
		startsWith(line, "warning", "error:", "error[", "hint:", "fatal:", "note:", "help:", "npm warn", "panic:") || containsAny(line, ".py:", ".go:", ".js:", ".ts:") && strings.Count(line, ":") > 2
}

func trimBullet(line string) string {
	if mark, rest, _ := strings.Cut(line, " "); among(strings.TrimLeftFunc(mark, unicode.IsDigit), "- * • . )") {
		return strings.TrimSpace(rest)
	}
	return line
}

// cutAny cuts at the earliest of the separators, which are ASCII in lower case and match any case.
func cutAny(s string, separators ...string) (before, after string, found bool) {
	for i := range len(s) {
		for _, sep := range separators {
			if len(s)-i >= len(sep) && s[i]|0x20 == sep[0]|0x20 && strings.EqualFold(s[i:i+len(sep)], sep) {
				return s[:i], s[i+len(sep):], true
			}
		}
	}
	return s, "", false
}

func startsWith(s string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(p string) bool { return strings.HasPrefix(s, p) })
}

func containsAny(s string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(p string) bool { return strings.Contains(s, p) })
}

// trimAny drops the first of the prefixes that s has.
func trimAny(s string, prefixes ...string) (rest string, found bool) {
	for _, prefix := range prefixes {
		if rest, found = strings.CutPrefix(s, prefix); found {
			break
		}
	}
	return rest, found
}
