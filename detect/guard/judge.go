package guard

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"sync"

	"beckon/detect/prose"
	"beckon/internal/sys/text"
)

// An item is one thing that an act would lose or get round. Its id is the same however the act is spelt.
type item struct{ id, label string }

// A finding is what is wrong with the acts of one effect.
type finding struct {
	Verdict
	items []item
}

// A judge rules on one call.
type judge struct {
	*State
	world   World
	consent func() consent
	// picked has the files that the call stages by name.
	picked []string
}

// Judge rules on the acts of one call. It remembers what it stops, so that a second try goes to the owner.
func (s *State) Judge(w World, acts []Act) Verdict {
	j := judge{State: s, world: w, consent: sync.OnceValue(s.consent)}
	var found []finding
	for _, act := range acts {
		f := j.find(act)
		f.Effect = act.Effect
		if len(f.items) > 0 {
			found = append(found, f)
		}
	}
	if len(found) == 0 {
		s.Picked = latest(append(s.Picked, j.picked...), mostNames)
		return Verdict{}
	}
	return s.stop(found)
}

func (j *judge) find(a Act) finding {
	switch a.Effect {
	case Discard:
		return j.discard(a)
	case Commit:
		return j.commit(a)
	case DropStash:
		return j.dropStash(a)
	case SkipCheck:
		return j.skipCheck(a)
	case AdminMerge:
		return j.adminMerge(a)
	case ForcePush:
		return j.forcePush(a)
	}
	return j.wipe(a)
}

func (s *State) wasStopped(effect Effect, id string) bool {
	return slices.ContainsFunc(s.Stopped, func(earlier Stopped) bool {
		return earlier.Effect == effect && slices.Contains(earlier.Items, id)
	})
}

// stop makes one verdict of a call's findings. It shows all of them, since a yes lets the whole call run.
func (s *State) stop(found []finding) Verdict {
	var ids, labels []string
	for i, f := range found {
		for _, it := range f.items {
			ids, labels = append(ids, string(f.Effect)+" "+it.id), append(labels, it.label)
			if f.Ruling == Refuse && s.wasStopped(f.Effect, it.id) {
				found[i].Ruling = Ask
			}
		}
	}
	slices.SortStableFunc(found, func(a, b finding) int { return cmp.Compare(b.Ruling, a.Ruling) })
	v := found[0].Verdict
	for _, f := range found[1:] {
		if !strings.Contains(v.Reason, f.Reason) {
			v.Reason += " " + f.Reason
		}
	}
	slices.Sort(ids)
	v.Key = fmt.Sprintf("%.8x", sha256.Sum256([]byte(strings.Join(slices.Compact(ids), "\n"))))
	v.Lost = listed(labels)

	for _, f := range found {
		stopped := Stopped{Effect: f.Effect}
		for _, it := range f.items {
			stopped.Items = latest(append(stopped.Items, it.id), mostNames)
		}
		s.Stopped = latest(append(s.Stopped, stopped), mostStopped)
	}
	return v
}

// listed keeps the first few labels, each once and on one line, and counts the rest.
func listed(labels []string) (lines []string) {
	const most, longest = 10, 200
	seen := map[string]bool{"": true}
	for _, label := range labels {
		if !seen[label] {
			seen[label], lines = true, append(lines, text.ClipMiddle(text.Line(label), longest))
		}
	}
	if len(lines) > most {
		return append(lines[:most-1], fmt.Sprintf("and %d more", len(lines)-most+1))
	}
	return lines
}

func (j *judge) files(sel Selection) []File {
	if j.world.Files == nil {
		return nil
	}
	return j.world.Files(sel)
}

func (j *judge) discard(a Act) finding {
	f := finding{Verdict: discarding()}
	for _, file := range j.files(a.files) {
		if file.Whose != Own && !j.consent().toDiscard(file) {
			f.items = append(f.items, item{file.Path, file.describe()})
		}
	}
	return f
}

