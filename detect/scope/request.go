package scope

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"beckon/detect/internal/lex"
	"beckon/internal/text"
)

// A request is taken apart into what it asks for and what it rules out.
type request struct {
	// texts are those that say anything, and lower is all of them in lower case.
	texts   []string
	lower   string
	clauses []clause
	// spellings has each word of lower once, as it is first written.
	spellings []spelling
	// traced has the words of pasted stack traces, which point at files but ask for nothing.
	traced []string
	// proper has, in lower case, the words that are written as names are: Postgres, but not HTML.
	proper map[string]bool
	// foreign means that it is not in English, so its verbs cannot be read.
	foreign bool
	// frozen means that its latest text says to change nothing at all.
	frozen bool
}

type spelling struct {
	term   term
	source string
}

type clause struct {
	// text counts the request's texts.
	text int
	// asked has the words up to any negation, and refused those after it. Banned has what is to be left alone.
	asked, refused, banned []string
	// discarded has all the words of a clause that says that something is no longer wanted.
	discarded []string
	// excepts means that a refusal spares what was asked for, as in "no other dependencies".
	excepts bool
}

var requestPatterns = sync.OnceValue(func() (p struct{ clause, andNot, negation, ban, freeze, discard, trace *regexp.Regexp }) {
	p.clause = regexp.MustCompile(`[.!?;:](?:\s|$)|\n\s*(?:\n|[-*]\s|\d+[.)]\s)|,? but |, (?:just|only|and|then) `)
	p.andNot = regexp.MustCompile(`(?:,| and) (don't|dont|do not|never) `)
	p.negation = regexp.MustCompile(`\b(?:don't|dont|do not|never|without|no new|no more|no extra|avoid|must not|mustn't|should not|shouldn't|instead of|rather than)\b|, no(?:t)? |^no |` +
		`\bleft .+ (?:alone|untouched|unchanged)|\b(?:didn't|did not|won't|will not) (?:touch|change)`)
	p.ban = regexp.MustCompile(`(?:(?:don't|dont|do not|never|without|avoid|must not) (?:touch|chang|modif|edit|alter)\w*|^not|\bno changes to) (.+)|leave (.+) (?:alone|untouched|unchanged|as is|as it is)`)
	p.freeze = regexp.MustCompile(`^\s*(?:please )?(?:(?:don't|dont|do not) (?:touch|change|modify|edit|make) (?:anything|any (?:files?|code|changes))|make no changes)(?: yet| for now)?\s*(?:,|$)`)
	p.discard = regexp.MustCompile(`\b(?:don't|dont|do not|no longer) (?:need|use)\b|(?:\bno longer|\bnot|n't|\bnever) (?:used|needed)\b|\b(?:take|rip|throw) .*\b(?:out|away)\b`)
	p.trace = regexp.MustCompile(`(?m)^\s*(?:at \S.*:\d+\)?|file ".+", line \d+.*|\S+:\d+ \+0x\w+|(?:from )?\S+:\d+:in .*)\s*$`)
	return p
})

func readRequest(texts []string) request {
	r, patterns := request{proper: map[string]bool{}}, requestPatterns()
	for i, t := range texts {
		lower := strings.ToLower(strings.ReplaceAll(t, "’", "'"))
		if r.frozen = false; len(contentOf(tokensOf(lower))) == 0 {
			continue
		}
		r.lower, r.foreign = r.lower+lower+"\n", r.foreign || isForeign(lower)
		r.texts = append(r.texts, t)
		for _, w := range tokensOf(t) {
			if isUpper(w[0]) && w != strings.ToUpper(w) {
				r.proper[strings.ToLower(w)] = true
			}
		}
		r.traced = append(r.traced, tokensOf(strings.Join(patterns.trace.FindAllString(lower, -1), "\n"))...)
		lower = patterns.andNot.ReplaceAllString(patterns.trace.ReplaceAllString(lower, ""), ". $1 ")
		for _, words := range patterns.clause.Split(lower, -1) {
			r.clauses, r.frozen = append(r.clauses, readClause(i, words)), r.frozen || patterns.freeze.MatchString(words)
		}
	}
	r.spellings = spellingsIn(r.lower)
	return r
}

