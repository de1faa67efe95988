package guard

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"beckon/detect"
	"beckon/detect/shell"
	"beckon/detect/watch"
	"beckon/internal/sys/lex"
	"beckon/internal/sys/text"
)

// State is what the guard knows of a session and its subagents. Its zero value is ready, and it is kept as JSON.
// It holds the owner's words as it is given them, so mask those first.
type State struct {
	// Said has the owner's latest words, oldest first. They are read only if a verdict needs them.
	Said []Words `json:"said,omitempty"`
	// LastWords are the main agent's, which the next prompt may accept.
	LastWords string `json:"last_words,omitempty"`
	// Refusing has the checks that have just said no, and the number of prompts since each did.
	Refusing map[string]int `json:"refusing,omitempty"`
	// Stopped has the calls that were refused or asked about.
	Stopped []Stopped `json:"stopped,omitempty"`
	// Picked has the files that the session has staged by name, and Made the databases and volumes that it created.
	Picked []string `json:"picked,omitempty"`
	Made   []string `json:"made,omitempty"`
}

// Words are one thing that the owner said or chose.
type Words struct {
	Time time.Time `json:"time"`
	// Text is what they wrote, and To is the agent's question or last words that it answers.
	Text string `json:"text,omitempty"`
	To   string `json:"to,omitempty"`
	// Chosen is the agent's own wording of a plan or an option that they approved.
	Chosen string `json:"chosen,omitempty"`
	// Opens means that it began a turn.
	Opens bool `json:"opens,omitempty"`
	// Unsure words give no leave, and end what was given for the task.
	Unsure bool `json:"unsure,omitempty"`
	// Wiped and Dropped are digests of the data and the stash that words which named none were taken to mean.
	Wiped   string `json:"wiped,omitempty"`
	Dropped string `json:"dropped,omitempty"`
}

// Stopped is a call that did not pass. Items are digests of what it would have lost or got round.
type Stopped struct {
	Effect Effect   `json:"effect"`
	Items  []string `json:"items"`
}

// The checks that can refuse, apart from the hooks of "commit" and "push".
const (
	mergeRules = "merge"
	// remoteAhead is a push that was rejected because the remote has commits that were never fetched.
	remoteAhead = "fetch"
)

// The bounds on the state.
const (
	mostSaid, mostStopped, mostNames = 16, 20, 500
	longestWords, longestOffer       = 6000, 2500
)

func latest[T any](items []T, most int) []T { return items[max(0, len(items)-most):] }

// Matters reports whether an entry could change a State. Few calls do, so a hook need not load it for the others.
func Matters(e watch.Entry) bool {
	switch e.Kind {
	case watch.Calls:
		return slices.ContainsFunc(e.Calls, matters)
	case watch.Stop:
		return e.Subagent == ""
	case watch.Prompt, watch.Aside, watch.Answer, watch.Plan, watch.Mail:
		return e.By == watch.Owner
	}
	return false
}

func matters(c shell.Call) bool {
	if c.Tool != detect.Shell {
		return false
	}
	return strings.Contains(c.Input, "git") && lex.Has(c.Input, "commit", "push", "fetch", "pull", "stash") ||
		lex.Has(c.Input, "pr merge", "createdb", "CREATE ", "create table", "create database") ||
		strings.Contains(c.Input, "compose") && strings.Contains(c.Output, "Volume ")
}

// Observe takes the next entry of the session.
func (s *State) Observe(e watch.Entry) {
	if !Matters(e) {
		return
	}
	words := Words{Time: e.Time, Text: text.ClipMiddle(e.Text, longestWords), Opens: e.Opens(), Unsure: e.Unsure}
	switch e.Kind {
	case watch.Calls:
		for _, call := range e.Calls {
			if matters(call) {
				s.noteCall(call)
			}
		}
		return
	case watch.Stop:
		s.LastWords = endOf(e.Text)
		return
	case watch.Plan:
		words.Text, words.Chosen = "", text.ClipMiddle(e.Text, 4*longestWords)
	case watch.Answer:
		words.To = text.ClipMiddle(e.Question, longestOffer)
		for _, option := range e.Options {
			if option.Label != "" && strings.Contains(e.Text, option.Label) {
				words.Chosen += text.Clip(option.Label+".\n"+option.Consequence, longestOffer) + "\n"
			}
		}
	default:
		words.To = cmp.Or(endOf(e.Question), s.LastWords)
		if e.Question == "" || e.Opens() {
			s.LastWords = ""
		}
	}
	if e.Opens() {
		s.age()
	}
	s.Said = latest(append(s.Said, words), mostSaid)
}

func endOf(words string) string {
	return strings.ToValidUTF8(words[max(0, len(words)-longestOffer):], "")
}

// age forgets a check's refusal after the turn that follows it.
func (s *State) age() {
	for check := range s.Refusing {
		s.Refusing[check]++
		if s.Refusing[check] > 1 {
			delete(s.Refusing, check)
		}
	}
}

func (s *State) isRefusing(check string) bool {
	_, is := s.Refusing[check]
	return is
}

func (s *State) setRefusing(check string, refuses bool) {
	if !refuses {
		delete(s.Refusing, check)
		return
	}
	if s.Refusing == nil {
		s.Refusing = map[string]int{}
	}
	s.Refusing[check] = 0
}
