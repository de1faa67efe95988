package recall

import (
	"strings"
	"testing"
	"time"

	"beckon/internal/memory"
	"beckon/internal/test/testkit"
)

// shop is a memory in which each record's ref says what it is.
func shop(t *testing.T) *memory.Store {
	const question, file = "Which database for sessions?", "store/session.go"
	store := newStore(t)
	for day, r := range []memory.Record{
		{Ref: "old-card", Source: memory.Card, Intent: question, Decision: "Redis", Rejected: []string{"SQLite"}},
		{Ref: "redis-fix", Source: memory.Commit, Decision: "Fix lost sessions when Redis restarts",
			Files: []string{file}},
		{Ref: "card", Source: memory.Card, Intent: question, Decision: "SQLite: one file",
			Rationale: "we run one host", Rejected: []string{"Redis"}},
		{Ref: "move", Source: memory.Commit, Decision: "Move sessions to SQLite",
			Rationale: "In openSessionDB, because it is simpler.", Files: []string{file}},
		{Ref: "failure", Source: memory.Turn, Decision: "SQLite locks up with two writers of sessions", Failed: true,
			Files: []string{file}},
		{Ref: "rule", Source: memory.Prompt, Decision: "never touch migrations/"},
		{Ref: "theme", Source: memory.Commit, Decision: "Add a dark theme", Files: []string{"web/theme.css"}},
	} {
		r.Time = time.Date(2024, 1, 1+day, 0, 0, 0, 0, time.UTC)
		_, err := store.Add(r)
		testkit.Check(t, err)
	}
	return store
}

// outline gives each section's title and refs, a line each.
func outline(a Answer) string {
	var out strings.Builder
	for _, s := range a.Sections {
		out.WriteString(s.Title)
		for _, item := range s.Items {
			out.WriteString(" " + item.Ref)
		}
		out.WriteString("\n")
	}
	return a.Summary + "\n" + out.String()
}

func TestAnswers(t *testing.T) {
	store := shop(t)
	brief := func(s *memory.Store, q memory.Query) (Answer, error) { return Brief(s, q.Text) }
	for _, c := range []struct {
		ask      func(*memory.Store, memory.Query) (Answer, error)
		question string
		want     []string
	}{
		{Recall, "sessions database", []string{"best first: card "}},
		{Recall, "store/session.go", []string{"best first: failure move redis-fix\n"}},
		{Recall, "db/migrations/1.sql", []string{"best first: rule\n"}},
		{brief, "", []string{"Decisions in force: rule card\n", "What did not work: failure\n",
			"Lately: theme move redis-fix\n"}},
		{brief, "web", []string{"Decisions that name no file: card\nLately: theme\n"}},
		{Trace, "why are sessions in SQLite?", []string{"oldest first: old-card ", " card move failure\n"}},
		{Trace, "store/session.go", []string{"oldest first: redis-fix move failure\n"}},
		{Challenge, "was SQLite the right call?",
			[]string{"in force", "The choice: card\nFor: card move old-card\nAgainst: failure\n"}},
		{Challenge, "was sqlite the right call?",
			[]string{"in force", "The choice: card\nFor: card move old-card\nAgainst: failure\n"}},
		{Challenge, "was Redis a mistake?", []string{"superseded", "The choice: old-card\n",
			"Against: card redis-fix\n"}},
		{Challenge, "was using Kafka the right call?", []string{"nothing on that"}},
		{Explore, "should we move sessions to Redis?",
			[]string{"Ruled out by the owner: card\n", "given up: old-card"}},
		{Explore, "squash the files in migrations/", []string{"Ruled out by the owner: rule\n"}},
		{Explore, "add a light theme", []string{"No decision", "Work to build on: theme\n"}},
	} {
		t.Run(c.question, func(t *testing.T) {
			answer, err := c.ask(store, Query(store, store.Root(), c.question))
			testkit.Check(t, err)
			testkit.Contains(t, outline(answer), c.want...)
		})
	}
}
