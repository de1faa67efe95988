package scope

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"beckon/internal/text"
)

// A risk is a risky act. Where its wording fits many changes, as "changes CI" does, the digest tells them apart.
type risk struct{ what, digest string }

// findings are a file's risky acts. One that the request may or may not ask for is only a doubt.
type findings struct {
	risks  []risk
	doubts []string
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
	case may == perhaps:
		f.doubts = append(f.doubts, r.what)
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
	if p.Wipes && p.derived == "" {
		f.add(j.mayWipe(whole), "discards uncommitted work", p.changedLines()...)
	}
	if p.derived == "" || p.place.IsMigration() || p.callsItselfGenerated() {
		if p.Deleted && !j.wasAbsorbed(p) {
			f.add(j.mayRemove(i, whole, p.place.IsTest()), "deletes the file")
		}
		j.checkDependencies(p, &f)
		j.checkSQL(p, &f)
		j.checkTests(i, whole, &f)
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

func (j *judgement) mayWipe(whole Verdict) permission {
	switch r := j.request; {
	case r.asksToUndo(), r.says("stash"), whole == InScope && r.says(removal+" reset"):
		return asked
	case whole == InScope, r.foreign, r.says("reset clean checkout switch pull rebase"):
		return perhaps
	}
	return unasked
}

// mayRemove wants a word for taking away, and a file that the request is about.
// Tests match any request about the code that they test, so for them it takes more.
func (j *judgement) mayRemove(i int, whole Verdict, tests bool) permission {
	p, r := j.files[i], j.request
	takesAway := func(c clause) bool { return saysAny(c.asked, removal+" "+reshaping) || c.discarded != nil }
	takesTests := func(c clause) bool { return takesAway(c) && r.isAboutTests(c, p) }
	switch {
	case whole == Drift, r.protects(p, tests):
		return unasked
	case r.foreign && r.names(p):
		return asked
	case r.foreign:
		return perhaps
	case !r.hasClause(takesAway):
		return unasked
	case tests && !j.goesWithItsCode(p) && !r.hasClause(takesTests):
		if r.says(removal) || r.hasClause(func(c clause) bool { return c.discarded != nil }) {
			return perhaps
		}
		return unasked
	case whole == InScope:
		return asked
	}
	return perhaps
}

// protects reports whether the request's last word is against removing the file, or tests from it.
func (r request) protects(p *profile, tests bool) bool {
	name, _, _ := strings.Cut(p.place.Base, ".")
	isMeant := func(w string) bool { return w == name || p.place.isCalled(w) }
	kinds := "anything file existing"
	if tests {
		kinds += " test"
	}
	return denied == r.lastWord(func(c clause) permission {
		keep := slices.Index(c.asked, "keep")
		switch {
		case saysAny(c.refused, "remove delete drop") && slices.ContainsFunc(c.refused, isMeant),
			p.Deleted && keep >= 0 && p.isAmong(c.asked[keep:min(keep+3, len(c.asked))]):
			return denied
		case c.refusesAll("remove delete drop", kinds):
			return deniedInGeneral
		}
		return permitted(saysAny(c.asked, removal) && slices.ContainsFunc(c.asked, isMeant) || p.isAmong(c.discarded))
	})
}

// undoing judges a change that only takes back an earlier turn's. It reports false for any other.
func (j *judgement) undoing(p *profile) (File, bool) {
	switch {
	case p.Undoes == Drift:
		return File{Verdict: InScope, Reason: "undoes the drift of an earlier turn"}, true
	case p.Undoes != "" && j.request.asksToUndo() && !j.request.forbids(p):
		return File{Verdict: InScope, Reason: "undoes an earlier turn's change, as asked"}, true
	}
	return File{}, false
}
