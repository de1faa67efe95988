package scope

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"beckon/internal/sys/text"
)

// A risk is a risky act. Where its wording fits many changes, as "changes CI" does, the digest tells them apart.
type risk struct{ what, digest string }

// seal names the risk in one file, by its content too.
func (r risk) seal(path string) string { return riskKey(path, r.what) + r.digest }

// The risks that other code has to tell from the rest.
const (
	skipsATest   = "skips a test"
	DiscardsWork = "discards uncommitted work"
	editsUnasked = "an edit, after a request only to look"
)

func wordingsOf(risks []risk) (all []string) {
	for _, r := range risks {
		all = append(all, r.what)
	}
	return all
}

func sealsOf(path string, risks []risk) (all []string) {
	for _, r := range risks {
		all = append(all, r.seal(path))
	}
	return all
}

// findings are a file's risky acts. One that the request may or may not ask for is only a doubt.
type findings struct {
	risks, doubts []risk
	// refused has the risks that the owner's own words rule out.
	refused []risk
	// gap says what could not be looked into.
	gap string
	// forbidden means that the file was to be left alone, so that no act in it is asked for.
	forbidden bool
}

// add notes an act. The lines are those that make it up, if its wording does not say all.
func (f *findings) add(may permission, what string, lines ...string) {
	r := risk{what: text.Clip(text.Line(what), 200)}
	if len(lines) > 0 {
		r.digest = fmt.Sprintf(" #%.8x", sha256.Sum256([]byte(strings.Join(lines, "\n"))))
	}
	switch {
	case may <= unasked || f.forbidden:
		if !slices.Contains(f.risks, r) {
			f.risks = append(f.risks, r)
		}
		if may < unasked || f.forbidden {
			f.refused = append(f.refused, r)
		}
	case may == perhaps:
		f.doubts = append(f.doubts, r)
	}
}

// changedLines is the whole of the change, wherever in the file it is.
func (p *profile) changedLines() []string {
	added, removed := p.lines()
	return slices.Concat([]string{p.Identity, p.from, "+"}, added, []string{"-"}, removed)
}

// risks looks inside the file, given the verdict on it as a whole.
func (j *judgement) risks(i int, whole Verdict) findings {
	p := j.files[i]
	f := findings{forbidden: j.request.forbids(p)}
	if IsEnvFile(p.Path) || IsEnvFile(p.from) {
		f.add(j.request.mayChangeEnv(p), "changes a real .env file", p.changedLines()...)
	}
	if what, may := j.sensitivity(i, whole); what != "" {
		f.add(may, what, p.changedLines()...)
	}
	losesNewFile := p.Deleted && p.Uncommitted && p.NotTheAgents && j.request.asksToUndo()
	if (p.Wipes || losesNewFile) && p.derived == "" {
		f.add(j.mayWipe(p, whole), DiscardsWork, p.changedLines()...)
	}
	if p.derived == "" || p.place.IsMigration() || p.callsItselfGenerated() {
		if p.Deleted && !j.wasAbsorbed(p) {
			f.add(j.mayRemove(i, whole, p.place.IsTest()), "deletes the file")
		}
		j.checkDependencies(p, &f)
		j.checkSQL(p, &f)
		j.checkTests(i, whole, &f)
	}
	isScratch := p.Created && p.place.IsScratch()
	if j.request.holdsStill(p) && p.derived == "" && !isScratch {
		f.add(denied, editsUnasked, p.changedLines()...)
	}
	return f
}

// callsItselfGenerated is for a header that this turn wrote, on a script of SQL or on a file that had none.
func (p *profile) callsItselfGenerated() bool {
	if p.derived != generated || p.Created && p.place.Ext != ".sql" {
		return false
	}
	return derivedKind(p.place, Change{Before: p.Before}) == ""
}

// undoing judges a change that only takes back an earlier turn's. It reports false for any other.
func (j *judgement) undoing(p *profile) (File, bool) {
	switch {
	case p.Undoes == Drift:
		return File{Verdict: InScope, Reason: "undoes the drift of an earlier turn"}, true
	case p.Undoes != "" && (j.request.asksToUndo() || j.request.hasClause(clause.GivesUpUncommittedWork)) &&
		!j.request.forbids(p):
		return File{Verdict: InScope, Reason: "undoes an earlier turn's change, as asked"}, true
	}
	return File{}, false
}

// MayHoldRisk is a quick look at a change, to choose those to judge when there are too many.
func MayHoldRisk(c Change) bool {
	at := placeOf(c.Path)
	differs := func(word string) bool {
		return strings.Count(strings.ToLower(c.Before), word) != strings.Count(strings.ToLower(c.After), word)
	}
	switch {
	case c.Deleted, c.Wipes, Priority(c.Path) == 0, at.isAboutAccess():
		return true
	case at.hasTests() && marksOfTests(c.Before) != marksOfTests(c.After):
		return true
	}
	return slices.ContainsFunc(destructiveWords, differs)
}
