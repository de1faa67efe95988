package orient

import (
	"hash/fnv"
	"slices"
	"strings"
	"unicode"

	"beckon/internal/redact"
	"beckon/internal/text"
)

// maxRead bounds the work on one text. Of a longer one, the two ends are read.
const maxRead = 16 << 10

func ends(s string, most int) string {
	if len(s) <= most {
		return s
	}
	return s[:most/2] + "\n" + s[len(s)-most/2:]
}

// phrase is prose in lower case, with a single space round every word, so that a search finds whole words.
type phrase string

func phraseOf(s string) phrase {
	s = strings.ReplaceAll(strings.ToLower(s), "’", "'")
	s = strings.ReplaceAll(strings.ReplaceAll(s, "n't", " not"), "cannot", "can not")
	s = strings.ReplaceAll(s, "✅", " ✅ ")
	return joined(strings.FieldsFunc(s, func(r rune) bool { return !isWordRune(r) && r != '✅' }))
}

func joined(words []string) phrase { return phrase(" " + strings.Join(words, " ") + " ") }

func (p phrase) words() []string { return strings.Fields(string(p)) }

// has reports whether any item of a list with commas is in the phrase.
func (p phrase) has(list string) bool { return p.index(list) >= 0 }

// index returns where the first of the items is, or -1.
func (p phrase) index(list string) int {
	first := -1
	for item := range strings.SplitSeq(list, ",") {
		if i := strings.Index(string(p), " "+item+" "); i >= 0 && (first < 0 || i < first) {
			first = i
		}
	}
	return first
}

func (p phrase) starts(list string) bool { return p.index(list) == 0 }

// sentence is one sentence of prose, or one item of a list.
type sentence struct {
	raw string
	// said leaves out what is in double quotes, and under is the heading or lead-in of the list that it is in.
	said, under phrase
}

func (s sentence) asks() bool { return strings.HasSuffix(strings.TrimRight(s.raw, "*_) "), "?") }

// sentences leaves out code blocks and quoted lines, which are not the writer's own words.
func sentences(prose string) (all []sentence) {
	var (
		fenced bool
		under  phrase
	)
	for line := range strings.Lines(ends(prose, maxRead)) {
		line = strings.TrimSpace(line)
		if strings.HasPrefix(line, "```") {
			fenced = fenced != (strings.Count(line, "```") == 1)
			continue
		}
		if fenced || line == "" || line[0] == '>' {
			continue
		}
		heads := line[0] == '#' || strings.HasSuffix(strings.TrimRight(line, "*"), ":")
		if heads || !strings.ContainsAny(line[:1], "-*0123456789") {
			under = ""
		}
		for _, raw := range splitSentences(line) {
			all = append(all, sentence{raw: raw, said: phraseOf(unquoted(raw)), under: under})
		}
		if heads {
			under = all[len(all)-1].said
		}
	}
	return all
}

// ownWords returns the sentences at the two ends of a prompt. The middle of a long one is mostly pasted.
func ownWords(prompt string) []sentence {
	const each = 12
	all := sentences(prompt)
	return slices.Delete(all, min(each, len(all)), max(min(each, len(all)), len(all)-each))
}

func splitSentences(line string) (parts []string) {
	start, quoted := 0, false
	for i := 1; i < len(line)-1; i++ {
		quoted = quoted != (line[i-1] == '"')
		if !quoted && line[i+1] == ' ' && strings.IndexByte(".!?", line[i]) >= 0 && line[i-1] != '.' && !strings.HasSuffix(line[:i], "e.g") {
			parts, start = append(parts, strings.TrimSpace(line[start:i+1])), i+1
		}
	}
	return append(parts, strings.TrimSpace(line[start:]))
}

func unquoted(s string) string {
	quoted := false
	return strings.Map(func(r rune) rune {
		if r == '"' || r == '“' || r == '”' {
			quoted = !quoted
		}
		if quoted {
			return ' '
		}
		return r
	}, s)
}

// clauses cuts a sentence where a new thought begins, so that a "not" in one does not reach the next.
func clauses(raw string) (all []phrase) {
	for _, joint := range []string{", and ", ", but ", " but ", ", so ", " — ", "—", " – ", " - ", ": ", ", which ", " because "} {
		raw = strings.ReplaceAll(raw, joint, ";")
	}
	for part := range strings.SplitSeq(raw, ";") {
		all = append(all, phraseOf(part))
	}
	return all
}

func isWordRune(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }

func isNumber(s string) bool { return s != "" && strings.Trim(s, "0123456789") == "" }

func digest(parts ...string) uint32 {
	h := fnv.New32a()
	_, _ = h.Write([]byte(strings.Join(parts, "\x00"))) // A hash never fails.
	return h.Sum32()
}

// quote shows text as data: masked, short, on one line, and unable to close its own quotes.
func quote(s string) string {
	const most = 160
	s = text.Line(redact.Clean(s))
	return `"` + text.Clip(strings.ReplaceAll(s, `"`, "'"), most) + `"`
}
