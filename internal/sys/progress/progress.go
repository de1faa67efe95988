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

// Bar redraws itself on a terminal, at each hundredth. Anywhere else it shows nothing.
type Bar struct {
	out     io.Writer
	label   string
	redraws bool
	// percent is how much was done at the last drawing, and width is that line's.
	percent, width int
}

// New returns a bar that shows nothing until it is set.
func New(out io.Writer, label string) *Bar {
	return &Bar{out: out, label: label, redraws: console.Redraws(out), percent: -1}
}

// Set says how much of the work is done. The total is 0 while it is not known.
func (b *Bar) Set(done, total int) {
	const cells = 20
	percent := 100 * done / max(total, 1)
	if !b.redraws || percent <= b.percent {
		return
	}
	b.percent = percent
	line := fmt.Sprintf("[%-*s] %s", cells, strings.Repeat("#", min(percent, 100)*cells/100), b.label)
	if total > 0 {
		line += fmt.Sprintf(": %d/%d", done, total)
	}
	b.width, _ = fmt.Fprint(b.out, line, "\r") // The work matters more than its bar.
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
