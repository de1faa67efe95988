package gitdir

import (
	"slices"
	"strings"
	"time"
)

// Stretch is the latest run of commits that were made in one work tree.
type Stretch struct {
	// Base is the commit that they build on, or "" if the first of them is the repository's first.
	Base string
	// Broken means that HEAD was moved to other work before the run, as by a pull or a switch of branches.
	Broken bool
}

// StretchSince returns the run that has been made since a session began, and false if no reflog shows a move since.
// A reflog has whole seconds, and no model commits within one. So a move in that very second was the owner's.
func StretchSince(root string, moment time.Time) (s Stretch, found bool) {
	var own []string
	for _, m := range readReflog(Folder(root)) {
		if m.at.Unix() <= moment.Unix() {
			continue
		}
		if !found {
			s.Base, own, found = m.from, []string{m.from}, true
		}
		verb, _, _ := strings.Cut(m.why, ":")
		makes := []string{"commit", "commit (initial)", "commit (amend)", "revert", "cherry-pick"}
		switch {
		case slices.Contains(makes, verb):
			own = append(own, m.to)
		case !slices.Contains(own, m.to):
			s, own = Stretch{Base: m.to, Broken: true}, []string{m.to}
		}
	}
	if strings.Trim(s.Base, "0") == "" {
		s.Base = ""
	}
	return s, found && strings.Trim(s.Base, "0123456789abcdef") == ""
}
