package prose

import (
	"slices"
	"strings"
)

// A Rule is a statement of a prompt that may matter after its task.
type Rule struct {
	Text string
	// Sure means that it is the owner's own, and meant to last. Any other is only worth recalling.
	Sure bool
	// Swap means that it is a request to change over, and no rule by itself.
	Swap bool
}

// Rules returns the rules in a prompt. A task, a limit on one task, a question and pasted text give none.
func Rules(prompt string) (rules []Rule) {
	all := Statements(prompt)
	hasTask := slices.ContainsFunc(all, func(s Statement) bool { return s.Reach == Request })
	lastOpinion := -1
	for i, s := range all {
		asksOpinion := strings.HasSuffix(s.Text, "?") && PhraseOf(s.Text).Has(askingOpinion)
		doubtsRule := i > 0 && all[i-1].Reach >= Limit && asksIfSo(s.Text)
		if asksOpinion || doubtsRule || s.Text == "what do you think" {
			lastOpinion = i
		}
	}
	shape := shapeOf(prompt)
	for i, s := range all {
		isOwn := shape.isTyped(s)
		switch {
		case !isOwn && shape.isDocument:
		case s.Reach == Request && isOwn && AsksToSwap(s.Text):
			rules = append(rules, Rule{Text: s.Text, Swap: true})
		case s.Reach == Standing, s.Reach == Limit && !hasTask: // With no task, a limit has nothing to end with.
			rule := Rule{Text: s.Text, Sure: isOwn && i > lastOpinion && s.isSure(hasTask)}
			if i > 0 && s.pointsBack() {
				rule.Text, rule.Sure = all[i-1].Text+" "+s.Text, isOwn
			}
			rules = append(rules, rule)
		}
	}
	return rules
}

// Doubts reports whether a rule, read without its prompt, shows that it was for the moment. That it does not say
// that it lasts shows nothing, since a "Remember:" was not stored with it.
func Doubts(rule string) bool {
	if isPassing(strings.ToLower(rule)+" ") || len(PlainSentences(rule)) == 0 {
		return true
	}
	if PhraseOf(rule).Has(wavering) {
		return true
	}
	return !Statement{Text: rule}.isOutspoken() && (isAboutWhatIsAtHand(rule) || mendsOneLine(rule))
}

// mendsOneLine reports whether a statement swaps one value or piece of code for another.
func mendsOneLine(statement string) bool {
	swaps := PhraseOf(statement).Has("instead of") && !ordersAlways(Names(statement))
	return swaps && !namesTool(statement) && strings.ContainsAny(strings.Join(Rejected(statement), ""), "0123456789_(")
}

// isOutspoken reports whether a statement says in so many words that it is to last.
func (s Statement) isOutspoken() bool {
	said := PhraseOf(s.Text)
	return s.announced == aRule || said.Has(fromNowOn) || said.starts(inThisRepo) || said.starts(everyTime) ||
		isNeverAgain(said.Words())
}

// pointsBack reports whether a rule, such as "never do that again", needs the sentence before it.
func (s Statement) pointsBack() bool {
	return PhraseOf(s.Text).Has("do that,do this,do it") && s.isOutspoken()
}

// isSure reports whether a statement that has the form of a rule can mean nothing else.
func (s Statement) isSure(hasTask bool) bool {
	const longest = 30 // Words. A longer sentence explains something.
	said := PhraseOf(s.Text)
	switch {
	case s.announced == aRule:
		return true
	case said.Has(wavering), len(said.Words()) > longest && !s.isOutspoken():
		return false
	case s.isOutspoken():
		return true
	case isAboutWhatIsAtHand(s.Text):
		return false
	case said.Has("must") && !said.starts("you,we") && len(Prohibitions(s.Text).OfFiles()) == 0:
		return !hasTask && said.Has(everyCase) // Beside a task, it says what to build.
	case ordersAlways(said.Words()), isForLater(strings.ToLower(s.Text)):
		return true
	case said.Has("ever,anywhere"), said.Has(inThisRepo), said.Has(offLimits), isFrozenFolder(s.Text):
		return true
	}
	return isPlainlyGeneral(s.Text)
}

// ordersAlways tells "you should never log it" from "it is never logged".
func ordersAlways(words []string) bool {
	return List("always,never").within(words[:(orderLeads + ",we,must,should,let s").skip(words)])
}

