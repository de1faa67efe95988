// Package memory keeps what was decided in a repository, and searches it.
package memory

import (
	"slices"
	"strings"
	"time"

	"github.com/bmatcuk/doublestar/v4"

	"beckon/detect/prose"
)

// Source says where a record came from.
type Source string

// The sources. The first four are the owner's word.
const (
	// Card is a card that the owner answered.
	Card Source = "card"
	// Note is what the owner gave to `beckon remember`.
	Note Source = "note"
	// Prompt is a rule or a correction in one of the owner's prompts.
	Prompt Source = "prompt"
	// Plan is a plan that the owner approved.
	Plan Source = "plan"
	// Turn is the agent's own account of how a turn ended.
	Turn      Source = "turn"
	Commit    Source = "commit"
	Changelog Source = "changelog"
	// Summary is the optional model's reading of one turn, and Checkpoint of several.
	Summary    Source = "summary"
	Checkpoint Source = "checkpoint"
)

// Sources returns every source, the owner's first.
func Sources() []Source {
	return []Source{Card, Note, Prompt, Plan, Turn, Commit, Changelog, Summary, Checkpoint}
}

// FromOwner reports whether the source is the owner's word, which outranks any other.
func (s Source) FromOwner() bool { return s == Card || s == Note || s == Prompt || s == Plan }

// Record is one thing that was decided or done.
type Record struct {
	// ID is given by Store.Add.
	ID     string `json:"id"`
	Source Source `json:"source"`
	// Ref cites the source, such as a card's id or a commit's.
	Ref string `json:"ref"`
	// Intent is the question or the aim, and Decision is what came of it.
	Intent    string   `json:"intent,omitempty"`
	Decision  string   `json:"decision"`
	Rationale string   `json:"rationale,omitempty"`
	Rejected  []string `json:"rejected,omitempty"`
	Files     []string `json:"files,omitempty"`
	Symbols   []string `json:"symbols,omitempty"`
	// Questions are those that the record answers.
	Questions []string `json:"questions,omitempty"`
	// Evidence is further text to find the record by. It is indexed, and never stored or returned.
	Evidence Evidence `json:"-"`
	// AmendsOnly marks a request that is no rule by itself. It is stored only if it reverses a decision, or makes an
	// exception to one.
	AmendsOnly bool `json:"-"`
	// Unenforced marks the owner's word that may have been only for its moment. It can be recalled, and binds nothing.
	Unenforced bool `json:"unenforced,omitempty"`
	// During is the task in hand, which says what a bare "no, use SQLite" is about. It is never stored.
	During string `json:"-"`
	// Session is the agent's session, if the record came from one.
	Session string `json:"session,omitempty"`
	// Failed marks a Turn whose approach did not work.
	Failed bool      `json:"failed,omitempty"`
	Time   time.Time `json:"time"`
	Head   string    `json:"head,omitempty"`
	// SupersededBy is the id of the later decision that replaced this one.
	SupersededBy string `json:"superseded_by,omitempty"`
	// Supersedes holds the ids of the decisions that this one replaced.
	Supersedes []string `json:"supersedes,omitempty"`
}

// Evidence is what a change says about itself beyond its message.
type Evidence struct {
	// Prose is from the comments and docs that it added, and Code from its other changed lines.
	Prose, Code string
	// Merge is the message of the merge that brought it in.
	Merge string
}

// InForce reports whether the record is the owner's word, was meant to last, and still stands.
func (r Record) InForce() bool { return r.stands() && !r.Unenforced }

func (r Record) stands() bool { return r.Source.FromOwner() && r.SupersededBy == "" }

// Concerns reports whether the record names a file or folder, something in it, or a folder or pattern that covers it.
func (r Record) Concerns(file string) bool {
	file = "/" + strings.Trim(file, "/") + "/"
	return slices.ContainsFunc(r.Files, func(named string) bool {
		named = strings.Trim(named, "/")
		covers, _ := doublestar.Match("/**/"+named+"/**", file) // A bad pattern is only a name.
		return covers || strings.Contains(file, "/"+named+"/") || strings.Contains("/"+named+"/", file)
	})
}

func (r Record) choice() prose.Choice {
	return prose.Choice{Question: r.Intent, Answer: r.Decision, Rejected: r.Rejected, IsPlan: r.Source == Plan}
}

// Forbids returns what a rule such as "never touch migrations/" says not to do, or "".
func (r Record) Forbids() string {
	if !r.Source.FromOwner() {
		return ""
	}
	return r.choice().Forbids()
}

// Text returns what the record says, on one line.
func (r Record) Text() string {
	said := r.Decision
	if r.Intent != "" {
		said = r.Intent + " → " + said
	}
	if r.Rationale != "" {
		said += " — " + r.Rationale
	}
	return strings.Join(strings.Fields(said), " ")
}

// appendNew adds the items that are neither empty nor in the list.
func appendNew(list []string, items ...string) []string {
	for _, item := range items {
		if item != "" && !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}
