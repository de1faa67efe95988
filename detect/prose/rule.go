package prose

import (
	"slices"
	"strings"
)

// Reach is how long a statement holds.
type Reach int

// The reaches.
const (
	// A Remark is neither a rule nor a request.
	Remark Reach = iota
	Request
	// A Limit such as "don't change the tests" ends with the task that it comes with.
	Limit
	Standing
)

// A Statement is a sentence of the owner's, or a rule that is tacked on to one, less openings such as "No, actually,".
type Statement struct {
	Text  string
	Reach Reach

	announced announcement
}

// maxRule is the longest sentence that passes for a rule.
const maxRule = 400

// Statements reads a prompt, without what it says is somebody else's text.
func Statements(prompt string) (all []Statement) {
	for _, sentence := range afterCredit(beforePaste(PlainSentences(prompt))) {
		for _, part := range splitOffRule(sentence) {
			text, announced := trimOpenings(part)
			all = append(all, Statement{text, reachOf(text, announced), announced})
		}
	}
	return all
}

// An announcement is what the opening of a statement says is coming.
type announcement int

const (
	aCorrection announcement = iota + 1
	aRule
)

func reachOf(statement string, announced announcement) Reach {
	lower := strings.ToLower(strings.TrimRight(statement, ".!")) + " "
	lower = strings.Replace(lower, "never, ever ", "never ", 1)
	switch {
	case len(statement) > maxRule, isPassing(lower):
		return Request
	case isForLater(lower) && (!strings.HasSuffix(statement, "?") || politeQuestions.In(lower)):
		return Standing
	case strings.HasSuffix(statement, "?"):
		return Request
	case len(SubjectWords(lower)) == 0, isTalk(lower):
		return Remark
	case announced == aRule, ruleOpenings.Opens(lower), ruleMarks.In(lower):
		return Standing
	case isFrozenFolder(lower):
		return Limit // Beside a task, it may describe the fault.
	}
	always := alwaysMarks.In(lower)
	lasting := always || announced == aCorrection
	onePiece := onePieceMarks.In(lower) || isLocal(statement) // "A loop" is one piece of code, and "Postgres" a choice.
	agreed := agreedOpenings.Opens(lower) && strings.Contains(lower, " for ") && !strings.Contains(lower, "use the ")
	lower, _ = repoOpenings.trim(lower)
	if ban, forbids := commandedBan(lower); forbids {
		return reachOfBan(ban, lower, always, lasting)
	}
	lower, _ = dutyOpenings.trim(lower)
	corrects := announced == aCorrection && isCorrection(lower) && !onePiece
	switch {
	case isHabit(lower), always && strings.HasPrefix(lower, "no "), corrects:
		return Standing
	case leaveOpenings.Opens(lower):
		if lasting || changedMindMarks.In(lower) && !strings.HasPrefix(lower, "you can now ") {
			return Standing
		}
	case choiceOpenings.Opens(lower):
		isChoice := lasting || agreed || len(Rejected(lower)) > 0
		if always || isChoice && !onePiece {
			return Standing
		}
	}
	return Request
}

// commandedBan returns the prohibition that a statement is, as opposed to one that it describes or has as a rider.
func commandedBan(statement string) (Directive, bool) {
	for i, c := range Clauses(statement) {
		for _, d := range c.Directives {
			if d.Forbidden && d.negation == "" && PhraseOf(statement).Has(offLimits) {
				return d, true
			}
		}
		if i > 0 || len(c.Directives) == 0 || !c.Directives[0].opens {
			continue
		}
		ban := c.Directives[0]
		addressed := len(c.Mentioned) == 0 || ban.Verb != "" && slices.Equal(c.Mentioned, []string{"you"})
		commands := commanding.Has(ban.negation) || ban.negation == "stop" && ban.Act == Adopt
		if addressed && commands || len(Bans{ban}.OfFiles()) > 0 && !riders.Has(ban.negation) {
			return ban, true
		}
	}
	return Directive{}, false
}

