// Package rules holds a project to the few of its written rules that can be checked: a command that must pass
// before a commit or a push, its package manager, and a path that is not to be edited.
//
// A repository is not trusted. [Propose] only reads its files, and a rule is in force once the owner has put it
// in the repository's [Book], which is kept outside it. A [Keeper] applies that book to one session.
package rules

import (
	"crypto/sha256"
	"fmt"
	"strings"

	"beckon/detect/prose"
)

// Topic names these rules in the journal of verdicts.
const Topic = "rules"

// Kind is the form of a rule.
type Kind string

// The kinds of rule.
const (
	Check   Kind = "check"
	Manager Kind = "package_manager"
	Path    Kind = "protected_path"
)

// Rule is one rule, with where it was written.
type Rule struct {
	// ID is a digest of all that is enforced, so a yes to it cannot come to mean something else.
	ID   string `json:"id"`
	Kind Kind   `json:"kind"`
	// Subject is the command, the package manager, or the path, which is a glob as in .gitignore.
	Subject string `json:"subject"`
	// Before is set on a Check, and SparesNew on a Path under which files may be added.
	Before    []prose.Gate `json:"before,omitempty"`
	SparesNew bool         `json:"spares_new,omitempty"`
	// Sentence is masked. It is shown to the owner, and never to an agent.
	Sentence string `json:"sentence"`
	File     string `json:"file"`
	Line     int    `json:"line"`
}

// String says what is enforced.
func (r Rule) String() string {
	switch {
	case r.Kind == Check:
		gates := make([]string, len(r.Before))
		for i, gate := range r.Before {
			gates[i] = string(gate)
		}
		return fmt.Sprintf("`%s` must pass before a %s", r.Subject, strings.Join(gates, " or "))
	case r.Kind == Manager:
		return "packages are installed with " + r.Subject
	case r.SparesNew:
		return fmt.Sprintf("the files that git has in `%s` are not to be edited", r.Subject)
	}
	return fmt.Sprintf("`%s` is not to be edited", r.Subject)
}

func (r Rule) digest() string { return fmt.Sprintf("%.5x", sha256.Sum256([]byte(r.String()))) }

func (r Rule) isAbout(other Rule) bool { return r.Kind == other.Kind && r.Subject == other.Subject }
