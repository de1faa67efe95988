package turn

import (
	"fmt"
	"slices"
	"strings"

	"beckon/cards"
	"beckon/detect/scope"
	"beckon/internal/sys/text"
)

// Report is the result of a check.
type Report struct {
	Files []scope.File `json:"files"`
	// Request is what the files were judged against.
	Request []string `json:"request"`
	// NotChecked says what was left out, and why.
	NotChecked []string `json:"not_checked"`
	// Facts are the lines of the turn's report. Only `beckon report` sets them.
	Facts *cards.Report `json:"report,omitempty"`

	changes []scope.Change
	// committed has the paths whose change is all in commits, and failed means that nothing could be checked.
	committed []string
	failed    bool
	// elsewhere means that calls wrote, or could have, in a work tree that the baseline does not cover.
	elsewhere bool
}

// Unchecked is the report of a check that could not be made.
func Unchecked(why string) Report { return Report{NotChecked: []string{why}, failed: true} }

func (r *Report) add(files []scope.File, changes []scope.Change) {
	r.changes = changes
	for _, f := range files {
		i := slices.IndexFunc(changes, func(c scope.Change) bool { return c.Path == f.Path })
		why := changes[i].Opaque
		isGap := !slices.Contains([]string{"", binary, secret, nested, settled}, why)
		if isGap && f.Verdict != scope.Derived && !changes[i].Deleted {
			f.Gap = why
		}
		r.addFile(f)
	}
}

func (r *Report) addFile(f scope.File) {
	r.Files = append(r.Files, f)
	if f.Gap != "" {
		r.NotChecked = append(r.NotChecked, fmt.Sprintf("the content of %s (%s)", Show(f.Path), f.Gap))
	}
}

func (r *Report) skip(paths []string, why string) {
	if len(paths) > 0 {
		gap := fmt.Sprintf("%s, from %s on: %s", text.Count(len(paths), "file"), Show(paths[0]), why)
		r.NotChecked = append(r.NotChecked, gap)
	}
	for _, path := range paths {
		const reason = "not checked: past the limit"
		r.Files = append(r.Files, scope.File{Path: path, Verdict: scope.Unverified, Reason: reason, Gap: why})
	}
}

// ForJSON returns the report with an empty list in place of each nil.
func (r Report) ForJSON() Report {
	return Report{
		Files:      append([]scope.File{}, r.Files...),
		Request:    append([]string{}, r.Request...),
		NotChecked: append([]string{}, r.NotChecked...),
		Facts:      r.Facts,
	}
}

// Risky returns the files with a risk that was not asked for.
func (r Report) Risky() []scope.File {
	return slices.DeleteFunc(slices.Clone(r.Files), func(f scope.File) bool { return f.Severity != scope.Risky })
}

// Changed returns the files that the turn changed, or nil if not all are known.
func (r Report) Changed() []string {
	if len(r.NotChecked) > 0 {
		return nil
	}
	paths := []string{}
	for _, c := range r.changes {
		paths = append(paths, c.Path)
	}
	return paths
}

// Blind reports whether any of some earlier risks could still stand without this report showing it.
func (r Report) Blind(keys []string) bool {
	mayHideOne := func(f scope.File) bool { return f.Gap != "" && slices.ContainsFunc(keys, f.Owns) }
	return len(r.Files) == 0 && len(r.NotChecked) > 0 || slices.ContainsFunc(r.Files, mayHideOne)
}

// Diff returns the turn's change to some of its files.
func (r Report) Diff(files []scope.File) string {
	var out strings.Builder
	for _, c := range r.changes {
		if out.Len() > cards.MaxDiffBytes { // No card could hold more.
			break
		}
		if i := slices.IndexFunc(files, func(f scope.File) bool { return f.Path == c.Path }); i >= 0 {
			before, after := withoutPasswords(c.Path, c.Before), withoutPasswords(c.Path, c.After)
			if scope.HoldsSecrets(files[i].From, "") || before == after && c.Before != c.After {
				c.Opaque = secret
			}
			c.Before, c.After = before, after
			out.WriteString(c.Diff())
		}
	}
	return out.String()
}

// ExitCode is 2 for risky drift, else 1 for structural drift, else 3 if anything was not checked.
func (r Report) ExitCode() int {
	switch {
	case len(r.Risky()) > 0:
		return 2
	case slices.ContainsFunc(r.Files, func(f scope.File) bool { return f.Severity == scope.Structural }):
		return 1
	case len(r.NotChecked) > 0:
		return 3
	}
	return 0
}
