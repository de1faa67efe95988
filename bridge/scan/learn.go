package scan

import (
	"cmp"

	"beckon/bridge/transcript"
	"beckon/detect/memory"
	"beckon/detect/orient"
	"beckon/internal/gitdir"
)

// A learner turns one session into the records that its hooks would have made, so the store takes each only once.
type learner struct {
	store   *memory.Store
	session transcript.Session
	root    string

	request  string
	bearings orient.Detector

	pending []memory.Record
	added   int
	err     error
}

func newLearner(store *memory.Store, s transcript.Session) *learner {
	return &learner{store: store, session: s, root: rootOf(s)}
}

// rootOf returns the top of the session's own work tree, from which its files are named.
func rootOf(s transcript.Session) string {
	if s.Dir == "" {
		return ""
	}
	return cmp.Or(gitdir.Root(s.Dir), s.Dir)
}

func (l *learner) take(e transcript.Entry) error {
	const batch = 200
	if e.Subagent != "" {
		return nil
	}
	records := ownersWord(e)
	switch world := (orient.World{Now: e.Time, Root: l.root, Dir: l.session.Dir}); e.Kind {
	case transcript.Prompt:
		l.request = e.Text
		l.bearings.Prompt(world, e.Text)
	case transcript.Calls:
		l.bearings.Observe(world, e.Calls...)
	case transcript.Stop:
		turn := l.bearings.Outcome()
		records = append(records, memory.FromTurn(l.request, e.Text, turn.Files, turn.Failing != ""))
	}
	for _, r := range records {
		r.Ref, r.Session, r.Time = "session "+l.session.ID, l.session.ID, e.Time
		l.pending = append(l.pending, r)
	}
	if len(l.pending) < batch {
		return nil
	}
	return l.flush()
}

// ownersWord returns the decisions that an entry holds.
func ownersWord(e transcript.Entry) []memory.Record {
	switch e.Kind {
	case transcript.Prompt, transcript.Aside:
		return memory.FromPrompt(e.Text)
	case transcript.Plan:
		return []memory.Record{memory.FromPlan(e.Text)}
	case transcript.Answer:
		return []memory.Record{{Source: memory.Prompt, Intent: e.Question, Decision: e.Text, Rejected: e.Rejected}}
	}
	return nil
}

// flush stores what is pending, and returns the first error that storing has met.
func (l *learner) flush() error {
	if l.err == nil {
		var added []memory.Record
		added, l.err = l.store.Add(l.pending...)
		l.added, l.pending = l.added+len(added), nil
	}
	return l.err
}
