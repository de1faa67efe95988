package prose

import (
	"path"
	"slices"
	"strings"
)

// An Extent is how far a prompt's own words say what the work is.
type Extent int

// The extents, from the best known.
const (
	// Stated means that the prompt says it.
	Stated Extent = iota
	// Loose gives the kind of work but not its place, as "fix the failing tests" does.
	Loose
	// Elsewhere points at the request: a link, an issue, a review, a slash command or a plan in a file.
	Elsewhere
)

// How many words of its own a text may have, and still only point at its request.
const (
	besideANumber  = 2
	besideAnyLink  = 6
	besideATracker = 12
	besideACommand = 40
)

// ExtentOf reads one prompt.
func ExtentOf(prompt string) Extent {
	const longest = 4000 // Bytes. A longer text says it all itself.
	if len(prompt) > longest {
		return Stated
	}
	switch own := ownWords(prompt); {
	case pointsElsewhere(prompt, len(own)):
		return Elsewhere
	case isAboutFailingChecks(prompt, own), len(own) <= besideATracker && pictureMarks.In(strings.ToLower(prompt)):
		return Loose
	}
	return Stated
}

func pointsElsewhere(prompt string, own int) bool {
	words := Names(prompt)
	isOfReview := forgeNouns.within(words) && reviewNouns.HasAnyForm(words...)
	leading := References(withoutFooter(prompt))
	switch {
	case IsCommand(prompt):
		return own <= besideACommand
	case !isOfReview && onlyCites(prompt):
		return false
	case own <= besideATracker && (isOfReview || slices.ContainsFunc(leading, trackerPaths.In)):
		return true
	case own == 0 && sourceNouns.HasAnyForm(words...):
		return true
	case own <= besideAnyLink && slices.ContainsFunc(References(prompt), isLinkOrDocument):
		return true
	case own <= besideANumber && len(leading) > 0:
		return true
	}
	// "Implement #53." may be followed by much advice on how.
	opening := first(Sentences(prompt), 1)
	return own <= besideACommand && len(opening) > 0 &&
		len(References(opening[0].Text)) > 0 && len(ownWords(opening[0].Text)) == 0
}

// onlyCites reports whether a prompt opens with a whole order, and has its reference apart from that, as in
// "raise the limit in retry.py to five, see #4".
func onlyCites(prompt string) bool {
	const enough = 3 // Words of its own. A file's name counts twice.
	references := References(prompt)
	if len(references) == 0 || enacting.HasAnyForm(Names(prompt)...) {
		return false
	}
	before, _, _ := strings.Cut(prompt, references[0])
	before = strings.TrimRight(before, " ")
	isApart := strings.TrimRight(before, ",.;(-—\n") != before || citing.HasAny(last(Names(before), 1))
	opening := first(Clauses(before), 1)
	return isApart && len(opening) > 0 && slices.ContainsFunc(opening[0].Requests(), func(d Directive) bool {
		own := without(ownWords(d.Object), checkWords+","+failureWords)
		namesAFile := slices.ContainsFunc(own, isPath)
		return d.OrdersWork() && (len(own) >= enough || namesAFile && len(own) == enough-1)
	})
}

// withoutFooter keeps a first paragraph that names some work. A number below it is for the record.
func withoutFooter(prompt string) string {
	if head, _, _ := strings.Cut(prompt, "\n\n"); len(ownWords(head)) > 1 {
		return head
	}
	return prompt
}

// IsCommand knows a slash command, and a skill that is called by $name. "/login is broken" is neither.
func IsCommand(prompt string) bool {
	fields := strings.Fields(prompt)
	for i, field := range fields {
		isCalled := i == 0 || strings.EqualFold(fields[i-1], "run")
		if !isCalled || len(field) < 2 || !strings.ContainsAny(field[:1], "/$") {
			continue
		}
		name := strings.TrimRight(field[1:], ".,")
		if isLower(field[1]) && !strings.ContainsAny(name, "/.(") && !auxiliaries.HasAny(first(fields[i+1:], 1)) {
			return true
		}
	}
	return false
}

// References returns, as they are written, the links, the numbers of issues and the plans that a text points at.
func References(text string) (found []string) {
	fields := strings.Fields(text)
	enacts := enacting.HasAnyForm(Names(text)...)
	for i, field := range fields {
		word := bare(field)
		before := strings.ToLower(strings.Join(last(fields[:i], 1), ""))
		switch {
		case isLink(word), isDocument(word) && (enacts || sourceNouns.HasAnyForm(plainWords(word)...)):
		case strings.ContainsAny(field, "()"), pictureMarks.In(before): // A number in brackets is a footnote.
			continue
		case isTicket(word), IsNumber(word) && (sourceNouns + "," + forgeNouns).Has(before):
		default:
			continue
		}
		found = append(found, word)
	}
	return found
}