func spellingsIn(lower string) (spellings []spelling) {
	seen := map[term]bool{}
	scan(lower, func(kind termKind, t term, source string) {
		if kind == word && !seen[t] {
			seen[t], spellings = true, append(spellings, spelling{t, source})
		}
	})
	return spellings
}

func readClause(text int, words string) clause {
	patterns, all, end := requestPatterns(), tokensOf(words), len(words)
	c := clause{text: text, excepts: hasAny(all, "other else further except besides beyond apart")}
	if ban := patterns.ban.FindStringSubmatchIndex(words); ban != nil {
		end, c.banned = ban[0], bannedIn(tokensOf(words[max(ban[2], ban[4]):max(ban[3], ban[5])]))
	}
	if negation := patterns.negation.FindStringIndex(words); negation != nil {
		end, c.refused = min(end, negation[0]), contentOf(tokensOf(words[negation[1]:]))
	}
	// "Don't use X" by itself is advice on how to work, and "don't need to" is about an act.
	isAdvice := lex.Has(words, "t use ", "need to ") && !lex.Has(words, "anymore", "any more")
	if patterns.discard.MatchString(words) && !isAdvice {
		c.discarded = all
	}
	c.asked = tokensOf(words[:end])
	return c
}

// bannedIn takes the objects of "don't touch". In "don't change the API in client.go" there is none: the file is only where the API is.
func bannedIn(words []string) (banned []string) {
	words = slices.DeleteFunc(words, func(w string) bool {
		return lex.Among(w, "the any anything in under or and file files folder directory please existing change changes part config")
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
		return len(w) < 2 || stopWords()[wordTerm(w)] || lex.Among(w, agreement) || lex.Among(w, smallTalk)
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
		lean += int(flag(lex.Among(w, foreignWords)) - flag(lex.Among(w, functionWords)))
	}
	return 8*other > letters || lean > 0
}

func (r request) empty() bool { return len(r.texts) == 0 }

// SaysNothing reports whether a request gives nothing to judge by.
func SaysNothing(request []string) bool {
	return !slices.ContainsFunc(request, func(t string) bool { return len(contentOf(tokensOf(strings.ToLower(t)))) > 0 })
}

func (r request) hasClause(is func(clause) bool) bool { return slices.ContainsFunc(r.clauses, is) }

// says reports whether any of the words is asked with, in any of its forms.
func (r request) says(words string) bool {
	return r.hasClause(func(c clause) bool { return saysAny(c.asked, words) })
}

// names is true of a file in a stack trace too, and asksAbout is not.
func (r request) names(p *profile) bool { return r.asksAbout(p) || p.isAmong(r.traced) }

func (r request) asksAbout(p *profile) bool {
	return r.hasClause(func(c clause) bool { return p.isAmong(c.asked) || p.Deleted && p.isAmong(c.discarded) })
}

func (p *profile) isAmong(words []string) bool {
	return slices.ContainsFunc(words, p.place.isCalled) || p.from != "" && slices.ContainsFunc(words, p.origin().isCalled)
}

// origin is where the file was at the prompt.
func (p *profile) origin() place {
	if p.from == "" {
		return p.place
	}
	return placeOf(p.from)
}

// sharedWith returns the few words of the request that do most to match the file.
func (r request) sharedWith(p *profile, index *Index) (words []string) {
	worth := map[string]float64{}
	for _, s := range r.spellings {
		if w := p.whole[s.term] * index.worth(s.term); w > 0 {
			worth[s.source], words = w, append(words, s.source)
		}
	}
	slices.SortStableFunc(words, func(a, b string) int { return cmp.Compare(worth[b], worth[a]) })
	return words[:min(len(words), 3)]
}
