package prose

import (
	"slices"
	"strings"
)

// A Clause is a part of a sentence with at most one request, and the prohibition that may follow it.
type Clause struct {
	// Directives are what was understood of it.
	Directives []Directive
	// Mentioned has its [Names] up to any prohibition. To be mentioned is not to be asked for.
	Mentioned []string
	// Refused has the words with content in the prohibition.
	Refused []string
	// Discarded has all the words of a clause that says that something is no longer wanted.
	Discarded []string
	// Excepts means that a refusal spares what was asked for, as in "no other dependencies".
	Excepts bool
	// Subject is the one word for what a remark is about: "ci.yml" in "why is ci.yml slow?". An "it" may mean it.
	Subject string
	// Force is how firmly it asks, and Retracts means that it takes back what came before it.
	Force    Force
	Retracts bool

	span span
	// conditional means that its sentence has an "if" that governs it, or may.
	conditional bool
	// ofProgram means that its sentence opens with a time in the program's life, such as "on logout".
	ofProgram bool
	// explains means that it says why something is to be removed: "we don't need it" then takes nothing back.
	explains bool
}

// Clauses reads a text. A block of code or a quotation mentions things, but directs nothing.
func Clauses(text string) (all []Clause) {
	afterLeadIn := false
	layout := outline{unread: unwrappedLines(text)}
	framed := false
	previous := 0 // Where the clauses of the last sentence start.
	for _, sentence := range allSentences(text) {
		if sentence.quoted {
			all = append(all, Clause{Mentioned: Names(sentence.Text), Force: Unclear})
			layout.leaveLeadIn()
			continue
		}
		clauses := clausesOf(sentence, readClause)
		if len(clauses) == 1 && !afterLeadIn && sentence.under == "" && !sentence.Asks() {
			clauses[0].readChoice()
		}
		findReasons(last(all, 1), clauses)
		weighSentence(sentence.Text, clauses)
		isRunningText := layout.place(sentence, clauses)
		switch {
		case TakesBack(clauses):
			weaken(all, Withheld)
		case isRunningText && mayTakeBack(sentence, clauses):
			weaken(all[previous:], Unclear)
		}
		if framed {
			weaken(clauses, Unclear)
		}
		previous, framed = len(all), framesNext(sentence)
		afterLeadIn = afterLeadIn || strings.HasSuffix(sentence.Text, ":")
		all = append(all, clauses...)
	}
	return all
}

// readChoice takes a name that stands alone, as the label of an option does, for the choice of it.
func (c *Clause) readChoice() {
	if len(c.Directives) == 0 && len(c.Mentioned) == 1 {
		c.Directives = []Directive{{Act: Adopt, Object: c.Mentioned[0], Words: c.Mentioned}}
	}
}

func clausesOf(sentence Sentence, read func(span) Clause) (clauses []Clause) {
	text := sentence.Text
	heading := spanOf(sentence.under)
	unwanted := (negations + "," + unwantedHeadings).within(heading.words) || IsForeign(sentence.under)
	if awaitsObject(heading) { // "Don't touch:" is said of each item under it.
		text = strings.TrimRight(sentence.under, ":") + " " + text
	}
	conditional, ofProgram := false, false
	place := "" // As in "in ci.yml, raise the timeout" and "ci.yml: hands off".
	for _, s := range splitClauses(text) {
		c := read(s)
		c.span = s
		isLabelled := place != "" && strings.HasPrefix(strings.ToLower(text), place+": ")
		if isLabelled && len(c.Directives) == 0 && len(c.Mentioned) > 0 && !sentence.Asks() && isTerseOrder(s) {
			c.Directives = []Directive{{Act: Build, Verb: s.words[0], Object: s.from(1).written(), Words: s.words[1:]}}
		}
		if unwanted {
			c.Directives = slices.DeleteFunc(c.Directives, func(d Directive) bool { return !d.Forbidden })
		}
		for i, d := range c.Directives {
			object := withoutFillers(d.Words)
			wholly := d.Forbidden && d.Act == Edit && pronouns.skip(object) == len(object)
			if place != "" && (wholly || !d.Forbidden && d.Act.Changes()) {
				c.Directives[i].Targets = append(d.Targets, place)
			}
		}
		place = ""
		if len(c.Directives) == 0 {
			place = onlyWord(s.words[placeWords.opening(s.words):])
		}
		unwanted = unwanted || castsDoubt(s, c)
		conditional = conditional || setsCondition(s)
		opening := s.words[leadIns.skip(s.words):]
		ofProgram = ofProgram || occasions.opening(opening) > 0 && namesOccasion(opening)
		c.conditional, c.ofProgram = conditional, ofProgram
		clauses = append(clauses, c)
	}
	return clauses
}

// isTerseOrder is for what follows a label, as in "ci: reuse one job for both". Its verb may be in no table, so it
// must be English, and neither a statement nor a complaint.
func isTerseOrder(s span) bool {
	verb := s.words[0]
	opensWithOne := isBareVerb(verb) && !functionWords.Has(verb) && !isPath(verb)
	isRemark := (auxiliaries + "," + negations + "," + notForTheAgent + "," + staying).within(s.words) ||
		failureWords.HasAnyForm(s.words...)
	return opensWithOne && !isRemark && functionWords.HasAny(s.words) && !foreignWords.HasAny(s.words)
}

