package markdown_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"beckon/bridge"
	"beckon/bridge/markdown"
	"beckon/internal/sys/text"
)

// marked shows each style as ‹kind:text›.
func marked(r bridge.Rich) string {
	marks := map[int]string{}
	for _, s := range r.Styles {
		marks[s.Start] += "‹" + strings.TrimSpace(string(s.Kind)+" "+s.Language) + ":"
		marks[s.End] = "›" + marks[s.End]
	}
	var out []byte
	for i := range len(r.Text) {
		out = append(append(out, marks[i]...), r.Text[i])
	}
	return string(out) + marks[len(r.Text)]
}

func formatted() map[string]string {
	return map[string]string{
		"**a** *b* _c_ ~~d~~ `e*f*`":      "‹bold:a› ‹italic:b› ‹italic:c› ‹strike:d› ‹code:e*f*›",
		"## Done: `x` **now**\ntext":      "‹bold:Done: ‹code:x› now›\n\ntext",
		"**Note:** 这是**粗体**文字":            "‹bold:Note:› 这是‹bold:粗体›文字",
		"one\ntwo\r\n\r\nthree\n\n---":    "one\ntwo\n\nthree\n\n———",
		"- a\n  b\n  - c\n- [x] d":        "• a\n   b\n   • c\n• [x] d",
		"1. a\n3. b\n10. c\n    2) d":     "1. a\n3. b\n10. c\n   2) d",
		"> a\n>\n> 4. b\n> 7. c":          "│ a\n│\n│ 4. b\n│ 7. c",
		"1. run\n   ```sh\n   ls\n   ```": "1. run\n‹block sh:ls›",
		"```go\n\tx := `a`\n\ny\n":        "‹block go:\tx := `a`\n\ny›",
		"```a/b.go\nx\n```":               "a/b.go\n‹block:x›",
		"[docs](https://a.example/x_y)":   "docs (https://a.example/x_y)",
		"[a.example](b.example 'hi')":     `a.example (b.example "hi")`,
		"[a.example](a.example)":          "a.example",
		"So **far**:\n| a | long |\n|--|:-:|\n| `x|y` | **2** | extra |\n| 漢 | \\| |": "So ‹bold:far›:\n" +
			"‹block:a   | long\n--- | ----\nx|y | 2    | extra\n漢  | |›",
	}
}

func TestMarkdownBecomesTextAndStyles(t *testing.T) {
	for source, want := range formatted() {
		if got := marked(markdown.Parse(source)); got != want {
			t.Errorf("%q gave\n%s\nwant\n%s", source, got, want)
		}
	}
}

func unformatted() []string {
	return []string{
		"Vec<T> and Map<K, Vec<V>>", "<div onclick=x>\nhi\n</div>", "<!-- hidden -->", "<https://a.example>",
		"snake_case_name, __init__.py and _private", "a * b, 2*3*4 and a lone *", "*args, **kwargs",
		"src/**/*.go and lib/**/*.ts", "**/*.go or build/**",
		"*.go and main.*", "rm *.o *.a and foo*", "~/a, ~/b and ~5 s",
		`C:\dir\*.go \. \_`, "&amp; &#10; &#x202e;", "![shot](https://a.example/x.png)", "handlers[i](event)",
		"[1]: https://a.example", "a | b", "#42 is fixed", "@everyone <@U1> ||x||", "+ added",
	}
}

func TestWhatOnlyLooksLikeMarkdownStaysAsItIs(t *testing.T) {
	for _, source := range unformatted() {
		if got := marked(markdown.Parse(source)); got != source {
			t.Errorf("%q gave %q", source, got)
		}
	}
}

