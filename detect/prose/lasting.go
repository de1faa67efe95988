package prose

import (
	"slices"
	"strings"
)

// Lasts reports whether an answer or a plan settles what the project is built with, or lays down a rule.
// Most only say how one task is to go on, and one that is not understood counts as those do.
func (c Choice) Lasts() bool {
	if c.IsPlan {
		return c.planLasts()
	}
	if slices.ContainsFunc(Rules(c.Answer), func(r Rule) bool { return r.Sure }) && c.isInOwnWords() {
		return true
	}
	asked, label := c.asked(), c.label()
	if c.IsForNow() || strings.Contains(c.Answer, "?") {
		return false
	}
	if c.isBetweenTools(label) {
		return true
	}
	if isCourseOfWork(asked, label) {
		return false
	}
	if c.Agrees() || c.Refuses() {
		return proposesMeans(asked) || c.Refuses() && guardsFolder(asked) && len(c.Protections()) > 0
	}
	const longestLabel = 5 // Words. A longer one describes a piece of work.
	words := Names(label)
	if len(words) == 0 || len(words) > longestLabel || noChoice.opening(words) > 0 {
		return false
	}
	return asksForMeans(asked) || c.isOneOrOther(asked, words)
}

// IsAboutTheWork reports whether an answer only lets a task go on, or says how. It is of no use a second time.
func (c Choice) IsAboutTheWork() bool {
	return c.Agrees() || c.Refuses() || c.IsForNow() || isCourseOfWork(c.asked(), c.label())
}

// isCourseOfWork reports whether a question and its answer are about how a task goes on. In a question that is
// plainly what to build with, a word such as "push" or "run" only says what for.
func isCourseOfWork(asked, label string) bool {
	signs := courseOfWork
	if asksWhichMeans(asked) {
		signs = timeOfWork
	}
	return PhraseOf(asked).Has(signs) || signs.within(Names(label)) // As a name, "Next.js" has no "next".
}

// asksWhichMeans tells "which push provider?" from "which provider issue?" and "which tool should I run?".
func asksWhichMeans(question string) bool {
	s := spanOf(question)
	_, end := choosingQuestions.find(s.words)
	if end < 0 {
		return false
	}
	noun := s.from(end).before(functionWords).words
	rest := s.words[end+len(noun):]
	verb := rest[List("should,shall,do,i,we,you,want,me,to").skip(rest):]
	isMeans := kindsOfMeans.HasAny(last(noun, 1)) || kindsOfMeans.Has(strings.Join(last(noun, 2), " "))
	return isMeans && courseOfWork.opening(verb) == 0
}

// IsForNow reports whether an answer, or its question, says that it is only for the moment.
func (c Choice) IsForNow() bool {
	words := strings.NewReplacer("?", " ", ".", " ", "(", " ", ")", " ").Replace(c.asked() + " " + c.Answer + " ")
	return isPassing(strings.ToLower(words))
}

// isInOwnWords tells what the owner typed from a label such as "Always ask", which an agent worded.
func (c Choice) isInOwnWords() bool {
	return len(c.Rejected) == 0 || slices.Equal(c.Rejected, Rejected(c.Answer))
}

// asked returns the sentence that asks, without what leads up to it.
func (c Choice) asked() string {
	sentences := splitSentences(strings.Join(strings.Fields(c.Question), " "))
	for _, sentence := range slices.Backward(sentences) {
		if strings.HasSuffix(sentence, "?") {
			return sentence
		}
	}
	return c.Question
}

// label returns the name of what was chosen, without a reason or a remark.
func (c Choice) label() string {
	label, _ := CutReason(pickedEnds.Before(c.Chosen()))
	return label
}

// isBetweenTools reports whether it takes one well-known tool over another, whatever the question was.
func (c Choice) isBetweenTools(label string) bool {
	chosen := toolNamedBy(label)
	return chosen != "" && slices.ContainsFunc(c.TurnedDown(), func(option string) bool {
		other := toolNamedBy(labelEnds.Before(option))
		return other != "" && other != chosen
	})
}

// toolNamedBy returns the tool that a short label is the name of, or "".
func toolNamedBy(label string) string {
	const longest = 2 // Words.
	words := slices.DeleteFunc(Names(label), optionFillers.Has)
	if i := slices.IndexFunc(words, tools.Has); i >= 0 && len(words) <= longest {
		return words[i]
	}
	return ""
}

// isOneOrOther reports whether the answer is one of two things that the question names, as in "Celery or RQ?" and
// "Should ids be integers or UUIDs?". What "I" or "we" should do is a matter of the task.
func (c Choice) isOneOrOther(asked string, label []string) bool {
	const longestLabel = 3 // Words.
	question := PhraseOf(asked)
	isAboutTheProduct := question.starts("should") && !question.Has("i,we,you,me,this,these")
	isName := len(label) == 1 && slices.Contains(ProperNames(asked), label[0])
	isOffered := len(label) <= longestLabel && question.Has("or") && SetOf(Words(c.label())).Within(SetOf(Words(asked)))
	return isOffered && (isName || isAboutTheProduct)
}

// asksForMeans reports whether a question is what to build with, or how something is to be kept.
func asksForMeans(question string) bool {
	const nounReach, shortQuestion = 4, 5 // Words.
	words := Names(question)
	if start, end := choosingQuestions.find(words); start >= 0 && kindsOfMeans.within(first(words[end:], nounReach)) {
		return true
	}
	if len(words) <= shortQuestion && kindsOfMeans.within(words) {
		return true
	}
	if !List("should,shall,do we,will").within(words) {
		return false
	}
	if slices.Contains(words, "use") { // "Which X should we use?", and not "should it reload or use the router?".
		return choosingQuestions.opening(words) > 0
	}
	return settlingVerbs.within(words) && openQuestion.within(words)
}

// proposesMeans reports whether a question is whether to take up something that has a name.
func proposesMeans(question string) bool {
	words := Names(question)
	start, end := takingUpVerbs.find(words)
	if start < 0 {
		_, swaps := readSwap(question)
		return swaps && tools.HasAny(words)
	}
	object := spanOf(question).from(end).before("for,to,as,in,instead,or,and").words
	isName := len(object) == 1 && !(notMeans + "," + thingsAtHand + "," + backPointing).Has(object[0])
	return isName || tools.HasAny(object) || PackageNouns.HasAnyForm(object...)
}

// planLasts reports whether a plan takes up a tool, or turns one down. Its other steps end when they are done.
func (c Choice) planLasts() bool {
	turnedDown := slices.DeleteFunc(slices.Clone(c.Rejected), func(o string) bool { return toolNamedBy(o) == "" })
	for step := range strings.SplitSeq(c.Answer, "\n") {
		if ChoosesOption(step) && toolNamedBy(Choice{Answer: step}.Chosen()) != "" {
			return true
		}
		act, _ := actOf(Names(step))
		if Contrasts(step) && act == OtherAct && !ChoosesOption(step) { // "It uses A, not B" only describes.
			turnedDown = slices.DeleteFunc(turnedDown, func(o string) bool { return strings.Contains(step, o) })
		}
	}
	return len(turnedDown) > 0
}
