package scope

import (
	"slices"
	"strings"

	"beckon/detect/prose"
)

// mayRemove wants a request to take something away, and a file that it is about.
// Tests match any request about the code that they test, so for them it takes more.
func (j *judgement) mayRemove(i int, whole Verdict, tests bool) permission {
	p, r := j.files[i], j.request
	discards := func(c clause) bool { return c.Discarded != nil }
	removes := func(c clause) bool { return c.SaysAsAct(prose.Removal) || discards(c) }
	takesAway := func(c clause) bool { return removes(c) || c.SaysAsAct(prose.Reshaping) }
	takesTestsAway := func(c clause) bool { return takesAway(c) && r.isAboutTests(c, p) }
	switch {
	case r.protects(p, tests):
		return unasked
	case p.Uncommitted && r.hasClause(clause.GivesUpUncommittedWork):
		return r.grants(clause.GivesUpUncommittedWork)
	case r.asksFor(prose.Directive.Sweeps) && (!tests || j.goesWithItsCode(p)):
		return perhaps
	case whole == Drift:
		return unasked
	case r.foreign && (!r.names(p) || r.asksToRemove(p) != asked):
		return perhaps
	case !r.hasClause(takesAway) && tests && !p.Deleted && j.lostWhatItTests(p, true):
		return perhaps
	case !r.hasClause(takesAway) && r.hasClause(p.isNamedWithUnknownVerb):
		return perhaps
	case !r.hasClause(takesAway):
		return unasked
	case tests && !j.goesWithItsCode(p) && !r.hasClause(takesTestsAway):
		if r.hasClause(removes) {
			return perhaps
		}
		return unasked
	case whole == InScope && r.asksToRemove(p) == asked:
		return asked
	}
	return perhaps
}

// asksToRemove wants a clause that is understood to take away the file, or, if that is not named, something in it.
func (r request) asksToRemove(p *profile) permission {
	named := r.names(p)
	return r.grants(func(c clause) bool {
		if named {
			return c.asksFor(p.isTakenAwayBy) || p.isAmong(prose.Outright(c.Discarded))
		}
		isAboutIt := func(d prose.Directive) bool {
			return d.TakesAway() && p.sharesWordWith(d.Object+" "+strings.Join(d.Targets, " "))
		}
		pointsBack := func(d prose.Directive) bool { return d.TakesAway() && d.RefersBack() }
		return c.asksFor(isAboutIt) || c.asksFor(pointsBack) || p.sharesWordWith(strings.Join(c.Discarded, " "))
	})
}

func (p *profile) isNamedWithUnknownVerb(c clause) bool { return p.isAmong(c.NamesWithUnknownVerb()) }

// isTakenAwayBy tells "delete a.go" from "delete the print from a.go", which leaves the file there.
func (p *profile) isTakenAwayBy(d prose.Directive) bool {
	isOnlyThePlace := d.Act == prose.Remove && p.isAmong(d.Words) && !p.isAmong(prose.Outright(d.Words))
	return d.TakesAway() && p.isAmong(d.Targets) && (!p.Deleted || !isOnlyThePlace)
}

// protects reports whether the request's last word is against removing the file, or tests from it.
func (r request) protects(p *profile, tests bool) bool {
	name, _, _ := strings.Cut(p.place.Base, ".")
	isMeant := func(w string) bool { return w == name || p.place.isCalled(w) }
	kinds := prose.AnyFile
	if tests {
		kinds = prose.AnyTest
	}
	return denied == r.lastWord(func(c clause) permission {
		refuses := prose.Deleting.HasAnyForm(c.Refused...) && slices.ContainsFunc(c.Refused, isMeant)
		switch {
		case refuses, p.Deleted && p.isAmong(c.Kept()):
			return denied
		case c.RefusesAll(prose.Deleting, kinds):
			return deniedInGeneral
		}
		return permitted(p.isAmong(c.Discarded) || c.asksFor(func(d prose.Directive) bool {
			return d.Act == prose.Remove && slices.ContainsFunc(d.Words, isMeant)
		}))
	})
}

// maySkip wants a request to skip that is said of tests.
func (j *judgement) maySkip(i int, whole Verdict) permission {
	p, r := j.files[i], j.request
	if r.foreign && whole != Drift {
		return perhaps
	}
	isItsTest := func(object []string) bool { return p.isAmong(object) || p.sharesWordWith(strings.Join(object, " ")) }
	return r.lastWord(func(c clause) permission {
		skips := c.Skips(isItsTest)
		switch {
		case c.RefusesAll(prose.Skipping, prose.AnyTest):
			return deniedInGeneral
		case skips && c.asksFor(prose.Directive.SkipsTests) && r.isAboutTests(c, p):
			return asked
		case skips && (r.isAboutTests(c, p) || j.leads(i)): // It may call the test by its title.
			return perhaps
		case p.isNamedWithUnknownVerb(c):
			return perhaps
		}
		return unasked
	})
}

// isAboutTests also takes "skip it" for being so, if another clause is.
func (r request) isAboutTests(c clause, p *profile) bool {
	speaks := func(c clause) bool { return c.SpeaksOfTests() || p.isAmong(c.Mentioned) || p.isAmong(c.Discarded) }
	return speaks(c) || c.PointsBack() && r.hasClause(speaks)
}

// mayDestroy wants one of a statement's names in a request, and a word for taking away.
func (j *judgement) mayDestroy(names []string) permission {
	r := j.request
	named := prose.List(strings.Join(slices.DeleteFunc(names, prose.IsFunctionWord), ","))
	takesAway := r.says(prose.DestroyingData)
	changesIt := func(d prose.Directive) bool { return d.Act.Changes() && named.HasAnyForm(d.Words...) }
	return r.lastWord(func(c clause) permission {
		switch {
		case prose.Removal.HasAnyForm(c.Refused...) && named.HasAnyForm(c.Refused...):
			return deniedInGeneral // "Drop the age of users, but don't delete users" must spare its own first half.
		case takesAway && c.asksFor(changesIt), named.HasAnyForm(c.Discarded...):
			return asked
		case (takesAway || r.foreign) && c.Says(named):
			return perhaps
		}
		return unasked
	})
}
