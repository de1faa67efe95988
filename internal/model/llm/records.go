package llm

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"beckon/internal/memory"
	"beckon/internal/sys/redact"
	"beckon/internal/sys/text"
)

// shown is what the model sees of a record. No record holds a tool's output.
type shown struct {
	ID         string        `json:"id"`
	Source     memory.Source `json:"source"`
	ByOwner    bool          `json:"decided_by_owner,omitempty"`
	Date       string        `json:"date"`
	Text       string        `json:"text"`
	Rejected   []string      `json:"rejected,omitempty"`
	Files      []string      `json:"files,omitempty"`
	Failed     bool          `json:"failed,omitempty"`
	Superseded bool          `json:"superseded,omitempty"`
}

// show masks again, since a token may have been added to the config after the record was stored.
func (m *Model) show(records ...memory.Record) (list []shown) {
	const longest, mostNames = 2500, 10
	names := func(all []string) (some []string) {
		for _, name := range all[:min(len(all), mostNames)] {
			some = append(some, m.mask(name))
		}
		return some
	}
	for _, r := range records {
		list = append(list, shown{
			ID: r.ID, Source: r.Source, ByOwner: r.Source.FromOwner(), Date: r.Time.Format(time.DateOnly),
			Text: text.Clip(m.mask(r.Text()), longest), Rejected: names(r.Rejected), Files: names(r.Files),
			Failed: r.Failed, Superseded: r.SupersededBy != "",
		})
	}
	return list
}

// Summarise returns the decision that a turn holds. Its Decision is empty if the turn holds none.
func (m *Model) Summarise(ctx context.Context, turn memory.Record) (memory.Record, error) {
	const instruction = `You keep a software project's memory. You are given one turn of a coding agent: ` +
		`the request, an arrow, and the agent's account. ` +
		`Reply with one JSON object: {"intent": the aim, ` +
		`"decision": the choice that was made or the approach that failed, "rationale": why, ` +
		`"rejected": [options that were turned down], ` +
		`"questions": [up to five questions that someone might later ask and that this answers]}. ` +
		`Use one sentence for each, and only what the account says. ` +
		`If nothing is worth remembering, leave "decision" empty.`
	type summary struct {
		Intent, Decision, Rationale string
		Rejected, Questions         []string
	}
	s, err := askFor[summary](ctx, m, task{instruction: instruction}, m.show(turn)[0])
	return memory.Record{
		Source: memory.Summary, Ref: turn.Ref, Session: turn.Session, Time: turn.Time, Head: turn.Head,
		Files: turn.Files, Failed: turn.Failed,
		Intent: s.Intent, Decision: s.Decision, Rationale: s.Rationale, Rejected: s.Rejected, Questions: s.Questions,
	}, err
}

// Checkpoint says where the work stands after some turns, which are given oldest first.
func (m *Model) Checkpoint(ctx context.Context, turns []memory.Record) (memory.Record, error) {
	const instruction = `You keep a software project's memory. ` +
		`You are given a coding agent's recent turns, oldest first. ` +
		`Reply with one JSON object: {"task": what the work is for, in a sentence, ` +
		`"state": what is done, what failed and what is left, in at most four sentences}. ` +
		`Use only what the turns say.`
	type checkpoint struct{ Task, State string }
	c, err := askFor[checkpoint](ctx, m, task{instruction: instruction}, m.show(turns...))
	last := turns[len(turns)-1]
	return memory.Record{
		Source:   memory.Checkpoint,
		Ref:      last.Ref,
		Session:  last.Session,
		Time:     last.Time,
		Head:     last.Head,
		Intent:   c.Task,
		Decision: c.State,
	}, err
}

// Narrate answers a question in prose that cites the records by id.
// An answer that cites none, or any other, is ErrUnfit.
func (m *Model) Narrate(ctx context.Context, question string, records []memory.Record) (string, error) {
	const instruction = `Answer the question from the records of a software project's memory, and from nothing else, ` +
		`in at most six plain sentences. ` +
		`After each claim put the id of its record in square brackets, one id to a pair, ` +
		`and use square brackets for nothing else. ` +
		`The owner's decisions outrank other records, and a superseded one no longer holds. ` +
		`Say so if the records do not answer the question.`
	type input struct {
		Question string  `json:"question"`
		Records  []shown `json:"records"`
	}
	reply, err := ask(ctx, m, task{instruction: instruction}, input{m.mask(question), m.show(records...)})
	if err != nil {
		return "", err
	}
	if err := checkCitations(reply, records); err != nil {
		return "", err
	}
	return m.mask(reply), nil
}

func checkCitations(reply string, records []memory.Record) error {
	cited := regexp.MustCompile(`\[([^\]]+)\]`).FindAllStringSubmatch(strings.ReplaceAll(reply, redact.Masked, ""), -1)
	if len(cited) == 0 {
		return fmt.Errorf("%w: it cites no record", ErrUnfit)
	}
	for _, citation := range cited {
		for _, id := range regexp.MustCompile(`[^\s,;]+`).FindAllString(citation[1], -1) {
			if !slices.ContainsFunc(records, func(r memory.Record) bool { return r.ID == id }) {
				return fmt.Errorf("%w: it cites a record that it was not given", ErrUnfit)
			}
		}
	}
	return nil
}
