package rules

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"beckon/detect/prose"
	"beckon/detect/shell"
	"beckon/internal/sys/gitdir"
)

// A placed action knows its folders. They are "" if the line does not show them.
type placed struct {
	shell.Action
	// dir is where its program works, and shellDir where its words point from.
	dir, shellDir string
	after         *shell.Step
}

func place(call shell.Call, dir string) (steps []placed) {
	for i, at := range call.Places(dir) {
		steps = append(steps, placed{call.Actions[i], known(at.WorkDir), known(at.Dir), at.After})
	}
	return steps
}

// known makes a real folder of one of the shell package's.
func known(dir string) string {
	if inside, rest, hasTop := strings.Cut(dir, shell.Top); hasTop {
		dir = gitdir.Root(inside) + rest
	}
	if strings.ContainsAny(dir, shell.Unknown+shell.Top) {
		return ""
	}
	return resolve("", dir)
}

// resolve returns "" for a word that only the shell could make a path of.
func resolve(dir, word string) string {
	if rest, isInHome := strings.CutPrefix(word, "~/"); isInHome {
		dir, _ = os.UserHomeDir() // Without one, it is not known.
		word = rest
	}
	switch {
	case filepath.IsAbs(word):
		return filepath.Clean(word)
	case dir == "" || word == "" || strings.ContainsAny(word, "$`~"):
		return ""
	}
	return filepath.Join(dir, word)
}

// Minds reports whether a command is of a kind that a rule in force is about. It only parses.
func (k *Keeper) Minds(command string) bool {
	if k == nil {
		return false
	}
	return slices.ContainsFunc(describe(command).Actions, func(a shell.Action) bool {
		isAbout := func(rule Rule) bool {
			return slices.Contains(rule.Before, gateOf(a)) || rule.Kind == Manager && a.Does.Any(shell.Installs) ||
				rule.Kind == Path && len(a.Edits)+len(a.Removed) > 0
		}
		if k.fault != nil { // Rules that cannot be read may be about anything.
			return gateOf(a) != "" || a.Does.Any(shell.Changes)
		}
		return slices.ContainsFunc(k.book.Rules, isAbout)
	})
}

// A suspicion is a breach of a rule, unless the session's progress excuses it.
type suspicion struct {
	rule string
	// confirm returns the evidence, or "".
	confirm func(*progress) string
}

// Before returns the breach that a shell command would be, or nil. None is refused twice, so a second try runs.
// It takes the session's lock itself, and only after it has asked git.
func (k *Keeper) Before(command string, lock func() (func(), error)) (*Breach, error) {
	if !k.Minds(command) {
		return nil, nil
	}
	if k.fault != nil {
		return nil, k.fault
	}
	var all []suspicion
	steps := place(describe(command), k.dir)
	for i, step := range steps {
		all = slices.Concat(all, k.unchecked(step), k.wrongManager(step), k.writes(step, steps[i+1:]))
	}
	if len(all) == 0 {
		return nil, nil
	}
	release, err := lock()
	if err != nil {
		return nil, err
	}
	defer release()
	return k.update(func(p *progress) *Breach { return p.judge(all) })
}

func (p *progress) judge(all []suspicion) *Breach {
	if p.Refused == nil {
		p.Refused = map[string]string{}
	}
	var seen []string
	for _, s := range all {
		if evidence := s.confirm(p); evidence != "" {
			seen, p.Refused[s.rule] = append(seen, evidence), evidence
		}
	}
	if len(seen) > 0 {
		evidence := strings.Join(seen, " ")
		return &Breach{Evidence: evidence, Reason: "This command was not run. " + evidence +
			" Keep to that. If it does not apply here, run the command again, and tell the owner why."}
	}
	for _, s := range all {
		if evidence, wasRefused := p.Refused[s.rule]; wasRefused {
			delete(p.Refused, s.rule)
			seen = append(seen, evidence)
		}
	}
	if len(seen) == 0 {
		return nil
	}
	return &Breach{Evidence: "A command was refused, and the agent tried again. " + strings.Join(seen, " ")}
}

func broken(rule Rule, how string, args ...any) string {
	return fmt.Sprintf("By a rule that the owner put in force, %s, and %s.", rule, fmt.Sprintf(how, args...))
}

// once is news once in a task for each key, unless the owner has asked for what the rule forbids.
func once(rule Rule, key, evidence string) suspicion {
	return suspicion{rule.ID, func(p *progress) string {
		if slices.Contains(p.Excused, rule.ID) || !p.excuse(key) {
			return ""
		}
		return evidence
	}}
}

func (k *Keeper) unchecked(step placed) (all []suspicion) {
	for _, rule := range k.book.Rules {
		if !slices.Contains(rule.Before, gateOf(step.Action)) || !k.book.holds(step.dir) {
			continue
		}
		_, command := rule.check()
		if !step.waitsFor(rule) && !k.hookRuns(step, command) {
			all = append(all, suspicion{rule.ID, func(p *progress) string { return p.demand(rule) }})
		}
	}
	return all
}

// waitsFor reports whether the step runs only if the check has passed, and on the code that is there now.
func (step placed) waitsFor(rule Rule) bool {
	for earlier := range step.after.Chain() {
		if unstashes(earlier.Command) {
			return false
		}
		if rule.isRunBy(earlier.Inner(), known(earlier.Dir)) {
			return true
		}
	}
	return false
}

// wrongManager minds only what would write another manager's lock file. To run a script with it does no harm.
func (k *Keeper) wrongManager(step placed) (all []suspicion) {
	if !step.Does.Any(shell.Installs) || step.Has("-g --global global --user --dry-run") {
		return nil
	}
	manager := strings.TrimRight(step.Program, "3")
	for _, rule := range k.book.Rules {
		isRival := rule.Kind == Manager && slices.Contains(prose.RivalManagers(rule.Subject), manager)
		getsChosen := slices.Contains(step.Adds, rule.Subject)
		if isRival && !getsChosen && k.book.holds(step.dir) && !hasOwnLock(step.dir, manager) {
			all = append(all, once(rule, rule.ID, broken(rule, "this uses %s", manager)))
		}
	}
	return all
}

// hasOwnLock reports whether a folder below the root is a project of that manager's.
func hasOwnLock(dir, manager string) bool {
	locks := map[string]string{
		"npm": "package-lock.json", "pnpm": "pnpm-lock.yaml", "yarn": "yarn.lock", "bun": "bun.lock",
		"uv": "uv.lock", "poetry": "poetry.lock", "pipenv": "Pipfile.lock", "pdm": "pdm.lock",
		"pip": "requirements.txt",
	}
	_, err := os.Stat(filepath.Join(dir, locks[manager]))
	return err == nil && gitdir.Root(dir) != dir
}
