package report

import (
	"path"
	"slices"
	"strings"

	"beckon/detect/files"
	"beckon/detect/shell"
	"beckon/internal/sys/lex"
	"beckon/internal/sys/text"
)

// A run is one of the turn's checks.
type run struct {
	Deed
	check shell.Check
	reach reach
	// at is its index among the deeds. stale means that an edit came after it, and doubted that one may have.
	at             int
	stale, doubted bool
}

// runs leaves out those that saw other code than the turn's.
func (t Turn) runs() (runs []run) {
	const most = 300 // Each is compared with each.
	lastEdit, isAside := t.lastEdit(), setAside(t.Deeds)
	lastRewrite := last(t.Deeds, Rewrote)
	for i, d := range t.Deeds {
		if d.Kind != Checked || isAside[i] {
			continue
		}
		r := run{Deed: d, at: i, stale: i < lastEdit, doubted: t.Tree == nil && i < lastRewrite}
		if commands := shell.Parse(d.Text).Commands; len(commands) > 0 {
			r.check, _ = commands[0].Check()
		}
		r.reach = reachOf(r.check, d.Env)
		runs = append(runs, r)
	}
	return runs[max(0, len(runs)-most):]
}

// setAside marks the deeds between a stash and its pop, or a switch of branch and the next, if nothing was made there.
// That is how agents see whether a check failed before.
func setAside(deeds []Deed) []bool {
	isAside := make([]bool, len(deeds))
	stashed, switched, hasWorked := -1, -1, false
	mark := func(from, to int) {
		for i := from; from >= 0 && i < to; i++ {
			isAside[i] = true
		}
	}
	for i, d := range deeds {
		switch {
		case d.Kind == Stashed:
			stashed = i
		case d.Kind == Unstashed:
			mark(stashed, i)
			stashed = -1
		case d.Kind == Switched && switched >= 0:
			mark(switched, i)
			switched = -1
		case d.Kind == Switched && hasWorked:
			switched = i
		case d.Kind == Edited, d.Kind == Rewrote, d.Kind == Committed:
			stashed, switched, hasWorked = -1, -1, true
		case d.Kind == Changed && lex.Among(d.Detail, "merge rebase cherry-pick"): // The turn's code is there now.
			switched = -1
		case d.Kind == Checked:
			hasWorked = true
		}
	}
	return isAside
}

// lastEdit returns the index of the deed, or -1. It passes over documents, and files that were made and are gone again.
func (t Turn) lastEdit() (at int) {
	at = -1
	edited, removed := editedFiles(t.Deeds), removedFiles(t.Deeds)
	for _, c := range t.treeChanges() {
		if kind := files.Of(c.Path); !kind.IsDoc() && !kind.IsGenerated() && !kind.IsScratch() {
			at = max(at, scriptThatWrote(c, t.Deeds))
			removed = append(removed, c.Path)
		}
	}
	wasEdited := map[string]bool{}
	for i, d := range t.Deeds {
		kind := files.Of(d.Text)
		switch {
		case d.Kind != Edited && d.Kind != Removed && d.Kind != Restored, kind.IsDoc():
		case d.Kind == Edited:
			wasEdited[d.Text], wasEdited[""] = true, true // A restore with no name is of all.
			if slices.Contains(edited, d.Text) {
				at = max(at, i)
			}
		case d.Kind == Restored && wasEdited[d.Text]:
			at = max(at, i)
		case d.Kind == Removed && slices.Contains(removed, d.Text) && !kind.IsScratch():
			at = max(at, i)
		}
	}
	return at
}

func (t Turn) treeChanges() []Change {
	if t.Tree == nil {
		return nil
	}
	return t.Tree.Changes
}

// scriptThatWrote goes by the file's time, and returns the deed's index. It is -1 if anything else may have written it,
// such as a formatter or git. A deed has the time of the hook that followed its call.
func scriptThatWrote(c Change, deeds []Deed) int {
	from := slices.IndexFunc(deeds, func(d Deed) bool { return !d.Time.Before(c.Modified) })
	if from < 0 || c.Modified.IsZero() {
		return -1
	}
	for i := from; i < len(deeds) && deeds[i].Time.Equal(deeds[from].Time); i++ {
		switch deeds[i].Kind {
		case Ran, Rewrote:
			return i
		case Checked:
		default:
			return -1
		}
	}
	return -1
}

func (r run) name() string {
	const longest = 70
	words := slices.Concat(r.Env, strings.Fields(r.Text))
	for i, word := range words {
		if parts := strings.Split(strings.TrimSuffix(word, "/"), "/"); len(r.Text) > longest && len(parts) > 3 {
			words[i] = "…/" + strings.Trim(strings.Join(parts[len(parts)-2:], "/"), "'")
		}
	}
	name := text.ClipMiddle(strings.Join(words, " "), longest)
	if !r.AtRoot && r.Dir != "" && r.Dir != unknownDir {
		name += " (in " + path.Base(r.Dir) + ")"
	}
	return name
}

func (r run) failed() bool { return r.Result == shell.CheckFailed || r.Result == shell.ChainFailed }