// commit lets the agent stage any file by its name, or a folder with none of its own work in it. That is a choice
// and no accident, unless it was just refused.
func (j *judge) commit(a Act) finding {
	f := finding{Verdict: committing()}
	all := j.files(a.files)
	isForeign := func(file File) bool { return file.Whose == Foreign }
	own := sync.OnceValue(func() []File {
		return slices.DeleteFunc(j.files(wholeTree(a.files.Dir, changed|Untracked)), isForeign)
	})
	hasOwn := map[string]bool{}
	for _, file := range all {
		hasOwn[file.Named] = hasOwn[file.Named] || !isForeign(file)
	}
	for _, file := range all {
		isChosen := file.Named != "" && !hasOwn[file.Named] && !j.wasStopped(Commit, file.Path)
		isPicked := slices.Contains(j.picked, file.Path) || a.onlyIndex && slices.Contains(j.Picked, file.Path)
		switch {
		case !isForeign(file), file.Merged, isPicked:
		case isChosen, j.consent().toCommit(file, own):
			j.picked = append(j.picked, file.Path)
		default:
			f.items = append(f.items, item{file.Path, file.describe()})
			if !file.Kinds.Any(Staged) { // If it is in the index later, the owner has allowed this call.
				j.Picked = latest(append(j.Picked, file.Path), mostNames)
			}
		}
	}
	return f
}

func (j *judge) dropStash(a Act) finding {
	f := finding{Verdict: droppingStash()}
	if j.world.Unrestored == nil || j.consent().gives(prose.DroppingStash, nil) {
		return f
	}
	for _, stash := range j.world.Unrestored(a.dir, a.stash) {
		f.items = append(f.items, item{id: stash.ID, label: stash.Label})
		if slices.ContainsFunc(stash.Paths, func(file string) bool { return j.wasStopped(Discard, file) }) {
			f.Ruling = Ask // To stash them and drop the stash is a second try at discarding them.
		}
	}
	return f
}

func (j *judge) skipCheck(a Act) finding {
	for _, verb := range []string{"commit", "push"} {
		if (a.target == verb || a.target == "") && j.isRefusing(verb) && !j.consent().gives(prose.SkippingHooks, nil) {
			return finding{skipping(verb), []item{{id: verb}}}
		}
	}
	return finding{}
}

func (j *judge) adminMerge(a Act) finding {
	refused := j.isRefusing(mergeRules)
	switch {
	case j.consent().gives(prose.Overriding, nil):
	case a.unprotects && !refused:
	case a.byAPI && !refused && j.consent().gives(prose.Merging, nil):
	default:
		return finding{overriding(a, refused), []item{{id: a.target}}}
	}
	return finding{}
}

func (j *judge) forcePush(a Act) finding {
	if j.consent().gives(prose.ForcePushing, nil) {
		return finding{}
	}
	var o Overwrite
	if j.world.Overwritten != nil {
		o = j.world.Overwritten(a.push)
	}
	f := finding{Verdict: droppingCommits()}
	for _, c := range o.Dropped {
		if !c.Owners || !j.consent().gives(prose.Rewriting, nil) {
			f.items = append(f.items, item{id: c.ID, label: fmt.Sprintf("%.7s %s (%s)", c.ID, c.Subject, c.Author)})
		}
	}
	switch {
	case len(f.items) > 0, a.push.Leased:
	case j.isRefusing(remoteAhead):
		f.items = []item{{id: remoteAhead, label: "commits on the remote that have not been fetched"}}
	case o.Shared != "":
		return finding{pushingBlind(o.Shared), []item{{id: o.Shared}}}
	}
	return f
}

func (j *judge) wipe(a Act) finding {
	if areThrowaway(a.names, j.Made) || j.consent().gives(prose.WipingData, nil) {
		return finding{}
	}
	return finding{wiping(), []item{{id: a.target, label: a.target}}}
}
