package scan

import (
	"cmp"
	"slices"
	"strings"

	"beckon/bridge/agent/transcript"
	"beckon/detect/orient"
	"beckon/detect/scope"
	"beckon/detect/shell"
	"beckon/internal/memory"
	"beckon/internal/memory/learn"
	"beckon/internal/sys/gitdir"
)

// A learner turns one session into the records that its hooks would have made, so the store takes each only once.
type learner struct {
	store   *memory.Store
	session transcript.Session
	root    string

	// request is the task as the scope check follows it, so "carry on" keeps the earlier prompt.
	request   []string
	lastWords string
	// worked means that there has been a call since the last stop.
	worked   bool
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
		l.request, l.worked = scope.Follow(l.request, l.lastWords, e.Text), false
		l.bearings.Prompt(world, e.Text)
	case transcript.Calls:
		l.worked = true
		l.bearings.Observe(world, shell.DescribeAll(e.Calls...)...)
	case transcript.Answer:
		if l.cameByCard(e) {
			return nil
		}
	case transcript.Stop:
		if turn := l.bearings.Outcome(); l.worked {
			records = append(records, memory.FromTurn(l.task(), e.Text, turn.Files, turn.Failing != ""))
		}
		l.lastWords, l.worked = e.Text, false
	}
	for _, r := range records {
		if e.Kind == transcript.Prompt || e.Kind == transcript.Aside {
			r.During += "\n" + l.task()
		}
		r.Ref, r.Session, r.Time = "session "+l.session.ID, l.session.ID, e.Time
		l.pending = append(l.pending, r)
	}
	if len(l.pending) < batch {
		return nil
	}
	return l.flush()
}

// task returns the prompt that set the task in hand.
func (l *learner) task() string { return strings.Join(l.request[:min(len(l.request), 1)], "") }

// cameByCard reports whether an answer was given in the DM, which the transcript cannot tell from one given at the desk.
func (l *learner) cameByCard(answer transcript.Entry) bool {
	hits, _ := l.store.Search(memory.Query{Text: answer.Question, Sources: []memory.Source{memory.Card}}) // A fault shows when it stores.
	return slices.ContainsFunc(hits, func(h memory.Hit) bool { return h.Intent == answer.Question && h.Decision == answer.Text })
}

// ownersWord returns the decisions that an entry holds.
func ownersWord(e transcript.Entry) []memory.Record {
	switch e.Kind {
	case transcript.Prompt, transcript.Aside:
		return memory.FromPrompt(e.Text)
	case transcript.Plan:
		return []memory.Record{memory.FromPlan(e.Text)}
	case transcript.Answer:
		choice := learn.Choice(e.Question, e.Options, e.Text)
		choice.Source = memory.Prompt
		return []memory.Record{choice}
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
