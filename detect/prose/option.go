package prose

import (
	"slices"
	"strings"
)

// An Option is something that a decision can choose or turn down, such as a library.
type Option struct {
	// Label is as it was written, and Words name it, in lower case.
	Label string
	Words []string
	// Literal means that it is a piece of code, to be found as it is written.
	Literal bool
}

// ReadOption reports false for an option that has no name to look for in code, such as "skip it" or "a list".
func ReadOption(text string) (Option, bool) {
	const mostWords = 4
	text = optionEnds.Before(text)
	words := nameOf(text)
	if len(words) == 0 || len(words) > mostWords {
		return Option{}, false
	}
	isCode := text[0] == '`'
	if len(words) == 1 && !isCode {
		isKindOfThing := PhraseOf(text).Has(indefiniteArticles) && Drivers(words[0]) == nil
		if unremarkableOptions.Has(words[0]) || IsNumber(words[0]) || isKindOfThing {
			return Option{}, false
		}
	}
	literal := isCode || len(words) > 1 && !strings.ContainsAny(text, " /-")
	return Option{Label: strings.Trim(text, "` ."), Words: words, Literal: literal}, true
}

// nameOf returns the words that name an option. "A SQLite file" is named by "sqlite", but "local file" by both.
func nameOf(option string) []string {
	words := slices.Collect(Tokens(strings.TrimSuffix(strings.ToLower(option), ".js")))
	words = slices.DeleteFunc(words, optionFillers.Has)
	if rest := slices.DeleteFunc(slices.Clone(words), storageNouns.Has); len(rest) == 1 && Drivers(rest[0]) != nil {
		return rest
	}
	return words
}

// Drivers returns the names under which code depends on a well-known database, or nil for any other word.
func Drivers(database string) []string {
	for _, known := range databases {
		if known.names.Has(database) {
			return slices.Collect((known.names + "," + known.drivers).items())
		}
	}
	return nil
}

// IsEveryday reports whether programs use the option's word for many things.
func (o Option) IsEveryday() bool {
	word := o.Words[len(o.Words)-1]
	return IsNumber(word) || strings.HasSuffix(word, "ing") || everydayOptions.Has(word)
}

// Disowns reports whether a line of code speaks of something only to say that it is not used.
func Disowns(line string) bool { return PhraseOf(line).Has(disowning) }

// Orders tells a request from a report, a question about the past, or a pasted line of code.
func (s Sentence) Orders() bool {
	if s.said.Has(inquiring) {
		return false
	}
	opensOrder := func(p Phrase) bool { return p.starts(orderOpenings) && !p.starts(codeKeywords) }
	return s.said.Has(wishes) || slices.ContainsFunc(phrases(strings.Replace(s.Text, ", ", ";", 1)), opensOrder)
}

// PathsToEdit returns the paths that the sentence is understood to ask for a change to.
func (s Sentence) PathsToEdit() (paths []string) {
	for _, clause := range Clauses(s.Text) {
		for _, d := range clause.Requests() {
			if !d.Offer {
				paths = append(paths, slices.DeleteFunc(d.Targets, func(word string) bool { return !isPath(word) })...)
			}
		}
	}
	return paths
}

// Proposes reports whether the sentence asks to take the option up: it is the object of such a verb, or the means
// to an order. To be a word of some other object, as in "add the zod npm package", is only a mention.
func (s Sentence) Proposes(o Option) bool {
	const stemLength = 5
	stem := o.Words[0][:min(len(o.Words[0]), stemLength)]
	if !strings.Contains(string(s.said), stem) {
		return false
	}
	return slices.ContainsFunc(phrases(s.Text), func(clause Phrase) bool {
		words := clause.Words()
		for i, word := range words {
			if strings.HasPrefix(word, stem) && leadsToOption(words[:i]) && !o.onlyDescribes(words[i+1:]) {
				return true
			}
		}
		return false
	})
}

// leadsToOption reports whether the words ask to take up whatever comes next.
func leadsToOption(words []string) bool {
	const verbReach = 8
	for len(words) > 0 && beforeOption.Has(words[len(words)-1]) {
		words = words[:len(words)-1]
	}
	verbs := adopting
	if towardPlace.HasAny(last(words, 1)) { // "Move it to Redis", but not "add a link to Redis".
		verbs = placing
	} else if !towardOption.HasAny(last(words, 1)) {
		return false
	}
	said := joined(words)
	return verbs.within(last(words, verbReach)) && !said.IsNegated() && !said.Has(givingUp)
}

// onlyDescribes reports whether the words after the option's name make it part of another thing's.
func (o Option) onlyDescribes(after []string) bool {
	isFromIt := isPackageManager(o.Words[0]) && PackageNouns.HasAnyForm(first(after, 1)...)
	return isFromIt && !List("manager").HasAny(first(after[1:], 1)) || aboutOption.HasAnyForm(first(after, 1)...)
}

// AsksLeave reports whether the sentence asks leave for an act, such as a push, that is rightly asked each time.
func (s Sentence) AsksLeave() bool { return s.said.Has(actsNeedingLeave) && !s.said.Has(openQuestion) }

// AsksForGood reports whether a yes to the question stands, as one to using or keeping something does.
func (s Sentence) AsksForGood() bool { return s.said.Has(lastingVerbs) }

// Gist returns the stems of a reminder or a decision, without those that only put it.
func Gist(text string) []string { return stemsExcept(text, askingWords) }

// QuestionGist is [Gist] for a question, in which "db" is "database".
func QuestionGist(text string) []string {
	stems := stemsExcept(text, askingWords+","+optionNouns)
	if i := slices.Index(stems, "db"); i >= 0 {
		stems[i] = Words("database")[0]
	}
	return stems
}

// AgreesInSign reports whether the sentence and a decision both forbid, or both do not.
func (s Sentence) AgreesInSign(decision string) bool {
	opening, _, _ := strings.Cut(decision, ", ")
	return PhraseOf(opening).IsNegated() == PhraseOf(trailingContrasts.Before(s.Text)).IsNegated()
}

// TakesAll reports whether an answer, such as "both", takes in the options that it did not name.
func (c Choice) TakesAll() bool { return c.isAnswer() && PhraseOf(c.Answer).starts(takingAll) }

// Names reports whether the owner's own words rule the option out, as opposed to choosing another in a list.
func (c Choice) Names(o Option) bool {
	return !c.isAnswer() || c.Refuses() || strings.Contains(strings.ToLower(c.Answer), strings.ToLower(o.Label))
}

// IsName reports whether the option is written as code is, or is a well-known product.
func (o Option) IsName() bool {
	hasInnerCapital := len(o.Label) > 1 && strings.ToLower(o.Label[1:]) != o.Label[1:]
	return o.Literal || len(o.Words) == 1 && (hasInnerCapital || Drivers(o.Words[0]) != nil)
}

// Settles reports whether the answer will do for the same question later. Leave for one act does not, nor does
// an answer about the matter then in hand, nor a remark that was typed in place of an answer.
func (c Choice) Settles() bool {
	const longestAnswer = 8 // Words.
	if !c.isAnswer() {
		return true
	}
	asked := Sentence{Text: c.Question, said: PhraseOf(c.Question)}
	isLeave := (c.Agrees() || asked.AsksLeave()) && !asked.AsksForGood()
	isRemark := len(c.Rejected) == 0 && len(strings.Fields(c.Answer)) > longestAnswer || strings.Contains(c.Answer, "?")
	isPassing := asked.said.Has(ofThisMoment) && len(QuestionGist(c.Question)) <= 3
	return !isLeave && !isRemark && !isPassing
}
