package redact

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// A word is text as a program gets it, without the shell's quotes, that knows where each of its bytes was written.
type word struct {
	text string
	at   []int
}

const (
	// nowhere is the place of a byte that was not written, and so cannot be masked.
	nowhere = -1
	// expansion stands for a variable or a substitution.
	expansion = "${}"
)

func excerpt(text string, start, end int) word {
	w := word{text[start:end], make([]int, end-start)}
	for i := range w.at {
		w.at[i] = start + i
	}
	return w
}

func unwritten(text string) word { return word{text, slices.Repeat([]int{nowhere}, len(text))} }

func (w word) slice(start, end int) word {
	end = min(end, len(w.text))
	start = min(start, end)
	return word{w.text[start:end], w.at[start:end]}
}

func (w word) from(start int) word { return w.slice(start, len(w.text)) }

// after returns what follows the first of the characters, or nothing.
func (w word) after(chars string) word { return w.from(until(w.text, 0, chars) + 1) }

func (w word) lines() (lines []word) {
	for w.text != "" {
		end := until(w.text, 0, "\n")
		lines = append(lines, w.slice(0, end))
		w = w.from(end + 1)
	}
	return lines
}

func (w word) base() string { return w.text[strings.LastIndexByte(w.text, '/')+1:] }

func join(words ...word) word {
	var text strings.Builder
	var at []int
	for _, w := range words {
		text.WriteString(w.text)
		at = append(at, w.at...)
	}
	return word{text.String(), at}
}

// unescaped drops the backslash before each of the characters. If n is among them, \n becomes a line break.
func (w word) unescaped(chars string) word {
	var pieces []word
	rest := 0
	for i := 0; i+1 < len(w.text); i++ {
		if w.text[i] != '\\' || strings.IndexByte(chars, w.text[i+1]) < 0 {
			continue
		}
		pieces = append(pieces, w.slice(rest, i))
		i++
		rest = i
		if w.text[i] == 'n' {
			pieces = append(pieces, unwritten("\n"))
			rest++
		}
	}
	if pieces == nil {
		return w
	}
	return join(append(pieces, w.from(rest))...)
}

// source returns the part of a script that a node was parsed from.
func (w word) source(node syntax.Node) word {
	return w.slice(int(node.Pos().Offset()), int(node.End().Offset()))
}

// value returns what a word of the script stands for.
func (w word) value(parsed *syntax.Word) word {
	if parsed == nil {
		return word{}
	}
	return w.valueOfParts(parsed.Parts, "\\\"'`$;&|<>()!#*? ")
}

func (w word) valueOfParts(parts []syntax.WordPart, escaped string) word {
	pieces := make([]word, len(parts))
	for i, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			pieces[i] = w.source(part).unescaped(escaped)
		case *syntax.SglQuoted:
			pieces[i] = w.source(part).after("'").slice(0, len(part.Value))
		case *syntax.DblQuoted:
			pieces[i] = w.valueOfParts(part.Parts, "\\\"`$")
		default:
			pieces[i] = unwritten(expansion)
			if isStrayDollar(part) {
				pieces[i] = w.source(part)
			}
		}
	}
	return join(pieces...)
}

// isStrayDollar is true of a variable that is named like none, and so is rather the rest of a password.
func isStrayDollar(node syntax.Node) bool {
	variable, ok := node.(*syntax.ParamExp)
	if !ok || !variable.Short || variable.Param == nil {
		return false
	}
	name := variable.Param.Value
	return digit.all(name) || lower.some(name) && !(lower|dash).all(name)
}

// hereDocument returns the lines of one, without the word that ends it.
func (w word) hereDocument(body *syntax.Word) word {
	if body == nil {
		return word{}
	}
	lines := w.valueOfParts(body.Parts, "")
	return lines.slice(0, strings.LastIndexByte(lines.text, '\n')+1)
}
