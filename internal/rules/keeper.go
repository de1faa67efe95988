package rules

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"beckon/detect"
	"beckon/detect/prose"
	"beckon/detect/shell"
	"beckon/detect/watch"
	"beckon/internal/state"
	"beckon/internal/sys/git"
	"beckon/internal/sys/lex"
)

const progressVersion = 1

// Keeper holds one session to its repository's rules. Use it for one hook, and Observe under the
// session's lock.
// A nil Keeper has no rules, and all its methods work.
type Keeper struct {
	book *Book
	// fault is why the book could not be read.
	fault error
	dir   string
	files state.Session
	// deadline is when git's time is up.
	deadline time.Time
}

// progress is what a Keeper knows of its session.
type progress struct {
	state.Format
	// Changed counts the lines that the session has changed in the repository.
	Changed int `json:"changed"`
	// Settled has, by a check's id, what Changed was when it last passed or was asked for.
	Settled map[string]int `json:"settled"`
	// Failing has the ids of the checks that failed when they were last seen to end, and were not asked for since.
	Failing []string `json:"failing,omitempty"`
	// BeforeStash and BeforeSwitch are how the checks stood when the work was set aside, until it is back.
	BeforeStash  *standing `json:"before_stash,omitempty"`
	BeforeSwitch *standing `json:"before_switch,omitempty"`
	// Refused has, by a rule's id, the evidence for a refusal that has been neither heeded nor ignored yet.
	Refused map[string]string `json:"refused,omitempty"`
	// Excused has what passes during this task, since the owner asked for it or it has been refused once.
	Excused []string `json:"excused,omitempty"`
}

// Breach is a call that goes against a rule. Its text may quote a path or a command, so mask it.
type Breach struct {
	// Evidence is one sentence on what was seen, and Reason is all that the agent is told.
	// A second try has no Reason: it runs, and only the turn's report speaks of it.
	Evidence, Reason string
}

// For returns the keeper of a session whose shell is in dir, or nil if no rule is in force there.
func For(stateDir, session, dir string) *Keeper {
	if _, err := os.Stat(state.Dir(stateDir).Rules()); err != nil || dir == "" {
		return nil
	}
	book, err := Open(stateDir, dir)
	if errors.Is(err, git.ErrNoRepository) || err == nil && len(book.Rules) == 0 {
		return nil
	}
	files := state.Dir(stateDir).Session(session)
	return &Keeper{book: book, fault: err, dir: dir, files: files, deadline: time.Now().Add(gitTimeout)}
}

// Protects reports whether a rule covers the file at an absolute path.
func (k *Keeper) Protects(path string) bool {
	if k == nil || k.fault != nil {
		return k != nil // Rules that cannot be read may cover anything.
	}
	_, _, isCovered := k.protection(path)
	return isCovered
}

// update saves the progress if a change to it is made.
func (k *Keeper) update(change func(*progress) *Breach) (*Breach, error) {
	if k.fault != nil {
		return nil, k.fault
	}
	p := progress{Settled: map[string]int{}}
	err := state.Load(k.files.Rules(), progressVersion, &p)
	if errors.Is(err, state.ErrNewer) {
		return nil, err
	}
	if err != nil || p.Settled == nil { // It is safe to lose.
		p = progress{Settled: map[string]int{}}
	}
	breach := change(&p)
	if err := os.MkdirAll(k.files.Dir(), 0o700); err != nil {
		return nil, err
	}
	// A refusal that is not remembered would be made for ever.
	if err := state.SaveInPlace(k.files.Rules(), progressVersion, &p); err != nil {
		return nil, err
	}
	return breach, nil
}

// Observe takes the session's next entry. It returns a breach if an edit tool has just written to a protected path.
func (k *Keeper) Observe(e watch.Entry) (*Breach, error) {
	isWork := func(c shell.Call) bool { return c.Tool == detect.Edit || c.Does.Any(shell.Runs|shell.Changes) }
	switch {
	case k == nil:
	case e.Kind == watch.Calls && slices.ContainsFunc(e.Calls, isWork):
		return k.update(func(p *progress) *Breach { return k.takeCalls(p, e.Calls) })
	case e.By == watch.Owner && e.Text != "":
		return k.update(func(p *progress) *Breach {
			k.hear(p, e)
			return nil
		})
	}
	return nil, nil
}

// hear excuses what the owner asks for, until they name another task.
func (k *Keeper) hear(p *progress, e watch.Entry) {
	if e.Opens() && prose.NamesTask(e.Text) {
		p.Excused = nil
	}
	if e.Unsure {
		return
	}
	words := e.Text
	if e.Kind == watch.Answer && prose.Consents(e.Question, e.Text) {
		words = e.Question + "\n" + e.Text
	}
	clauses := prose.Clauses(shell.Ends(words))
	waivesChecks := prose.WaivesChecks(words)
	for _, rule := range k.book.Rules {
		if rule.Kind == Check && waivesChecks || slices.ContainsFunc(clauses, rule.isLiftedBy) {
			p.excuse(rule.ID)
			delete(p.Refused, rule.ID)
		}
	}
}

// isLiftedBy wants an order to change the path, or to use another manager. A mention lifts nothing.
func (r Rule) isLiftedBy(c prose.Clause) bool {
	switch r.Kind {
	case Manager:
		for i, word := range c.Mentioned {
			isMeans := i > 0 && lex.Among(c.Mentioned[i-1], "use using with via to run")
			isCommand := i+1 < len(c.Mentioned) && lex.Among(c.Mentioned[i+1], "install add i ci")
			isChosen := isMeans || isCommand || len(c.Mentioned) == 1
			if isChosen && slices.Contains(prose.RivalManagers(r.Subject), word) {
				return true
			}
		}
	case Path:
		return slices.ContainsFunc(c.Directives, func(d prose.Directive) bool {
			return !d.Forbidden && d.Act.Changes() && slices.ContainsFunc(d.Words, r.isNamedBy)
		})
	}
	return false
}

// isNamedBy takes a word in lower case.
func (r Rule) isNamedBy(word string) bool {
	pattern, word := strings.ToLower(r.Subject), strings.TrimPrefix(word, "@")
	return covers(pattern, word) || strings.Trim(word, "/") == filepath.Base(strings.TrimRight(pattern, "/*"))
}

// excuse reports whether it was not excused before.
func (p *progress) excuse(key string) bool {
	const most = 200
	if slices.Contains(p.Excused, key) {
		return false
	}
	p.Excused = append(p.Excused[max(0, len(p.Excused)-most):], key)
	return true
}
