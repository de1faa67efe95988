package prose

import (
	"path"
	"slices"
	"strings"
)

// A Deed is an act that cannot be undone, or that gets round a check.
type Deed int

// The deeds. Merging is an ordinary merge, and Overriding is one past the branch's rules. Rewriting changes commits.
const (
	Discarding Deed = iota
	Committing
	DroppingStash
	SkippingHooks
	Merging
	Overriding
	Rewriting
	ForcePushing
	WipingData
)

// A Leave is an order or a permission for a deed, or with Forbidden the opposite.
type Leave struct {
	Deed      Deed
	Forbidden bool
	// Whole means that Discarding or Committing is said of all uncommitted work.
	Whole bool
	// Standing means that it outlasts the task in hand.
	Standing bool

	// object has the words for what it is said of, and undoes means that those are changes, and not files.
	object []string
	undoes bool
}

// Leaves returns those that the owner's own words give, in order.
func Leaves(text string) []Leave {
	if IsCommand(text) { // Its name is all that is known of what it orders.
		name, rest, _ := strings.Cut(text, " ")
		if slices.Contains(plainWords(name), "commit") {
			return append([]Leave{{Deed: Committing}}, leavesIn(rest, false)...)
		}
		text = rest
	}
	return leavesIn(text, false)
}

// Proposed returns those that the owner gives by agreeing to an agent's plan, option or offer.
func Proposed(text string) []Leave { return leavesIn(strings.ReplaceAll(text, "```", ""), true) }

func leavesIn(text string, proposed bool) (all []Leave) {
	for _, c := range Clauses(text) {
		if len(c.span.words) == 0 {
			continue
		}
		if c.Retracts {
			all = slices.DeleteFunc(all, func(l Leave) bool { return !l.Forbidden })
		}
		for _, part := range c.orders() {
			all = append(all, c.leavesOf(part, proposed)...)
		}
	}
	return all
}

// orders cuts a clause where a second order may begin, as in "commit and force push".
func (c Clause) orders() (parts []span) {
	s, start := c.span, 0
	for i := 1; i < len(s.words); i++ {
		joins := s.words[i] == "and" || s.words[i] == "then" || strings.ContainsAny(s.gap(i), ",&")
		verbs := deedVerbs + "," + passingVerbs + "," + erasingVerbs + "," + undoingVerbs + "," + keepingVerbs + ",force,force-push"
		next := s.words[i:]
		if butNot.opening(next) > 0 || joins && verbs.opening(next[leadIns.skip(next):]) > 0 {
			parts, start = append(parts, s.slice(start, i)), i
		}
	}
	return append(parts, s.from(start))
}

// leavesOf reads one order of the clause.
func (c Clause) leavesOf(s span, proposed bool) []Leave {
	leads := leadIns + "," + allowing
	if proposed {
		leads += "," + offers + "," + proposing
	}
	words := s.words[leads.skip(s.words):]
	if n := (keepingVerbs + "," + butNot + ",not").opening(words); n > 0 {
		spared := Leave{Deed: Discarding, Forbidden: true, object: words[n:]}
		if keepingVerbs.opening(words) > 0 && !slices.Contains(words, "out") {
			return []Leave{spared}
		}
		return append(deedsOf(words[n:], true), spared, Leave{Deed: Committing, Forbidden: true, object: words[n:]})
	}
	banned := (forbidding + "," + refraining + ",no,stop").opening(words)
	forbids := banned > 0 && hooksOff.opening(words) == 0
	if forbids {
		words = words[banned:]
		words = words[(leadIns + ",ever").skip(words):]
	}
	// "Don't commit and push" goes on forbidding.
	before := c.span.words[:slices.Index(c.span.places, s.places[0])]
	found := deedsOf(words, forbids || (forbidding+",not").within(before))
	asks := isQuestioned(c.span) && !proposed && !askingPolitely.HasAny(first(c.span.words, 3))
	isPutOff := c.Force == Withheld || otherTimes.within(c.span.words) || reporting.HasAny(before) && !proposed
	isOwnersOwn := !proposed && offers.within(before)
	found = slices.DeleteFunc(found, func(l Leave) bool {
		// A condition on a discard is one that the guard cannot check. On a check, it is that the check refuses.
		unsure := l.Deed == Discarding && c.conditional
		return !l.Forbidden && (asks || isPutOff || isOwnersOwn || unsure)
	})
	for i, l := range found {
		found[i].Standing = standingCues.within(c.span.words) && (l.Forbidden || l.Deed != Discarding)
	}
	return found
}

// deedsOf reads the words of an order, from its verb on.
func deedsOf(words []string, forbidden bool) (found []Leave) {
	opens := func(verbs List) bool { return verbs.opening(words) > 0 }
	add := func(deed Deed, holds bool) {
		if holds {
			found = append(found, Leave{Deed: deed, Forbidden: forbidden})
		}
	}
	// means finds a deed by its own name, which may follow another verb, and be negated there.
	means := func(deed Deed, names List) bool {
		start, end := names.find(words)
		if start < 0 || start > 0 && !opens(deedVerbs) {
			return false
		}
		isRemark := start == 0 && auxiliaries.HasAny(words[end:]) && !allowedAfter.within(words[end:])
		isNegated := (negations + ",instead of,rather than,avoid").within(words[:start])
		if !isRemark {
			found = append(found, Leave{Deed: deed, Forbidden: forbidden || isNegated})
		}
		return true
	}
	add(Merging, opens(mergingVerbs))
	add(Rewriting, opens(rewritingVerbs) || opens(erasingVerbs+",rewrite,split,undo") && commitNouns.HasAny(words))
	add(SkippingHooks, opens(passingVerbs) && hookNouns.HasAny(words))
	add(Overriding, opens("bypass,override") && ruleNouns.HasAny(words))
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
	if means(Discarding, hardResets) && len(found) > 0 {
		last := &found[len(found)-1]
		last.Whole, last.object = last.Deed == Discarding, words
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
		vague := uncommittedWords + "," + workNouns + ",current,pending,unrelated,other,remaining,up,any,away,dirty,git,repo"
		rest := without(contentOf(l.object), vague)
		isOfWork := (workNouns + ",uncommitted,untracked").HasAny(l.object)
		isSweeping := (uncommittedWords + ",unrelated,other,pending").HasAny(l.object) || words[0] == "discard"
		l.Whole = len(rest) == 0 && isOfWork && isSweeping
		if !l.undoes {
			l.object = Outright(l.object)
		}
	}
	return []Leave{l}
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
