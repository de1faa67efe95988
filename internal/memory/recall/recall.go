package recall

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"beckon/detect/prose"
	"beckon/internal/memory"
	"beckon/internal/sys/gitdir"
	"beckon/internal/sys/subpath"
)

const (
	// maxItems is the most that one section shows.
	maxItems = 10
	// depth is how many records an answer is chosen from.
	depth = 60
)

// Query turns what was typed in dir into a query. One path alone asks about that file or folder.
func Query(store *memory.Store, dir, words string) memory.Query {
	words = strings.TrimSpace(words)
	q := memory.Query{Text: words}
	if files, _ := prose.Mentions(words); len(files) == 1 && !strings.Contains(words, " ") {
		q.Files = []string{Name(store, dir, strings.Split(words, ":")[0])}
	}
	if _, err := os.Lstat(absolute(dir, words)); err == nil && strings.ContainsAny(words, `./\`) {
		q.Files = []string{Name(store, dir, words)}
	}
	return q
}

// Name returns how records name a path that was typed in dir, or "." for the whole repository.
// A path that is not there is taken to start at the root, as in git's output.
func Name(store *memory.Store, dir, path string) string {
	full, err := gitdir.Real(absolute(dir, path))
	if err != nil {
		full = absolute(store.Root(), path)
	}
	return nameIn(store, full, path)
}

// QueryFromAfar is Query for words that were typed in no folder. It does not look at the repository:
// a path is one that memory knows.
func QueryFromAfar(store *memory.Store, words string) memory.Query {
	words = strings.TrimSpace(words)
	q := memory.Query{Text: words}
	if files, _ := prose.Mentions(words); len(files) == 1 && !strings.Contains(words, " ") {
		q.Files = []string{NameFromAfar(store, strings.Split(words, ":")[0])}
	}
	if strings.ContainsAny(words, `./\`) {
		name := NameFromAfar(store, words)
		touching, _ := store.Touching(name, 1) // The search that follows meets the same fault.
		if len(touching) > 0 {
			q.Files = []string{name}
		}
	}
	return q
}

// NameFromAfar is Name for a path from the root, and does not look at the repository.
func NameFromAfar(store *memory.Store, path string) string {
	return nameIn(store, absolute(store.Root(), path), path)
}

func nameIn(store *memory.Store, full, typed string) string {
	if name, inside := subpath.Name(store.Root(), full); inside {
		return name
	}
	return filepath.ToSlash(typed)
}

func absolute(dir, path string) string {
	if !filepath.IsAbs(path) {
		// It fails only if the working folder is gone, and then no file is found.
		path, _ = filepath.Abs(filepath.Join(dir, path))
	}
	return path
}

// Recall returns up to ten records, best first. For a file, those are the decisions on it and then its latest changes.
func Recall(store *memory.Store, q memory.Query) (Answer, error) {
	var items []Item
	if len(q.Files) > 0 {
		records, err := about(store, q.Files[0], maxItems+1)
		if err != nil {
			return Answer{}, err
		}
		items = slices.Concat(pick(records, memory.Record.InForce), pick(records, anything))
	}
	hits, err := store.Search(q)
	for _, h := range hits {
		if len(q.Files) == 0 || h.Coverage > 0.99 { // A word of a path is no reason to show a record.
			item := itemOf(h.Record)
			item.Also, items = h.Also, append(items, item)
		}
	}
	answer := newAnswer("")
	answer.add("From memory, best first:", maxItems, items)
	return answer.orNothing(), err
}

func anything(memory.Record) bool { return true }

// about returns the decisions in force that cover a file or folder, and then up to n records that touch it.
func about(store *memory.Store, name string, n int) ([]memory.Record, error) {
	decisions, err := store.InForce()
	if err != nil {
		return nil, err
	}
	touching, err := store.Touching(name, n)
	touching = slices.DeleteFunc(touching, func(r memory.Record) bool {
		return slices.ContainsFunc(decisions, func(d memory.Record) bool { return d.ID == r.ID })
	})
	decisions = slices.DeleteFunc(decisions, func(r memory.Record) bool { return !r.Concerns(name) })
	return append(decisions, touching...), err
}

// relevant returns the records that are about a question, best first, without the long tail that shares a word with it.
func relevant(store *memory.Store, q memory.Query) (records []memory.Record, err error) {
	if len(q.Files) > 0 {
		records, err = about(store, q.Files[0], depth)
		if err != nil || len(records) > 0 {
			return records, err
		}
	}
	q.Text, q.Limit, q.Timeless = prose.WithoutFraming(q.Text), depth, true
	hits, err := store.Search(q)
	var widest float64
	for _, h := range hits {
		widest = max(widest, h.Coverage)
	}
	for i, h := range hits {
		// The owner's word is short, so it counts with less. A vector finds records that share no word.
		enough := h.Coverage >= max(0.3, 0.6*widest) || h.Source.FromOwner() && h.Coverage >= max(0.15, 0.3*widest)
		if enough && h.Score >= hits[0].Score/8 || len(q.Vector) > 0 && i < 3 {
			records = append(records, h.Record)
		}
	}
	return records, err
}

func hasAll(words, wanted []string) bool {
	return !slices.ContainsFunc(wanted, func(w string) bool { return !slices.Contains(words, w) })
}

// firstShared returns the first of a that b also has, or "".
func firstShared(a, b []string) string {
	if at := slices.IndexFunc(a, func(s string) bool { return slices.Contains(b, s) }); at >= 0 {
		return a[at]
	}
	return ""
}

// isSetback reports whether a record tells of something that did not work.
func isSetback(r memory.Record) bool {
	undoes := prose.TellsOfUndoing(r.Decision) || strings.Contains(r.Rationale, "This reverts commit")
	return r.Failed || !r.Source.FromOwner() && undoes
}

// reasons counts the signs that a commit explains itself.
func reasons(r memory.Record) int {
	return prose.SignsOfReasons(r.Decision + " " + strings.Join(strings.Fields(r.Rationale), " "))
}
