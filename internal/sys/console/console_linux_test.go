package console

import (
	"fmt"
	"io"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"beckon/internal/test/testkit"
)

// typist answers each question with the next of its lines.
type typist struct {
	keyboard io.Writer
	lines    []string
}

func (p *typist) Write(shown []byte) (int, error) {
	if strings.Contains(string(shown), "[Y/n]") {
		fmt.Fprintln(p.keyboard, p.lines[0])
		p.lines = p.lines[1:]
	}
	return len(shown), nil
}

func TestOnlyAClearAnswerTypedAfterAQuestionCounts(t *testing.T) {
	keyboard, terminal := testkit.OpenTerminal(t)
	person := &typist{keyboard: keyboard, lines: []string{"n", "ok", "Y"}}
	c := New(terminal, person)
	fmt.Fprint(keyboard, "\n\n") // The rest of a paste.
	testkit.Eventually(t, "the paste to arrive", func() bool {
		waiting, _ := unix.IoctlGetInt(int(terminal.Fd()), unix.TIOCINQ)
		return waiting == 2
	})
	if c.Confirm(t.Context(), "Install?") {
		t.Error("an earlier Enter was taken for a yes")
	}
	if !c.Confirm(t.Context(), "Install?") || len(person.lines) > 0 {
		t.Error("an unclear answer was not asked for again")
	}
}