// onlyWord returns the one word that names something, or "" if there are more or fewer.
func onlyWord(words []string) string {
	if named := withoutFillers(words); len(named) == 1 {
		return named[0]
	}
	return ""
}

// castsDoubt reports whether a clause may take the force out of the rest of its sentence, as "the bot says:" and
// "do not, in any case," do.
func castsDoubt(s span, c Clause) bool {
	if start, end := forbidding.find(s.words); start >= 0 && (end == len(s.words) || s.setOff(end)) {
		return true
	}
	isHeading := unwantedHeadings.skip(s.words) == len(s.words)
	return isHeading || len(c.Directives) == 0 && (reporting.HasAny(s.words) || foreignWords.HasAny(s.words))
}

// awaitsObject reports whether the words are a prohibition that has yet to say of what.
func awaitsObject(s span) bool {
	bans, start := readProhibition(s)
	return len(bans) > 0 && start == leadIns.skip(s.words) && len(withoutFillers(bans[0].Words)) == 0 &&
		!wholeThings.HasAny(bans[0].Words)
}

// splitClauses cuts a sentence into its thoughts, and those where another directive begins.
func splitClauses(sentence string) (clauses []span) {
	const longest = 60 // Words. Reading costs their square, and a longer clause is pasted data.
	if lead, rest, found := strings.Cut(sentence, ": "); found && awaitsObject(spanOf(lead)) {
		sentence = lead + " " + rest
	}
	for _, thought := range thoughts(sentence) {
		s := spanOf(thought)
		start := 0
		for i := 1; i < len(s.words); i++ {
			if i-start >= longest || startsClause(s.slice(start, i), s.slice(i, min(i+longest, len(s.words)))) {
				clauses, start = append(clauses, s.slice(start, i)), i
			}
		}
		if start < len(s.words) {
			clauses = append(clauses, s.from(start))
		}
	}
	return clauses
}

// startsClause reports whether the rest of a thought is a directive of its own.
func startsClause(before, rest span) bool {
	afterComma := rest.setOff(0)
	if !afterComma && rest.words[0] != "and" {
		return false
	}
	opening := rest.words[leadIns.skip(rest.words):]
	if (forbidding + "," + keepingAway).opening(opening) > 0 {
		return rest.words[0] != "never" || opensWithVerb(rest.words[1:]) // Not "use pnpm, never npm".
	}
	if afterComma && narrowing.Has(rest.words[0]) {
		return true
	}
	if order, isOrder := readOrder(rest); !isOrder || order.Offer && !afterComma {
		return false
	}
	if bans, _ := readProhibition(before); len(bans) > 0 {
		// "Don't use requests, use httpx" turns round. "Don't push, edit CI or merge" goes on forbidding.
		return afterComma && !alternatives.HasAny(rest.words)
	}
	_, followsOrder := readOrder(before)
	return afterComma || followsOrder
}

func readClause(s span) Clause {
	bans, start := readProhibition(s)
	asked := s.upTo(start)
	c := Clause{Mentioned: asked.words, Excepts: sparing.HasAny(s.words)}
	if order, isOrder := readOrder(asked); isOrder {
		c.Directives = append(c.Directives, order)
	} else if wish, isWish := readWish(asked); isWish {
		c.Directives = append(c.Directives, wish)
	} else if len(bans) == 0 {
		c.Subject = subjectOf(s.words)
	}
	for _, ban := range bans {
		c.Directives = append(c.Directives, ban)
		c.Refused = append(c.Refused, contentOf(append([]string{ban.Verb}, ban.Words...))...)
		if isSubject(ban, asked) {
			c.Mentioned = nil
		}
	}
	if discards(s.words) {
		c.Discarded = s.words
	}
	return c
}

// isSubject reports whether what a prohibition protects stands before it, as in "ci.yml must not be changed".
func isSubject(ban Directive, before span) bool {
	return len(ban.Words) > 0 && slices.Equal(ban.Words, last(before.words, len(ban.Words)))
}

// subjectOf reads "ci.yml is slow" and "why is ci.yml slow".
func subjectOf(words []string) string {
	if n := whyIs.opening(words); n > 0 {
		return strings.Join(first(withoutFillers(words[n:]), 1), "")
	}
	verb := slices.IndexFunc(words, copulas.Has)
	if verb < 0 || staying.HasAny(words) {
		return ""
	}
	return onlyWord(words[:verb])
}

// discards passes over "don't use X", which is advice on how to work, and "don't need to", which is about an act.
func discards(words []string) bool {
	if advising.within(words) && !anyMore.within(words) {
		return false
	}
	verb := slices.IndexFunc(words, takingVerbs.Has)
	return noLongerWanted.within(words) || verb >= 0 && awayWords.HasAny(words[verb:]) && !negations.HasAny(words)
}

// Requests returns the directives that ask for something.
func (c Clause) Requests() []Directive {
	return slices.DeleteFunc(slices.Clone(c.Directives), func(d Directive) bool { return d.Forbidden })
}

// Protected returns the words for what the clause says to leave alone.
func (c Clause) Protected() (targets []string) {
	for _, d := range c.Directives {
		if d.Forbidden && d.Act == Edit {
			targets = append(targets, d.Targets...)
		}
	}
	return targets
}

// RefersBack reports whether the directive's object is a word such as "it".
func (d Directive) RefersBack() bool { return pronouns.HasAny(first(d.Words, 1)) }
