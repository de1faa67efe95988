package grant

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"beckon/detect/shell"
)

// literalWords returns the words of a plain command as its program gets them.
func literalWords(line string) (words []string) {
	for _, word := range PlainWords(line) {
		literal, isKnown := Unquote(word.Parts)
		if !isKnown {
			return nil
		}
		words = append(words, literal)
	}
	return words
}

// Unquote returns what a plain word stands for. It reports false if that takes more than removing its quotes.
func Unquote(parts []syntax.WordPart) (literal string, isKnown bool) {
	for _, part := range parts {
		var value string
		switch p := part.(type) {
		case *syntax.Lit:
			value, isKnown = p.Value, !strings.Contains(p.Value, `\`)
		case *syntax.SglQuoted:
			value, isKnown = p.Value, !p.Dollar
		case *syntax.DblQuoted:
			value, isKnown = Unquote(p.Parts)
		default:
			isKnown = false
		}
		if !isKnown {
			return "", false
		}
		literal += value
	}
	return literal, true
}

// PlainWords returns the words of one simple command, or nil if the shell would do more than split and unquote it.
func PlainWords(command string) (words []*syntax.Word) {
	file := shell.Tree(command)
	// The parser skips those two, and a shell does not.
	if file == nil || len(file.Stmts) != 1 || strings.ContainsAny(command, "\r\x00") {
		return nil
	}
	plain := true
	syntax.Walk(file, func(node syntax.Node) bool {
		switch n := node.(type) {
		case nil, *syntax.File, *syntax.CallExpr, *syntax.Lit, *syntax.SglQuoted, *syntax.DblQuoted:
		case *syntax.Stmt:
			plain = plain && !n.Background && !n.Negated
		case *syntax.Word:
			plain, words = plain && !slices.ContainsFunc(n.Parts, isPattern), append(words, n)
		default:
			plain = false
		}
		return plain
	})
	if !plain {
		return nil
	}
	return words
}

func isPattern(part syntax.WordPart) bool {
	unquoted, ok := part.(*syntax.Lit)
	return ok && strings.ContainsAny(unquoted.Value, "*?[{~")
}
