package orient

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode"

	"beckon/detect"
	"beckon/detect/prose"
	"beckon/detect/shell"
	"beckon/internal/sys/text"
)

// complaints follows the spiral that runs through the owner: "still broken", a fix, "still broken".
type complaints struct {
	// Count is how many complaints there have been with a fix between each two, and Calm counts the prompts since.
	Count int `json:"count,omitempty"`
	Calm  int `json:"calm,omitempty"`
	// Pasted are digests of the errors in the last prompt that had any, and Said is that of the last complaint.
	Pasted []uint32 `json:"pasted,omitempty"`
	Said   uint32   `json:"said,omitempty"`
	// Fixed means that the agent has changed something since, and Untried is a file whose edit nothing has run.
	Fixed   bool   `json:"fixed,omitempty"`
	Untried string `json:"untried,omitempty"`
	// Probing means that its last words asked to see some output, so an error in the reply is no news of a fix.
	Probing bool `json:"probing,omitempty"`
}

func (c *complaints) observe(s step) {
	const nameLen = 40
	for _, e := range s.edits {
		if isScratch(e.path) || isDoc(e.path) {
			continue
		}
		c.Fixed = true
		c.Untried = text.Clip(path.Base(e.path), nameLen)
	}
	c.Fixed = c.Fixed || s.delegates() || s.Does.Any(shell.Changes) && s.Does.Any(shell.Runs)
	if s.mayExercise() {
		c.Untried = ""
	}
}

// mayExercise reports whether the step may have run the project's code, which a build or a linter does not.
func (s step) mayExercise() bool {
	return s.run.result != 0 || slices.ContainsFunc(s.Actions, func(a shell.Action) bool {
		return a.Does.Any(shell.Runs) && !a.Does.Any(shell.Checks|shell.Changes)
	})
}

// hear takes the prompt that begins a turn. From the second complaint on, it returns a hint. It never leads to a
// card, since the owner is there.
func (c *complaints) hear(prompt string, sentences []prose.Sentence, tests checks) []Observation {
	const forgottenAfter = 3 // Prompts.
	pasted := pastedErrors(prompt)
	complaint, complains := prose.Complains(sentences)
	if !complains && len(pasted) == 0 {
		c.Calm++
		if c.Calm >= forgottenAfter {
			*c = complaints{Fixed: c.Fixed, Untried: c.Untried}
		}
		return nil
	}

	before := *c
	sameError := slices.ContainsFunc(pasted, func(e uint32) bool { return slices.Contains(before.Pasted, e) })
	persists := sameError || complaint.Persists || complains && digest(complaint.Text) == before.Said
	*c = complaints{Count: before.Count, Pasted: pasted, Said: digest(complaint.Text), Untried: before.Untried}
	if len(pasted) == 0 && persists {
		c.Pasted = before.Pasted
	}
	switch {
	case before.Probing && len(pasted) > 0:
		c.Count = max(c.Count, 1)
		return nil
	case !before.Fixed && persists: // It was sent again, or is about another session's fix.
		c.Count = max(c.Count, 1)
		return nil
	case !before.Fixed: // It sets a task, or adds to the last report.
		return nil
	case sameError:
		c.Count = max(c.Count, 1) + 1
	case persists:
		c.Count++
	default:
		c.Count = 1
	}
	if c.Count < 2 {
		return nil
	}
	said := "now says " + quote(complaint.Text)
	if sameError {
		said = "has pasted the same error or failing test again"
	}
	return []Observation{c.finding(said, tests)}
}

func (c *complaints) finding(said string, tests checks) Observation {
	// The count is not given, since the complaints may have been about different faults.
	evidence := fmt.Sprintf("The user has complained before, and after a change %s.", said)
	switch {
	case c.Untried != "":
		evidence += fmt.Sprintf(" Nothing has run the code since %s was edited.", quote(c.Untried))
	case tests.Last == passed && tests.Edited == "":
		evidence += " The tests that ran after the last edit passed, so they do not show this fault."
	}
	const advice = "Reproduce the fault yourself before you change anything else. Then fix it, and see that same " +
		"reproduction pass before you say that it is done. If you cannot run it, say that the fix is untried."
	const title = "still broken after a change"
	if c.Count > detect.MaxHints+1 && c.Untried == "" { // It has been told, and is running what it can.
		return fact(Spiral, title, evidence)
	}
	verdict := trouble(digest("complaints"), title, evidence, advice)
	return Observation{Mode: Spiral, Action: detect.Hint, Verdict: verdict}
}

// errorLabels open the message of an error, in any language that the owner writes in.
const errorLabels prose.Marks = "error: |exception: |panic: |fatal: |--- fail: "

// pastedErrors returns digests of the first messages, without the numbers that differ from run to run.
func pastedErrors(prompt string) (digests []uint32) {
	const most, shortest, longest = 3, 10, 80
	for line := range strings.Lines(ends(prompt, maxRead)) {
		_, message, _ := errorLabels.Cut(line)
		message = strings.Map(lettersOnly, message)
		if len(message) < shortest {
			continue
		}
		digests = append(digests, digest(message[:min(len(message), longest)]))
		if len(digests) == most {
			break
		}
	}
	return digests
}

func lettersOnly(r rune) rune {
	if unicode.IsLetter(r) {
		return r
	}
	return -1
}
