package recall

import (
	"errors"
	"fmt"
	"slices"

	"beckon/internal/memory"
	"beckon/internal/sys/text"
)

// Remember stores the owner's note, and says which decisions it replaced.
func Remember(store *memory.Store, note memory.Record) (Answer, error) {
	switch {
	case text.Line(text.Clean(note.Decision)) == "":
		return Answer{}, errors.New("there is nothing to remember; give the decision in words")
	case max(text.Len(note.Decision), text.Len(note.Rationale)) > memory.MaxText:
		return Answer{}, fmt.Errorf("a decision, and its reason, may each have up to %d characters; "+
			"split it into several", memory.MaxText)
	}
	added, err := store.Add(note)
	if err != nil || len(added) == 0 {
		return newAnswer("That is already in force."), err
	}
	replaced, err := itemsOf(store, added[0].Supersedes)
	answer := newAnswer("")
	answer.add("Remembered:", 1, []Item{itemOf(added[0])})
	answer.add("It replaces:", len(replaced), replaced)
	return answer, err
}

// Forget removes records by id, and says which decisions are in force again. If any id is unknown, it removes none.
// First it has erase remove their words elsewhere, so that an interrupted run can be repeated. That returns any caveat.
func Forget(store *memory.Store, ids []string, erase func([]memory.Record) (string, error)) (Answer, error) {
	ids = slices.Compact(slices.Sorted(slices.Values(ids)))
	var records []memory.Record
	for _, id := range ids {
		r, err := store.Get(id)
		if errors.Is(err, memory.ErrNotFound) {
			err = fmt.Errorf("%w; `beckon recall` and `beckon memory list` show each id", err)
		}
		if err != nil {
			return Answer{}, err
		}
		records = append(records, r)
	}
	caveat, err := erase(records)
	if err != nil {
		return Answer{}, err
	}
	var earlier []string
	for _, id := range ids {
		r, err := store.Forget(id)
		if err != nil && !errors.Is(err, memory.ErrNotFound) { // A turn's summary goes with it.
			return Answer{}, err
		}
		earlier = append(earlier, r.Supersedes...)
	}
	earlier = slices.DeleteFunc(earlier, func(id string) bool { return slices.Contains(ids, id) })
	restored, err := itemsOf(store, earlier)
	restored = slices.DeleteFunc(restored, func(i Item) bool { return i.SupersededBy != "" || i.Unenforced })
	answer := newAnswer("")
	answer.add("Forgotten:", len(records), pick(records, anything))
	answer.add("In force again:", len(restored), restored)
	answer.Summary = caveat
	return answer, err
}

func itemsOf(store *memory.Store, ids []string) (items []Item, err error) {
	for _, id := range ids {
		r, err := store.Get(id)
		if err != nil {
			return nil, err
		}
		items = append(items, itemOf(r))
	}
	return items, nil
}

// List returns the newest records from a source. For "" it takes the sources in turn, the owner's first.
func List(store *memory.Store, source memory.Source, limit int) (Answer, error) {
	sources := memory.Sources()
	switch {
	case limit < 1:
		return Answer{}, errors.New("the limit must be at least 1")
	case slices.Contains(sources, source):
		sources = []memory.Source{source}
	case source != "":
		return Answer{}, fmt.Errorf("there is no source %q; choose one of %v", source, sources)
	}
	answer, room := newAnswer(""), limit
	for _, source := range sources {
		// The extra one shows that there are more. The sum may overflow.
		records, err := store.Recent(source, max(room, room+1))
		if err != nil {
			return Answer{}, err
		}
		if len(records) > room {
			records = records[:room]
			answer.Summary = fmt.Sprintf("There are more than these %d; see --limit and --source.", limit)
		}
		room -= len(records)
		if len(records) > 0 {
			section := Section{Title: "From " + string(source) + "s:", Items: pick(records, anything)}
			answer.Sections = append(answer.Sections, section)
		}
	}
	if len(answer.Sections) == 0 {
		answer.Summary = "Nothing is remembered yet. See `beckon remember` and `beckon replay git`."
	}
	return answer, nil
}

// Exported is a line of an export.
type Exported struct {
	Format int `json:"format"`
	memory.Record
}

// Export returns a record as it is exported.
func Export(r memory.Record) Exported { return Exported{Format: 1, Record: r} }
