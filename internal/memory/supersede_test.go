package memory_test

import (
	"strings"
	"testing"

	"beckon/detect/prose"
	"beckon/internal/memory"
	"beckon/internal/test/testkit"
)

// said reads "question? chosen | rejected | rejected" as a card, and anything else as a note.
func said(text string) memory.Record {
	question, labels, isCard := strings.Cut(text, "? ")
	if !isCard {
		return memory.FromNote(text)
	}
	options := strings.Split(labels, " | ")
	return memory.Record{Source: memory.Card, Ref: text, Intent: question + "?", Decision: options[0],
		Rejected: options[1:]}
}

func TestSuperseding(t *testing.T) {
	const aboutTheWork prose.Marks = "Drop the|How should I proceed" // These answers are only recalled.
	for _, c := range []struct {
		earlier, later string
		replaced       bool
	}{
		{"use pnpm, not npm", "use npm, not pnpm", true},
		{"use pnpm, not npm", "use yarn instead of pnpm", true},
		{"use Postgres", "don't use Postgres anymore", true},
		{"never touch migrations/", "you can edit migrations/ now", true},
		{"use tabs for indentation", "use spaces for indentation", true},
		{"we keep amounts in cents", "store amounts as decimals", true},
		{"the request timeout is 30 seconds", "the request timeout is 60 seconds", true},
		{"Which database for sessions? SQLite: one file | Redis", "Which database for sessions? Postgres | MySQL",
			true},
		{"Which database for sessions? SQLite | Redis",
			"Which database should the session store use? Redis | SQLite", true},
		{"Which database for sessions? SQLite | Redis", "use Redis for sessions", true},
		{"Which package manager? npm | pnpm", "use pnpm, not npm", true},
		{"Drop the legacy table? No | Yes", "Drop the legacy table? Yes | No", true},

		{"use pnpm, not npm", "use npm in legacy/, not pnpm", false},
		{"use pnpm, not npm", "never publish to npm", false},
		{"never touch migrations/", "never touch vendor/", false},
		{"never touch migrations/", "always run migrations before tests", false},
		{"never edit migration 001", "never edit migration 002", false},
		{"use pytest for tests", "use fixtures for tests", false},
		{"we keep amounts in cents", "we keep dates in UTC", false},
		{"use Redis for sessions", "use Redis for queues", false},
		{"don't use moment", "don't use lodash", false},
		{"Which database for sessions? SQLite | Postgres", "Which database for analytics? Postgres | SQLite", false},
		{"Which database? SQLite | Postgres", "Which database for analytics? Postgres | SQLite", false},
		{"Drop the legacy table? No | Yes", "Drop the orders table? Yes | No", false},
		{"How should I proceed? Mock the clock | Wait", "How should I proceed? Pin the linter | Upgrade", false},
	} {
		earlier, later := on(1, said(c.earlier)), on(2, said(c.later))
		var want []string
		if !aboutTheWork.In(c.later) {
			want = append(want, later.Decision)
		}
		if !c.replaced && !aboutTheWork.In(c.earlier) {
			want = append(want, earlier.Decision)
		}
		for _, arrival := range [][]memory.Record{{earlier, later}, {later, earlier}} {
			s := newStore(t)
			add(t, s, arrival...)
			wantInForce(t, s, want...)
			stored, err := s.Recent(earlier.Source, 2)
			testkit.Check(t, err)
			if replaced := stored[len(stored)-1].SupersededBy != ""; replaced != c.replaced {
				t.Errorf("%q, then %q: want replaced to be %v", c.earlier, c.later, c.replaced)
			}
			stored, err = s.Recent(later.Source, 1)
			if err != nil || stored[0].SupersededBy != "" {
				t.Errorf("%q does not stand: %+v, %v", c.later, stored, err)
			}
		}
	}
}

func TestOnlyTheOwnerSupersedes(t *testing.T) {
	s := newStore(t)
	add(t, s, on(1, said("use pnpm, not npm")), on(2, commit("use npm, not pnpm")),
		on(3, memory.FromTurn("", "use npm, not pnpm", []string{"a"}, false)))
	wantInForce(t, s, "use pnpm, not npm")
}

func TestOwnerComesBackToADecision(t *testing.T) {
	first, second := said("use pnpm, not npm"), said("use npm, not pnpm")
	for _, arrival := range [][]memory.Record{{on(1, first), on(2, second), on(3, first)},
		{on(1, first), on(3, first), on(2, second)}} {
		s := newStore(t)
		for range 2 {
			add(t, s, arrival...)
			wantInForce(t, s, first.Decision)
		}
	}
}
