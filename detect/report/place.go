package report

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"beckon/detect"
	"beckon/detect/shell"
	"beckon/internal/sys/lex"
	"beckon/internal/sys/subpath"
)

// unknownDir stands for a folder that only the shell could work out.
const unknownDir = "…"

// Place is where calls ran. Root is the project's folder, and Dir the shell's. Either may be unknown.
type Place struct {
	Root, Dir string
	// Stays means that the shell keeps its folder from one call to the next.
	Stays bool
}

// PlaceBetween is for calls that lie between two hooks. Each of those gives the shell's folder at its own time.
func PlaceBetween(root, before, after string, calls []shell.Call) Place {
	start := Place{Root: root, Dir: before, Stays: true}
	if before != "" && start.After(calls...).Dir == after {
		return start
	}
	return Place{Root: root, Dir: after}
}

// After returns where the next call starts. A shell that stays does so only after a success, and within the project.
func (p Place) After(calls ...shell.Call) Place {
	isMove := func(a shell.Action) bool { return a.Is("cd pushd popd") }
	for _, call := range calls {
		if !p.Stays || call.Result == detect.Failed || call.Background || !slices.ContainsFunc(call.Actions, isMove) {
			continue
		}
		steps := shell.Steps(call.Input+"\ntrue", p.startOf(call))
		if len(steps) == 0 || lex.Has(call.Output, ": cd: ", ":cd:") {
			continue
		}
		p.Dir = p.belowRoot(steps[len(steps)-1].Dir)
		if _, inside := p.name(p.Dir); !inside || known(p.Dir) == "" {
			p.Dir = p.Root
		}
	}
	return p
}

// startOf takes `cd web`, in a shell that seems to be in web, as a sign that it was not.
func (p Place) startOf(call shell.Call) string {
	if first := call.Actions[0]; first.Is("cd") && p.Dir != p.Root {
		return strings.TrimSuffix(p.Dir, "/"+path.Clean(first.Verb()))
	}
	return p.Dir
}

func (p Place) placesOf(call shell.Call) []shell.Place {
	if len(call.Actions) == 0 {
		return nil
	}
	places := call.Places(p.startOf(call))
	for i := range places {
		places[i].Dir, places[i].WorkDir = p.belowRoot(places[i].Dir), p.belowRoot(places[i].WorkDir)
	}
	return places
}

// belowRoot fills in the top of the repository, where a command asked git for it.
func (p Place) belowRoot(dir string) string {
	if _, rest, found := strings.Cut(dir, shell.Top); found {
		return p.Root + rest
	}
	return dir
}

// known returns "" for a folder that only the shell could work out.
func known(dir string) string {
	if !path.IsAbs(dir) || strings.Contains(dir, shell.Unknown) {
		return ""
	}
	return dir
}

// name returns a path from the root. One that is outside it stays whole.
func (p Place) name(whole string) (name string, inside bool) {
	if !filepath.IsAbs(whole) {
		return filepath.ToSlash(whole), true
	}
	if name, inside := subpath.Name(p.Root, whole); inside {
		return name, true
	}
	return whole, false
}

// resolve returns "" for a path that only the shell could work out.
func resolve(dir, name string) string {
	switch {
	case filepath.IsAbs(name):
		return filepath.Clean(name)
	case dir == "" || name == "" || strings.ContainsAny(name[:1], "$~`-"):
		return ""
	}
	return filepath.Join(dir, name)
}

func isTemporary(whole string) bool {
	return lex.Starts(whole+"/", "/tmp/", "/private/", "/var/folders/", "/var/tmp/", "/dev/")
}
