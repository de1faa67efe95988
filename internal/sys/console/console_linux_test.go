package console

import (
	"fmt"
	"io"
	"os"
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

func openTerminal(t *testing.T) (keyboard, terminal *os.File) {
	keyboard, err := os.OpenFile("/dev/ptmx", os.O_RDWR|unix.O_NOCTTY, 0)
	testkit.Check(t, err)
	t.Cleanup(func() { keyboard.Close() })
	testkit.Check(t, unix.IoctlSetPointerInt(int(keyboard.Fd()), unix.TIOCSPTLCK, 0))
	number, err := unix.IoctlGetInt(int(keyboard.Fd()), unix.TIOCGPTN)
	testkit.Check(t, err)
	terminal, err = os.OpenFile(fmt.Sprint("/dev/pts/", number), os.O_RDWR|unix.O_NOCTTY, 0)
	testkit.Check(t, err)
	t.Cleanup(func() { terminal.Close() })
	return keyboard, terminal
}

func TestOnlyAClearAnswerTypedAfterAQuestionCounts(t *testing.T) {
	keyboard, terminal := openTerminal(t)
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
