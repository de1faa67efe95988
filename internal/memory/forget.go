package memory

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Forgotten stands where a forgotten decision was quoted.
const Forgotten = "[forgotten]"

// Forget removes a record so that no replay brings it back, and restores the decisions that it superseded. It also
// removes the model's summary of it, takes its words out of the turns that quote them, and leaves no bytes of any of
// that in the file. It returns the record, or ErrNotFound.
func (s *Store) Forget(id string) (Record, error) {
	if _, err := s.Get(id); err != nil {
		return Record{}, err
	}
	var r stored
	err := s.update(func(t *tx) error {
		var found bool
		r, found = t.find(id)
		if !found {
			return notFound(id)
		}
		t.forget(r)
		if quote := r.Quote(); quote != "" {
			t.put(forgottenBucket, quoteKey(quote), stamp(time.Now()))
		}
		t.forgetEchoes(r.Record)
		_, err := t.bucket(forgottenBucket).NextSequence() // It makes a scrub due.
		return err
	})
	if err != nil {
		return Record{}, err
	}
	return r.Record, s.scrub()
}

func (t *tx) forget(r stored) {
	t.remove(r)
	t.put(forgottenBucket, []byte(r.ID), stamp(time.Now()))
}

// Quote returns the owner's words as other texts would repeat them, or "" if they are too few to be told from chance.
func (r Record) Quote() string {
	shortest := len("use pnpm")
	if r.Intent != "" { // An answer is often a mere name.
		shortest = 12
	}
	quote := strings.TrimRight(r.Decision, ".!…")
	if !r.Source.FromOwner() || len(quote) < shortest {
		return ""
	}
	return quote
}

// retellings are the sources that repeat the owner's prompts.
func retellings() []Source { return []Source{Turn, Summary, Checkpoint} }

func (t *tx) forgetEchoes(of Record) {
	var echoes []stored
	for _, source := range retellings() {
		for _, key := range t.newest(string(source), math.MaxInt) {
			echoes = append(echoes, t.load(numberIn(key)))
		}
	}
	indexer, quote := newIndexer(), of.Quote()
	for _, r := range echoes {
		if of.Source == Turn && r.Source != Turn && r.Session == of.Session && r.Time.Equal(of.Time) {
			t.forget(r)
			continue
		}
		if quote == "" || !r.rewrite(func(text string) string { return strings.ReplaceAll(text, quote, Forgotten) }) {
			continue
		}
		t.remove(r) // It keeps its id, so that a replay finds it there.
		t.insert(r.Record, indexer.entry(r.Record).terms)
	}
	t.flush()
}

// rewrite edits the record's prose, drops the symbols that only the old prose named, and reports whether it changed.
func (r *Record) rewrite(edit func(string) string) bool {
	prose := func() string {
		return strings.Join(slices.Concat([]string{r.Intent, r.Decision, r.Rationale}, r.Rejected, r.Questions), "\n")
	}
	before := prose()
	r.Intent, r.Decision, r.Rationale = edit(r.Intent), edit(r.Decision), edit(r.Rationale)
	for _, list := range [][]string{r.Rejected, r.Questions} {
		for i := range list {
			list[i] = edit(list[i])
		}
	}
	after := prose()
	if after == before {
		return false
	}
	onlyQuoted := func(name string) bool { return strings.Contains(before, name) && !strings.Contains(after, name) }
	r.Symbols, r.Files = slices.DeleteFunc(r.Symbols, onlyQuoted), slices.DeleteFunc(r.Files, onlyQuoted)
	return true
}

// A forgotten quote is kept as its length and a digest, so that later turns and replays cannot store it again.
const quotePrefix = "quote/"

func quoteKey(quote string) []byte {
	sum := sha256.Sum256([]byte(quote))
	return append(binary.BigEndian.AppendUint32([]byte(quotePrefix), uint32(len(quote))), sum[:8]...)
}

// withoutForgotten returns an entry with the quotes of forgotten decisions taken out.
func (t *tx) withoutForgotten(e entry) entry {
	if !slices.Contains(retellings(), e.Source) {
		return e
	}
	changed, cursor, prefix := false, t.bucket(forgottenBucket).Cursor(), []byte(quotePrefix)
	for key, _ := cursor.Seek(prefix); bytes.HasPrefix(key, prefix); key, _ = cursor.Next() {
		changed = e.rewrite(func(text string) string { return withoutQuote(text, key) }) || changed
	}
	if changed {
		return newIndexer().entry(e.Record)
	}
	return e
}

func withoutQuote(text string, key []byte) string {
	size := int(binary.BigEndian.Uint32(key[len(quotePrefix):]))
	for at := 0; at+size <= len(text); at++ {
		startsWord := at == 0 || text[at-1] < 'a' || text[at-1] > 'z'
		if startsWord && bytes.Equal(quoteKey(text[at:at+size]), key) {
			return text[:at] + Forgotten + withoutQuote(text[at+size:], key)
		}
	}
	return text
}

// scrubbedKey holds how many times the owner had forgotten something when the file was last scrubbed.
const scrubbedKey = "scrubbed"

// scrubDue returns the count to note after a scrub, or nil if none is due. One is due after a forget that was cut
// short, and after one by the first release.
func (t *tx) scrubDue() []byte {
	forgotten := t.bucket(forgottenBucket)
	count := []byte(strconv.FormatUint(forgotten.Sequence(), 10))
	first, _ := forgotten.Cursor().First()
	if first == nil || bytes.Equal(t.get(metaBucket, []byte(scrubbedKey)), count) {
		return nil
	}
	return count
}

func (s *Store) scrub() error {
	var count []byte
	err := s.transact(false, func(t *tx) error { count = t.scrubDue(); return nil })
	if err != nil || count == nil {
		return err
	}
	if err := s.file().Scrub(); err != nil {
		return err
	}
	return s.transact(true, func(t *tx) error { t.put(metaBucket, []byte(scrubbedKey), count); return nil })
}
