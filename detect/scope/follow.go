package scope

import (
	"slices"
	"strings"

	"beckon/detect/internal/lex"
	"beckon/internal/text"
)

// Limits on a request.
const (
	maxTexts   = 12
	maxTextLen = 16_000
)

// Follow returns the request that a new prompt makes. One that leans on what came
// before keeps the earlier request, and one that agrees also takes in what the agent proposed.
func Follow(earlier []string, lastWords, prompt string) []string {
	return follow(earlier, lastWords, prompt, proposes(lastWords))
}

func follow(earlier []string, lastWords, prompt string, proposed bool) []string {
	const short = 8
	words := tokensOf(strings.ToLower(text.Clip(prompt, maxTextLen)))
	content := len(contentOf(words))
	movesOn := content > 2 && hasAny(words[:3], "now next") // As in "ok, now raise the limit".
	switch {
	case content == 0, content <= 2 && hasAny(words, choices), opensWithYes(words) && proposed && !movesOn:
		return Widen(Widen(earlier, lastWords), prompt)
	case opensWithYes(words), lex.Among(words[0], continuation), content <= 2, content <= short && hasAny(words, references):
		return Widen(earlier, prompt)
	}
	return Widen(nil, prompt)
}

// proposes tells a question or a plan from a report of finished work, to which there is nothing to agree.
func proposes(lastWords string) bool {
	lower := strings.ToLower(strings.ReplaceAll(text.Clip(lastWords, maxTextLen), "’", "'"))
	return lex.Has(lower, "?", "？", "i'd ", "i'll ", "i can ", "we can ", "let me know") || isForeign(lower) ||
		saysAny(tokensOf(lower), "would could should shall will plan propose suggest recommend option next step approach")
}

// Agrees reports whether the words say yes.
func Agrees(words string) bool {
	tokens := tokensOf(strings.ToLower(words))
	return opensWithYes(tokens) || len(tokens) > 0 && lex.Among(tokens[0], "add do allow approve")
}

// opensWithYes tells "go ahead" from "go through the handlers".
func opensWithYes(words []string) bool {
	if len(words) > 1 && words[0] == "go" {
		return lex.Among(words[1], "ahead on for with")
	}
	return len(words) > 0 && lex.Among(words[0], agreement) || len(words) > 1 && lex.Among(words[0]+words[1], unspacedAgreement)
}

// Reply returns the request after the owner has spoken in mid-task, which never narrows it.
func Reply(earlier []string, lastWords, reply string) []string {
	return widenByAll(earlier, Follow(nil, lastWords, reply))
}

// Answer is [Reply] for words that are known to be a question, however they are put.
func Answer(earlier []string, question, reply string) []string {
	return widenByAll(earlier, follow(nil, question, reply, true))
}

func widenByAll(request, texts []string) []string {
	for _, more := range texts {
		request = Widen(request, more)
	}
	return request
}

// Widen adds a reply or an agreed plan to a request. Of a long request, the first text and the latest stay.
func Widen(request []string, more string) []string {
	if more = text.Clip(strings.TrimSpace(more), maxTextLen); more == "" || slices.Contains(request, more) {
		return request
	}
	if request = append(slices.Clone(request), more); len(request) > maxTexts {
		request = slices.Delete(request, 1, 2)
	}
	return request
}
