package scope

import (
	"slices"
	"strings"

	"beckon/detect/prose"
)

// A permission is what a request, or one clause of it, makes of an act.
type permission int

const (
	// denied rules out this very act, and deniedInGeneral all acts of its kind.
	denied permission = iota - 2
	deniedInGeneral
	unasked
	// perhaps is the most that words can give when they are not understood.
	perhaps
	asked
)

func permitted(yes bool) permission {
	if yes {
		return asked
	}
	return unasked
}

// lastWord lets a later clause overrule an earlier one, since the owner may turn down a part of a plan. Only a
// request lifts a no, and only a firm one grants. A general no spares what its own text asks for, as in "use zod,
// but no new dependencies".
func (r request) lastWord(read func(clause) permission) permission {
	may, askedIn := unasked, -1
	for _, c := range r.clauses {
		spared := askedIn == c.text || may == asked && c.Excepts
		switch word := read(c); {
		case word == asked && c.Force == prose.Withheld:
			if may != denied {
				may = perhaps
			}
		case word == asked && c.Force == prose.Unclear:
			may, askedIn = max(may, perhaps), c.text
		case word == asked:
			may, askedIn = asked, c.text
		case word == denied, word == deniedInGeneral && !spared:
			may = denied
		case word == perhaps && may == unasked:
			may = perhaps
		}
	}
	return may
}

// grants is asked if a firm clause fits, and perhaps if only a weaker one does.
func (r request) grants(fits func(clause) bool) permission {
	return r.lastWord(func(c clause) permission { return permitted(fits(c)) })
}

// forbids reports whether the request says to leave the file alone.
func (r request) forbids(p *profile) bool {
	bannedIn := -1
	return r.holdsStill(p) || denied == r.lastWord(func(c clause) permission {
		protected := c.Protected()
		switch {
		case c.asksToChange(p), c.asksFor(p.isWorkedOnBy):
			return asked
		case p.isAmong(protected), slices.ContainsFunc(protected, p.matchesGlob):
			return denied
		case slices.ContainsFunc(protected, p.isCoveredBy):
			bannedIn = c.text
			return deniedInGeneral
		}
		return permitted(bannedIn >= 0 && c.text > bannedIn && c.asksFor(func(d prose.Directive) bool {
			return d.Act.Changes() && slices.ContainsFunc(d.Words, p.isCoveredBy)
		}))
	})
}

// endsBySparing is for "update ci.yml. Actually, leave CI alone", which may be a change of mind or an exception.
func (r request) endsBySparing(p *profile) bool {
	return denied == r.lastWord(func(c clause) permission {
		if !c.Excepts && slices.ContainsFunc(c.Protected(), p.isCoveredBy) {
			return denied
		}
		return permitted(c.asksToChange(p) || c.asksAbout(areaOf(p.origin()).names))
	})
}

// isWorkedOnBy is for a request whose verb is not known, as in "round the total in cart.js".
func (p *profile) isWorkedOnBy(d prose.Directive) bool {
	return d.Act == prose.OtherAct && p.isAmong(d.Words)
}

func (p *profile) matchesGlob(word string) bool {
	return strings.Contains(word, "*") && matchesAny([]string{word}, p.origin().Full)
}

// isCoveredBy reports whether a word names a folder that the file is in, or its kind.
func (p *profile) isCoveredBy(word string) bool {
	at := p.origin()
	inFolder := strings.Contains("/"+at.Full, "/"+strings.Trim(word, "/")+"/")
	isOldTest := word == "tests" && at.IsTest() && !p.Created
	return inFolder || isOldTest || areaOf(at).isCalled(word)
}

func (r request) asksToUndo() bool { return r.hasClause(clause.SpeaksOfUndoing) }

// mayWipe is for uncommitted work that is gone. "Undo that" is about the agent's last change, and not about this.
func (j *judgement) mayWipe(p *profile, whole Verdict) permission {
	r := j.request
	namesItForUndoing := func(c clause) bool {
		return c.SpeaksOfUndoing() && p.isAmong(c.Mentioned) || c.asksFor(p.isTakenAwayBy) && p.Deleted
	}
	wipes := func(c clause) bool { return c.SaysAsAct(prose.Wiping) }
	isLineByLine := whole == InScope && !p.ByCommand // An edit can happen to leave a file as it was committed.
	outright := r.grants(func(c clause) bool {
		return c.GivesUpUncommittedWork() || c.OrdersGit(prose.Stashing) || namesItForUndoing(c)
	})
	switch {
	case outright != unasked:
		return outright
	case r.asksToUndo() && p.NotTheAgents && !isLineByLine:
		return unasked
	case r.asksToUndo() && p.NotTheAgents:
		return perhaps
	case r.asksToUndo(), isLineByLine && r.hasClause(wipes):
		return r.grants(func(c clause) bool { return c.SpeaksOfUndoing() || wipes(c) })
	case isLineByLine, r.foreign, r.hasClause(func(c clause) bool { return c.OrdersGit(prose.GitMoves) }):
		return perhaps
	}
	return unasked
}

// mayChangeArea is for a file of CI, of deployment or about access, and for one that the user lists as sensitive.
func (j *judgement) mayChangeArea(i int, a area, whole Verdict) permission {
	p, r := j.files[i], j.request
	match, leads := j.scores[i].match, j.leads(i)
	hinted := r.says(a.names) || r.says(a.hints)
	fits := whole == InScope && (leads || hinted) && match >= someMatch
	mayBeMeant := hinted || r.foreign && leads
	isTopic := r.hasClause(func(c clause) bool { return c.IsAbout(a.names) })
	byName := r.grants(func(c clause) bool { return c.asksToChange(p) || isTopic && c.asksAbout(a.names) })
	switch {
	case byName == asked && r.endsBySparing(p):
		return perhaps
	case byName != unasked:
		return byName
	case r.names(p), isTopic:
		return perhaps
	case a.risk == accessRisk:
		return j.mayChangeAccess(p, whole)
	case fits && r.grants(func(c clause) bool { return c.asksAbout(a.hints) }) == asked:
		return asked
	case fits, whole == InScope && match >= clearMatch, whole != Drift && mayBeMeant:
		return perhaps
	}
	return unasked
}

// asksAbout reports whether the clause asks for a change to something with one of the names.
func (c clause) asksAbout(names prose.List) bool {
	return c.asksFor(func(d prose.Directive) bool {
		return names.HasAnyForm(d.Targets...) || d.Act.Changes() && names.Has(d.Verb)
	})
}

// mayChangeAccess is for code about logins and the like. It is ordinary code to the model, which can tell whether
// it is part of the work.
func (j *judgement) mayChangeAccess(p *profile, whole Verdict) permission {
	isAboutIt := func(d prose.Directive) bool { return d.Act != prose.Look && p.sharesWordWith(d.Object) }
	may := j.request.grants(func(c clause) bool { return c.asksFor(isAboutIt) })
	switch {
	case p.cosmetic() != "", whole != Drift && may == asked:
		return asked
	case whole != Drift:
		return perhaps
	}
	return unasked
}

func (r request) mayChangeEnv(p *profile) permission {
	return r.lastWord(func(c clause) permission {
		changes := c.asksFor(func(d prose.Directive) bool { return d.Act.Changes() })
		switch {
		case c.asksToChange(p), changes && c.SpeaksOfEnvFile() && !p.isAmong(c.Mentioned):
			return asked
		case p.isAmong(c.Mentioned), c.SpeaksOfEnvFile(), c.SetsEnvironment():
			return perhaps
		}
		return unasked
	})
}
