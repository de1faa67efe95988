package telegram

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"unicode/utf16"

	"beckon/bridge"
	"beckon/internal/test/testkit"
)

// Each entity covers whole characters of the text, and reading them back adds marks but takes nothing away.
func FuzzEntities(f *testing.F) {
	f.Add("a😀 b.example /c\n@d e\n\nf", []byte{0, 0, 9, 5, 19, 23, 4, 25, 26})
	f.Add(strings.Repeat("/a ", maxEntities+5), []byte{})
	f.Fuzz(func(t *testing.T, text string, styles []byte) {
		kinds := []bridge.StyleKind{bridge.Bold, bridge.Italic, bridge.Strike, bridge.Code, bridge.Block, bridge.Quote}
		m := bridge.Message{Text: strings.ToValidUTF8(text, "")}
		for ; len(styles) >= 3; styles = styles[3:] {
			kind := kinds[int(styles[0])%len(kinds)]
			m.Styles = append(m.Styles, bridge.Style{Kind: kind, Start: int(styles[1]), End: int(styles[2])})
		}
		entities, err := entitiesFor(m)
		if len(entities) > maxEntities || err != nil && len(m.Styles) == 0 {
			t.Errorf("got %d entities, %v", len(entities), err)
		}
		units := utf16.Encode([]rune(m.Text))
		for _, e := range entities {
			if e.Length < 1 || !strings.Contains(m.Text, string(utf16.Decode(units[e.Offset:e.Offset+e.Length]))) {
				t.Errorf("%+v is no span of %q", e, m.Text)
			}
		}
		rest := typed(m.Text, entities)
		for _, r := range m.Text {
			var found bool
			_, rest, found = strings.Cut(rest, string(r))
			if !found {
				t.Fatalf("%q was read as %q", m.Text, typed(m.Text, entities))
			}
		}
	})
}

// Each byte of the nesting wraps the words in one more node, whose type is made up or real.
func FuzzNoNestingLosesWords(f *testing.F) {
	f.Add("a\nb", "blockquote", []byte{0, 1, 2, 3, 4, 5, 6, 7})
	f.Add("c", "url", []byte{0})
	shapes := []string{
		`{"type":%s,"text":%s}`, `[{"type":%s},%s]`, `{"type":%s,"blocks":[%s]}`, `{"type":%s,"items":[%s]}`,
		`{"type":%s,"cells":[[%s]]}`, `{"type":%s,"caption":%s}`, `{"type":%s,"summary":%s}`,
		`{"type":%s,"label":{},"credit":%s}`,
	}
	f.Fuzz(func(t *testing.T, words, kind string, nesting []byte) {
		if kind == "divider" || len(nesting) > 32 { // A divider has no words.
			t.Skip()
		}
		words = strings.ToValidUTF8(words, "")
		node, _ := json.Marshal(words) // Any string can be.
		name, _ := json.Marshal(kind)
		for _, n := range nesting {
			node = fmt.Appendf(nil, shapes[int(n)%len(shapes)], name, node)
		}
		in, _ := testkit.Decode[update](t, `{"message":{"rich_message":{"blocks":[`+string(node)+`]}}}`).inbound()
		testkit.Contains(t, in.Text, strings.Split(words, "\n")...)
	})
}
