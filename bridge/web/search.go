package web

import (
	"slices"
	"strings"
	"time"

	"beckon/cards"
	"beckon/internal/history"
)

// termsOf splits a search into words, and phrases in quotes. A phone's keyboard curls those.
func termsOf(search string) (terms []string) {
	search = strings.NewReplacer("“", `"`, "”", `"`).Replace(search)
	for i, part := range strings.Split(search, `"`) {
		if isQuoted := i%2 == 1; isQuoted {
			terms = append(terms, plain(part))
		} else {
			terms = append(terms, strings.Fields(plain(part))...)
		}
	}
	return terms
}

// plain lets a phrase be found across a line's end, and in any letter case.
func plain(words string) string { return strings.Join(strings.Fields(strings.ToLower(words)), " ") }

// mentions reports whether each term is somewhere in a session's row, cards or turns.
func (s *server) mentions(one session, raised []*cards.Card, terms []string) bool {
	const mostTurns = 50
	terms = slices.Clone(terms)
	strike := func(texts ...string) {
		for _, text := range texts {
			if len(terms) == 0 {
				return
			}
			said := plain(text)
			terms = slices.DeleteFunc(terms, func(term string) bool { return strings.Contains(said, term) })
		}
	}
	strike(one.ID, one.Task, one.Place, one.Branch, one.Host, one.Agent)
	for _, c := range raised {
		if len(terms) > 0 {
			strike(textsOf(c)...)
		}
	}
	if len(terms) == 0 {
		return true
	}
	for _, t := range history.Turns(s.stateDir, one.ID, time.Now(), mostTurns) {
		strike(t.Request, t.Answer)
		for _, line := range t.Report {
			strike(line.Text)
		}
	}
	return len(terms) == 0
}

// textsOf returns all that a card shows, but its diff.
func textsOf(c *cards.Card) []string {
	texts := append([]string{"#" + c.ID, c.Title, c.Summary, c.Origin.Task, c.Outcome}, c.Facts...)
	for _, option := range c.Options {
		texts = append(texts, option.Label, option.Consequence)
	}
	for _, mail := range c.Mail {
		texts = append(texts, mail.Text)
	}
	if c.Answer != nil {
		texts = append(texts, c.Answer.Text)
	}
	if c.Prompt != nil {
		texts = append(texts, c.Prompt.Detail)
	}
	if c.File != nil {
		texts = append(texts, c.File.Name)
	}
	if c.Report != nil {
		texts = append(texts, c.Report.Objection)
		for _, line := range c.Report.Lines {
			texts = append(texts, line.Text)
		}
	}
	return texts
}
