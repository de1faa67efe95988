package transcript

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"beckon/cards"
)

// Read calls visit for each entry in order, until it returns an error. It holds one row and one reply of the model at a time.
func (s Session) Read(ctx context.Context, visit func(Entry) error) (Skipped, error) {
	c, err := clientNamed(s.Client)
	if err != nil {
		return Skipped{}, err
	}
	out := &stream{ctx: ctx, visit: visit, subagent: s.Subagent, now: s.Changed}
	err = c.read(s, out)
	return out.skipped, cmp.Or(out.err, err)
}

// A stream takes what a client's reader makes of its rows.
type stream struct {
	ctx      context.Context
	visit    func(Entry) error
	subagent string
	// ignores, if set, picks out rows that are not worth decoding.
	ignores func(row []byte) bool
	// now stands in for the time of an entry that has none.
	now     time.Time
	skipped Skipped
	err     error
}

func (s *stream) emit(e Entry) {
	if e.Subagent == "" {
		e.Subagent = s.subagent
	}
	switch { // A subagent's user is its parent.
	case e.Subagent == "":
	case e.Kind == Prompt || e.Kind == Aside:
		e.Kind = Task
	case e.Kind == Plan || e.Kind == Answer:
		return
	}
	if e.Time.IsZero() {
		e.Time = s.now
	}
	if s.now = e.Time; s.open() {
		s.err = s.visit(e)
	}
}

// open reports whether more entries are wanted.
func (s *stream) open() bool {
	if s.err == nil {
		s.err = s.ctx.Err()
	}
	return s.err == nil
}

// typed emits a user's message, unless it is beckon's own: in some clients, mail and hints at a stop can come only that way.
func (s *stream) typed(kind Kind, at time.Time, words string) {
	if words = strings.TrimSpace(words); words != "" && !strings.HasPrefix(words, "[beckon]") {
		s.emit(Entry{Kind: kind, Time: at, Text: words})
	}
}

// answer emits the owner's choice among a question's options, or their own words.
func (s *stream) answer(at time.Time, q question, answer string) {
	e := Entry{Kind: Answer, Time: at, Question: q.Question, Text: answer}
	for _, o := range q.Options {
		e.Options = append(e.Options, cards.Option{Label: o.Label, Consequence: o.Description})
	}
	if answer != "" {
		s.emit(e)
	}
}

// A question has the same form in every client's dialog.
type question struct {
	ID, Question string
	Options      []struct{ Label, Description string }
}

func hasAnyPrefix(s string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(s, prefix) })
}

// without removes each element with one of these tags, which a client has put among the owner's words.
func without(s string, tags ...string) string {
	for _, tag := range tags {
		var kept strings.Builder
		for s != "" {
			before, rest, _ := strings.Cut(s, "<"+tag+">")
			kept.WriteString(before)
			_, s, _ = strings.Cut(rest, "</"+tag+">")
		}
		s = kept.String()
	}
	return strings.TrimSpace(s)
}
