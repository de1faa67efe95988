package rules

import (
	"context"
	"os"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"beckon/detect/shell"
	"beckon/internal/sys/git"
	"beckon/internal/sys/lex"
)

func (k *Keeper) writes(step placed, later []placed) (all []suspicion) {
	var paths []string
	for _, edit := range step.Edits {
		path := resolve(step.shellDir, edit.Path)
		rule, _, _ := k.protection(path)
		if rule.SparesNew || !printsAnew(step) {
			paths = append(paths, path)
		}
	}
	for _, name := range step.Removed {
		path := resolve(step.shellDir, name)
		isRemade := step.Has("-r -rf -fr") && slices.ContainsFunc(later, generates)
		if !isRemade && k.Protects(path) && !k.askGit(path, git.Repo.Ignores) {
			paths = append(paths, path) // What is ignored is removed to build it again.
		}
	}
	for _, path := range paths {
		if rule, name, isCovered := k.protection(path); isCovered {
			all = append(all, once(rule, rule.ID+" command", broken(rule, "this changes %s", name)))
		}
	}
	return all
}

// printsAnew is true of `node make.js > gen/a.js`, which is how such a file is meant to change.
func printsAnew(s placed) bool {
	isFilter := s.Is("jq yq perl curl") || s.Does.Any(shell.RunsInline)
	return s.Does.Any(shell.Runs) && !isFilter && len(s.Outputs) == len(s.Edits)
}

func generates(s placed) bool {
	return s.Does.Any(shell.Runs) && lex.Has(s.Program+" "+s.Verb(), "gen", "build", "protoc")
}

// afterEdit has a key of its own, since a refused command must not excuse an edit.
func (k *Keeper) afterEdit(p *progress, path string) *Breach {
	rule, name, isCovered := k.protection(path)
	if !isCovered {
		return nil
	}
	evidence := once(rule, rule.ID+" edit", broken(rule, "%s was edited", name)).confirm(p)
	if evidence == "" {
		return nil
	}
	return &Breach{Evidence: evidence, Reason: evidence + " Take your edit back, or tell the owner why it is needed."}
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
	ctx, cancel := context.WithDeadline(context.Background(), k.deadline)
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
