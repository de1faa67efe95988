package orient

import (
	"cmp"
	"slices"
	"strings"

	"beckon/detect"
	"beckon/detect/shell"
)

// where returns the part of a step that is done where a decision holds: in its folder, and outside its exceptions.
func (s step) where(w World, d detect.Decision) step {
	isElsewhere := func(name string) bool { return !holdsIn(d, name) }
	here := s
	here.edits = slices.DeleteFunc(slices.Clone(s.edits), func(e edit) bool { return isElsewhere(e.path) })
	here.gone = slices.DeleteFunc(slices.Clone(s.gone), isElsewhere)
	here.Actions = nil
	dir := s.Start(cmp.Or(w.Dir, w.Root))
	for _, a := range s.Actions {
		if a.Is("cd") {
			dir = entered(dir, a.Verb())
		}
		if holdsIn(d, w.local(dir, folderFlag(a))) {
			here.Actions = append(here.Actions, a)
		}
	}
	return here
}

func holdsIn(d detect.Decision, name string) bool {
	isIn := func(folder string) bool { return strings.Contains("/"+name+"/", "/"+strings.Trim(folder, "/")+"/") }
	return (d.Only == "" || isIn(d.Only)) && !slices.ContainsFunc(d.Except, isIn)
}

// folderFlag returns the folder that a package manager is told to work in, or ".".
func folderFlag(a shell.Action) string {
	flags := []string{"--prefix", "--cwd", "--dir", "--directory", "--project", "-C"}
	for i, arg := range a.Args {
		flag, value, joined := strings.Cut(arg, "=")
		switch {
		case !slices.Contains(flags, flag):
		case joined:
			return value
		case i+1 < len(a.Args):
			return a.Args[i+1]
		}
	}
	return "."
}
