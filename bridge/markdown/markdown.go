// Package markdown reads an agent's Markdown into text and the few styles that a chat may apply.
// Whatever has no such style stays as it was written: HTML, images, escapes and entities.
package markdown

import (
	"strings"

	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/util"

	"beckon/bridge"
	"beckon/internal/sys/text"
)

// longest is more than a chat shows in messages. It bounds the time taken by the few patterns that parse slowly.
const longest = 64 << 10

// Parse returns the text with its inline styles and Blocks. Marking it as a quotation is the router's job.
func Parse(source string) bridge.Rich {
	source = text.Clean(source)
	if len(source) > longest || isTangled(source) {
		return bridge.Rich{Text: source}
	}
	w := writer{source: []byte(source), inline: newParser()}
	w.blocks(newParser(blockParsers()...).Parse(w.source), true)
	return bridge.Rich{Text: string(w.out), Styles: w.styles}
}

// newParser knows paragraphs, what is in them, and the given blocks.
func newParser(blocks ...util.PrioritizedValue[parser.BlockParser]) parser.Parser {
	return parser.New(
		parser.WithDefaultParsers(false),
		parser.WithBlockParsers(append(blocks, util.Prioritized(parser.NewParagraphParser(), 100))...),
		parser.WithInlineParsers(
			util.Prioritized(parser.NewCodeSpanParser(), 1),
			util.Prioritized(parser.NewLinkParser(), 2),
			util.Prioritized[parser.InlineParser](emphasis{}, 3),
		),
	)
}

func blockParsers() []util.PrioritizedValue[parser.BlockParser] {
	return []util.PrioritizedValue[parser.BlockParser]{
		util.Prioritized(parser.NewSetextHeadingParser(), 1),
		util.Prioritized(parser.NewThematicBreakParser(), 2),
		util.Prioritized(parser.NewListParser(), 3),
		util.Prioritized(parser.NewListItemParser(), 4),
		util.Prioritized(parser.NewCodeBlockParser(), 5),
		util.Prioritized(parser.NewATXHeadingParser(), 6),
		util.Prioritized(parser.NewFencedCodeBlockParser(), 7),
		util.Prioritized(parser.NewBlockquoteParser(), 8),
	}
}

// isTangled reports whether the source nests deeper than any prose does. The work of parsing it, and the
// indentation of its lines, would grow with the square of its length.
func isTangled(source string) bool {
	const deepest = 16
	for line := range strings.Lines(source) {
		lead := line[:len(line)-len(strings.TrimLeft(line, " \t>-+*.)0123456789"))]
		if len(lead) == len(strings.TrimRight(line, "\n")) && strings.Trim(lead, " \t-*") == "" {
			continue // A rule.
		}
		depth := strings.Count(lead, ">")
		for _, marker := range strings.Fields(lead) {
			if strings.ContainsAny(marker[len(marker)-1:], "-+*.)") {
				depth++
			}
		}
		if depth > deepest {
			return true
		}
	}
	return false
}
