package layout

import (
	"strings"
	"testing"
	"unicode/utf8"

	"beckon/bridge"
)

func FuzzNoStylesLoseText(f *testing.F) {
	f.Add("a\nb😀\n\nc\n", []byte{4, 2, 8, 0, 0, 5, 5, 3, 11, 3, 4, 200})
	f.Fuzz(func(t *testing.T, text string, styles []byte) {
		kinds := []bridge.StyleKind{bridge.Bold, bridge.Italic, bridge.Strike, bridge.Code, bridge.Block, bridge.Quote}
		m := bridge.Message{Text: strings.ToValidUTF8(text, "")}
		for ; len(styles) >= 3; styles = styles[3:] {
			kind := kinds[int(styles[0])%len(kinds)]
			m.Styles = append(m.Styles, bridge.Style{Kind: kind, Start: int(int8(styles[1])), End: int(styles[2])})
		}
		var paragraphs []string
		for _, p := range Paragraphs(m) {
			joined := ""
			for _, run := range p.Runs {
				if !utf8.ValidString(run.Text) || run.Look.Has(Code) && run.Look != Code {
					t.Errorf("got the run %+v", run)
				}
				joined += run.Text
			}
			paragraphs = append(paragraphs, joined)
		}
		if got := strings.Join(paragraphs, "\n"); got != m.Text {
			t.Errorf("%q became %q", m.Text, got)
		}
	})
}
