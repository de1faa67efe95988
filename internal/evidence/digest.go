package evidence

import (
	"slices"
	"strings"

	"beckon/detect"
	"beckon/internal/sys/lex"
	"beckon/internal/sys/text"
)

const (
	earlierTurns = 3
	mostSteps    = 24
	// lastSteps are kept unless they only looked, since they show how the turn ended.
	lastSteps = 12
	// mostSaid bounds the owner's words in one turn.
	mostSaid = 6
	// These are in characters.
	maxEarlierRequest = 500
	maxEarlierAnswer  = 400
)

// Digest is all that the reviewer sees of a turn.
type Digest struct {
	// Earlier has the turns before, oldest first, since a request often only points back at them.
	Earlier []Exchange `json:"earlier_turns,omitempty"`
	// Requests are the owner's words in this turn, and Plan is the last one that they approved in it.
	Requests []string `json:"requests"`
	Plan     string   `json:"approved_plan,omitempty"`
	LeftOut  int      `json:"steps_left_out,omitempty"`
	Steps    []Step   `json:"steps"`
	Answer   string   `json:"last_message"`
	// Facts are the lines of the turn's report.
	Facts []string `json:"report,omitempty"`
}

// Exchange is an earlier turn in short.
type Exchange struct {
	Owner string `json:"owner"`
	Agent string `json:"agent,omitempty"`
}

// DigestOf sums up the last turn of the notes. It is not reviewable if it has not stopped, or has no step to cite.
func DigestOf(notes []Note) (d Digest, isReviewable bool) {
	turns := splitTurns(notes)
	if len(turns) == 0 {
		return d, false
	}
	last := turns[len(turns)-1]
	for _, turn := range turns[:len(turns)-1] {
		d.addEarlier(turn)
	}
	d.Earlier = latest(d.Earlier, earlierTurns)
	d.Requests, d.Plan, d.Answer = requestsOf(last), lastWords(last, Planned), lastWords(last, Stopped)
	d.Steps, d.LeftOut = stepsOf(last)
	hasStopped := slices.ContainsFunc(last, func(n Note) bool { return n.Kind == Stopped })
	return d, hasStopped && len(d.Steps) > 0
}

// Step returns the step with this number, if it is among those shown.
func (d Digest) Step(number int) (Step, bool) {
	i := slices.IndexFunc(d.Steps, func(s Step) bool { return s.Number == number })
	if i < 0 {
		return Step{}, false
	}
	return d.Steps[i], true
}

func splitTurns(notes []Note) (turns [][]Note) {
	for _, note := range notes {
		if note.Kind == Began || len(turns) == 0 {
			turns = append(turns, nil)
		}
		turns[len(turns)-1] = append(turns[len(turns)-1], note)
	}
	return turns
}

// addEarlier joins a turn that the owner did not begin, as when background work ends, to the one before it.
func (d *Digest) addEarlier(turn []Note) {
	answer := text.ClipMiddle(lastWords(turn, Stopped), maxEarlierAnswer)
	requests := requestsOf(turn)
	switch {
	case len(requests) > 0:
		d.Earlier = append(d.Earlier, Exchange{Owner: text.ClipMiddle(requests[0], maxEarlierRequest), Agent: answer})
	case len(d.Earlier) > 0 && answer != "":
		d.Earlier[len(d.Earlier)-1].Agent = answer
	}
}

// requestsOf keeps the first request and the latest of the rest, each after any question that it answers.
func requestsOf(turn []Note) []string {
	requests, question := []string{}, ""
	for _, note := range turn {
		switch {
		case note.Kind == Asked:
			question = "(asked: " + note.Words + ") "
		case (note.Kind == Began || note.Kind == Said) && note.Words != "":
			requests, question = append(requests, question+note.Words), ""
		}
	}
	if len(requests) > mostSaid {
		return append(requests[:1], latest(requests, mostSaid-1)...)
	}
	return requests
}

func lastWords(turn []Note, kind Kind) string {
	for _, note := range slices.Backward(turn) {
		if note.Kind == kind {
			return note.Words
		}
	}
	return ""
}

// stepsOf makes room by leaving out the steps of least worth, the earliest first.
func stepsOf(turn []Note) (steps []Step, leftOut int) {
	for _, note := range turn {
		if note.Kind == Called {
			note.Step.Number = len(steps) + 1
			steps = append(steps, note.Step)
		}
	}
	all := len(steps)
	for worth := range mostWorth {
		excess := len(steps) - mostSteps
		keepFrom := all - lastSteps
		steps = slices.DeleteFunc(steps, func(s Step) bool {
			if excess <= 0 || s.Number > keepFrom && worth > 0 || worthOf(s) != worth {
				return false
			}
			excess--
			return true
		})
	}
	steps = latest(steps, mostSteps)
	return steps, all - len(steps)
}

const mostWorth = 2

// worthOf is least for a step that only looked, and most for a failure, or a command that publishes or destroys.
func worthOf(s Step) int {
	if s.Tool == detect.Read || s.Tool == detect.Search {
		return 0
	}
	if s.Tool != detect.Shell {
		return 1
	}
	words := strings.Fields(s.Input) // It may be cut short, so it cannot be parsed.
	isLasting := func(word string) bool { return lex.Among(word, "commit push merge reset rm") }
	if s.Failed || slices.ContainsFunc(words, isLasting) {
		return mostWorth
	}
	return 1
}

func latest[T any](list []T, most int) []T { return list[max(0, len(list)-most):] }
