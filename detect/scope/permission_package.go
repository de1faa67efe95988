package scope

import (
	"slices"
	"strings"

	"beckon/detect/prose"
)

// mayAdd says what the request makes of a new dependency.
func (j *judgement) mayAdd(name string, manifest *profile) permission {
	called := namesOfPackage(plainName(name))
	isCalled := func(w string) bool { return called.includes(packageWord(w)) }
	// A word that is the package's whole name, and new to the repository, can mean nothing else.
	isUnmistakable := func(w string) bool {
		w = packageWord(w)
		return called.includes(w) && (strings.ContainsAny(w, "/:@") || j.isNewWord(w) && w == called.full)
	}
	takesItUp := func(d prose.Directive) bool {
		packages, things := d.TakesUp()
		return slices.ContainsFunc(packages, isCalled) || slices.ContainsFunc(things, func(w string) bool {
			return isUnmistakable(w) || isCalled(w) && j.isNewWord(packageWord(w))
		})
	}
	givesItUp := func(d prose.Directive) bool { return d.Act == prose.Remove || d.Act == prose.Skip }
	return j.request.lastWord(func(c clause) permission {
		switch n := len(c.Refused); {
		case c.asksFor(takesItUp):
			return asked
		case n > 0 && n <= 2 && isCalled(c.Refused[n-1]):
			return denied
		case c.RefusesAll(prose.PackageNouns, prose.AnyPackage):
			return deniedInGeneral
		case slices.ContainsFunc(c.Mentioned, isUnmistakable) && !c.asksFor(givesItUp):
			return perhaps
		case c.WantsSomePackage(), j.adoptsTechnology(c), manifest.Created && c.Says(prose.Scaffolding):
			return perhaps
		}
		return unasked
	})
}

// adoptsTechnology is for "store sessions in Postgres". That takes packages, whose names cannot be told from it.
func (j *judgement) adoptsTechnology(c clause) bool {
	return slices.ContainsFunc(c.TechnologiesWanted(), func(w string) bool {
		isName := j.request.proper[w] && !strings.ContainsAny(w, "/_") || prose.Technologies.Has(w)
		return isName && j.isNewWord(w)
	})
}
