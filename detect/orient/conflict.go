package orient

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"beckon/detect"
	"beckon/detect/prose"
	"beckon/internal/sys/lex"
)

func keyOf(d detect.Decision) uint32 { return digest(d.ID, d.Ref) }

// cite gives a decision as data, with where it came from.
func cite(d detect.Decision) string {
	said := quote(d.Answer)
	if d.Question != "" {
		said = quote(d.Question) + ": " + said
	}
	ref := strings.Trim(quote(cmp.Or(d.Ref, d.ID)), `"`)
	return fmt.Sprintf("%s (%s %s, %s)", said, d.Source, ref, d.Time.Format(time.DateOnly))
}

// conflicts finds an edit or an install that goes against a decision, or that takes such a thing out again.
func (d *Detector) conflicts(w World, s step) (found Observation) {
	found.Mode = Conflict
	edits, installs, removed := s.changes()
	ladder := d.Ladders[Conflict]
	if len(edits)+len(installs)+len(s.gone) == 0 && (ladder == nil || removed == "" && len(s.restored) == 0) {
		return found
	}
	all := strings.Join(installs, " ") + " " + removed
	for _, e := range edits {
		all += "\n" + strings.Join(e.new, "\n") + "\n" + strings.Join(e.old, "\n")
	}
	all = strings.ToLower(all)
	for _, decision := range decisions(w) {
		key := keyOf(decision)
		if slices.Contains(d.Waived, key) || ladder != nil && slices.Contains(ladder.Muted, key) {
			continue
		}
		edits, installs, gone := edits, installs, s.gone
		if decision.IsLocal() {
			here := s.where(w, decision)
			edits, installs, _ = here.changes()
			gone = here.gone
		}
		act, likeness, undone := d.against(bansIn(decision, all), edits, installs, removed)
		if hit := protectedPathHit(w, decision, edits, gone); hit != "" {
			act = hit
		}
		if act != "" {
			return Observation{Mode: Conflict, Decision: decision, Verdict: trouble(key,
				"goes against an earlier decision",
				fmt.Sprintf("%s, against the user's decision %s.", act, cite(decision)),
				"Keep to the decision and undo this, or ask the user if there is a good reason to change it.")}
		}
		if likeness != "" && found.Verdict.Kind == detect.Nothing {
			found = factOn(decision, Conflict, "has the words of an option that was not chosen",
				fmt.Sprintf("%s, which was not chosen in %s.", likeness, cite(decision)))
		}
		if (undone || len(s.restored) > 0) && ladder != nil && slices.Contains(ladder.Keys, key) {
			found = Observation{Mode: Conflict, Verdict: recovered(undone)}
		}
	}
	return found
}

// changes returns the step's edits, what it installs or runs a package manager for, and what it uninstalls.
func (s step) changes() (edits []edit, installs []string, removed string) {
	edits = slices.DeleteFunc(slices.Clone(s.edits), func(e edit) bool { return isScratch(e.path) })
	installs, uninstalls := s.packages()
	for _, c := range s.Actions {
		if c.Is(packageManagers) && lex.Among(c.Verb(), "ci test build start dev lint update sync") {
			installs = append(installs, c.Program)
		}
	}
	return edits, installs, strings.Join(uninstalls, " ")
}

// against says what brings in a banned option, if anything does, and what only has the words of one.
func (d *Detector) against(bans []ban, edits []edit, installs []string, removed string) (
	act, likeness string, undone bool,
) {
	for _, b := range bans {
		for _, install := range installs {
			if b.in(install) && !b.IsEveryday() && !b.servesChoice(install) && b.applies("", install, d.Task, true) {
				return "A command brings in " + quote(b.Label), "", false
			}
		}
		undone = undone || b.in(removed)
		for _, e := range edits {
			before, _ := b.uses(e.path, e.old)
			after, named := b.uses(e.path, e.new)
			undone = undone || after < before
			if after <= before || !b.applies(e.path, strings.Join(e.new, "\n"), d.Task, named) {
				continue
			}
			if b.isFirm(named && b.isOneName()) {
				return fmt.Sprintf("The edit of %s brings in %s", quote(e.path), quote(b.Label)), "", false
			}
			likeness = fmt.Sprintf("The edit of %s has the words of %s", quote(e.path), quote(b.Label))
		}
	}
	return "", likeness, undone
}

// uses counts the lines that use the option, as opposed to speaking of it. Named means that one depends on it by name.
func (b ban) uses(file string, lines []string) (n int, named bool) {
	base := path.Base(file)
	if isDoc(file) || base[0] == '.' && !strings.HasPrefix(base, ".env") || lex.Has(base, "lint", "migrate") {
		return 0, false
	}
	for _, line := range lines {
		opening := b.Words[0][:min(len(b.Words[0]), 3)]
		if !strings.Contains(strings.ToLower(line), opening) || !b.in(line) || b.servesChoice(line) {
			continue
		}
		imports := isImport(file, line)
		if imports || !b.driver && !isTest(file) && !prose.Disowns(line) {
			n++
			named = named || imports
		}
	}
	return n, named
}

// isImport reports whether a line of a file depends on something by name.
func isImport(file, line string) bool {
	spaces := strings.Count(line, " ")
	isQuotedPath := strings.HasSuffix(line, `"`) && spaces <= 1 && strings.Count(line, `"`) == 2
	switch {
	case extension(file) == "go" && isQuotedPath, isManifest(file) && spaces <= 4, strings.Contains(line, "require("):
		return true
	}
	return lex.Starts(line, "import ", "from ", "use ", "using ", "require ", "#include", "} from ", "image: ", "FROM ")
}
