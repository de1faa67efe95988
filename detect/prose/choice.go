package prose

import (
	"slices"
	"strings"
)

// A Choice is something that was decided: an answer to a question, or a rule, which has none.
type Choice struct {
	Question, Answer string
	// Rejected has the options that are known to have been turned down.
	Rejected []string
	// IsPlan means that Question is a plan's title, and Answer its steps.
	IsPlan bool
}

func (c Choice) isAnswer() bool { return c.Question != "" && !c.IsPlan }

// Agrees reports whether it is a yes to a question.
func (c Choice) Agrees() bool { return c.isAnswer() && Grants(c.Question, c.Answer) }

// Refuses reports whether it is a no to a question.
func (c Choice) Refuses() bool { return c.isAnswer() && Answer(c.Answer) == No }

// Chosen returns the option that it picks, or "" if it names none.
func (c Choice) Chosen() string {
	if c.Question != "" {
		return labelEnds.Before(c.Answer)
	}
	for rest := " " + c.Answer; ; {
		before, after, found := usingMarks.Cut(rest)
		if !found {
			return onlyTool(c.Answer)
		}
		if !negatedMarks.In(strings.ToLower(before) + " ") {
			return chosenEnds.Before(after)
		}
		rest = after
	}
}

// TurnedDown returns the rejected options. For an answer in the owner's own words, they are the question's others.
func (c Choice) TurnedDown() []string {
	if len(c.Rejected) == 0 && c.Question == "" && !c.IsPlan {
		return append(denied(c.Answer), c.rivals()...)
	}
	if len(c.Rejected) > 0 || c.IsPlan || !strings.Contains(c.Question, " or ") {
		return c.Rejected
	}
	fields := strings.Fields(c.Question)
	or := slices.Index(fields, "or")
	if or < 1 || or == len(fields)-1 {
		return nil
	}
	start := or - 1
	for start > 0 && strings.HasSuffix(fields[start-1], ",") && strings.Contains(c.Question, ":") {
		start--
	}
	var others []string
	options, answer := append(fields[start:or:or], fields[or+1]), SetOf(plainWords(c.Answer))
	for _, option := range options {
		option = strings.Trim(option, ",?.`")
		if !SetOf(plainWords(option)).Within(answer) {
			others = append(others, option)
		}
	}
	if len(others) != len(options)-1 || PhraseOf(c.Answer).IsNegated() {
		return nil
	}
	return others
}

// RuledOut adds what a no refuses, and what a rule forbids taking up, to the options that were turned down.
// It passes over a rule that has no word in common with the text at hand, which is in lower case.
func (c Choice) RuledOut(atHand string) []string {
	if c.Refuses() {
		if _, object, found := proposingMarks.Cut(" " + strings.ToLower(c.Question)); found {
			return []string{proposedEnds.Before(object)}
		}
	}
	options := c.TurnedDown()
	if len(options) > 0 || !mayForbidIn(c.Answer, atHand) {
		return options
	}
	for _, ban := range Prohibitions(c.Answer) {
		if ban.Act == Adopt && ban.Verb != "" && commanding.Has(ban.negation) {
			return strings.Split(forbiddenOptionEnds.Before(strings.ToLower(ban.Object)), " or ")
		}
	}
	return nil
}

// mayForbidIn is a cheap first look, since each decision is asked what it rules out at every edit.
func mayForbidIn(rule, atHand string) bool {
	const stemLength = 5
	rule = strings.ToLower(rule)
	if !negationHints.In(rule) {
		return false
	}
	for word := range Tokens(rule) {
		isThere := strings.Contains(atHand, word[:min(len(word), stemLength)])
		if isThere && !(optionFillers+","+ruleFillers).Has(word) || Drivers(word) != nil {
			return true
		}
	}
	return false
}

// Rejected returns the options that a rule passes over, or says not to use.
func Rejected(rule string) []string {
	var option string
	for _, ban := range Prohibitions(rule) {
		if option == "" && ban.Act == Adopt && (ban.Verb == "" || usingVerbs.Has(ban.Verb)) {
			option = ban.Object
		}
	}
	const mostWords = 6 // In a longer sentence, "not" and "over" have other work.
	if option == "" && preferringMarks.In(" "+strings.ToLower(rule)) && len(strings.Fields(rule)) <= mostWords {
		_, option, _ = bareContrastMarks.Cut(rule)
	}
	option = strings.TrimSpace(rejectedEnds.Before(option))
	if option == "" {
		return nil
	}
	return strings.Split(option, " or ")
}

// Forbids returns what a rule such as "never touch migrations/" says not to do, or "".
func (c Choice) Forbids() string {
	if c.Question != "" {
		return ""
	}
	for _, ban := range Prohibitions(c.Answer) {
		onlyPassesOver := ban.negation == "" && ban.Act == Adopt
		if !onlyPassesOver && !riders.Has(ban.negation) {
			return strings.TrimSpace(ban.Verb + " " + ban.Object)
		}
	}
	if path := frozenPath(c.Answer); path != "" {
		return "edit " + path
	}
	return ""
}

// Protections returns the prohibitions of changing files that a rule makes, or a no to a question.
func (c Choice) Protections() (bans Bans) {
	switch {
	case c.IsPlan:
	case c.Question == "" && pathHints.In(c.Answer):
		bans = slices.DeleteFunc(Prohibitions(c.Answer), func(d Directive) bool { return riders.Has(d.negation) })
		bans = withFolders(bans)
		if path := frozenPath(c.Answer); path != "" {
			bans = append(bans, forbid(Edit, "", spanOf(path)))
		}
	case pathHints.In(c.Question) && c.Refuses():
		for _, clause := range Clauses(c.Question) {
			for _, d := range clause.Requests() {
				bans = append(bans, forbid(d.Act, d.Verb, spanOf(d.Object)))
			}
		}
	}
	return bans.OfFiles()
}

// SparesNewFiles reports whether a rule is only about files that are already there.
func (c Choice) SparesNewFiles() bool {
	said := PhraseOf(c.Answer)
	return said.Has(existingWords) || said.Has(newOnes) && !said.Has(forbiddingNewOnes)
}

// Picks reports whether the chosen option has all of the words, so that they cannot stand for a rejected one.
func (c Choice) Picks(words []string) bool {
	chosen := PhraseOf(pickedEnds.Before(c.Chosen()))
	return !c.Refuses() && !chosen.IsNegated() && chosen.HasAll(words)
}

// Purpose returns the stems of what an option was turned down for. Scoped means that it holds for that alone.
func (c Choice) Purpose(option string) (stems []string, scoped bool) {
	about := PhraseOf(c.Question)
	if c.Question == "" {
		about = PhraseOf(c.Answer)
	}
	i := about.index(purposeOpenings)
	if c.Question == "" && about.Has(optionVerbs) { // The rest of such a rule is only its options.
		if i < 0 {
			return nil, false
		}
		about = about[i:]
	}
	options := SetOf(Words(option))
	stems = slices.DeleteFunc(stemsExcept(string(about), kindWords), func(stem string) bool { return options[stem] })
	return stems, i >= 0 && len(stems) > 0
}