// isAboutWhatIsAtHand reports whether a statement points at something that only its conversation shows.
func isAboutWhatIsAtHand(statement string) bool {
	decision := withoutReason(statement)
	words := Names(thoughts(decision)[0])
	if ordersAlways(words) || namesTool(decision) { // "Here" is then the repository.
		words = slices.DeleteFunc(words, List("here").Has)
	}
	if start, end := inThisRepo.find(words); start >= 0 {
		words = slices.Delete(words, start, end)
	}
	// Further on, "it" and "that" mostly stand for something in the sentence itself.
	const verbAndObject = 2
	act := first(words[(orderLeads+",we").skip(words):], verbAndObject)
	return thingsAtHand.within(words) || backPointing.within(act) || backPointing.within(last(words, 1))
}

// withoutReason also drops a reason that only a comma brings in, as in "never use moment, we removed it".
func withoutReason(statement string) string {
	decision, _ := CutReason(statement)
	s := spanOf(decision)
	for i := 2; i < len(s.words); i++ {
		if strings.Contains(s.gap(i), ",") && reasonSubjects.opening(s.words[i:]) > 0 {
			if rule := s.upTo(i).written(); ordersAlways(s.words) || namesTool(rule) || guardsFolder(rule) {
				return rule
			}
		}
	}
	return decision
}

// isPlainlyGeneral is for a statement with no word such as "always". It has to be short, and about something that
// outlasts a task: a named tool, a folder, or how the project does things.
func isPlainlyGeneral(statement string) bool {
	const longest = 12 // Words.
	decision := withoutReason(statement)
	lower := strings.ToLower(decision) + " "
	files, symbols := Mentions(decision)
	symbols = slices.DeleteFunc(symbols, isTool)
	ban, forbids := commandedBan(lower)
	lower, _ = dutyOpenings.trim(lower)
	switch {
	case len(Names(decision)) > longest:
		return false
	case leaveOpenings.Opens(lower):
		return len(files) > 0 || namesTool(decision) && PhraseOf(lower).Has(usingVerbs)
	case forbids && ban.Act == Adopt && usingVerbs.Has(ban.Verb):
		return namesTool(decision) || isOneWord(Rejected(decision)) || strings.HasPrefix(ban.Object, "`")
	case forbids:
		guardsFiles := ban.Act.Changes() && (len(files) > 0 || PhraseOf(lower).Has("generated,vendored"))
		return guardsFiles && !testFolderMarks.In(lower) || lastingObjects.In(lower)
	case len(symbols) > 0, len(files) > 0 && !strings.HasSuffix(files[0], "/"):
		return false
	case choiceOpenings.Opens(lower), PhraseOf(lower).starts("prefer,i prefer,stop using,only use"):
		// "Instead of" mostly mends one line, where "A, not B" lays something down.
		return namesTool(decision) || strings.Contains(lower, " not ") && isOneWord(Rejected(decision))
	}
	// What is left is a habit or a correction. Most of those describe the work in hand, as "no, we retry" does.
	isState := !particularOpenings.Opens(lower) && generalStates.In(lower)
	picksTool := namesTool(decision) && len(Rejected(decision)) > 0
	return isConvention(Names(decision)) || isState || picksTool
}

func isConvention(words []string) bool {
	if len(words) == 0 || words[0] != "we" {
		return ourWays.opening(words) > 0
	}
	words = words[1:]
	return conventionVerbs.opening(words[(weFillers+",ve,have").skip(words):]) > 0
}

func isOneWord(options []string) bool {
	return len(options) > 0 && !strings.ContainsFunc(options[0], func(r rune) bool { return r < 'a' || r > 'z' })
}

func isTool(word string) bool {
	return tools.Has(strings.ToLower(word)) || slices.Contains(strings.Fields(mixedCaseNames), word)
}

// namesTool reports whether a sentence has a well-known tool's name, or one with a capital where an option stands.
func namesTool(sentence string) bool {
	if tools.HasAny(Names(sentence)) {
		return true
	}
	names := ProperNames(sentence)
	isName := func(option string) bool {
		return slices.Contains(names, strings.ToLower(strings.TrimSpace(option))) || isCalledAPackage(option)
	}
	return isName(Choice{Answer: sentence}.Chosen()) || slices.ContainsFunc(Rejected(sentence), isName)
}

// isCalledAPackage finds "the requests library", but not "another library".
func isCalledAPackage(option string) bool {
	words := Names(option)
	return len(words) == 3 && words[0] == "the" && !whichOne.Has(words[1]) && PackageNouns.Has(words[2])
}
