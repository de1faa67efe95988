package main

import (
	"io"
	"strings"
	"testing"

	"beckon/internal/test/testkit"
)

// onTerminal returns all that a command writes to a real terminal.
func onTerminal(h *testkit.Home, args ...string) string {
	screen, terminal := testkit.OpenTerminal(h.T)
	cmd := h.Command(testkit.Binary(h.T), args...)
	cmd.Stdout, cmd.Stderr = terminal, terminal
	testkit.Check(h.T, cmd.Start())
	testkit.Check(h.T, terminal.Close())
	shown, _ := io.ReadAll(screen) // It ends with an error, once the command has.
	_ = cmd.Wait()                 // The output says enough.
	return string(shown)
}

func TestColourAndProgressFollowTheTerminal(t *testing.T) {
	const escape = "\x1b["
	p := newProject(t, "")
	for _, line := range []string{"doctor", "status", "show nothing"} {
		args := strings.Fields(line)
		piped := p.Feed("", args...)
		testkit.Contains(t, onTerminal(p.Home, args...), escape)
		testkit.Lacks(t, piped.Stdout+piped.Stderr+onTerminal(p.With("NO_COLOR=1"), args...)+
			onTerminal(p.With("TERM=dumb"), args...), escape)
	}
	testkit.Lacks(t, onTerminal(p.Home, "status", "--json"), escape)
	testkit.Contains(t, onTerminal(p.Home, "doctor"), "Checking…")
	testkit.Contains(t, onTerminal(p.Home, "replay", "git"), "Reading commits: 1/1\r")
	testkit.Lacks(t, p.Feed("", "doctor").Stderr, "Checking")
}
