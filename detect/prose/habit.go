package prose

import (
	"slices"
	"strings"
)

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
