package prose

import (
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
	// Overwriting puts other content in a file's place.
	Overwriting
	DeletingBranch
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
	// tidies means that its verb is "clean up", which asks for better code unless it is said of leftovers.
	tidies bool
	// inRemark means that the object is a whole remark of the agent's, which names the files among other words.
	inRemark bool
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
func Proposed(text string) []Leave {
	text = strings.ReplaceAll(text, "```", "")
	all := leavesIn(text, true)
	if sentences := last(Sentences(text), 2); len(sentences) == 2 && asksToGoOn(sentences[1]) {
		words := Names(sentences[0].Text)
		if n := foretelling.opening(words); n > 0 { // As in "This would discard your changes. Proceed?"
			all = append(all, deedsOf(asTheOwnerWouldSay(words[n:]), false)...)
		}
	}
	return all
}

func asksToGoOn(s Sentence) bool {
	words := Names(s.Text)
	return s.Asks() && (offers+","+goingOn).skip(words) == len(words)
}

func leavesIn(text string, proposed bool) (all []Leave) {
	var previous Clause
	for _, c := range Clauses(text) {
		if len(c.span.words) == 0 {
			continue
		}
		if c.Retracts {
			all = slices.DeleteFunc(all, func(l Leave) bool { return !l.Forbidden })
		}
		if c.excepts(previous, text) {
			all = append(all, leavingOut(c.span.words)...)
		}
		for _, part := range c.orders() {
			for _, l := range c.leavesOf(part, proposed) {
				all = append(all, l.after(previous, proposed))
			}
		}
		previous = c
	}
	return all
}

// excepts finds the "a.go" of "all but a.go", which is a clause of its own.
func (c Clause) excepts(previous Clause, text string) bool {
	follows := (allOfIt + "," + workNouns).HasAny(last(previous.span.words, 1))
	return follows && len(c.Directives) == 0 && strings.Contains(text, " but "+c.span.text)
}

// leavingOut returns the leaves that keep some files out of a discard or a commit of all.
func leavingOut(object []string) []Leave {
	return []Leave{
		{Deed: Discarding, Forbidden: true, object: object},
		{Deed: Committing, Forbidden: true, object: object},
	}
}

// after gives a "them" its meaning, as in "I don't need my local changes, discard them".
func (l Leave) after(previous Clause, proposed bool) Leave {
	if l.Deed != Discarding || !l.isOfPronoun() {
		return l
	}
	if proposed && len(l.object) > 0 { // As in "You have local changes. Shall I discard them?"
		l.object, l.inRemark = previous.span.words, true
		isOfWork := workNouns.HasAny(l.object) && uncommittedWords.HasAny(l.object)
		namesFiles := slices.ContainsFunc(l.object, isPath)
		isAgents := List("i,my").HasAny(previous.span.words)
		l.Whole, l.undoes = isOfWork && !namesFiles && !isAgents, false
		if !namesFiles {
			l.object = nil
		}
		return l
	}
	if unwanted := previous.unwanted(); len(unwanted) > 0 {
		for _, named := range filesOf(append([]string{"discard"}, unwanted...), l.Forbidden) {
			l.Whole, l.object = named.Whole, named.object
		}
	}
	return l
}

// unwanted returns the words for what a clause has no use for.
func (c Clause) unwanted() []string {
	start, end := noLongerWanted.find(c.Discarded)
	switch {
	case start < 0 && isPath(c.Subject) && leftoverWords.HasAny(last(c.span.words, 1)): // As in "a.txt is junk".
		return []string{c.Subject}
	case start < 0:
		return nil
	case strings.HasSuffix(c.Discarded[end-1], "ed") && c.Discarded[end-1] != "need": // As in "a.txt is not needed".
		return upTo(c.Discarded[:start], copulas)
	}
	return upTo(c.Discarded[end:], anyMore)
}

func (l Leave) isOfPronoun() bool { return pronouns.skip(l.object) == len(l.object) }

// orders cuts a clause where a second order may begin, as in "commit and force push".
func (c Clause) orders() (parts []span) {
	s, start := c.span, 0
	for i := 1; i < len(s.words); i++ {
		joins := s.words[i] == "and" || s.words[i] == "then" || strings.ContainsAny(s.gap(i), ",&")
		next := s.words[i:]
		// As in "commit and push everything".
		sharesObject := len(next) > 2 && s.words[i-1] == "commit" && next[1] == "push" && allOfIt.opening(next[2:]) > 0
		opensOrder := joins && !sharesObject && secondVerbs.opening(next[leadIns.skip(next):]) > 0
		isStatement := List("i,we,it,they").Has(next[0]) || auxiliaries.HasAny(first(next, 3))
		opensRemark := strings.Contains(s.gap(i), ",") && (isStatement || List("not,no").Has(next[0]))
		if opensOrder || opensRemark || butNot.opening(next) > 0 {
			parts, start = append(parts, s.slice(start, i)), i
		}
	}
	return append(parts, s.from(start))
}

// asTheOwnerWouldSay turns round the agent's "my" and "your".
func asTheOwnerWouldSay(words []string) []string {
	turned := slices.Clone(words)
	for i, word := range words {
		switch word {
		case "my":
			turned[i] = "your"
		case "your":
			turned[i] = "my"
		}
	}
	return turned
}

// leavesOf reads one order of the clause.
func (c Clause) leavesOf(s span, proposed bool) []Leave {
	leads := leadIns + "," + allowing
	if proposed {
		leads += "," + offers + "," + proposing
	}
	words := s.words[leads.skip(s.words):]
	if proposed {
		words = asTheOwnerWouldSay(words)
	}
	if len(words) == 2 && words[0] == "git" && strings.Contains(c.span.text, words[1]+" .") {
		words = append(words[:2:2], "everything") // The dot is no word.
	}
	if n := (keepingVerbs + "," + butNot + ",not").opening(words); n > 0 {
		if keepingVerbs.opening(words) > 0 && !slices.Contains(words, "out") {
			return []Leave{{Deed: Discarding, Forbidden: true, object: words[n:]}}
		}
		return append(deedsOf(words[n:], true), leavingOut(words[n:])...)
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
	ofProgram := c.ofProgram || namesOccasion(words) && !(hardResets+","+wipingCommands).within(words)
	found = slices.DeleteFunc(found, func(l Leave) bool {
		// A condition on a discard is one that the guard cannot check. On a check, it is that the check refuses.
		unsure := l.Deed == Discarding && c.conditional
		isFeature := ofProgram && (l.Deed == Discarding || l.Deed == WipingData)
		return !l.Forbidden && (isFeature || asks || isPutOff || isOwnersOwn || unsure)
	})
	for i, l := range found {
		found[i].Standing = standingCues.within(c.span.words) && (l.Forbidden || l.Deed != Discarding)
	}
	return found
}
