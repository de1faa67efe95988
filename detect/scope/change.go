package scope

import (
	"fmt"
	"strings"

	"github.com/rogpeppe/go-internal/diff"
)

// Change is one file as it was at the prompt, and as it is now.
type Change struct {
	// Path is from the repository's root, with slashes.
	Path          string
	Before, After string
	// Created and Deleted say that there is no Before or no After.
	Created, Deleted bool
	// Opaque says why the content is not given, such as "binary". The file is then judged by its path.
	Opaque string
	// Identity, if set, is the same for opaque files of the same content.
	Identity string
	// Undoes, if set, means that the file is back as it was before an earlier turn,
	// and is the verdict on that turn's change.
	Undoes Verdict
	// Wipes means that the file had uncommitted work at the prompt, and is back as it was committed.
	Wipes bool
	// Uncommitted means that no commit had the file at the prompt.
	Uncommitted bool
	// NotTheAgents means that the session's earlier turns are known, and that what is lost is not only their work.
	NotTheAgents bool
	// ByCommand means that a command of the agent's, such as `git reset`, is known to have reached the file.
	ByCommand bool
	// Circumstantial means that only its time points at the agent, so it may be the owner's.
	Circumstantial bool
	// Typed, if set, reports whether a name could have come from the agent's edits of the file.
	Typed func(name string) bool
}

// A hunk is a run of changed lines.
type hunk struct {
	added, removed []string
	// around has the lines next to it, and those that open the blocks that it is in.
	around []string
	// line is where it starts in the new text, from 0.
	line int
}

// Diff returns the change as a unified diff, unless the file is one for secrets.
func (c Change) Diff() string {
	if HoldsSecrets(c.Path, c.Before+"\n"+c.After) {
		c.Opaque = "holds secrets"
	}
	if c.Opaque != "" {
		return fmt.Sprintf("--- %s (%s: not shown)\n", c.Path, c.Opaque)
	}
	_, hunks, _ := strings.Cut(unified(c.Before, c.After), "\n+++ \n")
	return "--- " + c.Path + "\n" + hunks
}

func unified(before, after string) string {
	clean := func(s string) []byte {
		s = strings.ReplaceAll(s, "\r\n", "\n")
		if s != "" && !strings.HasSuffix(s, "\n") {
			s += "\n"
		}
		return []byte(s)
	}
	return string(diff.Diff("", clean(before), "", clean(after)))
}

func hunksOf(before, after string) (hunks []hunk) {
	_, body, _ := strings.Cut(unified(before, after), "\n+++ \n")
	lines := strings.Split(after, "\n")
	at := 0
	for line := range strings.Lines(body) {
		if line[0] == '@' {
			_, position, _ := strings.Cut(line, "+")
			_, _ = fmt.Sscanf(position, "%d", &at) // The library has just written it.
			at = max(at-1, 0)
			hunks = append(hunks, hunk{})
			continue
		}
		h, content := &hunks[len(hunks)-1], strings.TrimSuffix(line[1:], "\n")
		if line[0] != ' ' && len(h.added)+len(h.removed) == 0 {
			h.line = at
			h.around = append(h.around, enclosing(lines, at, content)...)
		}
		switch line[0] {
		case '+':
			h.added = append(h.added, content)
			at++
		case '-':
			h.removed = append(h.removed, content)
		default:
			h.around = append(h.around, content)
			at++
		}
	}
	return hunks
}

// enclosing finds the function and the type around a line by indentation, which works in most languages.
func enclosing(lines []string, at int, line string) (openers []string) {
	const farthest = 400
	indent := func(s string) int { return len(s) - len(strings.TrimLeft(s, " \t")) }
	depth := max(indent(line), 1)
	for i := min(at, len(lines)) - 1; i >= max(at-farthest, 0) && depth > 0; i-- {
		n := indent(lines[i])
		startsWithWord := n < len(lines[i]) && (tokenByte(lines[i], n) > 0 || lines[i][n] == '#')
		if n < depth && startsWithWord {
			openers = append(openers, lines[i])
			depth = n
		}
	}
	return openers
}

// LosesWork reports whether the change does away with what was uncommitted at the prompt.
func (c Change) LosesWork() bool { return c.Wipes || c.Deleted && c.Uncommitted }
