package scope

import (
	"slices"
	"strings"

	"beckon/detect/prose"
	"beckon/internal/sys/text"
)

// maxTexts is how many texts a request may have.
const maxTexts = 12

// Follow returns the request that a new prompt makes. One that leans on what came
// before keeps the earlier request, and one that agrees also takes in what the agent proposed.
func Follow(earlier []string, lastWords, prompt string) []string {
	relation := prose.Follows(text.Clip(lastWords, maxTextLen), text.Clip(prompt, maxTextLen))
	return follow(earlier, lastWords, prompt, relation)
}

func follow(earlier []string, lastWords, prompt string, relation prose.Relation) []string {
	switch relation {
	case prose.Accepts:
		return Widen(Widen(earlier, lastWords), prompt)
	case prose.GoesOn:
		return Widen(earlier, prompt)
	}
	return Widen(nil, prompt)
}

// Agreed returns what a chosen option adds to the request. The question counts only with a yes, since it may name
// what was turned down, and the option's consequence does not count with a no.
func Agreed(question, label, consequence string) string {
	switch {
	case prose.Grants(question, label):
		return strings.TrimSpace(question + "\n" + label + "\n" + consequence)
	case prose.Answer(label) == prose.No:
		return label
	}
	return strings.TrimSpace(label + "\n" + consequence)
}

// Reply returns the request after the owner has spoken in mid-task, which never narrows it.
func Reply(earlier []string, lastWords, reply string) []string {
	return widenByAll(earlier, Follow(nil, lastWords, reply))
}

// Answer is [Reply] for words that are known to be a question, however they are put.
func Answer(earlier []string, question, reply string) []string {
	relation := prose.FollowsQuestion(text.Clip(question, maxTextLen), text.Clip(reply, maxTextLen))
	return widenByAll(earlier, follow(nil, question, reply, relation))
}

func widenByAll(request, texts []string) []string {
	for _, more := range texts {
		request = Widen(request, more)
	}
	return request
}

// Widen adds a reply or an agreed plan to a request. Of a long request, the first text and the latest stay.
func Widen(request []string, more string) []string {
	more = shorten(strings.TrimSpace(more))
	if more == "" || slices.Contains(request, more) {
		return request
	}
	request = append(slices.Clone(request), more)
	if len(request) > maxTexts {
		request = slices.Delete(request, 1, 2)
	}
	return request
}
