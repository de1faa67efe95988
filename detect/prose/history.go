package prose

import (
	"slices"
	"strings"
)

// TellsOfMending reports whether the summary of a change says that something had to be put right.
func TellsOfMending(summary string) bool { return sharesWord(summary, mendingWords) }

// TellsOfAdopting reports whether the summary of a change says that something was brought in.
func TellsOfAdopting(summary string) bool { return sharesWord(summary, adoptingWords) }

// TellsOfRetiring reports whether the summary of a change says that something was given up.
func TellsOfRetiring(summary string) bool { return sharesWord(summary, retiringWords) }

// TellsOfUndoing reports whether the summary of a change says that an earlier one was taken back.
func TellsOfUndoing(summary string) bool {
	return sharesWord(summary, revertingWords) || rollbackMarks.In(strings.ToLower(summary))
}

func sharesWord(text, table string) bool {
	known := NormalWords(table)
	return slices.ContainsFunc(NormalWords(text), func(word string) bool { return slices.Contains(known, word) })
}

// SignsOfReasons counts the different signs that a text explains itself.
func SignsOfReasons(text string) (n int) {
	lower := strings.ToLower(text)
	for mark := range explainingMarks.items() {
		if strings.Contains(lower, mark) {
			n++
		}
	}
	return n
}

// WithoutFraming drops the words that only put a question, such as "was it a good idea", unless nothing else is left.
func WithoutFraming(question string) string {
	framing := NormalWords(framingWords)
	subject := slices.DeleteFunc(strings.Fields(question), func(field string) bool {
		return len(normalWordsExcept(field, framing)) == 0
	})
	if len(subject) == 0 {
		return question
	}
	return strings.Join(subject, " ")
}

// UnframedWords returns the [NormalWords] of a text that do more than put a question.
func UnframedWords(text string) []string { return normalWordsExcept(text, NormalWords(framingWords)) }

// OptionWords returns the [NormalWords] that tell an option from another.
func OptionWords(option string) []string {
	return normalWordsExcept(option, NormalWords(framingWords+" "+optionFramingWords))
}

func normalWordsExcept(text string, dropped []string) []string {
	return slices.DeleteFunc(NormalWords(text), func(word string) bool { return slices.Contains(dropped, word) })
}
