package orient

import (
	"bytes"
	"slices"
	"strings"

	"beckon/detect/prose"
)

// task is what the owner asked for.
type task struct {
	Terms terms `json:"terms,omitempty"`
	// Values are digests of the first numbers and truth values in this turn's prompt.
	Values []uint16 `json:"values,omitempty"`
	// Builds means that it asks for something to be built or mended, and Docs that it speaks of prose.
	Builds bool `json:"builds,omitempty"`
	Docs   bool `json:"docs,omitempty"`
	// Built means that an earlier turn of it edited more than docs.
	Built bool `json:"built,omitempty"`
	// Broad means that its words do not bound the work, and Redo that it asks to undo or to put back.
	Broad bool `json:"broad,omitempty"`
	Redo  bool `json:"redo,omitempty"`
}

// begin forgets the last task, unless the prompt only says to go on with it.
func (t *task) begin(prompt string) {
	if prose.NamesTask(prompt) {
		*t = task{}
		return
	}
	t.Broad = true // It may agree to whatever the agent proposed.
	t.Redo, t.Values = false, nil
}

func (t *task) widen(words string) {
	const most, maxValues = 4 << 10, 6
	words = ends(words, most)
	read := prose.ReadTask(words)
	isFull := t.Broad && len(t.Terms) >= maxTerms*termSize // Stemming is slow, and would change nothing.
	fits := !isFull && t.Terms.add(prose.Keywords(words))
	t.Docs = t.Docs || read.Docs
	t.Builds = t.Builds || read.Builds
	t.Redo = t.Redo || read.Redo
	t.Broad = t.Broad || read.Broad || !fits
	for _, word := range prose.PhraseOf(words).Words() {
		if value, isValue := prose.Value(word); isValue && len(t.Values) < maxValues {
			t.Values = append(t.Values, uint16(digest(value)))
		}
	}
}

// dictates reports whether the owner gave every value and word that an edit brings in.
func (t task) dictates(e edit) bool {
	old := prose.PhraseOf(strings.Join(e.old, " ")).Words()
	brought := without(prose.PhraseOf(strings.Join(e.new, " ")).Words(), old)
	return len(brought) > 0 && !slices.ContainsFunc(brought, func(word string) bool { return !t.gave(word) })
}

func (t task) gave(word string) bool {
	if value, isValue := prose.Value(word); isValue {
		return slices.Contains(t.Values, uint16(digest(value)))
	}
	stems := prose.Keywords(word)
	return len(stems) > 0 && t.Terms.hasAll(stems)
}

func shared(stems, others []string) (n int) {
	for _, stem := range stems {
		if slices.Contains(others, stem) {
			n++
		}
	}
	return n
}

// terms is a set of stems, as digests of three bytes.
type terms []byte

const termSize, maxTerms = 3, 96

func termOf(stem string) []byte {
	d := digest(strings.TrimRight(stem, "0123456789"))
	return []byte{byte(d), byte(d >> 8), byte(d >> 16)}
}

func (t terms) has(stem string) bool {
	term := termOf(stem)
	for chunk := range slices.Chunk(t, termSize) {
		if bytes.Equal(chunk, term) {
			return true
		}
	}
	return false
}

func (t terms) hasAll(stems []string) bool {
	return !slices.ContainsFunc(stems, func(stem string) bool { return !t.has(stem) })
}

// add reports whether there was room.
func (t *terms) add(stems []string) bool {
	for _, stem := range stems {
		switch {
		case prose.IsNumber(stem) || t.has(stem):
		case len(*t) >= maxTerms*termSize:
			return false
		default:
			*t = append(*t, termOf(stem)...)
		}
	}
	return true
}
