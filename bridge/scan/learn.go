package scan

import (
	"cmp"
	"path/filepath"
	"slices"

	"beckon/bridge/transcript"
	"beckon/detect"
	"beckon/detect/memory"
	"beckon/internal/gitdir"
)

// A learner turns one session into the records that its hooks would have made, so the store takes each only once.
type learner struct {
	store   *memory.Store
	session transcript.Session
	root    string

	request string
	// files are those edited since the last stop, and failed means that the latest call was a command that failed.
	files  []string
	failed bool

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
	switch e.Kind {
	case transcript.Prompt:
		l.request, l.files, l.failed = e.Text, nil, false
	case transcript.Calls:
		for _, call := range e.Calls {
			l.note(call)
		}
	case transcript.Abort:
		l.failed = false // The call was cut short, which says nothing of the approach.
	case transcript.Stop:
		records = append(records, memory.FromTurn(l.request, e.Text, l.files, l.failed))
		l.files, l.failed = nil, false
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

func (l *learner) note(call detect.Event) {
	const maxFiles = 100
	l.failed = call.Tool == detect.Shell && call.Result == detect.Failed
	if call.Tool != detect.Edit || call.Result == detect.Failed || call.Path == "" || len(l.files) == maxFiles {
		return
	}
	if !filepath.IsAbs(call.Path) {
		call.Path = filepath.Join(l.session.Dir, call.Path)
	}
	name, err := filepath.Rel(l.root, call.Path)
	if err == nil && filepath.IsLocal(name) && !slices.Contains(l.files, filepath.ToSlash(name)) {
		l.files = append(l.files, filepath.ToSlash(name))
	}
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
