package scope

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	"beckon/detect/prose"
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
	// frozen is how much its latest text says not to change, and looksOnly means that this text orders no work.
	frozen    prose.Freeze
	looksOnly bool
	// examines means that this text asks for a review or an explanation.
	examines bool
	extent   prose.Extent
}

type spelling struct {
	term   term
	source string
}

type clause struct {
	prose.Clause
	// text counts the request's texts.
	text int
	// asks has what it is understood to ask for. Only these can authorise a risky act, if its force is firm.
	asks []prose.Directive
}

// briefText is the size in bytes of a few sentences.
const briefText = 300

var tracePattern = sync.OnceValue(func() *regexp.Regexp {
	const lines = `at \S.*:\d+\)?|file ".+", line \d+.*|\S+:\d+ \+0x\w+|(?:from )?\S+:\d+:in .*`
	return regexp.MustCompile(`(?mi)^\s*(?:` + lines + `)\s*$`)
})

func readRequest(texts []string) request {
	r := request{proper: map[string]bool{}}
	subject := "" // What an "it" would mean.
	for i, text := range texts {
		r.frozen, r.looksOnly, r.examines = prose.NoFreeze, true, false
		if prose.SaysNothing(text) {
			continue
		}
		r.texts = append(r.texts, text)
		r.lower += strings.ToLower(strings.ReplaceAll(text, "’", "'")) + "\n"
		r.foreign = r.foreign || prose.IsForeign(text)
		for _, name := range prose.ProperNames(text) {
			r.proper[name] = true
		}
		r.traced = append(r.traced, prose.Names(strings.Join(tracePattern().FindAllString(text, -1), "\n"))...)
		accepted := sync.OnceValue(func() bool { return isAccepted(texts, i) })
		clauses := prose.Clauses(tracePattern().ReplaceAllString(text, ""))
		if prose.TakesBack(clauses) {
			r.withholdLastText()
		}
		for _, c := range clauses {
			asks := slices.DeleteFunc(c.Requests(), func(d prose.Directive) bool { return d.Offer && !accepted() })
			for k, d := range asks {
				if d.RefersBack() && d.Act.Changes() && subject != "" {
					asks[k].Targets = append(d.Targets, subject)
				}
			}
			r.clauses = append(r.clauses, clause{Clause: c, text: i, asks: asks})
			r.noteFreeze(c, asks)
			if len(c.Directives) == 0 {
				subject = c.Subject
			}
		}
		if slices.ContainsFunc(clauses, prose.Clause.HoldsBack) && (r.examines || prose.OnlyAsks(text)) {
			r.frozen = prose.FreezesAll
		}
	}
	r.spellings, r.extent = spellingsIn(r.lower), ExtentOf(texts)
	isDefinite := func(d prose.Directive) bool { return d.Act.Changes() && !d.Sweeps() }
	if r.asksFor(prose.Directive.Sweeps) && (len(r.lower) < briefText || !r.asksFor(isDefinite)) {
		r.extent = max(r.extent, prose.Loose)
	}
	return r
}

// withholdLastText is for a "never mind" that comes as a message of its own.
func (r *request) withholdLastText() {
	for i, c := range r.clauses {
		if c.text == r.clauses[len(r.clauses)-1].text {
			r.clauses[i].Force = prose.Withheld
		}
	}
}

// noteFreeze lets an order end a freeze that came before it, as in "just explain it, and then fix it".
func (r *request) noteFreeze(c prose.Clause, asks []prose.Directive) {
	if slices.ContainsFunc(asks, prose.Directive.OrdersWork) {
		r.frozen, r.looksOnly = prose.NoFreeze, false
	}
	r.frozen = max(r.frozen, c.Freezes())
	r.examines = r.examines || slices.ContainsFunc(asks, prose.Directive.Examines)
}

// holdsStill reports whether the request is only to look, and this file is among what must not change.
func (r request) holdsStill(p *profile) bool {
	return r.looksOnly && (r.frozen == prose.FreezesAll || r.frozen == prose.FreezesCode && !p.place.IsDoc())
}