func reachOfBan(ban Directive, lower string, always, lasting bool) Reach {
	act := ban.Words
	if ban.Verb != "" {
		act = append([]string{ban.Verb}, act...)
	}
	switch {
	case len(act) == 0:
		return Remark
	case ban.negation == "never" && !isBareVerb(act[0]): // "Never got the email."
		return Request
	case ban.negation == "never", ban.Act == Adopt && usingVerbs.Has(ban.Verb), PhraseOf(lower).Has(offLimits):
		return Standing
	case !always && (takingOverMarks.In(lower) || len(Bans{ban}.OfFiles()) == 0 && holdsBack(act)):
		return Remark
	case lasting || guardsFolder(lower):
		return Standing
	}
	return Limit
}

// holdsBack reports whether a forbidden act is only the agent's next step, or has nothing to go on applying to.
func holdsBack(act []string) bool {
	object := strings.Join(act[1:], " ") + " "
	if nextSteps.Has(act[0]) {
		return !lastingObjects.In(object)
	}
	return len(stemsExcept(object, vagueObjects)) == 0
}

// guardsFolder reports whether a ban names a folder. One of tests is mostly closed for a task, and others for good.
func guardsFolder(lower string) bool {
	files, _ := Mentions(lower)
	return len(files) > 0 && strings.HasSuffix(files[0], "/") && !testFolderMarks.In(files[0])
}

// isHabit reports whether a statement says how things are always done.
func isHabit(lower string) bool {
	if act, found := habitOpenings.trim(lower); found {
		return isBareVerb(firstWord(act))
	}
	if what, found := strings.CutPrefix(lower, "we keep "); found {
		return !strings.HasSuffix(firstWord(what), "ing") // Not "we keep getting errors".
	}
	if universalOpenings.Opens(lower) {
		return dutyMarks.In(lower) && !passingTestMarks.In(lower)
	}
	if strings.HasPrefix(lower, "we only ") {
		return isOurHabit(Names(lower))
	}
	if settingOpenings.Opens(lower) {
		return len(Rejected(lower)) > 0 // Or it may only describe where a bug shows.
	}
	return conventionOpenings.Opens(lower)
}

// isCorrection reports whether what follows a "no" says how things are, and not just what to do next.
func isCorrection(lower string) bool {
	act, ours := strings.CutPrefix(lower, "we ")
	things, _, described := strings.Cut(lower, " are ")
	general := described && !particularOpenings.Opens(things+" ") && generalMarks.In(lower)
	return general || ours && isBareVerb(firstWord(act)) || correctionMarks.In(lower)
}

// isPassing reports whether a statement says that it is only for the moment.
func isPassing(lower string) bool { return passingMarks.In(" " + lower) }

// isTalk reports whether a statement only has the form of a rule, as "never mind" has.
func isTalk(lower string) bool {
	words := Names(lower)
	n := forbidding.opening(words)
	return n > 0 && (figuresOfSpeech+",be").opening(words[n:]) > 0
}

// isBareVerb tells "always run the tests" from "always fails on CI" and "never got a reply".
func isBareVerb(word string) bool {
	ends := func(ending string) bool { return strings.HasSuffix(word, ending) }
	inflected := ends("s") && !ends("ss") || ends("ing") || ends("ed")
	adjective := ends("ible") || ends("able")
	return lookalikeVerbs.Has(word) || !inflected && !adjective && !notVerbs.Has(word)
}

func firstWord(s string) string {
	word, _, _ := strings.Cut(s, " ")
	return word
}

// isLocal reports whether a request is about one place in the code.
func isLocal(statement string) bool {
	_, place, _ := insideMarks.Cut(statement)
	files, symbols := Mentions(place)
	namesFile := len(files) > 0 && !strings.HasSuffix(files[0], "/")
	return len(symbols) > 0 || namesFile || pointingMarks.In(strings.TrimRight(statement, ".!")+" ")
}
