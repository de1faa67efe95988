package main

import (
	"fmt"
	"os"
	"testing"

	"golang.org/x/sys/unix"

	"beckon/internal/test/testkit"
)

// typeAtTerminal runs a command whose input is a real terminal, and returns what it prints.
func typeAtTerminal(h *testkit.Home, typed string, args ...string) string {
	keyboard, err := os.OpenFile("/dev/ptmx", os.O_RDWR|unix.O_NOCTTY, 0)
	testkit.Check(h.T, err)
	defer keyboard.Close()
	testkit.Check(h.T, unix.IoctlSetPointerInt(int(keyboard.Fd()), unix.TIOCSPTLCK, 0))
	number, err := unix.IoctlGetInt(int(keyboard.Fd()), unix.TIOCGPTN)
	testkit.Check(h.T, err)
	terminal, err := os.OpenFile(fmt.Sprint("/dev/pts/", number), os.O_RDWR|unix.O_NOCTTY, 0)
	testkit.Check(h.T, err)
	defer terminal.Close()
	_, err = keyboard.WriteString(typed)
	testkit.Check(h.T, err)
	cmd := h.Command(testkit.Binary(h.T), args...)
	cmd.Stdin = terminal
	printed, err := cmd.Output()
	testkit.Check(h.T, err)
	return string(printed)
}

func TestAtATerminalOnlyTheOwnersTypedYesAcceptsARule(t *testing.T) {
	p := newProject(t, "")
	p.repo.Write("AGENTS.md", writtenRules)
	testkit.Lacks(t, typeAtTerminal(p.With("CLAUDECODE=1"), "y\ny\n", "rules"), "[y/N]", "In force:")
	testkit.Contains(t, typeAtTerminal(p.Home, "\nYes\n", "rules"), "[y/N]")
	if got := p.rules().InForce; len(got) != 1 || got[0].Subject != "pnpm" {
		t.Errorf("got %+v", got)
	}
}