func bare(field string) string {
	if _, target, isMarkdown := strings.Cut(field, "]("); isMarkdown {
		field = target
	}
	return strings.TrimRight(strings.TrimLeft(field, "@([<\"'`"), ".,;:!?)]>\"'`")
}

// isLink leaves out an address on this machine, which shows a fault and holds no request.
func isLink(word string) bool {
	isLocal := strings.Contains(word, "://localhost") || strings.Contains(word, "://127.")
	return (strings.HasPrefix(word, "https://") || strings.HasPrefix(word, "http://")) && !isLocal
}

func isLinkOrDocument(word string) bool { return isLink(word) || isDocument(word) }

func isDocument(word string) bool { return List(".md,.mdx,.txt,.rst").Has(path.Ext(word)) }

// isTicket knows #12 and SHOP-12.
func isTicket(word string) bool {
	if number, found := strings.CutPrefix(word, "#"); found {
		return IsNumber(number)
	}
	project, number, _ := strings.Cut(word, "-")
	isProject := len(project) > 1 && strings.Trim(project, "ABCDEFGHIJKLMNOPQRSTUVWXYZ") == ""
	return isProject && IsNumber(number) && !standardNames.Has(strings.ToLower(project))
}

// workWords returns the words that say what the work is. Chores, and what the owner means to do, say nothing of it.
func workWords(text string) (words []string) {
	for _, sentence := range allSentences(text) {
		for _, clause := range splitClauses(sentence.Text) {
			if ownersActs.opening(clause.words[answerJoints.skip(clause.words):]) > 0 {
				clause = afterFirstComma(clause)
			}
			words = append(words, without(contentOf(clause.words), choreWords)...)
		}
	}
	return words
}

func afterFirstComma(s span) span {
	for i := 1; i < len(s.words); i++ {
		if s.setOff(i) {
			return s.from(i)
		}
	}
	return span{}
}

// ownWords are the [workWords] that do not serve to point at something else.
func ownWords(text string) []string {
	for _, reference := range References(text) {
		text = strings.Replace(text, reference, " ", 1)
	}
	return slices.DeleteFunc(without(workWords(text), sourceNouns+","+carryingOut+","+ranks), IsNumber)
}

// TopicWords returns the words of a text that say what its request is about, though that is written elsewhere.
// The name of a plan's file or of a command may have some, but a link has none.
func TopicWords(text string) []string {
	named := strings.Join(slices.DeleteFunc(strings.Fields(text), func(f string) bool { return isLink(bare(f)) }), " ")
	return without(contentOf(plainWords(named)), choreWords+","+sourceNouns+","+carryingOut)
}

func without(words []string, list List) []string {
	return slices.DeleteFunc(slices.Clone(words), func(word string) bool { return list.HasAnyForm(word) })
}

// isAboutFailingChecks is for "CI is red" and "fix the lint errors", where only a log says what is wrong.
func isAboutFailingChecks(prompt string, own []string) bool {
	fails := (failureWords + ",fix").HasAnyForm(Names(prompt)...)
	return fails && len(own) > 0 && len(without(own, checkWords+","+failureWords)) == 0
}

// picksFromAList is for "fix the two critical issues", which orders what the agent has just listed.
func picksFromAList(prompt string) bool {
	order, isOrder := readOrder(spanOf(prompt))
	carriesOut := isOrder && (order.Verb == "fix" || carryingOut.Has(order.Verb) && order.Act != Look)
	isPlain := !PhraseOf(prompt).Has(negations+","+puttingOff+","+forgeNouns) && len(References(prompt)) == 0
	return carriesOut && isPlain && sourceNouns.HasAnyForm(order.Words...) && len(ownWords(prompt)) == 0
}

// NamesNoWork reports whether a text has only chores and go-aheads, as "commit it and carry on" has.
func NamesNoWork(text string) bool { return len(workWords(text)) == 0 }

// OnlyAsks reports whether a short text asks a question, or for a review, and orders no change.
// Any task is then in its answer.
func OnlyAsks(text string) bool {
	const longest = 400 // Bytes.
	if len(text) > longest {
		return false
	}
	asks := strings.Contains(text, "?")
	for _, c := range Clauses(text) {
		for _, d := range c.Requests() {
			if d.OrdersWork() {
				return false
			}
			asks = asks || reviewingVerbs.Has(d.Verb)
		}
	}
	return asks
}

// Sweeps reports whether the directive is about whatever needs it, as "remove any dead code" and "tidy up" are.
func (d Directive) Sweeps() bool {
	object := without(contentOf(d.Words), choreWords)
	byProperty := d.Act == Remove && needless.HasAny(object)
	return (byProperty || tidyingVerbs.Has(d.Verb)) && len(without(object, needless+","+anyCode)) == 0
}

// SpeaksOfFormatting reports whether the clause has a word for laying out code.
func (c Clause) SpeaksOfFormatting() bool { return formatWords.HasAny(c.Mentioned) }
