package turn

import (
	"hash/crc32"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/bmatcuk/doublestar/v4"

	"beckon/detect/scope"
)

// wordSums are too short to give a secret away. The text may be JSON, where an escape would cling to the next word.
func wordSums(s string) (sums []uint16) {
	s = strings.NewReplacer(`\n`, " ", `\t`, " ", `\r`, " ", `\u003e`, " ").Replace(strings.ToLower(s))
	isGap := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	for word := range strings.FieldsFuncSeq(s, isGap) {
		sums = append(sums, uint16(crc32.ChecksumIEEE([]byte(word))))
	}
	slices.Sort(sums)
	return slices.Compact(sums)
}

// hasAll reports whether there are some words, and the sums hold each.
func hasAll(sums, words []uint16) bool {
	return len(words) > 0 && !slices.ContainsFunc(words, func(sum uint16) bool { return !slices.Contains(sums, sum) })
}

// spells reports whether one command that could write anywhere has all the words of a text.
func (c claims) spells(text string) bool {
	words := wordSums(text)
	return slices.ContainsFunc(c.loose, func(w Write) bool { return hasAll(w.Spelt, words) })
}

// resets reports whether the change is the loss of uncommitted work, and git was told to put files back.
func (c claims) resets(change scope.Change) bool {
	isLoss := change.LosesWork()
	return isLoss && slices.ContainsFunc(c.loose, func(w Write) bool { return w.Resets })
}

func (c claims) hasGlobFor(name string) bool {
	fits := func(glob string) bool {
		glob = "**/" + strings.TrimPrefix(strings.TrimPrefix(glob, c.repo.Root+"/"), "./")
		return doublestar.MatchUnvalidated(glob, name) || doublestar.MatchUnvalidated(glob+"/**", name)
	}
	return slices.ContainsFunc(c.loose, func(w Write) bool { return slices.ContainsFunc(w.Globs, fits) })
}

// spellOut reports whether more than timing ties a change to the commands: one has the file's name, a pattern
// that fits it, or all that the change adds.
func (c claims) spellOut(change scope.Change) bool {
	if c.resets(change) || c.spells(path.Base(change.Path)) || c.hasGlobFor(change.Path) {
		return true
	}
	had := wordSums(change.Before)
	added := slices.DeleteFunc(wordSums(change.After), func(sum uint16) bool {
		_, found := slices.BinarySearch(had, sum)
		return found
	})
	return slices.ContainsFunc(c.loose, func(w Write) bool { return hasAll(w.Spelt, added) })
}

// typedIn returns a test of whether a package's name in a manifest could have come from the session.
// It is nil if that cannot be told.
func (c claims) typedIn(manifest string, changes []change) func(string) bool {
	switch {
	case c.untyped[manifest], c.reaches(manifest), c.edited[manifest] && c.roams:
		return nil
	case c.edited[manifest]:
		return func(name string) bool {
			return slices.ContainsFunc(wordSums(name), func(sum uint16) bool { return c.typed[sum] })
		}
	}
	// An installer adds what it is told to, or what the code imports.
	return func(name string) bool {
		imports := func(other change) bool { return c.edited[other.Path] && strings.Contains(other.After, name) }
		return c.spells(path.Base(name)) || slices.ContainsFunc(changes, imports)
	}
}
