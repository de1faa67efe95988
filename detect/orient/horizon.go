package orient

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"beckon/detect/prose"
)

// The distance from the task. A call that has nothing to do with it adds one,
// and an edit of yet another file adds more.
const (
	farEdit = 3
	far     = 30
)

// horizon measures how far the work has gone from the words of the task. That is only ever a fact: requests are
// spread over prompts, plans and reviews, and sound work often shares no word with the last of them.
type horizon struct {
	// Anchored means that some call has shared a word with the task. Until then, its words may not be
	// those of the code.
	Anchored bool `json:"anchored,omitempty"`
	Distance int  `json:"distance,omitempty"`
	// Calls and Edits are those since the work last touched the task.
	Calls int `json:"calls,omitempty"`
	Edits int `json:"edits,omitempty"`
	// Visited are digests of the latest of those calls. Going round them is a loop, and leads no farther.
	Visited []uint16 `json:"visited,omitempty"`
	// Noted means that this turn has its fact.
	Noted bool `json:"noted,omitempty"`
}

// observe must see a step before work does.
func (h *horizon) observe(w World, s step, d *Detector) []Observation {
	const remembered = 8
	edits := slices.DeleteFunc(slices.Clone(s.edits), func(e edit) bool { return isScratch(e.path) || isDoc(e.path) })
	if h.Noted || d.Task.Broad || len(edits)+len(s.reads) == 0 && !s.searches {
		return nil
	}
	related := d.Task.concerns(w, s)
	if len(edits) > 0 && (related || !d.Work.Built) { // Where the work began is part of the task.
		name, _, _ := strings.Cut(path.Base(edits[0].path), ".")
		d.Task.Terms.add(prose.Keywords(name))
	}
	visit := uint16(digest(s.Input))
	if len(s.reads) > 0 {
		visit = uint16(digest(s.reads...))
	}
	switch {
	case related:
		*h = horizon{Anchored: true, Distance: h.Distance / 2}
		if len(edits) > 0 {
			h.Distance = 0
		}
		return nil
	case !h.Anchored || d.Work.Checked && d.Checks.Last == failed: // Mending what broke can lead anywhere.
		return nil
	case len(edits) > 0 && !slices.Contains(d.Work.turnFiles(), edits[0].path):
		h.Distance, h.Edits = h.Distance+farEdit, h.Edits+1
	case slices.Contains(h.Visited, visit):
		return nil
	default:
		h.Distance++
	}
	h.Visited = last(append(h.Visited, visit), remembered)
	h.Calls++
	if h.Distance < far {
		return nil
	}
	h.Noted = true
	evidence := fmt.Sprintf("%d reads, searches and edits went to places that share no keyword with the last request",
		h.Calls)
	if len(edits) > 0 {
		evidence += ", such as " + quote(edits[0].path)
	}
	return []Observation{fact(Horizon, "work far from the words of the request", evidence+".")}
}

// concerns reports whether a step has a word of the task in its paths, its arguments or the code that it changes.
func (t task) concerns(w World, s step) bool {
	const most = 600 // Stemming is the dearest thing that an ordinary call does.
	texts := slices.Clone(s.reads)
	for _, e := range s.edits {
		texts = append(texts, e.path, strings.Join(e.new, "\n"), strings.Join(e.old, "\n"))
	}
	if s.searches {
		texts = append(texts, strings.ReplaceAll(ends(s.Input, most), w.Root, ""))
	}
	return slices.ContainsFunc(texts, func(text string) bool {
		return slices.ContainsFunc(prose.Keywords(ends(text, most)), t.Terms.has)
	})
}
