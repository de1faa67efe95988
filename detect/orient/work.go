package orient

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"beckon/detect"
	"beckon/detect/shell"
)

// work is what the agent has changed.
type work struct {
	// Began is when the turn did, in milliseconds, and names it in a trail.
	// First is the same for the session's first turn.
	First int64 `json:"first,omitempty"`
	Began int64 `json:"began,omitempty"`
	// Files are the latest that were edited, newest first. The first Fresh are of this turn.
	Files []string `json:"files,omitempty"`
	Fresh int      `json:"fresh,omitempty"`
	// Built means that this turn edited more than docs, and Checked that it ran tests.
	Built   bool `json:"built,omitempty"`
	Checked bool `json:"checked,omitempty"`
	// Owed means that the owner asked for the tests to be run in this turn, and that nothing may have run them yet.
	Owed bool `json:"owed,omitempty"`
	// Stopped means that the agent has given its last words, and made no call since.
	Stopped bool `json:"stopped,omitempty"`
	// Unseen means that it ran something that may have edited files unseen.
	Unseen bool `json:"unseen,omitempty"`
	// Committed means that this turn tried to commit, and Refused that its last try failed.
	Committed bool `json:"committed,omitempty"`
	Refused   bool `json:"refused,omitempty"`
}

func (k *work) begin(now time.Time) {
	*k = work{Began: max(now.UnixMilli(), k.Began+1), First: k.First, Files: k.Files}
	k.First = cmp.Or(k.First, k.Began)
}

func (k *work) turnFiles() []string { return slices.Clone(k.Files[:min(k.Fresh, len(k.Files))]) }

func (k *work) observe(s step) {
	for _, e := range s.edits {
		if !isScratch(e.path) {
			k.note(e.path)
			k.Built = k.Built || !isDoc(e.path)
		}
	}
	k.Stopped = false
	k.Checked = k.Checked || s.run.name != ""
	k.Owed = k.Owed && s.Tool != detect.Wait && (s.run.result == 0 || s.diedUnnamed())
	k.Unseen = k.Unseen || s.run.result == unclear || s.Does.Any(shell.MayWrite) || len(s.gone) > 0
	if s.Git("commit") {
		k.Committed = true
		k.Refused = s.CommitRefused()
	}
}

func (k *work) note(name string) {
	const room = 500 // Bytes, with the quotes and comma of each name.
	i := slices.Index(k.Files, name)
	if i >= 0 {
		k.Files = slices.Delete(k.Files, i, i+1)
	}
	if i < 0 || i >= k.Fresh {
		k.Fresh++
	}
	k.Files = slices.Insert(k.Files, 0, name)
	for len(strings.Join(k.Files, `","`)) > room {
		k.Files = k.Files[:len(k.Files)-1]
	}
	k.Fresh = min(k.Fresh, len(k.Files))
}
