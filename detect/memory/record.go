// Package memory keeps what was decided in a repository, and searches it.
package memory

import "time"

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
)

// FromOwner reports whether the source is the owner's word, which outranks any other.
func (s Source) FromOwner() bool { return s == Card || s == Note || s == Prompt || s == Plan }

// Record is one thing that was decided or done.
type Record struct {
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
	// Failed marks a Turn whose approach did not work.
	Failed bool      `json:"failed,omitempty"`
	Time   time.Time `json:"time"`
	Head   string    `json:"head,omitempty"`
	// SupersededBy is the id of the later decision that replaced this one.
	SupersededBy string `json:"superseded_by,omitempty"`
}
