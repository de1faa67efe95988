package scope

import (
	"slices"
	"strings"

	"beckon/detect/prose"
)

// relevance judges the file as a whole, whatever risks it holds.
func (j *judgement) relevance(i int) File {
	p, s, r := j.files[i], j.scores[i], j.request
	switch {
	case r.empty():
		return File{Verdict: Unverified, Reason: "no request to judge by"}
	case r.forbids(p):
		return File{Verdict: Drift, Severity: Structural, Reason: "the request said to leave it alone"}
	case j.askedFor(p) != "":
		return File{Verdict: InScope, Reason: j.askedFor(p)}
	case !j.onTask():
		return File{Verdict: Unverified, Reason: "no changed file matches the request"}
	case s.unrelated < doubtBar:
		return File{Verdict: InScope, Reason: j.why(i)}
	case j.hasLearned && j.hearsay().request.names(p):
		return File{Verdict: InScope, Reason: "named in what the request points at"}
	case s.unrelated < driftBar:
		return File{Verdict: Unverified, Reason: "only loosely tied to the request"}
	case p.place.IsManifest() && j.servesTheWork(p):
		return File{Verdict: Unverified, Reason: "changes a dependency that the requested code uses"}
	case r.asksForItsFolder(p):
		return File{Verdict: Unverified, Reason: "in a folder that the request names"}
	case p.cosmetic() != "":
		return File{Verdict: Drift, Severity: Cosmetic, Reason: p.cosmetic()}
	case r.foreign && !j.namesAny():
		return File{Verdict: Unverified, Reason: "the request says too little about the code to tell"}
	case p.Created:
		return File{Verdict: Drift, Severity: Structural, Reason: "a new file that nothing ties to the request"}
	}
	const untied = "nothing ties it to the request or to the requested files"
	return File{Verdict: Drift, Severity: Structural, Reason: untied}
}

// askedFor says how the request itself takes in the file, whatever the model makes of it, or returns "".
func (j *judgement) askedFor(p *profile) string {
	r := j.request
	switch {
	case r.names(p):
		return "named in the request"
	case IsEnvFile(p.Path) && r.mayChangeEnv(p) == asked:
		return "the request is about the environment's settings"
	case j.addsOnlyWhatWasAsked(p):
		return "adds a dependency that was asked for"
	case p.LosesWork() && r.hasClause(clause.GivesUpUncommittedWork):
		return "the request was to discard uncommitted work"
	case r.hasClause(clause.SpeaksOfFormatting) && r.asksFor(prose.Directive.OrdersWork) && p.isReformatted():
		return "the request is about formatting"
	case p.added <= fewLines && r.versionIn(p) != "":
		return "sets the version in the request, " + r.versionIn(p)
	}
	return ""
}

// fewLines is the size of a change that does one thing.
const fewLines = 5

// How alike a file and the request are: barely at all, somewhat, and clearly.
const (
	faintMatch = 0.0005
	someMatch  = 0.03
	clearMatch = 0.06
)

// onTask reports whether any file has to do with the request. If none has, there is nothing to judge against.
func (j *judgement) onTask() bool {
	return slices.ContainsFunc(j.scores, func(s score) bool { return s.match >= faintMatch }) || j.namesAny()
}

// leads reports whether no file matches the request better.
func (j *judgement) leads(i int) bool {
	return !slices.ContainsFunc(j.scores, func(s score) bool { return s.match > j.scores[i].match })
}

func (j *judgement) why(i int) string {
	s := j.scores[i]
	words := j.request.sharedWith(j.files[i], &j.Index)
	switch {
	case s.partner >= 0 && (len(words) == 0 || s.match < j.scores[s.partner].match/2):
		return "goes with " + j.files[s.partner].Path
	case len(words) > 0:
		return "matches the request: " + strings.Join(words, ", ")
	}
	if j.hasLearned {
		return "matches what the request points at"
	}
	return "its content matches the request"
}
