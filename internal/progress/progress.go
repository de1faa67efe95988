// Package progress shows a bar for long work.
package progress

import (
	"fmt"
	"io"
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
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
	if file, ok := b.out.(*os.File); b.drawn == nil && ok && term.IsTerminal(int(file.Fd())) {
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
