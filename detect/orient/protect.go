package orient

import (
	"path"
	"slices"
	"strings"

	"beckon/detect"
	"beckon/detect/prose"
)

// builtNames are in the paths of what a build makes.
const builtNames = "dist,build,out,target,node_modules,generated,lock"

// protectedPathHit says what is done to a path that the decision protects, if anything is.
func protectedPathHit(w World, d detect.Decision, edits []edit, gone []string) string {
	if len(edits)+len(gone) == 0 {
		return ""
	}
	bans := d.Protections()
	for _, e := range edits {
		if forbidsEditing(bans, e.path) && !sparesNew(w, d, e.path) {
			return "It edits " + quote(e.path)
		}
	}
	for _, name := range gone {
		if name == "" || !slices.ContainsFunc(bans, func(ban prose.Directive) bool { return covers(ban, name) }) {
			continue
		}
		// What is built, as in "never edit dist/", is deleted to build it again.
		if isBuilt := prose.PhraseOf(name).Has(builtNames); !isBuilt || !forbidsEditing(bans, name) {
			return "It removes " + quote(name)
		}
	}
	return ""
}

func forbidsEditing(bans prose.Bans, file string) bool {
	return slices.ContainsFunc(bans, func(ban prose.Directive) bool {
		return ban.Act == prose.Edit && covers(ban, file)
	})
}

// covers reports whether a prohibition names the file, a folder that it is in, or a pattern for it.
func covers(ban prose.Directive, file string) bool {
	file = strings.ToLower(file)
	return slices.ContainsFunc(ban.Targets, func(target string) bool {
		byName, _ := path.Match(target, path.Base(file)) // A bad pattern is only a name.
		byPath, _ := path.Match(target, file)
		return byName || byPath || strings.Contains("/"+file+"/", "/"+strings.Trim(target, "/")+"/")
	})
}

// sparesNew reports whether the rule is only about files that are already there, and git does not have this one yet.
func sparesNew(w World, d detect.Decision, file string) bool {
	return d.SparesNewFiles() && w.Untracked != nil && w.Untracked(file)
}
