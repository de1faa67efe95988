package config

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"
	"github.com/agnivade/levenshtein"

	"beckon/internal/sys/redact"
	"beckon/internal/sys/text"
)

func syntaxProblem(source string, err error) string {
	var syntax toml.ParseError
	if !errors.As(err, &syntax) {
		return strings.TrimPrefix(err.Error(), "toml: ")
	}
	lines := strings.Split(source, "\n")
	line := lines[min(max(syntax.Position.Line, 1), len(lines))-1]
	key, written, _ := strings.Cut(line, "=")
	problem := text.Clip(redact.Mask(syntax.Message), 200)
	switch quoted := strings.ContainsAny(written, `"'`); {
	case strings.Contains(source, "\x00"):
		problem = "the file is not UTF-8 text; save it as that"
	case strings.Contains(strings.TrimRight(line, "\r"), "\r"):
		problem = "it ends in a lone carriage return; save the file with LF or CRLF line ends"
	case strings.HasPrefix(line, "```"):
		problem = "it is a Markdown fence; delete it, and the one that closes it"
	case strings.ContainsAny(line, "\u00a0\u202f\u200b"):
		problem = "it has a no-break or invisible space, as pasted text may; type the line again"
	case quoted && strings.Contains(written, `\`):
		problem = `a backslash in double quotes starts an escape; use single quotes ('), or / between folders`
	case strings.ContainsAny(line, "“”‘’"):
		problem = `it has curly quotes; use straight ones (")`
	case written != "" && !quoted && !strings.Contains(problem, "already"):
		// The parser's own message would repeat the value, which may be a token.
		problem = fmt.Sprintf(`put the value of %s in quotes (")`, text.Clip(text.Line(text.Clean(key)), 40))
	}
	return fmt.Sprintf("line %d: %s", syntax.Position.Line, problem)
}

func (c *checker) unknown(keys []toml.Key, known []string) {
	const mostNamed = 5
	var named []string
	for _, key := range keys {
		// A table that is given for a value is that value's problem.
		isKnown := slices.Contains(known, strings.ToLower(key[:min(len(key), 2)].String()))
		// The keys inside an unknown table are the same mistake.
		isInNamed := slices.ContainsFunc(named, func(n string) bool { return strings.HasPrefix(key.String(), n+".") })
		if isKnown || isInNamed || len(named) == mostNamed {
			continue
		}
		named = append(named, key.String())
		// Several tables have keys of one name, so the key's own table is tried first.
		ownTable := slices.DeleteFunc(slices.Clone(known), func(k string) bool {
			return !strings.HasPrefix(k, key[0]+".")
		})
		right := nearest(key[len(key)-1], append(ownTable, known...))
		place := ""
		if len(key) > 1 && !strings.Contains(right, ".") {
			place = ", above the first [table]"
		}
		c.fail("unknown key %q (did you mean %q%s?)", text.Clip(key.String(), 60), right, place)
	}
}

// repeated finds a key that is given again in other letter case. The decoder would keep either, by chance.
func (c *checker) repeated(keys []toml.Key, known []string) {
	spellings := map[string]string{}
	for _, key := range keys {
		name := strings.ToLower(key.String())
		if first, seen := spellings[name]; seen && first != key.String() && slices.Contains(known, name) {
			c.fail("%s is given twice, as %s and %s; keep one", name, first, key)
		}
		spellings[name] = key.String()
	}
}

// nearest returns the candidate most like word. It compares what follows a
// candidate's last dot, which also finds a right key in the wrong table.
func nearest(word string, candidates []string) string {
	word = strings.ToLower(text.Clip(word, 40))
	distance := func(candidate string) int {
		name := candidate[strings.LastIndex(candidate, ".")+1:]
		edits := levenshtein.ComputeDistance(word, name)
		if strings.Contains(word, name) { // Such as user_token or owner_id.
			return min(edits, 1)
		}
		return edits
	}
	return slices.MinFunc(candidates, func(a, b string) int { return distance(a) - distance(b) })
}
