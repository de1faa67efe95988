// Package evidence keeps what the reviewer is shown: the owner's requests, and each step with the ends of its result.
// Hooks write it only while the reviewer is on. All of it is masked before it is stored.
package evidence

import (
	"slices"
	"strings"
	"time"

	"beckon/detect"
	"beckon/detect/prose"
	"beckon/detect/shell"
	"beckon/detect/watch"
	"beckon/internal/sys/redact"
	"beckon/internal/sys/text"
)

// These are in characters.
const (
	maxWords  = 2000
	maxInput  = 240
	maxWrote  = 240
	maxResult = 320
	// maskedReach is how much of a text is masked. A secret that this cut splits lies far from what is kept.
	maskedReach = 32 << 10
)

// Kind says what a note is.
type Kind string

// The kinds of note.
const (
	// Began begins a turn. It has words only if the owner typed them.
	Began Kind = "began"
	// Said is more of the owner's words, and Planned is a plan that they approved.
	Said    Kind = "said"
	Planned Kind = "planned"
	// Asked is the agent's question in a dialog, and Stopped has its last words.
	Asked   Kind = "asked"
	Stopped Kind = "stopped"
	Called  Kind = "called"
)

// Note is one line of a session's evidence.
type Note struct {
	Version int       `json:"version"`
	Time    time.Time `json:"time"`
	Kind    Kind      `json:"kind"`
	Words   string    `json:"words,omitempty"`
	Step    Step      `json:"step,omitzero"`
}

// Step is one tool call.
type Step struct {
	// Number counts from 1 in the turn. Only a digest's steps have one.
	Number int         `json:"step,omitempty"`
	Tool   detect.Tool `json:"tool"`
	// Input is the command, the path or the arguments, and Wrote has the ends of what an edit put there.
	Input  string `json:"input"`
	Wrote  string `json:"wrote,omitempty"`
	Failed bool   `json:"failed,omitempty"`
	// Result has the ends of the output. That of a read, a search or an edit is kept only if it failed.
	Result     string `json:"result,omitempty"`
	BySubagent bool   `json:"by_subagent,omitempty"`
}

// Notary turns entries into masked notes.
type Notary struct {
	// Root is left off the paths under it.
	Root string
	// Secrets are masked, along with the common kinds.
	Secrets []string
	// LastAsked returns the agent's latest words, which may show that the owner's reply is a secret.
	LastAsked func() string
}

// Notes returns what is kept of an entry.
func (n Notary) Notes(e watch.Entry) (notes []Note) {
	for _, call := range e.Calls {
		step := n.step(call)
		step.BySubagent = e.Subagent != ""
		notes = append(notes, Note{Time: e.Time, Kind: Called, Step: step})
	}
	if e.Subagent != "" {
		return notes
	}
	note := Note{Time: e.Time}
	switch {
	case e.Kind == watch.Prompt && e.By != watch.Owner:
		note.Kind = Began
	case e.Kind == watch.Prompt:
		note.Kind, note.Words = Began, n.ownersWords(e)
	case e.Kind == watch.Question:
		note.Kind, note.Words = Asked, n.ends(e.Text, maxInput)
	case e.Kind == watch.Plan:
		note.Kind, note.Words = Planned, n.ends(e.Text, maxWords)
	case e.Kind == watch.Stop:
		note.Kind, note.Words = Stopped, n.ends(e.Text, maxWords)
	case e.By == watch.Owner && e.Text != "":
		note.Kind, note.Words = Said, n.ownersWords(e)
	default:
		return notes
	}
	return append(notes, note)
}

func (n Notary) step(call shell.Call) Step {
	whole := call.Whole()
	step := Step{Tool: call.Tool, Failed: call.Ended.Failed, Input: n.ends(whole.QuotableInput(), maxInput)}
	if call.Tool == detect.Edit {
		written := whole
		written.Output = whole.New // It is withheld for the same reasons as an output.
		step.Wrote = n.ends(written.QuotableOutput(), maxWrote)
	}
	isRoutine := slices.Contains([]detect.Tool{detect.Read, detect.Search, detect.Edit}, call.Tool) && !step.Failed
	if !isRoutine && !asksOwner(call) {
		step.Result = n.ends(whole.QuotableOutput(), maxResult)
	}
	return step
}

// asksOwner is true of a call whose result may be the owner's answer as they typed it, and so a password.
func asksOwner(call shell.Call) bool {
	if call.Tool == detect.Shell {
		return slices.ContainsFunc(call.Actions, func(a shell.Action) bool { return a.Is("beckon") })
	}
	tool, _, _ := strings.Cut(strings.ToLower(call.Input), " ")
	return strings.Contains(tool, "beckon") || strings.Contains(tool, "question") || strings.Contains(tool, "user")
}

// ownersWords also masks what only the wording gives away, or the question that it answers.
func (n Notary) ownersWords(e watch.Entry) string {
	question := e.Question
	switch {
	case e.Kind == watch.Mail: // Its card is not known here.
		question = "password"
	case question == "":
		question = shell.LastLine(n.LastAsked())
	}
	words := redact.MaskAnswer(question, text.ClipMiddle(e.Text, maskedReach))
	var secrets []string
	for line := range strings.Lines(words) {
		if prose.SpeaksOfSecret(line) {
			secrets = append(secrets, prose.SecretsIn(line)...)
		}
	}
	return n.ends(redact.MaskKnown(words, secrets...), maxWords)
}

// ends returns the start and the end of a text, masked and on one line.
func (n Notary) ends(s string, limit int) string {
	s = redact.Clean(text.ClipMiddle(s, maskedReach), n.Secrets...)
	if len(n.Root) > 1 {
		s = strings.ReplaceAll(s, n.Root+"/", "")
	}
	return text.ClipMiddle(text.Line(s), limit)
}
