package discord

import (
	"strings"
	"testing"

	"beckon/bridge"
)

func TestMarkupCannotBeginInTextAndEndInCode(t *testing.T) {
	for text, want := range map[string]string{
		"[safe |](https://a.example)": "\\[safe `](https://a.example)`",
		"<https:/|a.example>":         "\\<https:/`a.example>`",
		"a_b |c_ d":                   "a\\_b `c_ d`",
		"[1] a_b |c":                  "[1] a_b `c`",
	} {
		words, code, _ := strings.Cut(text, "|")
		style := bridge.Style{Kind: bridge.Code, Start: len(words), End: len(words + code)}
		if got := markdown(bridge.Message{Text: words + code, Styles: []bridge.Style{style}}); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func FuzzStyledTextIsReadBackAsItWasGiven(f *testing.F) {
	f.Add("a~*`b`\\\n> c\n```\nd", []byte{2, 0, 2, 3, 3, 6, 5, 8, 11, 4, 12, 15})
	f.Add("a\n\t\nb", []byte{5, 0, 5})
	f.Fuzz(func(t *testing.T, text string, styles []byte) {
		kinds := []bridge.StyleKind{bridge.Bold, bridge.Italic, bridge.Strike, bridge.Code, bridge.Block, bridge.Quote}
		m := bridge.Message{Text: strings.ReplaceAll(strings.ToValidUTF8(text, ""), zeroWidth, "")}
		for ; len(styles) >= 3; styles = styles[3:] {
			kind := kinds[int(styles[0])%len(kinds)]
			m.Styles = append(m.Styles, bridge.Style{Kind: kind, Start: int(styles[1]), End: int(styles[2])})
		}
		if got := plainText(markdown(m)); got != m.Text {
			t.Errorf("%q went as %q, and came back as %q", m.Text, markdown(m), got)
		}
		plainText(text)
	})
}
