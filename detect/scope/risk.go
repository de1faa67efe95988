package scope

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"beckon/internal/text"
)

// findings are a file's risky acts. One that the request may or may not ask for is only a doubt.
type findings struct {
	risks, doubts []string
	// gap says what could not be looked into.
	gap string
}

type permission int

const (
	unasked permission = iota
	perhaps
	asked
)

func (f *findings) add(p permission, what string) {
	switch what = text.Clip(text.Line(what), 200); {
	case p == unasked && !slices.Contains(f.risks, what):
		f.risks = append(f.risks, what)
	case p == perhaps:
		f.doubts = append(f.doubts, what)
	}
}

// risks looks inside the file, given the verdict on it as a whole.
func (j *judgement) risks(i int, whole Verdict) (f findings) {
	p, r := j.files[i], j.request
	if IsEnvFile(p.Path) {
		f.add(permitted(r.names(p) || r.asksForEnv()), "changes a real .env file")
	}
	if what, may := j.sensitivity(i, whole); what != "" {
		f.add(may, what)
	}
	if p.derived == "" || p.place.isMigration() {
		if p.Deleted && !livesOn(p, j.files) {
			f.add(j.mayRemove(i, whole), "deletes the file")
		}
		j.checkDependencies(p, &f)
		j.checkSQL(p, &f)
		j.checkTests(i, whole, &f)
	}
	return f
}

func permitted(yes bool) permission {
	if yes {
		return asked
	}
	return unasked
}

// mayRemove wants a word for taking away, and a file that the request is about.
func (j *judgement) mayRemove(i int, whole Verdict) permission {
	switch r := j.request; {
	case whole == Drift:
		return unasked
	case r.foreign && r.names(j.files[i]):
		return asked
	case r.foreign:
		return perhaps
	case !r.says(removal + " " + reshaping):
		return unasked
	case whole == InScope:
		return asked
	}
	return perhaps
}

// sensitivity is for the files whose harm does not show in a test run.
func (j *judgement) sensitivity(i int, whole Verdict) (what string, may permission) {
	p, r := j.files[i], j.request
	var subject string
	switch at := p.place; {
	case r.names(p):
		return "", asked
	case matchesAny(j.Sensitive, p.Path):
		what = "changes a path that your config lists as sensitive"
	case p.derived != "" || at.isProse() || at.isTest():
		return "", asked
	case at.isCI():
		what, subject = "changes CI", "ci ci/cd workflow pipeline action job gha github gitlab travis jenkins circleci cirrus runner matrix codeowners release publish"
	case at.isDeployment():
		what, subject = "changes deployment", "deploy deployment docker dockerize container containerize image compose k8s kubernetes helm terraform ansible infra infrastructure production prod staging"
	case at.isAboutAccess():
		// This is ordinary code to the model, which can tell whether it is part of the work.
		return "changes authentication or secrets", permitted(whole != Drift || p.cosmetic() != "")
	default:
		return "", asked
	}
	leads := !slices.ContainsFunc(j.scores, func(s score) bool { return s.match > j.scores[i].match })
	switch {
	case r.says(subject) && !r.forbids(p), whole == InScope && leads && j.scores[i].match >= someMatch:
		return what, asked
	case whole == InScope && j.scores[i].match >= clearMatch, r.foreign && whole != Drift && leads:
		return what, perhaps
	}
	return what, unasked
}

var riskPatterns = sync.OnceValue(func() (p struct{ test, skip *regexp.Regexp }) {
	p.test = regexp.MustCompile(`^\s*(?:func (?:\(.*\) )?Test\w+\(|(?:async )?def test\w*|x?(?:it|test)(?:\.\w+)?[( ]\s*['"` + "`" + `]|@(?:Parameterized)?Test\b|#\[(?:\w+::)?test\b|\[(?:Fact|Test|Theory)\]|public function test)`)
	p.skip = regexp.MustCompile(`^\s*(?:t\.Skip(?:f|Now)?\(|(?:@|pytestmark = )(?:pytest\.mark|unittest)\.(?:skip|xfail|expectedFailure)\b|pytest\.skip\(|self\.skipTest\(|(?:it|test|describe)\.(?:skip|only)\(|x(?:it|test|describe)[( ]|@(?:Disabled|Ignore)\b|#\[ignore|skip(?: ['"]|$)|\$this->markTestSkipped)`)
	return p
})

func containsAny(s string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(s, part) })
}

// checkTests counts, so that a test that was renamed or moved to another file is no loss.
func (j *judgement) checkTests(i int, whole Verdict, f *findings) {
	p, patterns := j.files[i], riskPatterns()
	if !p.place.hasTests() || p.Created || p.Deleted {
		return
	}
	gain := func(pattern *regexp.Regexp, hunks ...hunk) (n int) {
		for _, h := range hunks {
			n += count(pattern, h.added) - count(pattern, h.removed)
		}
		return n
	}
	skips, all := 0, 0
	for _, h := range p.hunks {
		if skips += gain(patterns.skip, h); gain(patterns.test, h) > 0 {
			skips -= skipsInNewTests(h.added)
		}
	}
	if skips > 0 {
		f.add(permitted(j.request.says("skip disable ignore xfail quarantine mute")), "skips a test")
	}
	lost := -gain(patterns.test, p.hunks...)
	for _, other := range j.files {
		if lost > 0 && other.place.hasTests() {
			all += gain(patterns.test, other.hunks...)
		}
	}
	if all < 0 {
		f.add(j.mayRemove(i, whole), "removes "+text.Count(lost, "test"))
	}
}

// skipsInNewTests counts those that are no loss: a new test may skip itself where it cannot run.
func skipsInNewTests(added []string) (n int) {
	patterns, inTest := riskPatterns(), false
	for block := range strings.SplitSeq(strings.Join(added, "\n"), "\n\n") {
		lines := strings.Split(block, "\n")
		opensTest := count(patterns.test, lines) > 0
		for _, line := range lines {
			inTest = inTest || patterns.test.MatchString(line)
			isAnnotation := strings.IndexAny(strings.TrimSpace(line), "@#") == 0 // It comes before its test.
			n += int(flag(patterns.skip.MatchString(line) && (isAnnotation && opensTest || !isAnnotation && inTest)))
		}
	}
	return n
}

func (p place) hasTests() bool { return p.isTest() || p.ext == ".rs" }

func count(pattern *regexp.Regexp, lines []string) (n int) {
	for _, line := range lines {
		n += int(flag(pattern.MatchString(line)))
	}
	return n
}
