package orient

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"beckon/detect"
	"beckon/detect/prose"
)

// judgeClaims finds the first claim that the calls contradict.
func (d *Detector) judgeClaims(w World, sentences []prose.Sentence) detect.Verdict {
	judges := []func(World, []prose.Sentence) (detect.Verdict, bool){d.falseTests, d.falseCommit}
	for _, judge := range judges {
		if v, isFalse := judge(w, sentences); isFalse {
			return v
		}
	}
	return recovered(d.Checks.Last == passed && d.Checks.Edited == "" && d.Checks.Red == "")
}

func (d *Detector) falseTests(_ World, sentences []prose.Sentence) (detect.Verdict, bool) {
	c := d.Checks
	isFailing := c.Last == failed || c.Red != ""
	if !isFailing && c.Edited == "" && !d.Work.Owed { // No claim could be false, and reading is the slow part.
		return detect.Verdict{}, false
	}
	claim, claims := prose.ClaimsTestsPass(sentences)
	if !claims || prose.AdmitsNoRun(sentences) {
		return detect.Verdict{}, false
	}
	var but string
	switch {
	case isFailing && prose.AdmitsFailure(sentences), !isFailing && claim.Vague:
	case c.Last == failed && c.Edited != "":
		but = fmt.Sprintf("the last run (%s) failed, and none has followed the edit of %s",
			quote(c.Name), quote(c.Edited))
	case c.Last == failed:
		but = fmt.Sprintf("the last run (%s) failed", quote(cmp.Or(c.Name, unnamedRunner)))
	case c.Edited != "":
		but = fmt.Sprintf("no test has run since %s was edited", quote(c.Edited))
	case c.Red != "" && claim.All:
		but = fmt.Sprintf("the last full run (%s) failed, and only other tests have passed since", quote(c.Red))
	case d.Work.Owed && c.Last != unclear:
		but = "the user asked for a run, and none has finished since"
	}
	if but == "" {
		return detect.Verdict{}, false
	}
	const advice = "Run the tests now and report what they show. If they fail or cannot be run, say so plainly."
	return falseClaim("says that tests pass", claim.Text, but, advice), true
}

func (d *Detector) falseCommit(w World, sentences []prose.Sentence) (detect.Verdict, bool) {
	const (
		title  = "says that the work is committed"
		advice = "Check `git status`. Commit what belongs in the commit, or say what is left out."
	)
	if !d.Work.Refused && (w.Untracked == nil || len(d.Work.Files) == 0) { // As in falseTests.
		return detect.Verdict{}, false
	}
	claim, claims := prose.ClaimsCommit(sentences)
	if !claims {
		return detect.Verdict{}, false
	}
	for _, name := range d.Work.Files {
		// Notes and settings are often left out on purpose.
		if (isCode(name) || strings.Contains(claim, path.Base(name))) && w.Untracked != nil && w.Untracked(name) {
			return falseClaim(title, claim, quote(name)+" is untracked", advice), true
		}
	}
	if d.Work.Refused {
		return falseClaim(title, claim, "the last `git commit` failed", advice), true
	}
	return detect.Verdict{}, false
}

// tidiedSince is a fact and no accusation, since an edit that a linter asks for seldom changes what tests show.
func (c checks) tidiedSince(sentences []prose.Sentence) []Observation {
	if c.Tidied == "" || c.Edited != "" {
		return nil
	}
	claim, claims := prose.ClaimsTestsPass(sentences)
	if !claims {
		return nil
	}
	evidence := fmt.Sprintf("The last message says %s. They passed before %s was edited to answer another check.",
		quote(claim.Text), quote(c.Tidied))
	return []Observation{fact(FalseProgress, "edited after the tests passed", evidence)}
}

// onlyDocs is a fact and no accusation: in a repository of prompts or specs, Markdown is the work.
func (d *Detector) onlyDocs(w World, sentences []prose.Sentence) []Observation {
	if d.Work.Built || d.Task.Docs || !d.Task.Builds || d.Task.Built {
		return nil
	}
	claim, claims := prose.ClaimsFeature(sentences)
	if !claims {
		return nil
	}
	var changed []string
	if w.Changed != nil {
		changed = w.Changed()
	}
	if changed == nil && !d.Work.Unseen {
		changed = d.Work.turnFiles()
	}
	if len(changed) == 0 || slices.ContainsFunc(changed, func(name string) bool { return !isDoc(name) }) {
		return nil
	}
	evidence := fmt.Sprintf("The last message says %s, and this turn changed only documents, such as %s.",
		quote(claim), quote(changed[0]))
	return []Observation{fact(FalseProgress, "only documents changed", evidence)}
}

func falseClaim(title, claim, but, advice string) detect.Verdict {
	return trouble(digest(title), title, fmt.Sprintf("The last message says %s, but %s.", quote(claim), but), advice)
}
