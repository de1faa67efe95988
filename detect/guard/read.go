package guard

import (
	"slices"
	"strings"

	"beckon/detect/files"
	"beckon/detect/shell"
)

// Act is one command of a line that the guard has to judge. Only the fields for its effect are set.
type Act struct {
	Effect Effect

	files Selection
	// onlyIndex is a commit of what is staged already.
	onlyIndex bool
	// overwrites is a discard by writing over the file, and fetchesFirst a push after a fetch in the same line.
	overwrites, fetchesFirst bool
	dir                      string
	stash                    int
	push                     Push
	// target is the verb whose hooks are skipped ("" for all), the pull request, or what is wiped.
	target string
	// names are those of the databases, tables or volumes in the target.
	names []string
	// byAPI is a merge that overrides the rules only if its caller may, and unprotects takes the rules away.
	byAPI, unprotects bool
}

// Files returns those that a Discard or a Commit works on.
func (a Act) Files() Selection { return a.files }

// Read returns the acts of a command line that is to start in dir. It only parses. An ordinary line has none.
func Read(command, dir string) []Act {
	steps := shell.Steps(command, dir)
	var r reader
	r.read(steps)
	if len(r.sweeps) > 0 { // Only now is it known which copies outlast the line.
		r = reader{sweeps: r.sweeps}
		r.read(steps)
	}
	return r.acts
}

// A reader follows one line, in which an earlier command may have made a later one safe.
type reader struct {
	acts []Act
	// stashed is what the line's latest stash holds, until it is brought back.
	stashed *Selection
	// saved has the kinds that are wholly in a stash, a commit or a patch by now, by the command's folder.
	saved map[string]Kinds
	// copied has the files that are kept elsewhere too, and sweeps the removals that could take such a copy along.
	copied, sweeps []Selection
	// moved has the work that is now only in some other place, and patches what each saved patch holds.
	moved   []move
	patches map[string]Selection
	// applied means that a stash has been brought back, and unstaged that the index has been emptied.
	applied, unstaged bool
	// committed is how many of the acts came before its latest commit.
	committed int
	// head is the revision that the branch has been reset to.
	head string
	// fetched means that it has moved the branches that a lease goes by.
	fetched bool
}

func (r *reader) read(steps []shell.Step) {
	for i, s := range steps {
		r.overwrite(s, steps[:i])
		r.step(s)
	}
}

func (r *reader) step(s shell.Step) {
	r.data(s)
	if s.Remote {
		return
	}
	r.hookFiles(s)
	switch s.Program {
	case "git":
		r.git(gitStepOf(s))
	case "gh", "curl":
		r.forge(s)
	case "rm", "unlink", "shred", "rimraf":
		r.remove(s)
	case "mv":
		r.move(s)
	case "cp", "rsync":
		r.mirror(s)
		r.takeOut(s, s.Operands())
		if operands := s.Operands(); len(operands) > 1 {
			for _, source := range operands[:len(operands)-1] {
				sel := Selection{Dir: s.Dir, Paths: []string{s.Path(source)}, Kinds: anything}
				r.copyTo(s.Path(operands[len(operands)-1]), sel)
			}
		}
	case "patch":
		r.patch(s)
	}
}

func (r *reader) add(a Act) { r.acts = append(r.acts, a) }

// addFiles passes over an act that selects nothing, or whose folder is not known.
func (r *reader) addFiles(a Act) {
	a.files.Paths = slices.DeleteFunc(slices.Clone(a.files.Paths), isUnknown)
	if a.files.Kinds != 0 && len(a.files.Paths) > 0 {
		r.add(a)
	}
}

func (r *reader) remove(s shell.Step) {
	o := parseOptions(s.Args, "")
	sel := Selection{Dir: s.Dir, Kinds: anything, Shallow: !o.has("-r -R --recursive") && !s.Is("rimraf")}
	for _, word := range o.operands {
		switch {
		case word == shell.Unknown && s.Source != nil:
			r.discard(listedBy(*s.Source))
		case word != "" && !files.Of(strings.TrimSuffix(word, "/")+"/.").IsCache():
			sel.Paths = append(sel.Paths, s.Path(word))
		}
	}
	r.discard(sel)
	r.discardMoved(sel)
}
