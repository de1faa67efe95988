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
		if strings.HasSuffix(s.Text, "?") && PhraseOf(s.Text).Has(askingOpinion) || s.Text == "what do you think" {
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

// Doubts reports whether a rule, read without its prompt, shows that it may have been for the moment.
func Doubts(rule string) bool {
	if isPassing(strings.ToLower(rule) + " ") {
		return true
	}
	s := Statement{Text: rule, Reach: reachOf(rule, aCorrection)}
	// One that does not read as a rule at all came after a "Remember:", or reversed a decision.
	return (s.Reach >= Limit || isAboutWhatIsAtHand(rule)) && !s.isSure(false) || len(PlainSentences(rule)) == 0
}

// A shape is what the look of a prompt says of who wrote it.
type shape struct {
	// isDocument means that it has headings or markup, as a template, a plan or a pasted page has.
	isDocument bool
	// isLong means that its middle may be pasted, and first and last are then the paragraphs that were typed.
	isLong      bool
	first, last string
}

func shapeOf(prompt string) shape {
	const long, typedParagraph = 1200, 600
	prompt = strings.TrimSpace(strings.ReplaceAll(prompt, "\r", ""))
	opensAsDocument := documentOpenings.Opens(prompt)
	s := shape{isLong: len(prompt) > long}
	s.isDocument = opensAsDocument && !ourRules.HasAny(plainWords(firstLine(prompt))) ||
		s.isLong && strings.Contains(prompt, "\n#") || strings.Contains(prompt, "</")
	if opensAsDocument {
		return s
	}
	paragraphs := strings.Split(prompt, "\n\n")
	if opening := paragraphs[0]; len(opening) <= typedParagraph && !strings.Contains(opening, "</") {
		s.first = opening
	}
	s.last = paragraphs[len(paragraphs)-1]
	return s
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(text, "\n")
	return line
}

// isTyped reports whether a statement is where the owner's own words are.
func (sh shape) isTyped(s Statement) bool {
	if !sh.isDocument && !sh.isLong {
		return true
	}
	return strings.Contains(sh.first, s.Text) || s.isOutspoken() && strings.Contains(sh.last, s.Text)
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
	case ordersAlways(said.Words()), said.Has("ever,anywhere"), said.Has(inThisRepo), said.Has(offLimits):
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
	decision, _ := CutReason(statement)
	words := Names(thoughts(decision)[0])
	if start, end := inThisRepo.find(words); start >= 0 {
		words = slices.Delete(words, start, end)
	}
	// Further on, "it" and "that" mostly stand for something in the sentence itself.
	const verbAndObject = 2
	act := first(words[(orderLeads+",we").skip(words):], verbAndObject)
	return thingsAtHand.within(words) || backPointing.within(act) || backPointing.within(last(words, 1))
}

// isPlainlyGeneral is for a statement with no word such as "always". It has to be short, and about something that
// outlasts a task: a named tool, a folder, or how the project does things.
func isPlainlyGeneral(statement string) bool {
	const longest = 12 // Words.
	decision, _ := CutReason(statement)
	lower, _ := dutyOpenings.trim(strings.ToLower(decision) + " ")
	files, symbols := Mentions(decision)
	symbols = slices.DeleteFunc(symbols, isTool)
	ban, forbids := commandedBan(lower)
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
	isName := func(option string) bool { return slices.Contains(names, strings.ToLower(strings.TrimSpace(option))) }
	return isName(Choice{Answer: sentence}.Chosen()) || slices.ContainsFunc(Rejected(sentence), isName)
}

// isForLater reports whether a statement is an order for later work too, as "next time, let me commit" is.
func isForLater(lower string) bool {
	s := spanOf(lower)
	words := s.words
	if isNeverAgain(words) {
		return true
	}
	if n := fromNowOn.opening(words); n > 0 {
		return isOrder(words[n:])
	}
	if n := inThisRepo.opening(words); n > 0 {
		return isOurHabit(words[n:])
	}
	if start, end := fromNowOn.find(words); end == len(words) {
		rest := words[:start]
		isAsked := strings.Contains(lower, "?") // "Can you save it for next time?" is a task.
		return !isAsked && (orderLeads.opening(rest) > 0 && isOrder(rest) || handingBack.opening(rest) > 0)
	}
	for i := 2; i < len(words); i++ {
		if strings.Contains(s.gap(i), ",") {
			isHabit := whenOpenings.opening(words) > 0 && habitWords.Has(words[i]) && isAboutTheAgent(words[1])
			return (isHabit || everyTime.opening(words) > 0) && isOrder(words[i:])
		}
	}
	return false
}

// isNeverAgain finds "never do that again" and "don't ever push again".
func isNeverAgain(words []string) bool {
	n := neverMore.opening(words)
	return n > 0 && isOrder(words[n:]) && slices.Contains(words, "again") && figuresOfSpeech.opening(words[n:]) == 0
}

// isAboutTheAgent tells "when you commit" and "before pushing" from "when the list is empty", which is a feature.
func isAboutTheAgent(word string) bool { return word == "you" || strings.HasSuffix(word, "ing") }

func isOrder(words []string) bool {
	words = words[orderLeads.skip(words):]
	return len(words) > 0 && (words[0] == "do" || isBareVerb(words[0]) && !notOrders.Has(words[0]))
}

// isOurHabit reports whether the words say what "we" do, and not what we want or have.
func isOurHabit(words []string) bool {
	if len(words) == 0 || words[0] != "we" {
		return false
	}
	words = words[1+weFillers.skip(words[1:]):]
	words = words[List("want to").skip(words):]
	return len(words) > 0 && isBareVerb(words[0]) && !notHabits.Has(words[0])
}
