package rules

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"beckon/detect"
	"beckon/detect/prose"
	"beckon/detect/shell"
	"beckon/detect/watch"
	"beckon/internal/state"
	"beckon/internal/sys/git"
)

const progressVersion = 1

// Keeper holds one session to its repository's rules. Use it under the session's lock.
// A nil Keeper has no rules, and all its methods work.
type Keeper struct {
	book *Book
	// fault is why the book could not be read.
	fault error
	dir   string
	files state.Session
}

// progress is what a Keeper knows of its session.
type progress struct {
	state.Format
	// Changed counts the lines that the session has changed in the repository.
	Changed int `json:"changed"`
	// Settled has, by a check's id, what Changed was when it last passed or was asked for.
	Settled map[string]int `json:"settled"`
	// Excused has what passes during this task, since the owner asked for it or it has been refused once.
	Excused []string `json:"excused,omitempty"`
}

// Breach is a call that goes against a rule. Its text may quote a path or a command, so mask it.
type Breach struct {
	// Evidence is one sentence on what was seen, and Reason is all that the agent is told.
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
	return &Keeper{book: book, fault: err, dir: dir, files: state.Dir(stateDir).Session(session)}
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

// hear excuses what the owner speaks of without forbidding it, until they name another task.
func (k *Keeper) hear(p *progress, e watch.Entry) {
	if e.Kind == watch.Prompt && prose.NamesTask(e.Text) {
		p.Excused = nil
	}
	words := e.Text
	if e.Kind == watch.Answer && prose.Consents(e.Question, e.Text) {
		words = e.Question + "\n" + e.Text
	}
	var mentioned []string
	for _, clause := range prose.Clauses(shell.Ends(words)) {
		mentioned = append(mentioned, clause.Mentioned...)
	}
	waivesChecks := prose.WaivesChecks(words)
	for _, rule := range k.book.Rules {
		if rule.Kind == Check && waivesChecks || slices.ContainsFunc(mentioned, rule.isLiftedBy) {
			p.excuse(rule.ID)
		}
	}
}

// isLiftedBy takes a word in lower case.
func (r Rule) isLiftedBy(word string) bool {
	switch r.Kind {
	case Manager:
		return slices.Contains(prose.RivalManagers(r.Subject), word)
	case Path:
		pattern, word := strings.ToLower(r.Subject), strings.TrimPrefix(word, "@")
		return covers(pattern, word) || strings.Trim(word, "/") == filepath.Base(strings.TrimRight(pattern, "/*"))
	}
	return false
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

func (k *Keeper) takeCalls(p *progress, calls []shell.Call) (breach *Breach) {
	for _, call := range calls {
		if call.Tool == detect.Shell {
			k.takeCommand(p, call)
		}
		if call.Tool != detect.Edit || call.Ended.Failed || call.Path == "" {
			continue
		}
		path := resolve(k.dir, call.Path)
		k.countChange(p, path, call.Old, call.New)
		if breach == nil {
			breach = k.afterEdit(p, path)
		}
	}
	return breach
}

// takeCommand counts a check that was left running as passed: how it ends is not seen.
func (k *Keeper) takeCommand(p *progress, call shell.Call) {
	for _, step := range place(call.Actions, k.dir) {
		for _, edit := range step.Edits {
			k.countChange(p, resolve(step.dir, edit.Path), edit.Old, edit.New)
		}
		if call.Ended.Failed {
			continue
		}
		for _, rule := range k.book.Rules {
			if rule.Kind == Check && runsCheck(step.Action, rule.Subject) && !k.isElsewhere(step) {
				p.Settled[rule.ID] = p.Changed
			}
		}
	}
}

// isElsewhere gives a folder that is not known the benefit of the doubt.
func (k *Keeper) isElsewhere(step placed) bool { return step.dir != "" && !k.book.holds(step.dir) }

func (k *Keeper) countChange(p *progress, path, before, after string) {
	if path == "" {
		return
	}
	if _, _, isOurs := k.book.locate(path); isOurs {
		p.Changed += max(1, changedLines(before, after))
	}
}

// changedLines counts those that are added and those that are taken away.
func changedLines(before, after string) (changed int) {
	surplus := map[string]int{}
	for line := range strings.Lines(before) {
		surplus[strings.TrimSpace(line)]--
	}
	for line := range strings.Lines(after) {
		surplus[strings.TrimSpace(line)]++
	}
	for _, n := range surplus {
		changed += max(n, -n)
	}
	return changed
}
