package shell

import (
	"iter"
	"path"
	"slices"
	"strings"

	"beckon/detect"
)

// Stand-ins for what the syntax does not tell.
const (
	// Unknown stands in a word for a value that only running the line would give.
	Unknown = "\x00"
	// Top, as a part of a path, is the top of the repository that holds the folder before it.
	Top = "\x01"
)

// A Step is one program that a line would run, with launchers, inner shells, quotes and known variables worked out.
// A path in its words may start with "~".
type Step struct {
	Command
	// Dir is where it runs. It may hold Unknown or Top.
	Dir string
	// Env has the variables that the line sets for it, as NAME=value.
	Env []string
	// Piped is the step whose output it reads, and Source the one whose output its Unknown arguments are.
	Piped, Source *Step
	// After is the latest step that must succeed for this one to run, as in `a && b`.
	After *Step
	// Unless is the step that must fail for this one to run, as in `a || b`.
	Unless *Step
	// Remote means that it runs in a container, or on another machine.
	Remote bool
}

// Path returns where a word of the step points.
func (s Step) Path(word string) string {
	if path.IsAbs(word) || word == "~" || strings.HasPrefix(word, "~/") || strings.HasPrefix(word, Unknown) {
		return path.Clean(word)
	}
	return path.Join(s.Dir, word)
}

// Getenv returns the value that the line gives a variable.
func (s Step) Getenv(name string) (value string, isSet bool) {
	for _, pair := range slices.Backward(s.Env) {
		if value, isSet = strings.CutPrefix(pair, name+"="); isSet {
			return value, true
		}
	}
	return "", false
}

// Steps returns all that a line may run, in order, if it starts in dir. Both sides of each condition are taken.
func Steps(line, dir string) []Step {
	w := walker{frame: frame{dir: dir}}
	w.script(line)
	return w.steps
}

// Chain yields a step, which may be nil, and then all that had to succeed for it to run.
func (s *Step) Chain() iter.Seq[Step] {
	return func(yield func(Step) bool) {
		for at := s; at != nil && yield(*at); {
			at = at.After
		}
	}
}

// Proven yields the steps that the call's exit code shows to have succeeded, the last one first.
func (c Call) Proven() iter.Seq[Step] {
	var w walker
	if c.Result == detect.Succeeded {
		w.script(c.Input)
	}
	return w.after.Chain()
}
