package prose

import (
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
	if opens(overwritingVerbs) {
		found = append(found, Leave{Deed: Overwriting, Forbidden: forbidden, object: writtenOver(words)})
	}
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
		l.tidies = words[0] == "clean" && !slices.Contains(words, "out")
		l.Whole = l.isAllWork(words[0])
	}
	return []Leave{l}
}

// isAllWork reads the object of a discard. To "clean up my changes" is to polish them.
func (l Leave) isAllWork(verb string) bool {
	object := upTo(l.object, "and") // What follows may be another order: "and match origin".
	if rest := l.object[len(object):]; (placeWords + "," + workNouns).HasAny(rest) {
		object = l.object
	}
	isOfWork := (workNouns + ",uncommitted,untracked").HasAny(object)
	isSweeping := (uncommittedWords + ",unrelated,other,pending").HasAny(object) || verb == "discard"
	isPolish := l.tidies && !List("uncommitted,untracked,unstaged,tree,worktree").HasAny(object)
	return isOfWork && isSweeping && !isPolish && len(without(contentOf(object), vagueWork)) == 0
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

// SpeaksOnlyOfUntracked reports whether a leave to discard spares the changes to tracked files.
func (l Leave) SpeaksOnlyOfUntracked() bool {
	isOfNew := List("untracked,git clean").within(l.object)
	return isOfNew && !List("changes,edits,modifications,uncommitted,unstaged,everything,reset,and").HasAny(l.object)
}
