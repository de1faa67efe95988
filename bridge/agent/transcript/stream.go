package transcript

import (
	"context"
	"slices"
	"strings"
	"time"

	"beckon/cards"
)

// Read calls visit for each entry in order, until it returns an error. It holds one row and one reply of the model
// at a time.
func (s Session) Read(ctx context.Context, visit func(Entry) error) (Skipped, error) {
	out := &Stream{ctx: ctx, visit: visit, Subagent: s.Subagent, now: s.Changed}
	err := s.format.Read(s, out)
	if out.err != nil {
		return out.Skipped, out.err
	}
	return out.Skipped, err
}

// A Stream takes what a client's reader makes of its rows.
type Stream struct {
	ctx   context.Context
	visit func(Entry) error
	// Subagent is whose entries these are, unless they say.
	Subagent string
	Skipped  Skipped
	// now stands in for the time of an entry that has none.
	now time.Time
	err error
}

// Emit passes on one entry.
func (s *Stream) Emit(e Entry) {
	if e.Subagent == "" {
		e.Subagent = s.Subagent
	}
	switch { // A subagent's user is its parent.
	case e.Subagent == "":
	case e.Kind == Prompt || e.Kind == Aside:
		e.Kind = Task
	case e.Kind == Plan || e.Kind == Answer || e.Kind == Wait:
		return
	}
	if e.Time.IsZero() {
		e.Time = s.now
	}
	s.now = e.Time
	if s.Open() {
		s.err = s.visit(e)
	}
}

// Err is why no more entries are wanted.
func (s *Stream) Err() error { return s.err }

// Open reports whether more entries are wanted.
func (s *Stream) Open() bool {
	if s.err == nil {
		s.err = s.ctx.Err()
	}
	return s.err == nil
}

// Typed emits a user's message, unless it is beckon's own: in some clients, mail and hints at a stop can come only
// that way.
func (s *Stream) Typed(kind Kind, at time.Time, words string) {
	words = strings.TrimSpace(words)
	if words != "" && !strings.HasPrefix(words, "[beckon]") {
		s.Emit(Entry{Kind: kind, Time: at, Text: words})
	}
}

// Unrun emits the commands of shell calls that did not run, or did not finish.
func (s *Stream) Unrun(at time.Time, subagent string, commands ...string) {
	commands = slices.DeleteFunc(commands, func(command string) bool { return command == "" })
	if len(commands) > 0 {
		s.Emit(Entry{Kind: Unrun, Time: at, Subagent: subagent, Unrun: commands})
	}
}

// Answer emits the owner's choice among a question's options, or their own words.
func (s *Stream) Answer(at time.Time, q Question, answer string) {
	e := Entry{Kind: Answer, Time: at, Question: q.Question, Text: answer}
	for _, o := range q.Options {
		e.Options = append(e.Options, cards.Option{Label: o.Label, Consequence: o.Description})
	}
	if answer != "" {
		s.Emit(e)
	}
}

// Waited emits the time for which a dialog stood open, if both of its ends are recorded.
func (s *Stream) Waited(dialog Dialog, from, until time.Time) {
	if !from.IsZero() && !until.IsZero() {
		s.Emit(Entry{Kind: Wait, Time: until, Dialog: dialog, Waited: max(0, until.Sub(from))})
	}
}

// A Question has the same form in every client's dialog.
type Question struct {
	ID, Question string
	Options      []struct{ Label, Description string }
}

// HasAnyPrefix reports whether s begins with one of the prefixes.
func HasAnyPrefix(s string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(s, prefix) })
}

// Without removes each element with one of these tags, which a client has put among the owner's words.
func Without(s string, tags ...string) string {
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
