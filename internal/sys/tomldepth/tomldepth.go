// Package tomldepth keeps deep nesting and long names from the TOML parser, which keeps the whole
// path of each key, and of each key above it. A few kilobytes would take gigabytes.
package tomldepth

import (
	"errors"
	"fmt"
	"strings"
)

const most = 32

// CheckSize refuses a source with too many bytes, or too many keys for the length of its lines.
// One that is known to be only a few kilobytes can do without.
func CheckSize(source string) error {
	const maxBytes, maxPathBytes = 256 << 10, 4 << 20
	// Each key costs the parser as much as its table's name, and neither is longer than a line.
	longest := 0
	for line := range strings.Lines(source) {
		longest = max(longest, len(line))
	}
	if len(source) > maxBytes || longest*strings.Count(source, "=") > maxPathBytes {
		return errors.New("it is too large")
	}
	return nil
}

// Check refuses a source in which brackets and the parts of dotted keys go more than 32 deep.
func Check(source string) error {
	outer, dots := []int{0}, 0 // outer has the depth inside each open bracket.
	for i := 0; i < len(source); i++ {
		switch source[i] {
		case '#':
			comment, _, _ := strings.Cut(source[i:], "\n")
			i += len(comment) - 1
		case '"', '\'':
			i = endOfString(source, i)
		case '.':
			dots++
		case ',', '\n':
			dots = 0
		case '[', '{':
			outer, dots = append(outer, outer[len(outer)-1]+dots+1), 0
		case ']', '}':
			outer, dots = outer[:max(1, len(outer)-1)], 0
		}
		if outer[len(outer)-1]+dots > most {
			return fmt.Errorf("line %d: it is nested more than %d deep", 1+strings.Count(source[:i], "\n"), most)
		}
	}
	return nil
}

// endOfString returns the place of the last quote of the string that starts at i.
func endOfString(source string, i int) int {
	quote := source[i : i+1]
	end := quote
	if triple := strings.Repeat(quote, 3); strings.HasPrefix(source[i:], triple) {
		end = triple
	}
	for i += len(end); i < len(source); i++ {
		if source[i] == '\\' && quote == `"` {
			i++
		} else if strings.HasPrefix(source[i:], end) {
			// A long string may end in more than three.
			return len(source) - len(strings.TrimLeft(source[i:], quote)) - 1
		}
	}
	return len(source) - 1
}
