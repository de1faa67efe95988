package scope

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"beckon/internal/text"
)

// Limits on a request.
const (
	maxTexts   = 12
	maxTextLen = 16_000
)

// Follow returns the request that a new prompt makes. One that leans on what came
// before keeps the earlier request, and one that agrees also takes in the agent's last words.
func Follow(earlier []string, lastWords, prompt string) []string {
	const short = 8
	words := tokensOf(strings.ToLower(text.Clip(prompt, maxTextLen)))
	content := len(contentOf(words))
	switch {
	case content == 0, opensWithYes(words), content <= 2 && hasAny(words, choices):
		return Widen(Widen(earlier, lastWords), prompt)
	case among(words[0], continuation), content <= 2, content <= short && hasAny(words, references):
		return Widen(earlier, prompt)
	}
	return Widen(nil, prompt)
}

// Agrees reports whether the words say yes.
func Agrees(words string) bool {
	tokens := tokensOf(strings.ToLower(words))
	return opensWithYes(tokens) || len(tokens) > 0 && among(tokens[0], "add do allow approve")
}

// opensWithYes tells "go ahead" from "go through the handlers".
func opensWithYes(words []string) bool {
	if len(words) > 1 && words[0] == "go" {
		return among(words[1], "ahead on for with")
	}
	return len(words) > 0 && among(words[0], agreement) || len(words) > 1 && among(words[0]+words[1], unspacedAgreement)
}

// Reply returns the request after the owner has answered in mid-task, which never narrows it.
func Reply(earlier []string, lastWords, reply string) []string {
	for _, more := range Follow(nil, lastWords, reply) {
		earlier = Widen(earlier, more)
	}
	return earlier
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

// A request is taken apart into what it asks for and what it rules out.
type request struct {
	// texts are those that say anything, and lower is all of them in lower case.
	texts []string
	lower string
	// asked has the words of each clause up to any negation, and refused those after it. Banned has what is to be left alone.
	asked, refused [][]string
	banned         []string
	// foreign means that it is not in English, so its verbs cannot be read.
	foreign bool
}

var requestPatterns = sync.OnceValue(func() (p struct{ clause, negation, ban *regexp.Regexp }) {
	p.clause = regexp.MustCompile(`[.!?;:](?:\s|$)|\n\s*(?:\n|[-*]\s|\d+[.)]\s)|,? but |, (?:just|only|and|then) `)
	p.negation = regexp.MustCompile(`\b(?:don't|dont|do not|never|without|no new|no more|no extra|avoid|must not|mustn't|should not|shouldn't|instead of|rather than)\b|, no(?:t)? |^no `)
	p.ban = regexp.MustCompile(`(?:don't|dont|do not|never|without|avoid|must not) (?:touch|chang|modif|edit|alter)\w* (.+)|leave (.+) (?:alone|untouched|unchanged|as is|as it is)`)
	return p
})

func readRequest(texts []string) (r request) {
	patterns := requestPatterns()
	for _, t := range texts {
		lower := strings.ToLower(strings.ReplaceAll(t, "’", "'"))
		if len(contentOf(tokensOf(lower))) == 0 {
			continue
		}
		r.lower, r.foreign = r.lower+lower+"\n", r.foreign || isForeign(lower)
		r.texts = append(r.texts, t)
		for _, clause := range patterns.clause.Split(lower, -1) {
			end, refused := len(clause), ""
			if ban := patterns.ban.FindStringSubmatchIndex(clause); ban != nil {
				end = ban[0]
				r.banned = append(r.banned, bannedIn(tokensOf(clause[max(ban[2], ban[4]):max(ban[3], ban[5])]))...)
			}
			if negation := patterns.negation.FindStringIndex(clause); negation != nil {
				end, refused = min(end, negation[0]), clause[negation[1]:]
			}
			r.asked, r.refused = append(r.asked, tokensOf(clause[:end])), append(r.refused, contentOf(tokensOf(refused)))
		}
	}
	return r
}

// bannedIn takes the objects of "don't touch". In "don't change the API in client.go" there is none: the file is only where the API is.
func bannedIn(words []string) (banned []string) {
	words = slices.DeleteFunc(words, func(w string) bool {
		return among(w, "the any anything in under or and file files folder directory please existing")
	})
	for _, w := range words {
		if !strings.ContainsAny(w, "./") && len(words) > 1 {
			break
		}
		banned = append(banned, w)
	}
	return banned
}

// tokensOf keeps a path or a package's name in one piece.
func tokensOf(lower string) (tokens []string) {
	for field := range strings.FieldsFuncSeq(lower, func(r rune) bool {
		return r >= firstUnspaced || !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("._-/@", r)
	}) {
		if field = strings.TrimPrefix(strings.TrimRight(field, ".-"), "./"); field != "" {
			tokens = append(tokens, field)
		}
	}
	if i := strings.IndexFunc(lower, func(r rune) bool { return r >= firstUnspaced && unicode.IsLetter(r) }); i >= 0 {
		tokens = append(tokens, strings.Split(text.Clip(lower[i:], 12), "")...) // These scripts say much in few characters.
	}
	return tokens
}

func contentOf(words []string) []string {
	return slices.DeleteFunc(slices.Clone(words), func(w string) bool {
		return len(w) < 2 || stopWords()[wordTerm(w)] || among(w, agreement) || among(w, smallTalk)
	})
}

func isForeign(lower string) bool {
	letters, other := 0, 0
	for _, r := range lower {
		if unicode.IsLetter(r) {
			if letters++; !unicode.Is(unicode.Latin, r) {
				other++
			}
		}
	}
	lean := 0
	for _, w := range tokensOf(lower) {
		lean += int(flag(among(w, foreignWords)) - flag(among(w, functionWords)))
	}
	return 8*other > letters || lean > 0
}

func (r request) empty() bool { return len(r.texts) == 0 }

// says reports whether any of the words is asked with, in any of its forms.
func (r request) says(words string) bool {
	return slices.ContainsFunc(r.asked, func(clause []string) bool { return saysAny(clause, words) })
}

func (r request) asksForEnv() bool {
	return r.says("env .env dotenv") || strings.Contains(r.lower, "environment variable")
}

func (r request) names(p *profile) bool {
	return slices.ContainsFunc(r.asked, func(clause []string) bool {
		return slices.ContainsFunc(clause, func(w string) bool { return p.place.isCalled(w) || p.from != "" && placeOf(p.from).isCalled(w) })
	})
}

func (r request) forbids(p *profile) bool {
	return !r.names(p) && slices.ContainsFunc(r.banned, func(w string) bool {
		return p.place.isCalled(w) || strings.Contains("/"+p.place.full, "/"+strings.Trim(w, "/")+"/") || w == "tests" && p.place.isTest() && !p.Created
	})
}

// sharedWith returns the few words of the request that do most to match the file.
func (r request) sharedWith(p *profile, index *Index) (words []string) {
	worth := map[string]float64{}
	seen := map[term]bool{}
	scan(r.lower, func(kind termKind, t term, source string) {
		if w := p.whole[t] * index.worth(t); kind == word && w > 0 && !seen[t] {
			seen[t], worth[source], words = true, w, append(words, source)
		}
	})
	slices.SortStableFunc(words, func(a, b string) int { return cmp.Compare(worth[b], worth[a]) })
	return words[:min(len(words), 3)]
}
