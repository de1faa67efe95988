package console

import (
	"io"
	"os"

	"golang.org/x/term"
)

// Redraws reports whether w is a terminal that can take escape sequences.
func Redraws(w io.Writer) bool {
	if c, ok := w.(*Console); ok {
		w = c.out
	}
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb"
}

// Paint colours text for one writer. The zero value leaves it plain.
type Paint struct{ on bool }

// PaintFor colours only on a terminal, and not if NO_COLOR is set.
func PaintFor(w io.Writer) Paint { return Paint{on: os.Getenv("NO_COLOR") == "" && Redraws(w)} }

// Good is for what works.
func (p Paint) Good(s string) string { return p.wrap("32", s) }

// Warn is for what wants attention.
func (p Paint) Warn(s string) string { return p.wrap("33", s) }

// Bad is for what is broken.
func (p Paint) Bad(s string) string { return p.wrap("31", s) }

// Bold is for a heading.
func (p Paint) Bold(s string) string { return p.wrap("01", s) }

// Every code has two digits, so a column of a table stays aligned if each of its cells has a colour.
func (p Paint) wrap(code, s string) string {
	if !p.on {
		return s
	}
	return "\x1b[" + code + "m" + s + "\x1b[0m"
}
