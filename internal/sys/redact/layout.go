package redact

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// A layout says what each byte of a command is to the shell. It is nil where masks may cover anything.
type layout []role

type role uint8

const (
	grammar role = iota // an operator, a quote, or the space between words
	data
	program
)

func (l layout) mark(w word, r role) {
	for _, at := range w.at {
		if at != nowhere {
			l[at] = r
		}
	}
}

func (l layout) markParsed(script word, file *syntax.File) {
	l.mark(script, grammar)
	var programs []*syntax.Word
	syntax.Walk(file, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.Lit, *syntax.Comment:
			l.mark(script.source(node), data)
		case *syntax.SglQuoted:
			l.mark(script.source(node).after("'").slice(0, len(node.Value)), data)
		case *syntax.ParamExp:
			if isStrayDollar(node) {
				l.mark(script.source(node), data)
			}
		case *syntax.CallExpr:
			programs = append(programs, node.Args[:min(1, len(node.Args))]...)
		}
		return true
	})
	for _, name := range programs {
		// What has quotes or a colon within it is rather a line of JSON or YAML.
		if value := script.value(name); !strings.ContainsAny(value.text, ":=") {
			l.mark(value, program)
		}
	}
}

// markUnparsed trusts only quotes that close on their line, and takes any word after an operator for a program.
func (l layout) markUnparsed(script word) {
	for _, line := range script.lines() {
		l.markLine(line)
	}
	for i := range len(script.text) {
		if script.text[i] == '\n' {
			l.mark(script.slice(i, i+1), grammar)
		}
	}
}

func (l layout) markLine(line word) {
	next, holdsScripts := program, false
	for i := 0; i < len(line.text); {
		end, r := i+1, grammar
		switch c := line.text[i]; c {
		case ';', '&', '|', '(', '`':
			next = program
		case ' ', '\t', '<', '>', ')':
		case '\'', '"':
			closing := closingQuote(line.text, i+1, c)
			inside := line.slice(i+1, closing)
			substitutes := c == '"' && (strings.Contains(inside.text, "$(") || strings.Contains(inside.text, "`"))
			if closing < len(line.text) && !substitutes && !holdsScripts {
				l.mark(line.slice(i, closing+1), grammar)
				l.mark(inside, data)
				i, next = closing+1, data
				continue
			}
		case '\\':
			end, r = i+2, data
		default:
			end, r = until(line.text, i, ";&|(` \t<>)'\"\\"), next
			holdsScripts = holdsScripts || isListed(line.text[i:end], shells) || isListed(line.text[i:end], runners)
			if hasPrefix(line.text[end-1:], "$(") {
				l.mark(line.slice(i, end-1), data)
				i, r = end-1, grammar
				break
			}
			if strings.ContainsAny(line.text[i:end], ":=") {
				r = data
			} else {
				next = data
			}
		}
		l.mark(line.slice(i, end), r)
		i = end
	}
}

// closingQuote returns the end of the text if there is none.
func closingQuote(text string, i int, quote byte) int {
	for ; i < len(text) && text[i] != quote; i++ {
		if text[i] == '\\' && quote == '"' {
			i++
		}
	}
	return min(i, len(text))
}

// trim cuts the spans down to what can be hidden without hiding anything that would run.
func (l layout) trim(command string, spans []span) (kept []span) {
	for _, s := range spans {
		for start := s.start; start < s.end; {
			end := start
			for end < s.end && l[end] == l[start] {
				end++
			}
			// Past an operator the guess may have run into another command.
			piece := command[start:end]
			if l[start] == data && start == s.start || l[start] != grammar && isNoCommand(piece) {
				kept = append(kept, span{start, end})
			}
			start = end
		}
	}
	return kept
}

// isNoCommand is true of a word that no program or path is named like.
func isNoCommand(piece string) bool {
	const shortestLine = 40
	if strings.Contains(piece, "/") {
		isEncoded := base64.all(strings.TrimRight(piece, "=")) && !hasFolder(piece)
		return isEncoded && (isNoise(piece) || len(piece) >= shortestLine && looksRandom(piece))
	}
	return looksLikePassword(piece) || isGenerated(piece) || piece != "" && tokenLen(piece) > 0
}
