package loop

import (
	"cmp"
	"hash/fnv"
	"path"
	"slices"
	"strconv"
	"strings"

	"beckon/detect/internal/lex"
)

// This file uses no regular expressions: compiling them would cost each tool call's hook.

// maxCompared bounds the work on one output. Of a longer one, the two ends are read.
const maxCompared = 32 << 10

func ends(output string) string {
	if len(output) <= maxCompared {
		return output
	}
	return output[:maxCompared/2] + "\n" + output[len(output)-maxCompared/2:]
}

// digest is never zero, which stands for "none".
func digest(parts ...string) uint32 {
	h := fnv.New32a()
	for _, part := range parts {
		_, _ = h.Write([]byte(part)) // A hash never fails.
		_, _ = h.Write([]byte{0})
	}
	return max(h.Sum32(), 1)
}

// steady blanks what differs between two runs that went the same way: times,
// ids, addresses and line numbers. Small plain numbers stay, because "3 failed"
// after "5 failed" is progress.
func steady(s string) string {
	var out strings.Builder
	out.Grow(len(s))
	copied := 0
	for i := 0; i < len(s); {
		end, digits := i, 0
		for ; end < len(s) && isAlnum(s[end]); end++ {
			if isDigit(s[end]) {
				digits++
			}
		}
		switch {
		case end == i:
			i++
			continue
		case isUUID(s[i:]):
			end = i + uuidLen
		case digits == 0 && !isTempName(s[:i], s[i:end]), digits > 0 && !varies(s[:i], s[i:end], s[end:], digits):
			i = end
			continue
		}
		out.WriteString(s[copied:i])
		out.WriteByte('#')
		i, copied = end, end
	}
	out.WriteString(s[copied:])
	return out.String()
}

func isTempName(before, word string) bool {
	return len(word) >= 6 && (strings.HasSuffix(before, "/tmp/") || strings.HasSuffix(before, "/tmp."))
}

// varies judges a word that has some digits.
func varies(before, word, after string, digits int) bool {
	unit := strings.TrimLeftFunc(word, func(r rune) bool { return isDigit(byte(r)) })
	switch {
	case digits >= 4, strings.HasPrefix(word, "0x"):
		return true
	case len(word) >= 6 && strings.Trim(word, "0123456789abcdefABCDEF") == "", len(word) >= 8 && digits >= 2 && !isDigit(word[len(word)-1]):
		return true // An id.
	case isDigit(word[0]) && isTimeUnit(unit), unit == "" && startsWithTimeUnit(after):
		return true
	case strings.HasPrefix(after, ":") && len(after) > 1 && isDigit(after[1]), strings.HasSuffix(before, ":"):
		return isDigit(word[0]) // A clock time, or a position in a file.
	}
	return unit == "" && hasAnySuffix(before, " ", "=") && hasAnySuffix(before, "line ", "attempt ", "Attempt ", "retry ", "pid ", "id ", "id=", "port ")
}

func isTimeUnit(s string) bool {
	switch s {
	case "s", "ms", "us", "ns", "m", "sec", "secs", "seconds", "min":
		return true
	}
	return false
}

// startsWithTimeUnit looks past the rest of a number, as in ".25s" or " ms".
func startsWithTimeUnit(s string) bool {
	s = strings.TrimPrefix(strings.TrimLeftFunc(s, func(r rune) bool { return r == '.' || r >= '0' && r <= '9' }), " ")
	end := 0
	for end < len(s) && isAlnum(s[end]) {
		end++
	}
	return isTimeUnit(s[:end])
}

const uuidLen = 36

func isUUID(s string) bool {
	return len(s) >= uuidLen && s[8] == '-' && s[13] == '-' && s[18] == '-' && s[23] == '-' &&
		strings.Trim(s[:uuidLen], "0123456789abcdefABCDEF-") == ""
}

