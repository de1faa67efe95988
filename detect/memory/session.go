package memory

import (
	"cmp"
	"strings"

	"beckon/detect/internal/lex"
	"beckon/internal/text"
)

// FromPlan returns the record of a plan, in Markdown, that the owner approved: its title, its steps, and the options that it turns down.
func FromPlan(plan string) Record {
	r := Record{Source: Plan}
	plan = text.Clip(plan, maxPrompt)
	if first, _, _ := strings.Cut(strings.TrimSpace(plan), "\n"); strings.HasPrefix(first, "#") {
		r.Intent = strings.TrimSpace(strings.TrimPrefix(strings.TrimLeft(first, "# "), "Plan:"))
	}
	plan, r.Rejected = cutRejected(plan)
	steps := sentences(plan)
	for _, step := range steps {
		if lex.Has(step, " instead of ", " rather than ", ", not ") {
			d := decision(Plan, step)
			r.Rejected, r.Rationale = appendNew(r.Rejected, d.Rejected...), cmp.Or(r.Rationale, d.Rationale)
		}
	}
	r.Decision = cmp.Or(strings.Join(steps, "\n"), r.Intent)
	r.Files, r.Symbols = Mentions(plan)
	return r
}

// cutRejected takes out of a plan the sections that list what it turns down, and returns the options that they name.
func cutRejected(plan string) (kept string, options []string) {
	var out strings.Builder
	turnedDown := false
	for line := range strings.Lines(plan) {
		plain := strings.TrimSpace(strings.ReplaceAll(line, "**", ""))
		item := trimBullet(plain)
		switch heads := item == plain && (lex.Starts(line, "#") || lex.Starts(line, "**") && strings.HasSuffix(strings.TrimSpace(line), "**") || strings.HasSuffix(plain, ":")); {
		case heads:
			turnedDown = lex.Has(strings.ToLower(plain), "rejected", "alternatives", "ruled out", "not chosen", "other options")
		case turnedDown && item != plain && !lex.Starts(line, "  ", "\t") && !lex.Has(strings.ToLower(item), "(chosen", "(selected", "(recommended"):
			option, _, _ := cutAny(item, ":", " (", " — ", " – ", " - ", ", ", ". ", " because ", " was ", " is ")
			options = appendNew(options, strings.TrimSuffix(option, "."))
		}
		if !turnedDown {
			out.WriteString(line)
		}
	}
	return out.String(), options
}

// FromTurn returns the record of how a turn ended, in the agent's own last words, with the files that it changed.
// A turn that changed nothing and did not fail has no Decision, so Add passes over it.
func FromTurn(request, lastWords string, files []string, failed bool) Record {
	r := Record{Source: Turn, Intent: request, Files: files, Failed: failed}
	if len(files) == 0 && !failed {
		return r
	}
	const opening = 3
	said := sentences(text.Clip(lastWords, maxPrompt))
	cut := min(len(said), opening)
	r.Decision, r.Rationale = strings.Join(said[:cut], " "), strings.Join(said[cut:], " ")
	if r.Decision == "" {
		r.Decision = "Changed " + text.Count(len(files), "file") + "."
	}
	return r
}
