// Package progress shows that long work is going on.
// It draws one line itself, since a library for that slows the start of every hook.
package progress

import (
	"fmt"
	"io"
	"strings"
	"sync"

	"beckon/internal/sys/console"
)

// Bar redraws itself on a terminal, at each hundredth. Anywhere else it prints a line at each quarter.
type Bar struct {
	out     io.Writer
	label   string
	redraws bool
	// shown is how many of those parts were done at the last drawing, and width is that line's.
	shown, width int
}

// New returns a bar that shows nothing until it is set.
func New(out io.Writer, label string) *Bar {
	return &Bar{out: out, label: label, redraws: console.Redraws(out)}
}

// Set says how much of the work is done.
func (b *Bar) Set(done, total int) {
	parts, end := 4, "\n"
	if b.redraws {
		parts, end = 100, "\r"
	}
	if reached := parts * done / max(total, 1); reached > b.shown {
		b.shown = reached
		b.width, _ = fmt.Fprintf(b.out, "%s: %d/%d%s", b.label, done, total, end) // The work matters more than its bar.
	}
}

// Close clears the bar.
func (b *Bar) Close() {
	if b.redraws {
		erase(b.out, b.width)
	}
}

// Wait is for work of unknown length. It shows label on a terminal, until done is first called.
func Wait(out io.Writer, label string) (done func()) {
	if !console.Redraws(out) {
		return func() {}
	}
	width, _ := fmt.Fprint(out, label, "…") // As in Set.
	return sync.OnceFunc(func() { erase(out, width) })
}

func erase(out io.Writer, width int) { fmt.Fprint(out, "\r", strings.Repeat(" ", width), "\r") }
