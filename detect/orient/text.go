package orient

import (
	"hash/fnv"
	"strings"

	"beckon/detect/prose"
	"beckon/internal/sys/redact"
	"beckon/internal/sys/text"
)

// maxRead bounds the work on one text. Of a longer one, the two ends are read.
const maxRead = 16 << 10

func ends(s string, most int) string {
	if len(s) <= most {
		return s
	}
	return s[:most/2] + "\n" + s[len(s)-most/2:]
}

func identifiers(line string) []string {
	return strings.FieldsFunc(line, func(r rune) bool { return !prose.IsWordRune(r) })
}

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
