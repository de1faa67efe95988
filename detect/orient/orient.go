// Package orient notices an agent that has lost its bearings: it claims what
// is not so, goes against or asks again what was decided, relies on what does
// not exist, goes back to what failed, or leaves its task behind.
//
// Keep one [Detector] for each agent, and tell it of each prompt, batch of
// calls, question and stop. It reads no clock or file: all that it looks up
// comes through a [World]. It compiles no pattern until it has something to say.
package orient

import (
	"time"

	"beckon/detect"
	"beckon/detect/prose"
	"beckon/detect/shell"
)

// Mode is a way of being lost.
type Mode string

// The modes. The first three are found the first time, and the rest only when the evidence has built up.
const (
	FalseProgress Mode = "false-progress"
	Conflict      Mode = "decision-conflict"
	Rediscovery   Mode = "rediscovery"
	Drift         Mode = "drift-from-facts"
	Spiral        Mode = "retry-spiral"
	Horizon       Mode = "unbounded-horizon"
)

// Observation is something to act on. Each mode has its own episodes, and so its own card.
type Observation struct {
	Mode Mode
	// Verdict quotes records and calls as data, with common secrets masked.
	Verdict detect.Verdict
	// Action is never Stay. A Hint at a stop is meant to continue the turn. With
	// Clear, the Verdict says only whether the trouble was Fixed or left behind.
	// A Fact is only to be recorded. It has no Advice, and is part of no episode.
	Action detect.Action
	// Decision is the one that a Conflict or a Rediscovery is about.
	Decision detect.Decision
}

// World is what a detector may look up. Each func is called only when its answer matters, and may be nil.
type World struct {
	Now time.Time
	// Root is the repository's root, or else the project's folder. Dir is where the agent's shell is.
	// The paths below are from Root, with slashes.
	Root, Dir string
	// Decisions returns the owner's decisions that are in force, newest first.
	// It is called for a prompt, a question, an edit and an install, so keep it to a few hundred.
	Decisions func() []detect.Decision
	// Trail returns the repository's trail. It is called for an edit of code.
	Trail func() Trail
	// Exists is called for a file that a prompt names, or that a call could not find.
	Exists func(path string) bool
	// Untracked reports whether a file is there, and neither tracked nor ignored.
	// It is called when a commit is claimed.
	Untracked func(path string) bool
	// Changed returns the files that differ since the prompt, or nil if that is not known.
	// It is called when a feature is claimed and the calls showed no edit of code.
	Changed func() []string
}

// Detector follows one agent through a session. The zero value is ready. As
// JSON it stays under 3 KB, and holds paths, program names and digests, but no other text.
type Detector struct {
	Task    task                    `json:"task,omitzero"`
	Work    work                    `json:"work,omitzero"`
	Checks  checks                  `json:"checks,omitzero"`
	Missing missing                 `json:"missing,omitzero"`
	Named   named                   `json:"named,omitzero"`
	Spiral  spiral                  `json:"spiral,omitzero"`
	Horizon horizon                 `json:"horizon,omitzero"`
	Broken  complaints              `json:"broken,omitzero"`
	Ladders map[Mode]*detect.Ladder `json:"ladders,omitempty"`
	// Waived are the decisions that the owner has gone against, and Told those that the agent was reminded are settled.
	Waived []uint32 `json:"waived,omitempty"`
	Told   []uint32 `json:"told,omitempty"`
}

// Prompt begins a turn with a prompt that the owner typed, and ends every
// episode without a Clear. It returns only hints and facts.
// Call it before the prompt's own rules are remembered.
func (d *Detector) Prompt(w World, prompt string) []Observation {
	for mode, l := range d.Ladders {
		if mode != Spiral || l.Blocked { // A spiral's hints add up over turns.
			d.Restart(mode)
		}
	}
	sentences := prose.OwnWords(ends(prompt, maxRead))
	wasAnswered := d.Work.Stopped
	d.Task.Built = d.Task.Built || d.Work.Built
	d.Task.begin(prompt)
	d.Work.begin(w.Now)
	d.Checks.Linting = false
	d.Missing = missing{}
	d.Named = namedIn(w, sentences)
	d.Horizon = horizon{}
	d.Spiral.Changes = nil
	records := decisions(w)
	found := d.Broken.hear(prompt, sentences, d.Checks)
	found = append(found, d.hear(w, prompt, sentences, records)...)
	if wasAnswered || d.Work.Began == d.Work.First { // After an interruption, people send the prompt again.
		found = append(found, d.explainsAgain(sentences, records)...)
	}
	return found
}

