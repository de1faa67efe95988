// Package progress shows that long work is going on.
package progress

import (
	"fmt"
	"io"
	"strings"
	"sync"
	"time"

	"beckon/internal/console"

	"github.com/schollz/progressbar/v3"
)

// Bar redraws itself on a terminal. Anywhere else it prints a line at each quarter.
type Bar struct {
	out      io.Writer
	label    string
	drawn    *progressbar.ProgressBar
	quarters int
}

// New returns a bar that shows nothing until it is set.
func New(out io.Writer, label string) *Bar { return &Bar{out: out, label: label} }

// Set says how much of the work is done.
func (b *Bar) Set(done, total int) {
	if b.drawn == nil && console.Redraws(b.out) {
		b.drawn = progressbar.NewOptions(total, progressbar.OptionSetWriter(b.out), progressbar.OptionSetDescription(b.label),
			progressbar.OptionShowCount(), progressbar.OptionClearOnFinish(), progressbar.OptionThrottle(100*time.Millisecond))
	}
	if b.drawn != nil {
		_ = b.drawn.Set(done) // The work matters more than its bar.
	} else if quarters := 4 * done / max(total, 1); quarters > b.quarters {
		b.quarters = quarters
		fmt.Fprintf(b.out, "%s: %d/%d\n", b.label, done, total)
	}
}

// Close clears the bar.
func (b *Bar) Close() {
	if b.drawn != nil {
		_ = b.drawn.Finish() // As in Set.
	}
}

// Wait is for work of unknown length. It shows label on a terminal, until done is first called.
func Wait(out io.Writer, label string) (done func()) {
	if !console.Redraws(out) {
		return func() {}
	}
	fmt.Fprint(out, label, "…")
	return sync.OnceFunc(func() { fmt.Fprint(out, "\r", strings.Repeat(" ", len(label)+1), "\r") })
}