// tangles are the patterns that are known to make Markdown parsers slow, each about as long as is parsed.
func tangles() map[string]string {
	const size = 63 << 10
	all := map[string]string{}
	for _, unit := range []string{
		"[", "[a](", "[a](<b", "![[]()", "*a ", "*a **b ", "a* ", "*a_ ", "> ", "- ", "1. ", "`a``", "[ (](", "~~a ",
		"**a** ", "- a\n", "[a](b \"",
	} {
		all[unit] = strings.Repeat(unit, size/len(unit)) + "x"
	}
	all["nested emphasis"] = strings.Repeat("*a **a ", size/14) + strings.Repeat(" a** a*", size/14)
	all["nested brackets"] = strings.Repeat("[", size/2) + "a" + strings.Repeat("]", size/2)
	all["nested images"] = strings.Repeat("![", size/6) + "a" + strings.Repeat("](b)", size/6)
	all["table"] = strings.Repeat("|"+strings.Repeat("x", 50), 12) + "\n|-|\n" + strings.Repeat("|*|*|*|*|\n", size/10)
	var stairs, ticks strings.Builder
	for i := range 250 {
		fmt.Fprintf(&stairs, "%*s- a\n", 2*i, "")
		ticks.WriteString("e" + strings.Repeat("`", i+1))
	}
	all["stairs"], all["ticks"] = stairs.String(), ticks.String()
	return all
}

func BenchmarkTangledMarkdown(b *testing.B) {
	for name, source := range tangles() {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				markdown.Parse(source)
			}
		})
	}
}

func TestDeepNestingIsShownAsWritten(t *testing.T) {
	for _, unit := range []string{"> ", "- ", "1. ", ">"} {
		source := strings.Repeat(unit, 1000) + "x" + strings.Repeat("\ny", 1000)
		if got := markdown.Parse(source); got.Text != source {
			t.Errorf("%q grew from %d bytes to %d", unit, len(source), len(got.Text))
		}
	}
}

func letters(s string) (all []rune) {
	return slices.DeleteFunc([]rune(s), func(r rune) bool { return !unicode.IsLetter(r) })
}

func FuzzParse(f *testing.F) {
	for source := range formatted() {
		f.Add(source)
	}
	for _, source := range unformatted() {
		f.Add(source)
	}
	f.Fuzz(func(t *testing.T, source string) {
		r := markdown.Parse(source)
		if !utf8.ValidString(r.Text) || text.Clean(r.Text) != r.Text {
			t.Fatalf("the text is not clean: %q", r.Text)
		}
		checkStyles(t, r)
		// Only a fence's language may be left out.
		hasFence := strings.Contains(text.Clean(source), "```") || strings.Contains(text.Clean(source), "~~~")
		shown := letters(r.Text)
		for _, letter := range letters(text.Clean(source)) {
			if !hasFence && !slices.Contains(shown, letter) {
				t.Fatalf("%q is lost from %q", letter, r.Text)
			}
		}
	})
}

func checkStyles(t *testing.T, r bridge.Rich) {
	for i, s := range r.Styles {
		if s.Start < 0 || s.Start >= s.End || s.End > len(r.Text) || !utf8.ValidString(r.Text[s.Start:s.End]) {
			t.Fatalf("%+v is no span of %q", s, r.Text)
		}
		lined := "\n" + r.Text + "\n"
		isWholeLines := lined[s.Start] == '\n' && lined[s.End+1] == '\n'
		spansLines := strings.Contains(r.Text[s.Start:s.End], "\n")
		if s.Kind == bridge.Block && !isWholeLines || s.Kind == bridge.Code && spansLines {
			t.Fatalf("%+v has the wrong lines of %q", s, r.Text)
		}
		for _, earlier := range r.Styles[:i] {
			isLeaf := earlier.Kind == bridge.Code || earlier.Kind == bridge.Block
			overlaps := s.Start < earlier.End
			if s.Start < earlier.Start || overlaps && (s.End > earlier.End || isLeaf || s.Kind == bridge.Block) {
				t.Fatalf("%+v may not follow %+v in %q", s, earlier, r.Text)
			}
		}
	}
}