// isAccepted reports whether one of the texts is the agent's, and the owner agreed to it. A request has each text
// once, so the yes to its last may stand earlier.
func isAccepted(texts []string, i int) bool {
	answers := texts[i+1:]
	if len(answers) == 0 {
		answers = texts[:i]
	}
	// The answer to a card stands under its question.
	_, below, _ := strings.Cut(texts[i], "\n")
	for line := range strings.Lines(below) {
		if prose.Grants(texts[i], line) {
			return true
		}
	}
	return slices.ContainsFunc(answers, func(answer string) bool {
		return prose.FollowsQuestion(texts[i], answer) == prose.Accepts
	})
}

func spellingsIn(lower string) (spellings []spelling) {
	seen := map[term]bool{}
	scan(lower, func(kind termKind, t term, source string) {
		if kind == word && !seen[t] {
			seen[t] = true
			spellings = append(spellings, spelling{t, source})
		}
	})
	return spellings
}

func (r request) empty() bool { return len(r.texts) == 0 }

// SaysNothing reports whether a request gives nothing to judge by.
func SaysNothing(request []string) bool {
	return !slices.ContainsFunc(request, func(text string) bool { return !prose.SaysNothing(text) })
}

func (r request) hasClause(is func(clause) bool) bool { return slices.ContainsFunc(r.clauses, is) }

func (c clause) asksFor(fits func(prose.Directive) bool) bool {
	return slices.ContainsFunc(c.asks, fits)
}

func (r request) asksFor(fits func(prose.Directive) bool) bool {
	return r.hasClause(func(c clause) bool { return c.asksFor(fits) })
}

// says reports whether any form of the words is mentioned, outside a prohibition.
func (r request) says(words prose.List) bool {
	return r.hasClause(func(c clause) bool { return c.Says(words) })
}

// names reports whether the file is mentioned, if only in a stack trace. That does not ask for a change to it.
func (r request) names(p *profile) bool {
	return p.isAmong(r.traced) || r.hasClause(func(c clause) bool {
		return p.isAmong(c.Mentioned) || p.Deleted && p.isAmong(c.Discarded)
	})
}

// asksForItsFolder reports whether an order has a folder that holds the file, written as a path.
func (r request) asksForItsFolder(p *profile) bool {
	holdsIt := func(w string) bool {
		folder := strings.Trim(strings.TrimPrefix(w, "@"), "/")
		return strings.Contains(w, "/") && folder != "" && strings.Contains("/"+p.place.Full, "/"+folder+"/")
	}
	return r.asksFor(func(d prose.Directive) bool { return d.Act.Changes() && slices.ContainsFunc(d.Words, holdsIt) })
}

// versionIn returns a version that the request spells out and the change brings into the file, or "".
func (r request) versionIn(p *profile) string {
	for _, c := range r.clauses {
		for _, w := range c.Mentioned {
			w = strings.TrimPrefix(w, "v")
			isVersion := strings.Count(w, ".") == 2 && prose.IsNumber(strings.ReplaceAll(w, ".", ""))
			if isVersion && strings.Count(p.After, w) > strings.Count(p.Before, w) {
				return w
			}
		}
	}
	return ""
}

// asksToChange reports whether the clause is understood to ask for a change to the file itself.
func (c clause) asksToChange(p *profile) bool {
	isTarget := func(d prose.Directive) bool { return p.isAmong(d.Targets) }
	return c.asksFor(isTarget) || p.Deleted && p.isAmong(prose.Outright(c.Discarded))
}

func (p *profile) isAmong(words []string) bool {
	wasAmong := p.from != "" && slices.ContainsFunc(words, p.origin().isCalled)
	return wasAmong || slices.ContainsFunc(words, p.place.isCalled)
}

// sharesWordWith reports whether the change, or the file's path, has one of the text's own words.
func (p *profile) sharesWordWith(text string) (shares bool) {
	scan(text, func(kind termKind, t term, _ string) {
		shares = shares || kind == word && p.whole[t] != 0 && !stopWords()[t]
	})
	return shares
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
			worth[s.source] = w
			words = append(words, s.source)
		}
	}
	slices.SortStableFunc(words, func(a, b string) int { return cmp.Compare(worth[b], worth[a]) })
	return words[:min(len(words), 3)]
}
