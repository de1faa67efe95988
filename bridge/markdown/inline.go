package markdown

import (
	"slices"

	"github.com/yuin/goldmark/v2/ast"

	"beckon/bridge"
)

func (w *writer) inlines(parent ast.Node) {
	for node := range parent.Children() {
		switch node := node.(type) {
		case *ast.Text:
			w.write(node.Value.Str(w.source))
			if node.SoftLineBreak() || node.HardLineBreak() {
				w.newLine()
			}
		case *ast.CodeSpan:
			w.styled(bridge.Code, func() { w.write(node.Value.Value(w.source)) })
		case *emphasised:
			w.styled(node.style, func() { w.inlines(node) })
		case *ast.Link:
			w.link(node)
		case *ast.Image:
			w.write("!")
			w.asWritten(node, targetOf(node.Destination.Str(w.source), node.Title.Str(w.source)))
		default:
			w.inlines(node)
		}
	}
}

// styled gives a style to what is written, unless that is nothing or has the style already.
func (w *writer) styled(kind bridge.StyleKind, write func()) {
	if slices.Contains(w.within, kind) {
		write()
		return
	}
	i, start := len(w.styles), len(w.out)
	w.styles, w.within = append(w.styles, bridge.Style{Kind: kind, Start: start}), append(w.within, kind)
	write()
	w.styles[i].End, w.within = len(w.out), w.within[:len(w.within)-1]
	if len(w.out) == start {
		w.styles = w.styles[:i]
	}
}

// link shows the words, and then where they lead.
func (w *writer) link(node *ast.Link) {
	target, start := targetOf(node.Destination.Str(w.source), node.Title.Str(w.source)), len(w.out)
	if isCall := start > 0 && isInName(rune(w.out[start-1])); isCall || target == "" { // As in handlers[i](event).
		w.asWritten(node, target)
		return
	}
	w.inlines(node)
	if string(w.out[start:]) != target {
		w.write(" (" + target + ")")
	}
}

func (w *writer) asWritten(node ast.Node, target string) {
	w.write("[")
	w.inlines(node)
	w.write("](" + target + ")")
}

func targetOf(address, title string) string {
	if title == "" {
		return address
	}
	return address + ` "` + title + `"`
}
