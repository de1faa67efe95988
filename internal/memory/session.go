package memory

import (
	"cmp"
	"strings"

	"beckon/detect/prose"
	"beckon/internal/sys/text"
)

// FromPlan returns the record of a plan, in Markdown, that the owner approved: its title, its steps, and the
// options that it turns down.
func FromPlan(plan string) Record {
	r := Record{Source: Plan}
	plan = text.Clip(plan, maxPrompt)
	if first, _, _ := strings.Cut(strings.TrimSpace(plan), "\n"); strings.HasPrefix(first, "#") {
		r.Intent = strings.TrimSpace(strings.TrimPrefix(strings.TrimLeft(first, "# "), "Plan:"))
	}
	plan, r.Rejected = prose.CutRejected(plan)
	steps := prose.PlainSentences(plan)
	for _, step := range steps {
		if prose.Contrasts(step) {
			d := decision(Plan, step)
			r.Rejected = appendNew(r.Rejected, d.Rejected...)
			r.Rationale = cmp.Or(r.Rationale, d.Rationale)
		}
	}
	r.Decision = cmp.Or(strings.Join(steps, "\n"), r.Intent)
	r.Files, r.Symbols = prose.Mentions(plan)
	return r.Judged()
}

// FromTurn returns the record of how a turn ended, in the agent's own last words, with the files that it changed.
// A turn that changed nothing and did not fail has no Decision, so Add passes over it.
func FromTurn(request, lastWords string, files []string, failed bool) Record {
	r := Record{Source: Turn, Intent: request, Files: files, Failed: failed}
	if len(files) == 0 && !failed {
		return r
	}
	const opening = 3
	said := prose.PlainSentences(text.Clip(lastWords, maxPrompt))
	cut := min(len(said), opening)
	r.Decision, r.Rationale = strings.Join(said[:cut], " "), strings.Join(said[cut:], " ")
	if r.Decision == "" {
		r.Decision = "Changed " + text.Count(len(files), "file") + "."
	}
	return r
}
