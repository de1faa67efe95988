package prose

import (
	"path"
	"slices"
	"strings"
)

// deedsOf reads the words of an order, from its verb on.
func deedsOf(words []string, forbidden bool) (found []Leave) {
	opens := func(verbs List) bool { return verbs.opening(words) > 0 }
	add := func(deed Deed, holds bool) {
		if holds {
			found = append(found, Leave{Deed: deed, Forbidden: forbidden, object: words})
		}
	}
	// means finds a deed by its own name, which may follow another verb, and be negated there.
	means := func(deed Deed, names List) bool {
		start, end := names.find(words)
		isMeans := opens(undoingVerbs+","+erasingVerbs) && List("with,using,via").HasAny(last(words[:max(0, start)], 2))
		if start < 0 || start > 0 && !opens(deedVerbs) && !isMeans {
			return false
		}
		isSubject := start == 0 || words[0] == "git"
		isRemark := isSubject && auxiliaries.HasAny(words[end:]) && !allowedAfter.within(words[end:])
		isNegated := (negations + ",instead of,rather than,avoid").within(words[:start])
		if !isRemark {
			found = append(found, Leave{Deed: deed, Forbidden: forbidden || isNegated, object: words})
		}
		return true
	}
	add(Merging, opens(mergingVerbs))
	add(Rewriting, opens(rewritingVerbs) || opens(erasingVerbs+",rewrite,split,undo") && commitNouns.HasAny(words))
	add(SkippingHooks, opens(passingVerbs) && hookNouns.HasAny(words))
	add(Overriding, opens("bypass,override") && ruleNouns.HasAny(words))
	add(Overwriting, opens(overwritingVerbs))
	add(DeletingBranch, opens(erasingVerbs+",prune") && branchNouns.HasAny(words))
	means(SkippingHooks, hooksOff)
	means(Overriding, asAdmin)
	means(ForcePushing, byForce)
	ofStash := opens(erasingVerbs+",discard") && stashNouns.HasAny(words)
	ofData := opens(wipingVerbs) && dataNouns.HasAny(words) && !dataParts.HasAny(words)
	add(DroppingStash, ofStash)
	add(WipingData, ofData)
	if means(DroppingStash, stashCommands) || means(WipingData, wipingCommands) || ofStash {
		return found
	}
	if known := len(found); means(Discarding, hardResets) {
		if len(found) > known {
			found[known].Whole = true
		}
		return found
	}
	return append(found, filesOf(words, forbidden)...)
}

// filesOf reads an order to discard or to commit.
func filesOf(words []string, forbidden bool) []Leave {
	l := Leave{Forbidden: forbidden}
	staging, undoing, erasing := stagingVerbs.opening(words), undoingVerbs.opening(words), erasingVerbs.opening(words)
	l.object = words[max(staging, undoing, erasing):]
	isOwn := theAgentsOwn.HasAny(l.object)
	switch {
	case staging > 0:
		l.Deed, l.Whole = Committing, allOfIt.within(words) && !isOwn
		if isOwn || words[0] == "include" && !slices.ContainsFunc(l.object, isPath) {
			return nil
		}
	case undoing == 0 && erasing == 0, isOwn:
		return nil
	case fromTheCommit.within(l.object):
		return []Leave{{Deed: Committing, Forbidden: true, object: l.object}}
	default:
		l.Deed, l.undoes = Discarding, undoing > 0
		rest := without(contentOf(l.object), vagueWork)
		isOfWork := (workNouns + ",uncommitted,untracked").HasAny(l.object)
		isSweeping := (uncommittedWords + ",unrelated,other,pending").HasAny(l.object) || words[0] == "discard"
		l.Whole = len(rest) == 0 && isOfWork && isSweeping
		if !l.undoes {
			l.object = Outright(l.object)
		}
	}
	return []Leave{l}
}

// SpeaksOfChanges reports whether a leave is said of "the changes", and says no more of them.
func (l Leave) SpeaksOfChanges() bool {
	return slices.Equal(withoutFillers(l.object), []string{"changes"})
}

// SpeaksOfIgnored reports whether a leave to discard takes in the files that git ignores.
func (l Leave) SpeaksOfIgnored() bool {
	return slices.ContainsFunc(l.object, func(word string) bool {
		flags := strings.TrimPrefix(word, "-")
		return word == "ignored" || strings.Contains(flags, "x") && strings.Trim(flags, "fdxq") == ""
	})
}

// Names reports whether the leave is said of a file, given its path from the top of the repository.
// Loosely, a word of its name will do, as "the screenshots" does for screenshot-2.png.
func (l Leave) Names(file string, loosely bool) bool {
	file = strings.ToLower(file)
	if name := path.Base(file); strings.Contains(name, " ") && strings.Contains(strings.Join(l.object, " "), name) {
		return true
	}
	stems := Words(strings.NewReplacer("/", " ", ".", " ").Replace(file))
	return slices.ContainsFunc(without(contentOf(l.object), workNouns+","+uncommittedWords), func(word string) bool {
		word = strings.Trim(word, "/@")
		globbed, _ := path.Match(word, path.Base(file)) // A malformed glob matches nothing.
		isPart := strings.Contains("/"+file+"/", "/"+word+"/") || strings.Contains("/"+file+"/", "/."+word+"/")
		if globbed || isPart || strings.HasSuffix(word, "/"+file) {
			return true
		}
		said := Words(word)
		return (loosely || l.undoes || l.Forbidden) && !isPath(word) && len(said) > 0 &&
			!slices.ContainsFunc(said, func(stem string) bool { return !slices.Contains(stems, stem) })
	})
}
