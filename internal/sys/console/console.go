// Package console talks with a person at a terminal: it asks questions, and colours output.
package console

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"golang.org/x/term"
)

// Console reads lines from a terminal or a pipe.
type Console struct {
	in    *os.File
	lines *bufio.Reader
	out   io.Writer
}

// New returns a console that reads in and prompts on out.
func New(in *os.File, out io.Writer) *Console {
	return &Console{in: in, lines: bufio.NewReader(in), out: out}
}

// IsTerminal reports whether a person is typing the input.
func (c *Console) IsTerminal() bool { return term.IsTerminal(int(c.in.Fd())) }

// Printf writes to the person.
func (c *Console) Printf(format string, args ...any) { fmt.Fprintf(c.out, format, args...) }

// Write implements io.Writer.
func (c *Console) Write(p []byte) (int, error) { return c.out.Write(p) }

// Ask returns the next line, trimmed, or io.EOF. After ctx ends, the console must not be asked again.
func (c *Console) Ask(ctx context.Context, prompt string) (string, error) {
	return c.await(ctx, prompt, c.ReadLine)
}

// ReadLine waits for the next line, and prints nothing.
func (c *Console) ReadLine() (string, error) {
	line, err := c.lines.ReadString('\n')
	if errors.Is(err, io.EOF) && line != "" {
		err = nil
	}
	return line, err
}

// AskSecret is Ask without echo.
func (c *Console) AskSecret(ctx context.Context, prompt string) (string, error) {
	fd := int(c.in.Fd())
	echoing, err := term.GetState(fd)
	if err != nil { // Not a terminal.
		return c.Ask(ctx, prompt)
	}
	defer c.Printf("\n")
	defer func() { _ = term.Restore(fd, echoing) }() // In case ctx ends first.
	return c.await(ctx, prompt, func() (string, error) {
		line, err := term.ReadPassword(fd)
		return string(line), err
	})
}

// Confirm asks a yes-or-no question until the answer is clear. Enter means yes, and the end of input means no.
func (c *Console) Confirm(ctx context.Context, question string) bool {
	// What a person typed or pasted earlier is no answer to this. A script's input is, and cannot be discarded.
	_ = discardTyped(int(c.in.Fd()))
	for prompt := question; ; prompt = "Please answer y or n." {
		answer, err := c.Ask(ctx, prompt+" [Y/n] ")
		switch answer = strings.ToLower(answer); {
		case err != nil, strings.HasPrefix(answer, "n"):
			return false
		case answer == "", strings.HasPrefix(answer, "y"):
			return true
		}
	}
}

func (c *Console) await(ctx context.Context, prompt string, read func() (string, error)) (string, error) {
	c.Printf("%s", prompt)
	type result struct {
		line string
		err  error
	}
	done := make(chan result, 1)
	go func() { // A read from a terminal cannot be cancelled, so this one is left behind if need be.
		line, err := read()
		done <- result{line, err}
	}()
	select {
	case r := <-done:
		if r.err != nil || !c.IsTerminal() {
			c.Printf("\n") // No Enter was echoed.
		}
		return strings.TrimSpace(r.line), r.err
	case <-ctx.Done():
		return "", ctx.Err()
	}
}
