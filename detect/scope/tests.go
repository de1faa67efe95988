package scope

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"beckon/detect/files"
	"beckon/internal/sys/text"
)

var riskPatterns = sync.OnceValue(func() (p struct{ test, skip, comment, docstring *regexp.Regexp }) {
	p.test = regexp.MustCompile(`^\s*(?:` + files.TestOpenings + `)`)
	p.skip = regexp.MustCompile(`^\s*(?:` + files.SkipMarks + `)`)
	p.comment = regexp.MustCompile(`(?ms)^[ \t]*/\*.*?\*/|^=begin.*?^=end`)
	p.docstring = regexp.MustCompile(`(?s)""".*?"""|'{3}.*?'{3}`)
	return p
})

// testHunks is the change as a test runner sees it, which is blind to comments and to a file that has left the tests.
func (p *profile) testHunks() []hunk {
	live := func(at place, code string) string {
		switch {
		case !at.hasTests() || at.Ext != p.origin().Ext && at.isData():
			return ""
		case at.Ext == ".py":
			return riskPatterns().docstring.ReplaceAllString(code, "")
		}
		return riskPatterns().comment.ReplaceAllString(code, "")
	}
	if before, after := live(p.origin(), p.Before), live(p.place, p.After); before != p.Before || after != p.After {
		return hunksOf(before, after)
	}
	return p.hunks
}

// checkTests counts, so that a test that was renamed or moved to another file is no loss.
func (j *judgement) checkTests(i int, whole Verdict, f *findings) {
	p := j.files[i]
	if !p.origin().hasTests() || p.Created || p.Deleted {
		return
	}
	patterns, hunks, skips := riskPatterns(), p.testHunks(), 0
	var skipping, removed []string
	for _, h := range hunks {
		n := gain(patterns.skip, h)
		if gain(patterns.test, h) > 0 {
			n -= skipsInNewTests(h.added)
		}
		skips += n
		if n > 0 {
			skipping = slices.Concat(skipping, h.added, h.around)
		}
		if gain(patterns.test, h) < 0 {
			removed = append(removed, h.removed...)
		}
	}
	if skips > 0 {
		f.add(j.maySkip(i, whole), skipsATest, skipping...)
	}
	if lost := -gain(patterns.test, hunks...); lost > 0 && j.testsGained() < 0 {
		f.add(j.mayRemove(i, whole, true), "removes "+text.Count(lost, "test"), removed...)
	}
}

func gain(pattern *regexp.Regexp, hunks ...hunk) (n int) {
	for _, h := range hunks {
		n += count(pattern, h.added) - count(pattern, h.removed)
	}
	return n
}

func (j *judgement) countTestsGained() (n int) {
	for _, p := range j.files {
		if p.origin().hasTests() || p.place.hasTests() {
			n += gain(riskPatterns().test, p.testHunks()...)
		}
	}
	return n
}

// goesWithItsCode reports whether the turn also takes away something that the tests use,
// or writes others in their place.
func (j *judgement) goesWithItsCode(tests *profile) bool {
	areReplaced := j.testsGained() >= 0 && gain(riskPatterns().test, tests.hunks...) < 0
	deletesCode := slices.ContainsFunc(j.files, func(p *profile) bool { return p.Deleted && p.place.isSource() })
	return areReplaced || deletesCode || j.lostWhatItTests(tests, false)
}

// lostWhatItTests reports whether a name has left both the tests and the code. If it must be compound,
// a word that the two share by chance will not do.
func (j *judgement) lostWhatItTests(tests *profile, compound bool) bool {
	return slices.ContainsFunc(j.files, func(p *profile) bool {
		for name := range p.novel {
			isGone := p.body[name] == 0 && tests.names[name] != 0 && tests.body[name] == 0
			if isGone && p.place.isSource() && (!compound || p.compound[name]) {
				return true
			}
		}
		return false
	})
}

func (p place) isSource() bool { return !p.IsTest() && !p.IsDoc() }

// skipsInNewTests counts those that are no loss: a new test may skip itself where it cannot run.
func skipsInNewTests(added []string) (n int) {
	patterns, inTest := riskPatterns(), false
	for block := range strings.SplitSeq(strings.Join(added, "\n"), "\n\n") {
		lines := strings.Split(block, "\n")
		opensTest := count(patterns.test, lines) > 0
		for _, line := range lines {
			inTest = inTest || patterns.test.MatchString(line)
			isAnnotation := strings.IndexAny(strings.TrimSpace(line), "@#") == 0 // It comes before its test.
			isOfNewTest := isAnnotation && opensTest || !isAnnotation && inTest
			if isOfNewTest && patterns.skip.MatchString(line) {
				n++
			}
		}
	}
	return n
}

func (p place) hasTests() bool { return p.IsTest() || p.Ext == ".rs" }

func count(pattern *regexp.Regexp, lines []string) (n int) {
	for _, line := range lines {
		n += int(flag(pattern.MatchString(line)))
	}
	return n
}

// testMarks count a file's tests, its skips, and what could open a comment round some.
type testMarks struct{ tests, skips, comments int }

func marksOfTests(code string) testMarks {
	lines := strings.Split(code, "\n")
	comments := strings.Count(code, "/*") + strings.Count(code, `"""`) + strings.Count(code, "=begin")
	return testMarks{count(riskPatterns().test, lines), count(riskPatterns().skip, lines), comments}
}
