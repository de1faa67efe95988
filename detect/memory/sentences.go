package memory

import (
	"strings"
	"unicode"

	"beckon/detect/internal/lex"
)

// sentences returns those of the prose in a text, and leaves out code, quotations and logs.
func sentences(prose string) (found []string) {
	fenced := false
	for line := range strings.Lines(strings.ReplaceAll(prose, "’", "'")) {
		trimmed := strings.TrimSpace(strings.TrimPrefix(line, "\ufeff"))
		if lex.Starts(trimmed, "```", "~~~") {
			fenced = !fenced
			continue
		}
		if fenced || lex.Starts(line, "    ", "\t") || lex.Starts(trimmed, ">", "//", "#", "/*", "<", "+", "$") || isLog(trimmed) {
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
	return stamped || lex.Has(line, "WARN", "ERR", "INFO", "DEBUG", "Warning:", "Error:", "Exception:") ||
		lex.Starts(line, "warning", "error:", "error[", "hint:", "fatal:", "note:", "help:", "npm warn", "panic:") || lex.Has(line, ".py:", ".go:", ".js:", ".ts:") && strings.Count(line, ":") > 2
}

func trimBullet(line string) string {
	if mark, rest, _ := strings.Cut(line, " "); lex.Among(strings.TrimLeftFunc(mark, unicode.IsDigit), "- * • . )") {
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

// trimAny drops the first of the prefixes that s has.
func trimAny(s string, prefixes ...string) (rest string, found bool) {
	for _, prefix := range prefixes {
		if rest, found = strings.CutPrefix(s, prefix); found {
			break
		}
	}
	return rest, found
}