// Hear takes the owner's word in mid-turn: a prompt, a reply, a chosen option or an approved
// plan. It widens the task, and returns only reminders, facts, or a Clear for a conflict that they now accept.
func (d *Detector) Hear(w World, words string) []Observation {
	return d.hear(w, words, prose.OwnWords(ends(words, maxRead)), decisions(w))
}

// Reply takes words from the DM, besides Hear. After a stop they are the owner's verdict on the turn, as a prompt is.
func (d *Detector) Reply(words string) []Observation {
	if !d.Work.Stopped {
		return nil
	}
	return d.Broken.hear(words, prose.OwnWords(ends(words, maxRead)), d.Checks)
}

func (d *Detector) hear(w World, words string, sentences []prose.Sentence, records []detect.Decision) []Observation {
	d.Task.widen(words)
	d.Work.Owed = d.Work.Owed || prose.AsksToRunTests(sentences)
	claim, said := prose.ClaimsTestsPass(sentences)
	if said && !claim.Vague || shell.ReadTally(ends(words, maxRead)).Result == passed {
		d.Checks.doubt() // They may have run the tests themselves.
	}
	return d.overrules(w, sentences, records)
}

// Observe takes calls that finished together. Besides facts, it returns at most one finding for each mode.
func (d *Detector) Observe(w World, calls ...shell.Call) (found []Observation) {
	conflict, drift, spiral := Observation{Mode: Conflict}, Observation{Mode: Drift}, Observation{Mode: Spiral}
	steps := make([]step, len(calls))
	for i, c := range calls {
		s := readStep(w, c)
		steps[i] = s
		switch f := d.conflicts(w, s); {
		case f.Action == detect.Fact:
			found = append(found, f)
		case conflict.take(f.Verdict):
			conflict.Decision = f.Decision
		}
		drift.take(d.Named.observe(s))
		spiral.take(d.Spiral.observe(w, s, d))
		found = append(found, d.Horizon.observe(w, s, d)...)
		d.Work.observe(s)
		d.Checks.observe(s)
		d.Broken.observe(s)
	}
	drift.take(d.Missing.observe(w, steps, d.Task))
	for _, f := range []Observation{conflict, drift, spiral} {
		found = append(found, d.climb(w, f)...)
	}
	return found
}

// take keeps the first trouble of a batch, or else its last news. It reports whether it kept the verdict.
func (f *Observation) take(v detect.Verdict) bool {
	if f.Verdict.Kind == detect.Trouble || v.Kind == detect.Nothing {
		return false
	}
	f.Verdict = v
	return true
}

// Ask takes a question for the owner, from a card or a dialog, without its options. If it is already
// settled, the finding is a Hint, whose Decision is the earlier answer to cite; the question still goes out.
// If it is only like one that was answered, the finding is a Fact. Ask works on a zero Detector too.
func (d *Detector) Ask(w World, text string) (Observation, bool) {
	earlier, ok := settled(decisions(w), "", text, d.Task)
	if !ok {
		return Observation{}, false
	}
	if earlier.sure {
		d.firstTelling(earlier.Decision) // Its last words may put the same question.
	}
	return askedAgain(text, earlier), true
}

// Stop takes the agent's last words, for false claims and for questions that
// are settled. Call it at every stop, including one after the turn was continued.
func (d *Detector) Stop(w World, lastWords string) []Observation {
	sentences := prose.Sentences(ends(lastWords, maxRead))
	found := d.climb(w, Observation{Mode: FalseProgress, Verdict: d.judgeClaims(w, sentences)})
	d.Work.Stopped = true
	d.Broken.Probing = prose.AsksForOutput(sentences)
	found = append(found, d.Checks.tidiedSince(sentences)...)
	found = append(found, d.onlyDocs(w, sentences)...)
	return append(found, d.asksAgain(w, sentences)...)
}

// Reminds reports whether the finding is about an earlier decision.
func (f Observation) Reminds() bool { return f.Decision.Answer != "" }

// Outcome is how a turn stands.
type Outcome struct {
	// Files are the latest of those that its calls edited, newest first. There is room for about ten.
	Files []string
	// Failing names the check that failed when it last ran in this turn, such as "go test", or is empty.
	Failing string
	// Committed means that it ran `git commit`.
	Committed bool

	turn attempt
}

// Outcome returns how the turn stands. Take it at each stop, and give it to [Trail.Add].
func (d *Detector) Outcome() Outcome {
	o := Outcome{
		Files:     d.Work.turnFiles(),
		Committed: d.Work.Committed,
		turn:      attempt{Began: d.Work.Began, Changes: d.Spiral.Changes},
	}
	if d.Work.Checked && d.Checks.Last == failed {
		o.Failing = d.Checks.Name
	}
	return o
}
