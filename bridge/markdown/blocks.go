package markdown

import (
	"strconv"
	"strings"
	"unicode"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"

	"beckon/bridge"
)

// A writer turns a parsed document into text and styles.
type writer struct {
	source []byte
	// inline parses what a table's paragraph is taken apart into.
	inline parser.Parser

	out    []byte
	styles []bridge.Style
	// within has the styles that are open.
	within []bridge.StyleKind
	// margin starts each line, for the lists and quotes that it is in. marked means that the line has only a bullet.
	margin string
	marked bool
}

func (w *writer) write(s string) { w.out = append(w.out, s...) }

// newLine starts a line at the margin, unless a bullet waits for its words.
func (w *writer) newLine() {
	if w.marked {
		w.marked = false
		return
	}
	if len(w.out) > 0 {
		w.write("\n")
	}
	w.write(w.margin)
}

func (w *writer) blocks(parent ast.Node, spaced bool) {
	for node := range parent.Children() {
		if spaced && node.PreviousSibling() != nil && len(w.out) > 0 {
			w.write("\n" + strings.TrimRight(w.margin, " "))
		}
		w.block(node)
	}
}

func (w *writer) block(node ast.Node) {
	switch node := node.(type) {
	case *ast.Paragraph:
		w.paragraph(node)
	case *ast.Heading:
		w.newLine()
		w.styled(bridge.Bold, func() { w.inlines(node) })
	case *ast.ThematicBreak:
		w.newLine()
		w.write("———")
	case *ast.CodeBlock:
		w.code(node)
	case *ast.Blockquote:
		if w.marked {
			w.write("│ ")
		}
		w.indented("│ ", func() { w.blocks(node, true) })
	case *ast.List:
		w.blocks(node, !node.IsTight)
	case *ast.ListItem:
		w.newLine()
		w.write(w.bullet(node) + " ")
		w.marked = true
		w.indented("   ", func() { w.blocks(node, false) })
		w.marked = false
	}
}

func (w *writer) indented(by string, write func()) {
	const widest = 60
	outer := w.margin
	if len(outer) < widest {
		w.margin += by
	}
	write()
	w.margin = outer
}

// bullet keeps an item's own number, by which the owner may refer to it, and a plus, which may mean "added".
func (w *writer) bullet(item *ast.ListItem) string {
	list, _ := item.Parent().(*ast.List)
	switch {
	case list.Marker == '+':
		return "+"
	case !list.IsOrdered():
		return "•"
	}
	const longestMarker = 16
	at := min(max(item.Pos(), 0), len(w.source))
	written := strings.TrimSpace(string(w.source[at:min(at+longestMarker, len(w.source))]))
	number, _, _ := strings.Cut(written, string(list.Marker))
	if _, err := strconv.Atoi(number); err != nil {
		number = strconv.Itoa(list.Start)
	}
	return number + string(list.Marker)
}

func (w *writer) code(node *ast.CodeBlock) {
	const longestName = 20
	language, content := node.Info.Str(w.source), node.Value.Str(w.source)
	isNoName := func(r rune) bool { return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	if len(language) > longestName || strings.ContainsFunc(language, isNoName) { // Such as a file's name.
		w.newLine()
		w.write(language)
		language = ""
	}
	w.fixedWidth(content, language)
}

// fixedWidth writes a Block, which has no margin.
func (w *writer) fixedWidth(content, language string) {
	content = strings.Trim(content, "\n")
	if strings.TrimSpace(content) == "" {
		return
	}
	if len(w.out) > 0 {
		w.write("\n")
	}
	w.marked = false
	start := len(w.out)
	w.write(content)
	w.styles = append(w.styles, bridge.Style{Kind: bridge.Block, Start: start, End: len(w.out), Language: language})
}
