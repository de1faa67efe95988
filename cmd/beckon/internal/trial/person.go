package trial

import (
	"context"
	"fmt"
	"strings"
	"time"

	"beckon/internal/sys/console"
)

const lookEvery = 200 * time.Millisecond

// A person is the owner at the terminal.
type person struct {
	console *console.Console
	wait    time.Duration
	// answers has each line's meaning, until the input ends.
	answers chan answer
	// isAhead means that a script's yes came during a wait, and is kept for the next question.
	isAhead bool
	// idle counts the steps in a row that ran out of time.
	idle int
}

type answer int

const (
	unclear answer = iota
	yes
	no
	skip
)

func newPerson(c *console.Console, wait time.Duration) *person {
	p := &person{console: c, wait: wait, answers: make(chan answer)}
	go func() { // A read from a terminal cannot be cancelled, so this is left behind.
		defer close(p.answers)
		for {
			line, err := c.ReadLine()
			if err != nil {
				return
			}
			p.answers <- readAnswer(line)
		}
	}()
	return p
}

func readAnswer(line string) answer {
	switch strings.ToLower(strings.TrimSpace(line)) {
	case "y", "yes":
		return yes
	case "n", "no":
		return no
	case "s", "skip":
		return skip
	}
	return unclear
}

func skipped() error { return ending{Skipped, "by the owner"} }

// confirm asks what beckon cannot see. Enter alone is no answer, so that nothing passes unseen.
func (p *person) confirm(ctx context.Context, question string, ifNot error) error {
	timeout := time.After(p.wait)
	for {
		p.console.Printf("  %s [y, n, or s to skip] ", question)
		said, isOpen := yes, true
		if !p.isAhead {
			select {
			case <-ctx.Done():
				return ctx.Err()
			case <-timeout:
				p.idle++
				p.console.Printf("\n")
				return ending{Unanswered, fmt.Sprintf("no answer at the terminal within %s", p.wait)}
			case said, isOpen = <-p.answers:
			}
		}
		p.isAhead = false
		if !isOpen || !p.console.IsTerminal() {
			p.console.Printf("\n") // No Enter was echoed.
		}
		if !isOpen {
			return ending{Unanswered, "the terminal's input had ended"}
		}
		p.idle = 0
		switch said {
		case yes:
			return nil
		case no:
			return ifNot
		case skip:
			return skipped()
		}
	}
}

// await looks until the owner's act has come. Nothing typed at the terminal can make it pass.
func (p *person) await(ctx context.Context, what string, look func() (done bool, err error)) error {
	p.console.Printf("  Waiting for %s. Enter s to skip, or n if you have done it and nothing happens.\n", what)
	timeout, answers := time.After(p.wait), p.answers
	for {
		done, err := look()
		if err != nil || done {
			p.idle = 0
			return err
		}
		if p.isAhead {
			answers = nil
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(lookEvery):
		case <-timeout:
			p.idle++
			return ending{Unanswered, fmt.Sprintf("%s did not arrive within %s", what, p.wait)}
		case said, isOpen := <-answers:
			switch {
			case !isOpen:
				answers = nil
			case said == skip:
				p.idle = 0
				return skipped()
			case said == no:
				p.idle = 0
				return ending{Failed, what + " did not arrive, though the owner says that it was made"}
			case said == yes:
				p.isAhead = !p.console.IsTerminal()
			}
		}
	}
}
