package rules

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"beckon/detect"
	"beckon/detect/prose"
	"beckon/detect/shell"
	"beckon/internal/sys/git"
	"beckon/internal/sys/gitdir"
)

// fewLines is how many changed lines do not yet call for a check again.
const fewLines = 9

// A placed action knows its folder, which is "" if the line does not show it.
type placed struct {
	shell.Action
	dir string
}

// place follows cd, and the flags by which a program is sent elsewhere.
func place(actions []shell.Action, dir string) (steps []placed) {
	for _, a := range actions {
		if a.Is("cd pushd popd") {
			dir = resolve(dir, a.Verb())
			continue
		}
		step := placed{a, dir}
		for i, arg := range a.Args[:max(0, len(a.Args)-1)] {
			isOwnFlag := !slices.Contains(a.Args[:i], "commit") // There, -C names a commit.
			if isOwnFlag && slices.Contains([]string{"-C", "--prefix", "--cwd", "--dir"}, arg) {
				step.dir = resolve(step.dir, a.Args[i+1])
			}
		}
		steps = append(steps, step)
	}
	return steps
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

// Before returns the breach that a shell command would be, or nil. None is returned twice, so a second try runs.
func (k *Keeper) Before(command string) (*Breach, error) {
	if k == nil {
		return nil, nil
	}
	steps := place(describe(command).Actions, k.dir)
	mayBreach := func(s placed) bool { return gateOf(s.Action) != "" || s.Does.Any(shell.Changes) }
	if !slices.ContainsFunc(steps, mayBreach) {
		return nil, nil
	}
	return k.update(func(p *progress) *Breach {
		var seen []string
		for i, step := range steps {
			seen = slices.Concat(seen, k.unchecked(p, step, steps[:i]), k.wrongManager(p, step), k.writes(p, step))
		}
		if len(seen) == 0 {
			return nil
		}
		evidence := strings.Join(seen, " ")
		return &Breach{Evidence: evidence, Reason: "This command was not run. " + evidence +
			" Keep to that. If it does not apply here, run the command again, and tell the owner why."}
	})
}

func broken(rule Rule, how string, args ...any) string {
	return fmt.Sprintf("By a rule that the owner put in force, %s, and %s.", rule, fmt.Sprintf(how, args...))
}

func (k *Keeper) unchecked(p *progress, step placed, earlier []placed) (seen []string) {
	gate := gateOf(step.Action)
	for _, rule := range k.book.Rules {
		changed := p.Changed - p.Settled[rule.ID]
		if !slices.Contains(rule.Before, gate) || changed <= fewLines || slices.Contains(p.Excused, rule.ID) {
			continue
		}
		runsIt := func(s placed) bool { return runsCheck(s.Action, rule.Subject) }
		if slices.ContainsFunc(earlier, runsIt) || !k.book.holds(step.dir) || hookRuns(step, rule.Subject) {
			continue
		}
		p.Settled[rule.ID] = p.Changed
		seen = append(seen, broken(rule, "it has not been seen to pass since %d lines were changed", changed))
	}
	return seen
}

// wrongManager minds only what would write another manager's lock file. To run a script with it does no harm.
func (k *Keeper) wrongManager(p *progress, step placed) (seen []string) {
	if !step.Does.Any(shell.Installs) || step.Has("-g --global global --user --dry-run") {
		return nil
	}
	manager := strings.TrimRight(step.Program, "3")
	for _, rule := range k.book.Rules {
		isRival := rule.Kind == Manager && slices.Contains(prose.RivalManagers(rule.Subject), manager)
		getsChosen := slices.Contains(step.Adds, rule.Subject)
		if isRival && !getsChosen && k.book.holds(step.dir) && !hasOwnLock(step.dir, manager) && p.excuse(rule.ID) {
			seen = append(seen, broken(rule, "this uses %s", manager))
		}
	}
	return seen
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

func (k *Keeper) writes(p *progress, step placed) (seen []string) {
	var paths []string
	for _, edit := range step.Edits {
		paths = append(paths, resolve(step.dir, edit.Path))
	}
	for _, name := range step.Removed {
		if path := resolve(step.dir, name); k.Protects(path) && !k.askGit(path, git.Repo.Ignores) {
			paths = append(paths, path) // What is ignored is removed to build it again.
		}
	}
	for _, path := range paths {
		if rule, name, isNews := k.trespass(p, path, detect.Shell); isNews {
			seen = append(seen, broken(rule, "this changes %s", name))
		}
	}
	return seen
}

func (k *Keeper) afterEdit(p *progress, path string) *Breach {
	rule, name, isNews := k.trespass(p, path, detect.Edit)
	if !isNews {
		return nil
	}
	evidence := broken(rule, "%s has just been edited", name)
	return &Breach{Evidence: evidence, Reason: evidence + " Take your edit back, or tell the owner why it is needed."}
}

// trespass is news once for each rule in a task, by each tool: a refused command must not excuse an edit.
func (k *Keeper) trespass(p *progress, path string, by detect.Tool) (rule Rule, name string, isNews bool) {
	rule, name, isCovered := k.protection(path)
	wasAskedFor := slices.Contains(p.Excused, rule.ID)
	return rule, name, isCovered && !wasAskedFor && p.excuse(rule.ID+" "+string(by))
}

func (k *Keeper) protection(path string) (rule Rule, name string, isCovered bool) {
	if path == "" {
		return rule, "", false
	}
	_, name, isOurs := k.book.locate(path)
	for _, rule := range k.book.Rules {
		if !isOurs || rule.Kind != Path || !covers(rule.Subject, name) {
			continue
		}
		if _, err := os.Lstat(path); rule.SparesNew && (err != nil || k.askGit(path, git.Repo.Untracked)) {
			continue
		}
		return rule, name, true
	}
	return rule, name, false
}

func (k *Keeper) askGit(path string, is func(git.Repo, context.Context, string) bool) bool {
	ctx, cancel := context.WithTimeout(context.Background(), gitTimeout)
	defer cancel()
	repo, name, _ := k.book.locate(path)
	return is(repo, ctx, name)
}

// covers reads a pattern as .gitignore does: with no slash before its end, it holds at any depth.
func covers(pattern, name string) bool {
	pattern = strings.TrimSuffix(pattern, "/")
	if !strings.Contains(pattern, "/") {
		pattern = "**/" + pattern
	}
	return doublestar.MatchUnvalidated(strings.TrimPrefix(pattern, "/")+"{,/**}", name)
}
