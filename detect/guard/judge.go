package guard

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"sync"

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
	unspent := slices.Clone(s.Said)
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
	s.Said = unspent // A call that does not run uses up no leave.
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

// digest stands for an id in the state, since what was taken for a name may be a secret.
func digest(id string) string { return fmt.Sprintf("%.8x", sha256.Sum256([]byte(id))) }

func (s *State) wasStopped(effect Effect, id string) bool {
	id = digest(id)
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
	v.Key = digest(strings.Join(slices.Compact(ids), "\n"))
	v.Lost = listed(labels)

	for _, f := range found {
		stopped := Stopped{Effect: f.Effect}
		for _, it := range f.items {
			stopped.Items = latest(append(stopped.Items, digest(it.id)), mostNames)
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