func withoutDigits(s string) string {
	return strings.Map(func(r rune) rune {
		if r >= '0' && r <= '9' || r == '#' {
			return -1
		}
		return r
	}, s)
}

// errorLines returns the lines that report an error, in the forms that common tools use.
func errorLines(output string) []string {
	var found []string
	for line := range strings.Lines(output) {
		if line = strings.TrimSpace(line); isErrorLine(line) {
			found = append(found, line)
		}
	}
	return found
}

func isErrorLine(line string) bool {
	first, _, _ := strings.Cut(line, " ")
	name := strings.TrimSuffix(first, ":")
	if hasAnySuffix(name, "Error", "Exception") && (name != first || first == line) || name != first && isShell(name) {
		return true
	}
	return lex.Starts(line, "ERROR", "[ERROR]", "error:", "error[", "fatal:", "panic:", "FAIL", "--- FAIL", "E   ", "E: ", "npm ERR!", "npm error") ||
		hasAnySuffix(line, "timed out", "TIMED OUT") ||
		lex.Has(line, ": error", ": undefined", "command not found", ": No module named", "No such file or directory", "Permission denied", "Connection refused")
}

func isShell(name string) bool {
	return slices.Contains([]string{"bash", "sh", "zsh"}, path.Base(name))
}

// saysPending reports whether the output is that of work still under way.
func saysPending(output string, failed bool) bool {
	const statusLen = 2000 // A status is short. A long log may use these words in passing.
	if len(output) > statusLen {
		return false
	}
	output = strings.ToLower(output)
	isBreak := func(r rune) bool { return r > 0x7f || !isAlnum(byte(r)) }
	return strings.Contains(output, "pending") && slices.Contains(strings.FieldsFunc(output, isBreak), "pending") ||
		lex.Has(output, "in_progress", "in progress", "queued", "still running", "not ready") ||
		!failed && lex.Has(lastLine(output), "running", "waiting", "building", "deploying")
}

// summary returns the last lines, where a check gives its verdict, in lower case.
func summary(output string) string {
	const summaryLines = 3
	output = strings.TrimSpace(output)
	start := len(output)
	for range summaryLines {
		start = max(0, strings.LastIndexByte(output[:start], '\n'))
	}
	return strings.ToLower(output[start:])
}

// saysSuccess reports whether the output ends as a passing check's does.
func saysSuccess(output string) bool {
	return slices.ContainsFunc(strings.Split(summary(output), "\n"), func(line string) bool {
		return lex.Starts(line, "ok", "done") || strings.HasSuffix(line, " ok") || lex.Has(line, "passed", "passing", "succe", "no issues", "0 errors")
	}) && reportedFailures(output) == 0
}

// reportedFailures adds up the counts in a summary such as "3 failed, 1 error" or "FAILED (failures=3)".
func reportedFailures(output string) (total int) {
	previous := ""
	for word := range strings.FieldsSeq(summary(output)) {
		label, number, _ := strings.Cut(strings.Trim(word, "(),.;"), "=")
		if isFailureNoun(label) && previous != "(expected" && previous != "expected" {
			n, _ := strconv.ParseUint(cmp.Or(number, previous), 10, 16) // Anything else counts for none.
			total += int(n)
		}
		previous = word
	}
	return total
}

func isFailureNoun(s string) bool {
	return slices.Contains([]string{"failed", "failing", "failure", "failures", "error", "errors"}, s)
}

func lastLine(s string) string {
	s = strings.TrimSpace(s)
	return s[strings.LastIndexByte(s, '\n')+1:]
}

func isDigit(b byte) bool { return b >= '0' && b <= '9' }
func isAlnum(b byte) bool { return isDigit(b) || b|0x20 >= 'a' && b|0x20 <= 'z' }

func hasAnySuffix(s string, suffixes ...string) bool {
	return slices.ContainsFunc(suffixes, func(p string) bool { return strings.HasSuffix(s, p) })
}
