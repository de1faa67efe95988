package scope

import (
	"encoding/binary"
	"maps"
	"math"
	"slices"
	"sort"
	"strings"
)

// Index says how common each term is in one repository, and which files change together.
// The zero value knows nothing, and is usable.
type Index struct {
	// Files counts terms by the files that hold them, Paths by path, and Messages by commit message.
	Files, Paths, Messages Table
	Commits                []Commit
}

// Commit is a recent commit, for what it says about its files.
type Commit struct {
	Subject string
	Files   []uint32
}

// NewCommit keeps the message's first line and a digest of each path.
func NewCommit(message string, paths []string) Commit {
	c := Commit{}
	c.Subject, _, _ = strings.Cut(message, "\n")
	for _, path := range paths {
		c.Files = append(c.Files, pathID(path))
	}
	return c
}

func pathID(path string) uint32 { return uint32(hash(path, 'p')) }

// worth is how much a word of a request says about which files are meant.
func (x *Index) worth(t term) float64 {
	if stopWords()[t] {
		return 0
	}
	return x.Files.rarity(t) * x.Messages.rarity(t)
}

// Table counts the texts that hold each term. It is one sorted block of bytes, so that loading it costs nothing.
type Table struct {
	Texts int
	// Counts has six bytes for each term: the term, and its count.
	Counts []byte
}

const entrySize = 6

func (t Table) count(of term) float64 {
	at := func(i int) term { return term(binary.BigEndian.Uint32(t.Counts[i*entrySize:])) }
	n := len(t.Counts) / entrySize
	if i := sort.Search(n, func(i int) bool { return at(i) >= of }); i < n && at(i) == of {
		return float64(binary.BigEndian.Uint16(t.Counts[i*entrySize+4:]))
	}
	return 0
}

// rarity is near 1 for a term that at most one text holds, and near 0 for one that all do.
func (t Table) rarity(of term) float64 {
	// In a small repository, being in a few files does not show that a word is common.
	const unseen = 20
	n := float64(t.Texts + unseen)
	return math.Log(n/max(t.count(of), 1)) / math.Log(n)
}

// Counter builds a Table.
type Counter struct {
	texts  uint16
	counts map[term]tally
}

type tally struct{ count, lastText uint16 }

// Add counts one text. Past 65,535 texts it does nothing.
func (c *Counter) Add(text string) {
	if c.texts == math.MaxUint16 {
		return
	}
	c.texts++
	if c.counts == nil {
		c.counts = map[term]tally{}
	}
	scan(text, func(_ termKind, t term, _ string) {
		if n := c.counts[t]; n.lastText != c.texts {
			c.counts[t] = tally{n.count + 1, c.texts}
		}
	})
}

// Table leaves out the terms of only one text, which are most, and are as rare as those of none.
func (c *Counter) Table() Table {
	maps.DeleteFunc(c.counts, func(_ term, n tally) bool { return n.count == 1 })
	table := Table{Texts: int(c.texts), Counts: make([]byte, 0, entrySize*len(c.counts))}
	for _, t := range slices.Sorted(maps.Keys(c.counts)) {
		table.Counts = binary.BigEndian.AppendUint32(table.Counts, uint32(t))
		table.Counts = binary.BigEndian.AppendUint16(table.Counts, c.counts[t].count)
	}
	return table
}
