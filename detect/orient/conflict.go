package orient

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"beckon/detect/internal/lex"
	"beckon/detect/memory"
)

func keyOf(r memory.Record) uint32 { return digest(r.ID, r.Ref) }

// cite gives a decision as data, with where it came from.
func cite(r memory.Record) string {
	said := quote(r.Decision)
	if r.Intent != "" {
		said = quote(r.Intent) + ": " + said
	}
	return fmt.Sprintf("%s (%s %s, %s)", said, r.Source, strings.Trim(quote(cmp.Or(r.Ref, r.ID)), `"`), r.Time.Format(time.DateOnly))
}

// conflicts finds an edit or an install that goes against a decision, or that takes such a thing out again.
func (d *Detector) conflicts(w World, s step) (found Finding) {
	found.Mode = Conflict
	edits := slices.DeleteFunc(slices.Clone(s.edits), func(e edit) bool { return isScratch(e.path) })
	installs, uninstalls := s.packages()
	removed := strings.Join(uninstalls, " ")
	for _, c := range s.Actions {
		if c.Is(packageManagers) && lex.Among(c.Verb(), "ci test build start dev lint update sync") {
			installs = append(installs, c.Program)
		}
	}
	ladder := d.Ladders[Conflict]
	if len(edits)+len(installs)+len(s.gone) == 0 && (ladder == nil || removed == "" && len(s.restored) == 0) {
		return found
	}
	all := strings.Join(installs, " ") + " " + removed
	for _, e := range edits {
		all += "\n" + strings.Join(e.new, "\n") + "\n" + strings.Join(e.old, "\n")
	}
	all = strings.ToLower(all)
	for _, r := range decisions(w) {
		if slices.Contains(d.Waived, keyOf(r)) || ladder != nil && slices.Contains(ladder.Muted, keyOf(r)) {
			continue
		}
		act, undone := d.against(bansIn(r, all), edits, installs, removed)
		switch act = cmp.Or(trespass(w, r, edits, s.gone), act); {
		case act != "":
			return Finding{Mode: Conflict, Record: r, Verdict: trouble(keyOf(r), "goes against an earlier decision",
				fmt.Sprintf("%s, against the user's decision %s.", act, cite(r)),
				"Keep to the decision and undo this, or ask the user if there is a good reason to change it.")}
		case (undone || len(s.restored) > 0) && ladder != nil && slices.Contains(ladder.Keys, keyOf(r)):
			found.Verdict = recovered(undone)
		}
	}
	return found
}

// trespass says what is done to a path that the record protects, if anything is.
func trespass(w World, r memory.Record, edits []edit, gone []string) string {
	for _, e := range edits {
		if protects(r, editing, e.path) && !sparesNew(w, r, e.path) {
			return "It edits " + quote(e.path)
		}
	}
	for _, name := range gone {
		// What is built, as in "never edit dist/", is deleted to build it again.
		built := phraseOf(name).has("dist,build,out,target,node_modules,generated,lock") && protects(r, editing, name)
		if name != "" && !built && protects(r, removing, name) {
			return "It removes " + quote(name)
		}
	}
	return ""
}

// against says what brings in a banned option, if anything does.
func (d *Detector) against(bans []ban, edits []edit, installs []string, removed string) (act string, undone bool) {
	for _, b := range bans {
		for _, install := range installs {
			if b.in(install) && !b.everyday() && !b.servesChoice(install) && b.applies("", install, d.Task, true) {
				return "A command brings in " + quote(b.option), false
			}
		}
		undone = undone || b.in(removed)
		for _, e := range edits {
			before, _ := b.uses(e.path, e.old)
			after, named := b.uses(e.path, e.new)
			if after > before && b.applies(e.path, strings.Join(e.new, "\n"), d.Task, named) {
				return fmt.Sprintf("The edit of %s brings in %s", quote(e.path), quote(b.option)), false
			}
			undone = undone || after < before
		}
	}
	return "", undone
}

// uses counts the lines that use the option, as opposed to speaking of it. Named means that one depends on it by name.
func (b ban) uses(file string, lines []string) (n int, named bool) {
	base := path.Base(file)
	if isDoc(file) || base[0] == '.' && !strings.HasPrefix(base, ".env") || lex.Has(base, "lint", "migrate") {
		return 0, false
	}
	for _, line := range lines {
		if word := b.words[0]; !strings.Contains(strings.ToLower(line), word[:min(len(word), 3)]) || !b.in(line) || b.servesChoice(line) {
			continue
		}
		imports := lex.Starts(line, "import ", "from ", "use ", "using ", "require ", "#include", "} from ", "image: ", "FROM ") || strings.Contains(line, "require(") ||
			extension(file) == "go" && strings.HasSuffix(line, `"`) && strings.Count(line, " ") <= 1 && strings.Count(line, `"`) == 2 ||
			isManifest(file) && strings.Count(line, " ") <= 4
		speaksOf := isTest(file) || phraseOf(line).has("no longer,not supported,unsupported,deprecated,removed,forbidden,banned,instead,not use,not allowed")
		if imports || !speaksOf && !b.driver {
			n, named = n+1, named || imports
		}
	}
	return n, named
}
