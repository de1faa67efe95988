package scope

import (
	"path"
	"slices"
	"strings"
)

// A profile is one changed file, reduced to what the signals compare.
type profile struct {
	Change
	place place
	// from is its old path, if it was moved.
	from string
	// derived says what kind of derived file it is, if any.
	derived        string
	hunks          []hunk
	added, removed int

	// These hold words and pairs. Changed has those of the changed lines, delta those
	// whose count the change alters, and whole adds the path and the hunks' surroundings.
	path, name, changed, delta, whole vector
	// past has the subjects of the commits that touched it, and commits are their places in the index.
	past    vector
	commits []int
	// names has the identifiers in the changed lines, and novel those that the change brings into the file
	// or takes out of it.
	names, novel vector
	// compound has those of names that are made of several words, and so are unlikely to be shared by chance.
	compound map[term]bool
	// body has every term of the file.
	body vector
}

func profilesOf(turn Turn) (files []*profile) {
	changes, from := pairMoves(turn.Changes)
	for _, c := range changes {
		p := &profile{Change: c, place: placeOf(c.Path), from: from[c.Path], hunks: hunksOf(c.Before, c.After)}
		p.derived = derivedKind(p.place, c)
		p.readHunks()
		p.readHistory(&turn.Index)
		p.path.normalise(turn.Index.Paths.rarity)
		p.name.normalise(turn.Index.Paths.rarity)
		for _, v := range []vector{p.changed, p.delta, p.whole, p.names} {
			v.normalise(turn.Index.Files.rarity)
		}
		files = append(files, p)
	}
	return files
}

func (p *profile) readHunks() {
	const pathWeight = 3
	p.path, p.name, p.changed, p.delta, p.whole = vector{}, vector{}, vector{}, vector{}, vector{}
	p.names, p.novel, p.body, p.compound = vector{}, vector{}, vector{}, map[term]bool{}
	for _, name := range []string{p.Path, p.from} {
		bare := strings.TrimSuffix(name, path.Ext(name))
		p.path.add(bare, 1, word, pair)
		p.name.add(path.Base(bare), 1, word)
		p.whole.add(bare, pathWeight, word, pair)
	}

	balance := vector{}
	read := func(lines []string, sign float64) {
		scan(strings.Join(lines, "\n"), func(kind termKind, t term, source string) {
			if kind != identifier {
				p.changed[t]++
				p.whole[t]++
				p.delta[t] += sign
				return
			}
			p.names[t]++
			balance[t] += sign
			if isCompound(source) {
				p.compound[t] = true
			}
		})
	}
	for _, h := range p.hunks {
		p.added += len(h.added)
		p.removed += len(h.removed)
		if p.place.IsLockfile() {
			continue // It would match anything.
		}
		read(h.added, 1)
		read(h.removed, -1)
		p.whole.add(strings.Join(h.around, "\n"), 1, word, pair)
	}
	if !p.place.IsLockfile() {
		p.body.add(p.After, 1, word, pair, identifier)
	}
	for t, n := range balance {
		if n != 0 && (p.body[t] == 0 || p.body[t] == n) {
			p.novel[t] = 1
		}
	}
	for t := range p.whole {
		p.body[t]++
	}
}

func (p *profile) readHistory(index *Index) {
	p.past = vector{}
	id := pathID(p.Path)
	for i, c := range index.Commits {
		if slices.Contains(c.Files, id) {
			p.commits = append(p.commits, i)
			p.past.add(c.Subject, 1, word, pair)
		}
	}
	p.past.normalise(index.Messages.rarity)
}

func isCompound(identifier string) bool {
	first, _ := nextWord(identifier)
	return first != identifier
}

// lines returns all that the change adds, and all that it removes.
func (p *profile) lines() (added, removed []string) {
	for _, h := range p.hunks {
		added, removed = append(added, h.added...), append(removed, h.removed...)
	}
	return added, removed
}
