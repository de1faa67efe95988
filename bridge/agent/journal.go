package agent

import (
	"cmp"
	"hash/crc32"
	"strings"
	"time"

	"beckon/detect"
	"beckon/detect/orient"
	"beckon/detect/watch"
	"beckon/internal/history"
	"beckon/internal/sys/gitdir"
	"beckon/internal/sys/redact"
	"beckon/internal/sys/text"
)

// tally counts a turn's work, for `beckon metrics`.
type tally struct {
	Began  time.Time `json:"began,omitzero"`
	Steps  int       `json:"steps,omitempty"`
	Failed int       `json:"failed,omitempty"`
	// Judged has the judge's hints that were given.
	Judged []string `json:"judged,omitempty"`
	// Context is the bytes of prompts, calls and results since the session began or was compacted.
	// It outlasts the turn.
	Context int `json:"context,omitempty"`
}

// The turnJournal counts the turn's work, and writes the history of what was found in it.
type turnJournal struct {
	*hookRun
	tally   *tally
	outcome func() orient.Outcome
}

func (j *turnJournal) soFar() tally { return *j.tally }

func (j *turnJournal) forgetContext() { j.tally.Context = 0 }

func (j *turnJournal) beginTurn() {
	*j.tally = tally{Began: j.now, Context: j.tally.Context + len(j.in.Prompt)}
}

// forgetTurn is for one that never ran.
func (j *turnJournal) forgetTurn() { *j.tally = tally{Context: j.tally.Context} }

func (j *turnJournal) countCalls() {
	for _, call := range j.in.Calls {
		j.tally.Steps++
		j.tally.Context += len(call.Input) + len(call.Output)
		if call.Result == detect.Failed {
			j.tally.Failed++
		}
		if j.Config.KeepsSteps() {
			j.fail(history.RecordCall(j.StateDir, j.in.Session, j.callRecord(call)))
		}
	}
}

func (j *turnJournal) callRecord(call detect.Event) history.Call {
	const shown, masked = 160, 4000 // A secret that the first cut splits lies far beyond the second.
	input := redact.Clean(text.Clip(call.QuotableInput(), masked), j.Config.Secrets()...)
	record := history.Call{
		Time: j.now, Turn: j.tally.Began, Number: j.tally.Steps, Subagent: j.in.Subagent,
		Tool: call.Tool, Failed: call.Result == detect.Failed, Text: text.Clip(text.Line(input), shown),
		Passed: call.Result == detect.Succeeded && !call.Background,
	}
	if call.Tool != detect.Edit && call.Tool != detect.Wait { // Theirs repeat when all is well.
		record.Output = crc32.ChecksumIEEE([]byte(call.Output))
	}
	return record
}

// endTurn closes the tally.
func (j *turnJournal) endTurn() { j.closeTally(time.Time{}) }

// endUnseenTurn closes the tally of a turn whose end fired no hook, as of its last sign of life.
func (j *turnJournal) endUnseenTurn(lastSign time.Time) {
	if lastSign.Before(j.tally.Began) {
		lastSign = j.tally.Began
	}
	j.closeTally(lastSign)
}

func (j *turnJournal) closeTally(until time.Time) {
	const bytesPerToken = 4
	t := *j.tally
	if t.Began.IsZero() || j.off {
		return
	}
	effort := history.Effort{
		Steps: t.Steps, Failed: t.Failed, Words: len(strings.Fields(j.in.LastWords)), Tokens: t.Context / bytesPerToken,
	}
	j.record(history.Entry{
		Detector: history.Work, Action: history.Ended, Until: until, Effort: effort, Evidence: j.in.Failure,
	})
	*j.tally = tally{Context: t.Context + len(j.in.LastWords)}
}

// recordFinding keeps every action, in every mode, so that shadow mode can be judged before it is left.
func (j *turnJournal) recordFinding(f watch.Finding) {
	if f.Action == detect.Stay {
		return
	}
	e := history.Entry{Detector: f.Topic, Action: f.Action, Evidence: f.Verdict.Evidence}
	isAlarm := f.Action == detect.Hint || f.Action == detect.Block
	if edited := j.outcome().Files; isAlarm && !f.OnFinishedWork && len(edited) > 0 {
		e.File = edited[0]
	}
	j.record(e)
}

func (j *turnJournal) record(e history.Entry) {
	e.Session, e.Subagent = j.in.Session, j.in.Subagent
	e.Mode = j.Config.Mode
	if e.Turn.IsZero() {
		e.Turn = j.tally.Began
	}
	e.Repo, _ = gitdir.Describe(j.in.Dir)
	e.Root = history.RepoAt(e.Repo, cmp.Or(gitdir.Root(j.in.Dir), j.in.Dir)).Root
	e.Evidence = text.Clip(j.mask(e.Evidence), 1000)
	j.fail(history.Record(j.StateDir, e))
}
