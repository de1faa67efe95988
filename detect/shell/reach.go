package shell

import (
	"path/filepath"
	"slices"
	"strings"

	"beckon/detect/internal/lex"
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

// None reports whether the line only looks, builds or tests.
func (r Reach) None() bool { return len(r.Paths) == 0 && !r.Packages && !r.Anywhere }

// Reach works out what the line could change when it starts in dir.
func (l Line) Reach(dir string) Reach {
	const mostPaths = 50
	r := Reach{Anywhere: l.Unread}
	named := slices.Clone(l.Outputs)
	dirs := []string{dir} // The client reports the folder that the line ended in, so a path may be from any of these.
	roams := func(c Call) {
		in := dirs[len(dirs)-1]
		if i := slices.Index(c.Args, "-C"); i >= 0 && i+1 < len(c.Args) {
			in = resolve(in, c.Args[i+1])
		}
		if in != dir && !slices.Contains(r.Entered, in) && len(r.Entered) < mostPaths {
			r.Entered = append(r.Entered, in)
		}
	}
	for _, c := range l.Calls {
		switch c = c.Inner(); {
		case c.Is("cd pushd"):
			dirs = append(dirs, resolve(dirs[len(dirs)-1], c.Verb()))
			for up, n := dir, strings.Count(filepath.Clean(c.Verb()), "/"); n >= 0 && filepath.IsLocal(c.Verb()); n-- {
				up = filepath.Dir(up)
				dirs = append([]string{up}, dirs...)
			}
		case c.Is("cp ln") && len(c.Operands()) > 1 && !c.Has("-t"):
			named = append(named, c.Operands()[len(c.Operands())-1])
		case c.Is("rm mv touch tee truncate unlink"), c.Is("sed perl") && c.inPlace():
			named = append(named, c.files()...)
			r.Anywhere = r.Anywhere || len(c.files()) == 0
		case c.Is("git") && len(c.Args) > 0 && lex.Among(c.Args[0], "rm mv"):
			named = append(named, c.Operands()[1:]...)
		case c.installs():
			r.Packages = true
			roams(c)
		case !c.onlyLooks() && !c.onlyChecks():
			r.Anywhere, r.Brings = true, append(r.Brings, c.brings()...)
			roams(c)
		}
	}
	for _, name := range named {
		if strings.ContainsAny(name, "$`*?[{~\\\"'") || len(r.Paths)+len(dirs) > mostPaths {
			r.Anywhere = true
			roams(Call{})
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

func resolve(dir, name string) string {
	if filepath.IsAbs(name) {
		return filepath.Clean(name)
	}
	return filepath.Join(dir, name)
}

func (c Call) inPlace() bool {
	return slices.ContainsFunc(c.Args, func(arg string) bool {
		return strings.HasPrefix(arg, "--in-place") || strings.HasPrefix(strings.TrimLeft(arg, "-Ernpl0"), "i") && arg[0] == '-' && arg[1] != '-'
	})
}

// files leaves out an editor's script, which is no path and may hold a secret.
func (c Call) files() (files []string) {
	if !c.Is("sed perl") {
		return c.Operands()
	}
	scripted := false
	for i, arg := range c.Args {
		switch {
		case arg == "" || arg[0] == '-':
		case !scripted || c.Args[i-1] == "-e":
			scripted = true
		default:
			files = append(files, arg)
		}
	}
	return files
}

func (c Call) brings() []string {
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

// isInert is for a program that is only asked its version, or given a script that loads nothing to write a file with.
func (c Call) isInert() bool {
	interprets := c.Is("node") || strings.HasPrefix(c.Program, "python")
	switch len(c.Args) {
	case 1:
		return c.Args[0] == "--version" || interprets && c.Has("-v -V")
	case 2:
		script := strings.ToLower(c.Args[1])
		return interprets && lex.Among(c.Args[0], "-e -p -c") && !slices.ContainsFunc(strings.Fields("require import open exec eval fs process $ `"),
			func(means string) bool { return strings.Contains(script, means) })
	}
	return false
}

func (c Call) installs() bool {
	return c.Is("yarn bundle") && len(c.Args) == 0 || c.Is("npm pnpm yarn bun pip pip3 uv poetry pipenv pdm go cargo bundle gem composer") &&
		lex.Among(c.Verb(), "install i ci add get mod remove uninstall rm update upgrade require lock sync pip")
}

func (c Call) onlyLooks() bool {
	switch c.Program {
	case "git":
		return lex.Among(c.Verb(), "status diff log show blame grep ls-files ls-tree rev-parse branch remote describe shortlog fetch push add commit tag config reflog")
	case "find":
		return !c.Has("-delete -exec -execdir -ok -fprint")
	case "sort", "curl":
		return !slices.ContainsFunc(c.Args, func(arg string) bool {
			isShort := strings.HasPrefix(arg, "-") && !strings.HasPrefix(arg, "--")
			return isShort && strings.HasSuffix(strings.ToLower(arg), "o") || strings.HasPrefix(arg, "--output") || arg == "--remote-name"
		})
	case "xargs":
		return lex.Among(c.Verb(), "grep cat wc ls head")
	case "awk", "yq":
		return !c.Has("-i") && !slices.ContainsFunc(c.Args, func(arg string) bool { return strings.Contains(strings.ReplaceAll(arg, " ", ""), `>"`) })
	case "gh":
		return !c.Has("checkout clone download")
	}
	return c.isInert() || c.Is("pwd echo printf true false test [ cat head tail nl less wc uniq cut tr sed grep egrep rg ag fd ls tree stat file diff cmp jq which type "+
		"date sleep wait ps pgrep du df env printenv basename dirname realpath mkdir chmod popd set command beckon")
}

// onlyChecks takes a build, a lint or a test run to leave the sources alone, unless it is told to mend them.
func (c Call) onlyChecks() bool {
	verb, _, _ := strings.Cut(c.Verb(), ":")
	checks := c.Tests() || c.Is("tsc eslint mypy pyright flake8 pylint golangci-lint staticcheck shellcheck") || c.Is("ruff") && verb == "check" ||
		c.Is(taskRunners) && lex.Among(verb, "build check vet lint typecheck clippy compile list ls doc version")
	mends := slices.ContainsFunc(c.Args, func(arg string) bool {
		return lex.Among(arg, "-u -w --write --init") || strings.Contains(arg, "-update") || strings.HasSuffix(arg, "fix")
	})
	return checks && !mends
}
