package shell

import (
	"path/filepath"
	"slices"
	"strings"
)

// Reach is the files that a line could have changed.
type Reach struct {
	// Paths are absolute. Each may be a folder, which covers all in it.
	Paths []string `json:"paths,omitempty"`
	// Packages means manifests, lockfiles and what is installed from them.
	Packages bool `json:"packages,omitempty"`
	// Anywhere means that the syntax does not tell.
	Anywhere bool `json:"anywhere,omitempty"`
	// Entered has the other folders in which a call for Packages or Anywhere ran.
	Entered []string `json:"entered,omitempty"`
	// Brings has the revisions that git squashes or applies, which leaves no trace of where the changes came from.
	Brings []string `json:"brings,omitempty"`
}

const (
	mostPaths = 50
	// expanded are the characters that make a word something other than the path that it spells.
	expanded = "$`*?[{~\\\"'"
)

// None reports whether the line only looks, builds or tests.
func (r Reach) None() bool { return len(r.Paths) == 0 && !r.Packages && !r.Anywhere }

// Reach works out what a Shell call could have changed, when the client says that its session is in dir.
func (c Call) Reach(dir string) Reach {
	r := Reach{Anywhere: c.Unread}
	var named []string
	// The client reports the folder that the line ended in, so a path may be from any of these.
	here := c.Start(dir)
	dirs := []string{here}
	for _, a := range c.Actions {
		named = append(named, a.named()...)
		if a.Is("cd pushd") {
			here = resolve(here, a.Verb())
			dirs = slices.Concat(foldersLeft(dir, a.Verb()), dirs, []string{here})
		}
		if a.Does.Any(Installs | MayWrite) {
			r.Packages = r.Packages || a.Does.Any(Installs)
			r.Anywhere = r.Anywhere || a.Does.Any(MayWrite)
			r.Brings = append(r.Brings, a.brings()...)
			r.enter(dir, a.workingDir(here))
		}
	}
	for _, name := range named {
		if strings.ContainsAny(name, expanded) || len(r.Paths)+len(dirs) > mostPaths {
			r.Anywhere = true
			r.enter(dir, here)
			continue
		}
		for _, from := range dirs {
			if path := resolve(from, name); !slices.Contains(r.Paths, path) {
				r.Paths = append(r.Paths, path)
			}
		}
	}
	return r
}

func (r *Reach) enter(start, dir string) {
	if dir != start && !slices.Contains(r.Entered, dir) && len(r.Entered) < mostPaths {
		r.Entered = append(r.Entered, dir)
	}
}

// foldersLeft returns those that a line may have started in, if `cd target` is what took it to dir.
func foldersLeft(dir, target string) (parents []string) {
	if !filepath.IsLocal(target) {
		return nil
	}
	for range strings.Count(filepath.Clean(target), "/") + 1 {
		dir = filepath.Dir(dir)
		parents = append(parents, dir)
	}
	slices.Reverse(parents)
	return parents
}

func (c Command) workingDir(here string) string {
	if i := slices.Index(c.Args, "-C"); i >= 0 && i+1 < len(c.Args) {
		return resolve(here, c.Args[i+1])
	}
	return here
}

func resolve(dir, name string) string {
	if filepath.IsAbs(name) {
		return filepath.Clean(name)
	}
	return filepath.Join(dir, name)
}

func (c Command) brings() []string {
	switch operands := c.Operands(); {
	case !c.Is("git"):
	case c.Verb() == "merge" && c.Has("--squash"):
		return operands[len(operands)-1:]
	case c.Verb() == "stash" && operands[len(operands)-1] == "apply":
		return []string{"stash"}
	case c.Verb() == "stash" && c.Has("apply"):
		return operands[len(operands)-1:]
	}
	return nil
}
