package bridge

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"beckon/cards"
)

// The command words that ask memory.
const (
	recall = "recall"
	brief  = "brief"
)

// Memory answers for the repository around a folder. It reports false if it has nothing to say.
type Memory interface {
	Recall(dir, words string) (answer string, found bool, err error)
	Brief(dir, path string) (answer string, found bool, err error)
}

type memoryQuestion struct {
	command
	places []cards.Origin
}

// lookUp asks about the session's repository, or else about those that were last worked in.
func (e inboundTx) lookUp(c command, session string) {
	const mostPlaces = 3
	if c.name == recall && c.args == "" {
		e.say("", "Put some words, a file or a symbol after it, as in: recall job queue")
		return
	}
	sessions := e.tx.Sessions()
	if s, known := e.tx.Session(session); known {
		sessions = []cards.Session{s}
	}
	var places []cards.Origin
	slices.SortFunc(sessions, func(a, b cards.Session) int {
		return cmp.Or(cmp.Or(b.Ended, e.quiet.now).Compare(cmp.Or(a.Ended, e.quiet.now)), b.Typed.Compare(a.Typed))
	})
	for _, s := range sessions {
		places = append(places, s.Origin)
	}
	if session == "" {
		// A script asks from no session.
		dayAgo := e.quiet.now.Add(-24 * time.Hour)
		for _, card := range slices.Backward(e.tx.OpenSince(dayAgo)) {
			places = append(places, card.Origin)
		}
	}
	question := memoryQuestion{command: c}
	for _, o := range places {
		sameRepo := func(p cards.Origin) bool { return p.Repo == o.Repo }
		if o.Dir != "" && len(question.places) < mostPlaces && !slices.ContainsFunc(question.places, sameRepo) {
			question.places = append(question.places, o)
		}
	}
	e.answerLater(c.name, func(r *Router) answer {
		words := question.answer(r.Memory)
		return func(e inboundTx) { e.say("", words) }
	})
}

func (q memoryQuestion) answer(memory Memory) string {
	if memory == nil || len(q.places) == 0 {
		return "No repository is known yet. Start an agent in one first."
	}
	ask := memory.Recall
	if q.name == brief {
		ask = memory.Brief
	}
	var answers, searched []string
	for _, o := range q.places {
		answer, found, err := ask(o.Dir, q.args)
		if err != nil {
			answer, found = "Its memory cannot be read.", true
		}
		searched = append(searched, o.Repo)
		if found {
			answers = append(answers, o.Repo+"\n"+answer)
		}
	}
	return cmp.Or(strings.Join(answers, "\n\n"), "Memory has nothing on that in "+strings.Join(searched, ", ")+".")
}
