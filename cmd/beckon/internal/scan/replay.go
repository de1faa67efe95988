package scan

import (
	"context"
	"strings"
	"time"

	"beckon/bridge/agent/transcript"
	"beckon/detect"
	"beckon/internal/sys/redact"
	"beckon/internal/sys/text"
)

// Moment is an entry of a session with what beckon made of it. Its text is masked, cut short and safe to print.
type Moment struct {
	Kind     transcript.Kind `json:"kind"`
	Time     time.Time       `json:"time"`
	Subagent string          `json:"subagent,omitempty"`
	Question string          `json:"question,omitempty"`
	Text     string          `json:"text,omitempty"`
	// Dialog and Seconds describe a long wait.
	Dialog  transcript.Dialog `json:"dialog,omitempty"`
	Seconds int               `json:"seconds,omitempty"`
	// Steps are the calls that the model made together.
	Steps   []ShownCall `json:"steps,omitempty"`
	Signals []Signal    `json:"signals,omitempty"`
}

// ShownCall is one call. They are numbered from 1.
type ShownCall struct {
	Number int         `json:"step"`
	Tool   detect.Tool `json:"tool"`
	// Input is the file, if there is one, and else the command or the arguments.
	Input  string `json:"input"`
	Output string `json:"output"`
	Failed bool   `json:"failed"`
}

// Totals sums up one session or many.
type Totals struct {
	Steps  int               `json:"steps"`
	Tokens transcript.Tokens `json:"tokens"`
	Hints  int               `json:"hints"`
	Cards  int               `json:"cards"`
	// Refusals are the guard's.
	Refusals int                `json:"refusals"`
	Skipped  transcript.Skipped `json:"skipped"`
}

func (t *Totals) add(more Totals) {
	t.Steps += more.Steps
	t.Hints += more.Hints
	t.Cards += more.Cards
	t.Refusals += more.Refusals
	t.Tokens.Add(more.Tokens)
	t.Skipped.Add(more.Skipped)
}

// Scanner runs the detectors over recorded sessions. It writes nothing.
type Scanner struct {
	// Secrets are masked, along with the common kinds.
	Secrets []string
}

// Replay calls show for each moment of a session, in order, until it returns an error.
func (s Scanner) Replay(ctx context.Context, session transcript.Session, show func(Moment) error) (Totals, error) {
	reports := s.newReporter(ctx, session)
	return s.play(ctx, session, reports, func(e transcript.Entry, signals []Signal, soFar Totals) error {
		isShortWait := e.Kind == transcript.Wait && e.Waited <= LongWait
		if e.Kind == transcript.Usage || isShortWait || e.Kind == transcript.Unrun && len(signals) == 0 {
			return nil
		}
		if e.Kind == transcript.Unrun {
			e.Text = strings.Join(e.Unrun, "; ")
		}
		m := Moment{
			Kind: e.Kind, Time: e.Time, Signals: signals,
			Subagent: s.safe(e.Subagent), Question: s.safe(e.Question), Text: s.safe(e.Text),
			Dialog: e.Dialog, Seconds: int(e.Waited.Seconds()),
		}
		for i, call := range e.Calls {
			input := call.QuotableInput()
			if call.Path != "" {
				input = strings.TrimPrefix(input, session.Dir+"/")
			}
			m.Steps = append(m.Steps, ShownCall{
				Number: soFar.Steps - len(e.Calls) + i + 1, Tool: call.Tool, Failed: call.Result == detect.Failed,
				Input: s.safe(input), Output: s.safe(call.QuotableOutput()),
			})
		}
		return show(m)
	})
}

// A listener takes an entry, its signals, and the totals up to and including it.
type listener func(e transcript.Entry, signals []Signal, soFar Totals) error

// play makes each turn's report too, unless reports is nil.
func (s Scanner) play(
	ctx context.Context, session transcript.Session, reports *reporter, listen listener,
) (totals Totals, err error) {
	w, g := newWatcher(session), newGuardian(session)
	skipped, err := session.Read(ctx, func(e transcript.Entry) error {
		totals.add(Totals{Steps: len(e.Calls), Tokens: e.Tokens})
		var signals []Signal
		entries := entriesOf(e)
		for _, f := range w.take(entries) {
			signals = append(signals, s.signalOf(f))
		}
		signals = append(signals, g.take(s, e, entries)...)
		if reports != nil {
			signals = append(signals, reports.take(e, entries)...)
		}
		for _, signal := range signals {
			switch signal.Action {
			case Hint:
				totals.Hints++
			case Refusal:
				totals.Refusals++
			case Card:
				totals.Cards++
			}
		}
		return listen(e, signals, totals)
	})
	totals.Skipped = skipped
	return totals, err
}

// Describe returns the session with what its transcript says about it made safe to print.
func (s Scanner) Describe(session transcript.Session) transcript.Session {
	session.ID, session.Subagent, session.Dir = s.safe(session.ID), s.safe(session.Subagent), s.safe(session.Dir)
	return session
}

// safe puts text from a transcript on one short line, with no secret and nothing that acts on a terminal.
func (s Scanner) safe(recorded string) string {
	// A secret that the first cut splits lies far beyond the second.
	const limit, slack = 500, 8192
	return text.Line(text.Clip(redact.Clean(text.Clip(recorded, limit+slack), s.Secrets...), limit))
}

// DescribeRefusals is a sentence to follow another, or "" if there were none.
func (t Totals) DescribeRefusals() string {
	if t.Refusals == 0 {
		return ""
	}
	return " The guard would have refused " + text.Count(t.Refusals, "command") + "."
}
