package shell

import (
	"slices"

	"beckon/internal/sys/lex"
)

// Place is where an action runs. Its folders may hold Unknown or Top, or start with "~".
type Place struct {
	// Dir is the shell's folder, and WorkDir the one that a flag such as -C sends the program to.
	Dir, WorkDir string
	// Env has the variables that the line sets for it, as NAME=value.
	Env []string
	// After is as in a Step.
	After *Step
}

// Path returns where a word points, from the shell's folder.
func (p Place) Path(word string) string { return Step{Dir: p.Dir}.Path(word) }

// Start returns the folder in which the call's line starts, if its session is in dir.
func (c Call) Start(dir string) string {
	if c.Dir == "" {
		return dir
	}
	return resolve(dir, c.Dir)
}

// Places returns that of each of the call's Actions, if its session is in dir.
func (c Call) Places(dir string) []Place {
	if len(c.Actions) == 0 {
		return nil
	}
	dir = c.Start(dir)
	w := walker{frame: frame{dir: dir}, byOffset: map[uint]Step{}}
	w.script(c.Input)
	places := make([]Place, len(c.Actions))
	for i, a := range c.Actions {
		if s, isKnown := w.byOffset[a.offset]; isKnown {
			dir = s.Dir
			places[i] = Place{Dir: dir, WorkDir: s.workDir(), Env: s.Env, After: s.After}
		} else {
			places[i] = Place{Dir: dir, WorkDir: dir}
		}
	}
	return places
}

func (s Step) workDir() string {
	args := s.Args
	if s.Is("git") && s.verbIndex() >= 0 { // After its verb, -C means other things.
		args = args[:s.verbIndex()]
	}
	if end := slices.Index(args, "--"); end >= 0 {
		args = args[:end]
	}
	for i, arg := range args[:max(0, len(args)-1)] {
		if lex.Among(arg, "-C --prefix --cwd --dir") && !s.Is(lookers) {
			s.Dir = s.Path(args[i+1])
		}
	}
	return s.Dir
}
