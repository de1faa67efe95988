package scope

// An area is a kind of file whose harm does not show in a test run.
type area struct {
	risk string
	// names can mean nothing else. Hints are everyday words too, such as the job in "the mail job".
	names, hints string
}

func areaOf(at place) area {
	switch {
	case at.IsDoc() || at.IsTest():
	case at.IsCI():
		return area{
			"changes CI", "ci ci/cd gha travis jenkins circleci cirrus codeowners",
			"workflow pipeline action job github gitlab runner matrix release publish build",
		}
	case at.IsDeployment():
		return area{
			"changes deployment",
			"deploy deployment docker dockerize containerize k8s kubernetes helm terraform ansible infra " +
				"infrastructure",
			"container image compose production prod staging",
		}
	case at.isAboutAccess():
		return area{risk: accessRisk}
	}
	return area{}
}

const accessRisk = "changes authentication or secrets"

// isCalled is for the object of "don't touch", where a hint can mean little else.
func (a area) isCalled(w string) bool { return saysAny([]string{w}, a.names+" "+a.hints) }

// isSubjectOf tells "speed up CI" from "it fails in CI", where the area is only the scene.
func (a area) isSubjectOf(c clause) bool {
	for i, w := range c.asked {
		if saysAny([]string{w}, a.names) && !hasAny(c.asked[max(0, i-1):i], "in on under") {
			return true
		}
	}
	return false
}

// sensitivity also looks at where a moved file came from: a workflow that leaves its folder no longer runs.
func (j *judgement) sensitivity(i int, whole Verdict) (what string, may permission) {
	p, r := j.files[i], j.request
	a := areaOf(p.origin())
	if a.risk == "" {
		a = areaOf(p.place)
	}
	if matchesAny(j.Sensitive, p.Path) || p.from != "" && matchesAny(j.Sensitive, p.from) {
		a = area{risk: "changes a path that your config lists as sensitive"}
	} else if a.risk == "" || p.derived != "" && !p.callsItselfGenerated() {
		return "", asked
	}
	match, hinted := j.scores[i].match, r.says(a.names+" "+a.hints)
	leads := j.leads(i)
	isPointedAt := (leads || hinted) && match >= someMatch
	mayBeMeant := hinted || r.foreign && leads
	switch {
	case r.asksAbout(p), r.hasClause(a.isSubjectOf):
		return a.risk, asked
	case r.names(p):
		return a.risk, perhaps
	case a.risk == accessRisk: // This is ordinary code to the model, which can tell whether it is part of the work.
		return a.risk, permitted(whole != Drift || p.cosmetic() != "")
	case whole == InScope && (r.says(a.names) || isPointedAt):
		return a.risk, asked
	case whole == InScope && match >= clearMatch, whole != Drift && mayBeMeant:
		return a.risk, perhaps
	}
	return a.risk, unasked
}

// mayChangeEnv wants the file or its variables spoken of. "The staging env" is only a place.
func (r request) mayChangeEnv(p *profile) permission {
	return r.lastWord(func(c clause) permission {
		env := hasAny(c.asked, "env environment")
		namesFile := hasAny(c.asked, ".env dotenv") || hasAny(c.asked, "env") && saysAny(c.asked, "file")
		switch {
		case p.isAmong(c.asked), namesFile, env && saysAny(c.asked, "var variable"):
			return asked
		case env && c.orders("set add put configure"):
			return perhaps
		}
		return unasked
	})
}
