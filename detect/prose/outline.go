package prose

import (
	"slices"
	"strings"
)

// An outline follows a text line by line, and knows the headings and lead-ins that each sentence stands under.
type outline struct {
	// unread are the lines to come, and rest is what is left of the one in hand.
	unread []string
	rest   string
	// above ends with the line in hand.
	above []level
}

// A level is a line that those after it may stand under.
type level struct {
	depth int
	// force is what it leaves to the requests under it, and offers means that they are only proposed.
	force  Force
	offers bool
	// announces means that it ends in a colon, or is an order that follows such a line.
	announces bool
}

// A heading's depth is its number of hashes. Then come plain lines, and then the items of lists, by their indent.
const (
	titleDepth = 1
	lineDepth  = 10
	itemDepth  = 11
)

// place weakens a sentence's clauses by what stands over them. It reports whether the sentence is running text.
func (o *outline) place(sentence Sentence, clauses []Clause) (isRunningText bool) {
	o.advance(sentence.Text, len(clauses) > 0 && len(clauses[0].Requests()) > 0)
	own := &o.above[len(o.above)-1]
	own.announces = own.announces || strings.HasSuffix(sentence.Text, ":")
	if s := spanOf(sentence.Text); len(s.words) > 0 {
		own.force = forceOfLeadIn(s, clauses, own.announces || own.depth < lineDepth)
		own.offers = offers.within(s.words)
	}
	parents := o.above[:len(o.above)-1]
	for i, parent := range parents {
		isOnlyTheTitle := parent.depth == titleDepth && parent.force == Unclear && i+1 < len(parents)
		if !isOnlyTheTitle {
			weaken(clauses, parent.force)
		}
		for _, c := range clauses {
			for k, d := range c.Directives {
				c.Directives[k].Offer = d.Offer || parent.offers && !d.Forbidden
			}
		}
	}
	return own.depth == lineDepth && !sentence.looksPasted
}

// advance moves on to the line that has the sentence.
func (o *outline) advance(sentence string, isOrder bool) {
	line, afterBlank := "", false
	for !strings.Contains(o.rest, sentence) && len(o.unread) > 0 {
		afterBlank = line != "" || afterBlank || strings.TrimSpace(o.unread[0]) == ""
		line, o.unread = o.unread[0], o.unread[1:]
		o.rest = strings.ReplaceAll(line, "**", "")
	}
	_, o.rest, _ = strings.Cut(o.rest, sentence)
	if line == "" && len(o.above) > 0 {
		return
	}
	next := level{depth: depthOf(line)}
	if n := len(o.above); n > 0 && next.depth == lineDepth && isOrder && o.above[n-1].announces {
		// The items of this list have no bullets.
		if !afterBlank || o.above[n-1].depth == lineDepth {
			next = level{depth: itemDepth, announces: true}
		}
	}
	o.above = slices.DeleteFunc(o.above, func(l level) bool { return l.depth >= next.depth })
	o.above = append(o.above, next)
}

// leaveLeadIn is for a quotation, which is all that the line before it announced.
func (o *outline) leaveLeadIn() {
	o.above = slices.DeleteFunc(o.above, func(l level) bool { return l.depth == lineDepth })
}

func depthOf(line string) int {
	trimmed := strings.TrimSpace(line)
	switch {
	case strings.HasPrefix(trimmed, "#"):
		return min(len(trimmed)-len(strings.TrimLeft(trimmed, "#")), lineDepth-1)
	case TrimBullet(trimmed) != trimmed:
		return itemDepth + strings.Index(line, trimmed)
	}
	return lineDepth
}

// forceOfLeadIn is what a sentence leaves to a list under it. Only one that is no heading may be about something else.
func forceOfLeadIn(s span, clauses []Clause, isHeading bool) Force {
	force := forceOfHeading(s)
	if force != Unclear || len(clauses) == 0 {
		return force
	}
	c := clauses[len(clauses)-1]
	orders := slices.ContainsFunc(c.Requests(), func(d Directive) bool { return d.Act.Changes() && d.Verb != "" })
	standsAlone := strings.HasSuffix(s.text, ".") && !(pointingAhead + "," + unsettling).within(s.words)
	switch {
	case orders && !(talkNouns + "," + reportNouns).HasAnyForm(c.Mentioned...):
		return c.Force
	case !isHeading && standsAlone && !negations.HasAny(s.words) && !IsForeign(s.text):
		return Firm
	}
	return Unclear
}

// forceOfHeading understands "TODO", "Step 2: the cache", "please do the following" and the name of a file.
func forceOfHeading(s span) Force {
	words := slices.DeleteFunc(slices.Clone(s.words), IsNumber)
	isKnown := (askingHeadings + "," + headingFillers + "," + offers).skip(words) == len(words)
	isNumbered := len(s.words) > 1 && numberedHeadings.Has(s.words[0]) && IsNumber(s.words[1])
	namesOnly := true
	for i, word := range s.words {
		namesOnly = namesOnly && (isName(s, i) || IsNumber(word) || placeWords.Has(word))
	}
	switch {
	case (otherTimes + "," + unwantedHeadings + "," + finishedWords).within(words):
		return Withheld
	case provisos.within(words), negations.HasAny(words):
		return Unclear
	case isKnown && (askingHeadings + "," + offers).within(words) && !isOwnersList(words), isNumbered, namesOnly:
		return Firm
	case isPleasantry(words):
		return Firm
	}
	return Unclear
}

// isOwnersList tells "my tasks" and "things I need to do" from "things I need you to do".
func isOwnersList(words []string) bool {
	speaksOfSelf := ownersOwn.within(words)
	return speaksOfSelf && !(askingPolitely + "," + offers + ",plan").within(words)
}
