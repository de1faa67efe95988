package guard

import (
	"slices"
	"strings"

	"beckon/detect/shell"
	"beckon/internal/sys/lex"
)

// This file reads the commands that print the names of files, for another to work on.

// listedBy selects the files that a command prints the names of, and none if that is not known.
func listedBy(s shell.Step) Selection {
	for s.Is("awk cut sed sort uniq tr") && s.Piped != nil {
		s = *s.Piped
	}
	switch s.Program {
	case "grep", "egrep":
		return filteredBy(s)
	case "find":
		return foundBy(s)
	case "ls":
		sel := Selection{Dir: s.Dir, Kinds: anything}
		for _, word := range s.Operands() {
			sel.Paths = append(sel.Paths, s.Path(word))
		}
		if len(sel.Paths) == 0 {
			sel.Paths = []string{s.Path("*")}
		}
		return sel
	case "git":
		return gitStepOf(s).lists()
	}
	return Selection{}
}

// filteredBy narrows the list that grep reads.
func filteredBy(s shell.Step) Selection {
	if s.Piped == nil {
		return Selection{}
	}
	o := parseOptions(s.Args, "-e")
	patterns := slices.Concat(o.values("-e"), o.operands)
	if len(patterns) == 0 {
		return Selection{}
	}
	if lex.Has(strings.ReplaceAll(patterns[0], `\`, ""), "??") && !o.has("-v") { // It picks from git's status.
		return wholeTree(s.Dir, Untracked)
	}
	sel := listedBy(*s.Piped)
	if o.has("-v --invert-match") {
		sel.Spared = slices.Concat(sel.Spared, globsFor(patterns))
	} else {
		sel.Names = globsFor(patterns)
	}
	return sel
}

// globsFor turns simple regular expressions into globs. What it makes of any other matches no file.
func globsFor(patterns []string) (all []string) {
	alternatives := strings.NewReplacer(`\|`, "|", `\(`, "", `\)`, "", "(", "", ")", "")
	wildcards := strings.NewReplacer("*^", "", "$*", "", ".*", "*", `\.`, ".")
	for _, pattern := range strings.Split(alternatives.Replace(strings.Join(patterns, "|")), "|") {
		all = append(all, wildcards.Replace("*"+pattern+"*"))
	}
	return all
}

// foundBy reads a search by name, age and size. Any other test of a file's attributes is taken to hold.
func foundBy(s shell.Step) Selection {
	sel := Selection{Dir: s.Dir, Kinds: anything &^ History}
	args := s.Args
	for ; len(args) > 0 && !strings.HasPrefix(args[0], "-") && args[0] != "(" && args[0] != "!"; args = args[1:] {
		sel.Paths = append(sel.Paths, s.Path(args[0]))
	}
	if len(sel.Paths) == 0 {
		sel.Paths = []string{s.Dir}
	}
	at := func(i int) string { return strings.Join(args[min(max(i, 0), len(args)):min(i+1, len(args))], "") }
	for i, arg := range args {
		value, negated := at(i+1), lex.Among(at(i-1), "! -not")
		switch arg {
		case "-name", "-iname", "-path", "-ipath", "-wholename":
			if negated {
				sel.Spared = append(sel.Spared, strings.TrimPrefix(value, "./"))
			} else {
				sel.Names = append(sel.Names, strings.TrimPrefix(value, "./"))
			}
		case "-mtime", "-mmin", "-size", "-newer":
			if arg == "-newer" {
				value = s.Path(value)
			}
			if at(i-1) != "-o" && at(i+2) != "-o" {
				sel.Tests = append(sel.Tests, Test{arg, value, negated})
			}
		case "-empty", "-lname", "-xtype", "-regex", "-iregex": // These find no work, or names that are not known.
			if !negated {
				return Selection{}
			}
		case "-exec", "-execdir", "-delete":
			return sel
		}
	}
	return sel
}
