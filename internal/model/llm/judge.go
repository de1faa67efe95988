package llm

import (
	"context"
	"fmt"

	"beckon/detect"
)

// JudgedCall is what the judge sees of a tool call. It never sees the output.
type JudgedCall struct {
	Tool   detect.Tool `json:"tool"`
	Text   string      `json:"text"`
	Failed bool        `json:"failed,omitempty"`
	// Repeat means that an earlier one of these steps had the same output.
	Repeat bool `json:"same_output_as_before,omitempty"`
}

// Odds are probabilities. Numbers are all that is taken from the judge, so it has no way to put words to an agent.
type Odds struct {
	Stalled  float64 `json:"stalled"`
	Drifting float64 `json:"drifting"`
	Done     float64 `json:"done"`
}

// Judge weighs an agent's latest steps, oldest first, against its request.
func (m *Model) Judge(ctx context.Context, request string, steps []JudgedCall) (Odds, error) {
	const instruction = `You watch a coding agent. You are given its task and its latest steps, oldest first, ` +
		`without their output. ` +
		`Reply with one JSON object of three probabilities from 0 to 1: ` +
		`{"stalled": it keeps trying without getting closer, ` +
		`"drifting": it is working on something that the task does not need, ` +
		`"done": the task is finished and it is carrying on regardless}. ` +
		`Reading code, and edits followed by tests whose results change, are normal work.`
	type digest struct {
		Task  string       `json:"task"`
		Steps []JudgedCall `json:"steps"`
	}
	d := digest{Task: m.mask(request)}
	for _, s := range steps {
		s.Text = m.mask(s.Text)
		d.Steps = append(d.Steps, s)
	}
	odds, err := askFor[Odds](ctx, m, task{instruction: instruction}, d)
	lowest, highest := min(odds.Stalled, odds.Drifting, odds.Done), max(odds.Stalled, odds.Drifting, odds.Done)
	if err == nil && (lowest < 0 || highest > 1) {
		err = fmt.Errorf("%w: those are no probabilities", ErrUnfit)
	}
	if err != nil {
		return Odds{}, err
	}
	return odds, nil
}
