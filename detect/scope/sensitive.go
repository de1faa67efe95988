package scope

import "beckon/detect/prose"

// An area is a kind of file whose harm does not show in a test run.
type area struct {
	risk string
	// names can mean nothing else. Hints are everyday words too, such as the job in "the mail job".
	names, hints prose.List
}

func areaOf(at place) area {
	switch {
	case at.IsDoc() || at.IsTest():
	case at.IsCI():
		return area{"changes CI", prose.CINames, prose.CIHints}
	case at.IsDeployment():
		return area{"changes deployment", prose.DeploymentNames, prose.DeploymentHints}
	case at.isAboutAccess():
		return area{risk: accessRisk}
	}
	return area{}
}

const accessRisk = "changes authentication or secrets"

// isCalled is for the object of "don't touch", where a hint can mean little else.
func (a area) isCalled(w string) bool { return a.names.HasAnyForm(w) || a.hints.HasAnyForm(w) }

// sensitivity also looks at where a moved file came from: a workflow that leaves its folder no longer runs.
func (j *judgement) sensitivity(i int, whole Verdict) (what string, may permission) {
	p := j.files[i]
	a := areaOf(p.origin())
	if a.risk == "" {
		a = areaOf(p.place)
	}
	if matchesAny(j.Sensitive, p.Path) || p.from != "" && matchesAny(j.Sensitive, p.from) {
		a = area{risk: "changes a path that your config lists as sensitive"}
	} else if a.risk == "" || p.derived != "" && !p.callsItselfGenerated() {
		return "", asked
	}
	return a.risk, j.mayChangeArea(i, a, whole)
}
