package markdown

import (
	"unicode"
	"unicode/utf8"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/text"

	"beckon/bridge"
)

// emphasis reads *, _ and ~~ more strictly than CommonMark, which would take them out of 2*3*4, src/**/*.go and
// __init__.py.
type emphasis struct{}

func (emphasis) Trigger() []byte { return []byte("*_~") }

func (emphasis) Parse(_ ast.Node, block text.Reader, pc parser.Context) ast.Node {
	line, segment := block.PeekLine()
	char, length := line[0], 1
	for length < len(line) && line[length] == char {
		length++
	}
	before, after := block.PrecedingCharacter(), ' '
	if length < len(line) {
		after, _ = utf8.DecodeRune(line[length:])
	}
	isMark := char == '*' || char == '_' && length == 1 || char == '~' && length == 2
	isGlob := before == '.' || length == 1 && (after == '.' || after == '/')
	opens := isMark && !unicode.IsSpace(after) && !isInName(before) && !isGlob
	closes := isMark && !unicode.IsSpace(before) && !isInName(after) && before != '/'
	if char == '_' && unicode.IsLetter(before) && unicode.IsLetter(after) {
		opens, closes = false, false
	}
	run := parser.NewDelimiter(opens, closes, length, char, mark(char))
	run.Value = text.NewSingleLineValueFromSegment(segment.WithStop(segment.Start+length), block.Decoder())
	block.Advance(length)
	pc.PushDelimiter(run)
	return run
}

// isInName is only for ASCII, since Chinese and Japanese put no space around emphasis.
func isInName(r rune) bool {
	return r <= unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsDigit(r) || r == '/')
}

// A mark is the character that a kind of emphasis is written with.
type mark byte

func (m mark) IsDelimiter(b byte) bool { return b == byte(m) }

func (mark) CanOpenCloser(opener, closer *parser.Delimiter) bool { return opener.Char == closer.Char }

func (m mark) OnMatch(length int) ast.Node {
	node := &emphasised{style: bridge.Italic}
	switch {
	case m == '~':
		node.style = bridge.Strike
	case length == 2:
		node.style = bridge.Bold
	}
	node.Init(node)
	return node
}

// emphasised is the node of any kind of emphasis.
type emphasised struct {
	ast.Emphasis
	style bridge.StyleKind
}
