package recall

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"beckon/detect/prose"
	"beckon/internal/memory"
)

// Trace returns the decisions and changes that led to how something is now, oldest first.
func Trace(store *memory.Store, q memory.Query) (Answer, error) {
	const seeds, steps = 8, 15
	records, err := relevant(store, q)
	if err != nil {
		return Answer{}, err
	}
	if len(q.Files) > 0 && len(records) > seeds {
		records = turningPoints(records)
	}
	records = records[:min(len(records), seeds)]
	var items []Item
	for _, r := range records {
		chain, err := chainOf(store, r)
		if err != nil {
			return Answer{}, err
		}
		items = append(items, chain...)
	}
	if len(q.Files) == 0 && len(records) > 0 {
		linked, err := sharingSymbols(store, records[0])
		if err != nil {
			return Answer{}, err
		}
		items = append(items, linked...)
	}
	answer := newAnswer("")
	if answer.add("How it came to be, oldest first:", steps, items) > 0 {
		slices.SortStableFunc(answer.Sections[0].Items, func(a, b Item) int { return a.Time.Compare(b.Time) })
	}
	return answer.orNothing(), nil
}

// turningPoints orders a file's history, given newest first, by how much each record explains.
func turningPoints(records []memory.Record) []memory.Record {
	first := records[len(records)-1].ID
	last := slices.MaxFunc(records, func(a, b memory.Record) int { return a.Time.Compare(b.Time) }).ID
	weight := func(r memory.Record) int {
		switch {
		case r.ID == first || r.ID == last:
			return 20
		case r.Source.FromOwner():
			return 10
		case isSetback(r):
			return 2
		}
		return reasons(r)
	}
	slices.SortStableFunc(records, func(a, b memory.Record) int { return cmp.Compare(weight(b), weight(a)) })
	return records
}

// chainOf returns a record, the decisions that replaced it, and those that it or they replaced.
func chainOf(store *memory.Store, r memory.Record) (items []Item, err error) {
	for chain := []memory.Record{r}; len(items) < len(chain) && len(items) < maxItems; {
		link := chain[len(items)]
		item := itemOf(link)
		if len(link.Supersedes) > 0 {
			item.Why = "replaces " + strings.Join(link.Supersedes, ", ")
		}
		items = append(items, item)
		for _, id := range append([]string{link.SupersededBy}, link.Supersedes...) {
			if id == "" || slices.ContainsFunc(chain, func(known memory.Record) bool { return known.ID == id }) {
				continue
			}
			other, err := store.Get(id)
			switch {
			case err == nil:
				chain = append(chain, other)
			case !errors.Is(err, memory.ErrNotFound): // It may have been forgotten just now.
				return nil, err
			}
		}
	}
	return items, nil
}

// sharingSymbols returns a few records that worked on the same code as r, whatever words they used.
func sharingSymbols(store *memory.Store, r memory.Record) (items []Item, err error) {
	const few = 4
	// A name of one word, such as Config, links too much.
	symbols := slices.DeleteFunc(slices.Clone(r.Symbols), func(s string) bool { return len(prose.Words(s)) < 2 })
	symbols = symbols[:min(len(symbols), few)]
	hits, err := store.Search(memory.Query{Text: strings.Join(symbols, "\n"), Timeless: true})
	for _, h := range hits {
		symbol := firstShared(symbols, h.Symbols)
		mayShareFiles := len(r.Files) == 0 || len(h.Files) == 0 || firstShared(r.Files, h.Files) != ""
		if symbol != "" && h.ID != r.ID && len(items) < few && mayShareFiles {
			items = append(items, because(h.Record, "also about "+quote(symbol)))
		}
	}
	return items, err
}
