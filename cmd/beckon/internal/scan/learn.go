package scan

import (
	"slices"

	"beckon/bridge/agent/transcript"
	"beckon/detect/monitor"
	"beckon/detect/scope"
	"beckon/detect/watch"
	"beckon/internal/memory"
	"beckon/internal/memory/learn"
)

// A learner turns one session into the records that its hooks would have made, so the store takes each only once.
type learner struct {
	store   *memory.Store
	session string
	world   monitor.World
	monitor monitor.Monitor

	// request is the task as the scope check follows it, so "carry on" keeps the earlier prompt.
	request   []string
	lastWords string
	// worked means that there has been a call since the last stop.
	worked bool

	pending []memory.Record
	added   int
	err     error
}

func newLearner(store *memory.Store, s transcript.Session) *learner {
	return &learner{store: store, session: s.ID, world: worldOf(s)}
}

func (l *learner) take(recorded transcript.Entry) error {
	const batch = 200
	if recorded.Subagent != "" {
		return nil
	}
	for _, e := range entriesOf(recorded) {
		l.monitor.Observe(l.world, e) // Only the turn's outcome is wanted.
		for _, r := range l.recordsOf(e) {
			r.Ref, r.Session, r.Time = "session "+l.session, l.session, e.Time
			l.pending = append(l.pending, r)
		}
	}
	if len(l.pending) < batch {
		return nil
	}
	return l.flush()
}

func (l *learner) recordsOf(e watch.Entry) (records []memory.Record) {
	switch e.Kind {
	case watch.Prompt:
		l.request = scope.Follow(l.request, l.lastWords, e.Text)
		l.worked = false
	case watch.Calls:
		l.worked = true
	case watch.Answer:
		if l.cameByCard(e) {
			return nil
		}
	case watch.Stop:
		if l.worked {
			outcome := l.monitor.Outcome()
			records = append(records, memory.FromTurn(l.task(), e.Text, outcome.Files, outcome.Failing != ""))
		}
		l.lastWords, l.worked = e.Text, false
	}
	return append(records, learn.DecisionsOf(e, l.task)...)
}

// task returns the prompt that set the task in hand.
func (l *learner) task() string {
	if len(l.request) == 0 {
		return ""
	}
	return l.request[0]
}

// cameByCard reports whether an answer was given in the DM, which a transcript cannot tell from one given at the desk.
func (l *learner) cameByCard(answer watch.Entry) bool {
	query := memory.Query{Text: answer.Question, Sources: []memory.Source{memory.Card}}
	hits, _ := l.store.Search(query) // A fault shows when it stores.
	return slices.ContainsFunc(hits, func(h memory.Hit) bool {
		return h.Intent == answer.Question && h.Decision == answer.Text
	})
}

// flush stores what is pending, and returns the first error that storing has met.
func (l *learner) flush() error {
	if l.err != nil {
		return l.err
	}
	var added []memory.Record
	added, l.err = l.store.Add(l.pending...)
	l.added += len(added)
	l.pending = nil
	return l.err
}
