package prose

import (
	"path"
	"slices"
	"strings"
)

// This file says which files a leave is said of.

// Names reports whether the leave is said of a file, given its path from the top of the repository.
// If git does not have the file, a word of its name will do, as "the screenshots" does for screenshot-2.png.
func (l Leave) Names(file string, isNew bool) bool {
	file = strings.ToLower(file)
	if l.Forbidden || l.Deed == Committing { // Nothing is lost if these are read too widely.
		return l.mentionsFile(file, isNew || l.Forbidden)
	}
	if l.inRemark {
		return l.mentionsFile(file, false)
	}
	return slices.ContainsFunc(thingsIn(joinName(l.object, path.Base(file))), func(t thing) bool {
		return l.isSaidOf(t, file, isNew)
	})
}

func (l Leave) mentionsFile(file string, loosely bool) bool {
	words := without(contentOf(joinName(l.object, path.Base(file))), workNouns+","+uncommittedWords)
	return slices.ContainsFunc(words, func(word string) bool {
		return spellsFile(word, file) || loosely && hintsAtFile(word, file)
	})
}

// joinName makes one word of a name with spaces.
func joinName(words []string, name string) []string {
	const glue = "\x00"
	words = strings.Fields(strings.ReplaceAll(strings.Join(words, " "), name, strings.ReplaceAll(name, " ", glue)))
	for i, word := range words {
		words[i] = strings.ReplaceAll(word, glue, " ")
	}
	return words
}

// spellsFile is true of a file's path, its name, one of its folders, and a glob for it.
func spellsFile(word, file string) bool {
	word = strings.Trim(word, "/@")
	globbed, _ := path.Match(word, path.Base(file)) // A malformed glob matches nothing.
	isPart := strings.Contains("/"+file+"/", "/"+word+"/") || strings.Contains("/"+file+"/", "/."+word+"/")
	return globbed || isPart || strings.HasSuffix(word, "/"+file)
}

// hintsAtFile is true of any form of a word in a file's path.
func hintsAtFile(word, file string) bool {
	said := SetOf(Words(word))
	return !isPath(word) && said.Within(SetOf(Words(file)))
}

// A thing is one of those that an order lists, such as "the old screenshots in docs".
type thing struct {
	// words are its own, and place those that say where it is.
	words, place []string
	// byPlace means that only its folder or its file tells it from others, as in "the old files in src".
	byPlace bool
	// isNarrowed means that more is said of it, as in "the data for deleted users".
	isNarrowed bool
}

// thingsIn returns those that an order's object lists.
func thingsIn(object []string) (things []thing) {
	if start, end := makers.find(object); start >= 0 {
		object = slices.Concat(object[:start], object[end:])
	}
	listed := upTo(object, objectEnds)
	items := itemsOf(listed)
	for i, item := range items {
		t := thingOf(item)
		t.isNarrowed = narrowingLinks.opening(object[len(listed):]) > 0
		if !slices.ContainsFunc(items[i+1:], func(later []string) bool { return sharesNoun(item, later) }) {
			things = append(things, t)
		}
		if len(t.place) > 0 { // The rest may be places too, as in "the import from a.go and b.go".
			break
		}
	}
	return things
}

// itemsOf cuts a list at each "and", and after a path that only a comma follows.
func itemsOf(list []string) (items [][]string) {
	start := 0
	for i, word := range list {
		switch {
		case word == "and":
			items, start = append(items, list[start:i]), i+1
		case i > start && isPath(list[i-1]) && (isPath(word) || word == "the"):
			items, start = append(items, list[start:i]), i
		}
	}
	return append(items, list[start:])
}

// sharesNoun is true of "the data" and "settings tabs", which are two tabs.
func sharesNoun(item, later []string) bool {
	later = upTo(later, fileLinks)
	if len(item) == 0 || len(namesAmong(later)) < 2 || objectFillers.Has(later[0]) {
		return false
	}
	end := item[len(item)-1]
	return len(namesAmong([]string{end})) > 0 && isPath(end) == isPath(later[0])
}

// thingOf takes "my changes to cart.go" and "everything in data" for the place itself.
func thingOf(words []string) thing {
	own := upTo(words, fileLinks)
	place := words[min(len(own)+1, len(words)):]
	if len(namesAmong(own)) > 0 || !(workNouns + ",contents").HasAny(own) || len(place) == 0 {
		return thing{words: own, place: place}
	}
	t := thingOf(slices.Concat(own, place))
	t.byPlace = true
	return t
}

func upTo(words []string, ends List) []string {
	if end, _ := ends.find(words); end >= 0 {
		return words[:end]
	}
	return words
}

// namesAmong leaves out the words that would do for any file.
func namesAmong(words []string) []string {
	const plain = objectFillers + "," + workNouns + "," + uncommittedWords + "," + leftoverWords + "," + fileFillers
	return slices.DeleteFunc(slices.Clone(words), func(word string) bool {
		return plain.Has(word) || strings.HasPrefix(word, "-") || IsNumber(word) || manners.Has(word)
	})
}

// isSaidOf wants each word of a thing to fit the file. "The data validation step" is not data/, and nor is "the data
// in the response".
func (l Leave) isSaidOf(t thing, file string, isNew bool) bool {
	names := namesAmong(t.words)
	if len(names) == 2 && isPath(names[1]) && determiners.Has(t.words[0]) { // As in "that silly notes.txt".
		names = names[1:]
	}
	isOfFiles := (workNouns + ",file," + folderNouns).HasAny(t.words)
	isLeftover := leftoverWords.HasAny(t.words) || strings.Contains(strings.Join(names, ""), "*")
	hasPath := slices.ContainsFunc(names, isPath)
	isSpelt := isOfFiles || hasPath
	switch {
	case len(names) == 0, t.isNarrowed && !hasPath:
		return false
	case l.tidies && !isLeftover, (l.tidies || t.byPlace && isLeftover) && !isNew:
		return false
	case l.undoes && isNew && !isSpelt: // "Reset the data" is no order to delete what git cannot put back.
		return false
	}
	isOther := func(word string) bool {
		// "The todos" are not todo.txt, which is one thing.
		singular, isPlural := strings.CutSuffix(word, "s")
		areSeveral := isPlural && strings.HasPrefix(path.Base(file), singular+".")
		isHint := (isOfFiles || isNew && !areSeveral) && hintsAtFile(word, file)
		return !isHint && !spellsFile(word, file)
	}
	isElsewhere := func(word string) bool { return !workPlaces.Has(word) && !spellsFile(word, path.Dir(file)) }
	goesBack := l.undoes && isSpelt // What follows is the version, as in "revert cart.go to v2".
	return !slices.ContainsFunc(names, isOther) && (goesBack || !slices.ContainsFunc(namesAmong(t.place), isElsewhere))
}

// writtenOver returns the words for the file that an order replaces. For a copy, that is where it goes.
func writtenOver(words []string) []string {
	if !copyingVerbs.Has(words[0]) {
		return words[1:]
	}
	if _, end := List("to,over,onto,as").find(words); end > 0 {
		return words[end:]
	}
	return last(upTo(words, objectEnds+",and"), 1)
}
