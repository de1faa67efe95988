package loop

import (
	"hash/fnv"
	"strings"

	"beckon/internal/sys/lex"
)

// This file uses no regular expressions: compiling them would cost each tool call's hook.

// digest is never zero, which stands for "none".
func digest(parts ...string) uint32 {
	h := fnv.New32a()
	for _, part := range parts {
		_, _ = h.Write([]byte(part)) // A hash never fails.
		_, _ = h.Write([]byte{0})
	}
	return max(h.Sum32(), 1)
}

// withoutNoise blanks what differs between two runs that went the same way: times,
// ids, addresses and line numbers. Small plain numbers stay, because "3 failed"
// after "5 failed" is progress.
func withoutNoise(s string) string {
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
		case digits == 0 && !isTempName(s[:i], s[i:end]),
			digits > 0 && !varies(s[:i], s[i:end], s[end:], digits):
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
	return len(word) >= 6 && (lex.Ends(before, "/tmp/", "/tmp.") || endsInMacTemp(before))
}

// endsInMacTemp looks for the TMPDIR of macOS, which is /var/folders/XX/ID/T/.
func endsInMacTemp(s string) bool {
	const longest = 60
	return strings.HasSuffix(s, "/T/") && strings.Contains(s[max(0, len(s)-longest):], "/var/folders/")
}

// numberLabels come before a number that differs from run to run.
var numberLabels = []string{"line ", "attempt ", "Attempt ", "retry ", "pid ", "id ", "id=", "port "}

// timeLabels come before a number that has no unit after it.
var timeLabels = []string{"_ms ", "_ms: ", "_ms=", `_ms":`, "uration ", "uration: ", "elapsed ", "elapsed: "}

// varies judges a word that has some digits.
func varies(before, word, after string, digits int) bool {
	unit := strings.TrimLeftFunc(word, func(r rune) bool { return isDigit(byte(r)) })
	beforeColon := len(after) > 1 && after[0] == ':' && isDigit(after[1])
	switch {
	case digits >= 4, strings.HasPrefix(word, "0x"), isID(word, digits):
		return true
	case isDigit(word[0]) && isTimeUnit(unit), unit == "" && startsWithTimeUnit(after):
		return true
	case lex.Ends(strings.TrimRight(before, "0123456789."), timeLabels...):
		return true
	case beforeColon, strings.HasSuffix(before, ":"):
		return isDigit(word[0]) // A clock time, or a position in a file.
	}
	return unit == "" && lex.Ends(before, " ", "=") && lex.Ends(before, numberLabels...)
}

func isID(word string, digits int) bool {
	isHex := len(word) >= 6 && strings.Trim(word, "0123456789abcdefABCDEF") == ""
	return isHex || len(word) >= 8 && digits >= 2 && !isDigit(word[len(word)-1])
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
	s = strings.TrimLeftFunc(s, func(r rune) bool { return r == '.' || r >= '0' && r <= '9' })
	s = strings.TrimPrefix(s, " ")
	end := 0
	for end < len(s) && isAlnum(s[end]) {
		end++
	}
	return isTimeUnit(s[:end])
}

const uuidLen = 36

func isUUID(s string) bool {
	if len(s) < uuidLen {
		return false
	}
	hasDashes := s[8] == '-' && s[13] == '-' && s[18] == '-' && s[23] == '-'
	return hasDashes && strings.Trim(s[:uuidLen], "0123456789abcdefABCDEF-") == ""
}

func withoutDigits(s string) string {
	return strings.Map(func(r rune) rune {
		if r >= '0' && r <= '9' || r == '#' {
			return -1
		}
		return r
	}, s)
}

func digestError(output string, errors []string) uint32 {
	if len(errors) > 0 {
		output = strings.Join(errors, "\n")
	}
	// Without a message, two failures cannot be told to be the same one.
	output = strings.TrimSpace(withoutDigits(withoutNoise(output)))
	if output == "" {
		return 0
	}
	return digest(output)
}

func isDigit(b byte) bool { return b >= '0' && b <= '9' }
func isAlnum(b byte) bool { return isDigit(b) || b|0x20 >= 'a' && b|0x20 <= 'z' }
