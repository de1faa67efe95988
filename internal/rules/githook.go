package rules

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"beckon/detect/prose"
	"beckon/internal/sys/gitdir"
)

// gitTimeout is for all that one Keeper asks.
const gitTimeout = 2 * time.Second

// hookRuns reports whether git, at this step or an earlier one, runs the check by itself.
func (k *Keeper) hookRuns(step placed, check string) bool {
	if step.Has("--no-verify") || step.Verb() == "commit" && step.Has("-n") {
		return false
	}
	hooks := []string{"pre-commit"}
	if gateOf(step.Action) != prose.AtCommit {
		hooks = append(hooks, "pre-push")
	}
	root := gitdir.Root(step.dir)
	folder := k.hooksFolder(root)
	for _, hook := range hooks {
		installed := filepath.Join(folder, hook)
		if info, err := os.Stat(installed); err != nil || info.Mode()&0o100 == 0 {
			continue
		}
		// What a manager of hooks installs only calls on its own file.
		managed := []string{
			".husky/" + hook, ".pre-commit-config.yaml", "lefthook.yml", ".lefthook.yml", "lefthook.yaml",
		}
		mentions := func(name string) bool { return fileRuns(filepath.Join(root, name), check) }
		if fileRuns(installed, check) || slices.ContainsFunc(managed, mentions) {
			return true
		}
	}
	return false
}

// hooksFolder does not go through package git, which hides the setting that is asked for here.
func (k *Keeper) hooksFolder(root string) string {
	ctx, cancel := context.WithDeadline(context.Background(), k.deadline)
	defer cancel()
	ask := exec.CommandContext(ctx, "git", "-C", root, "rev-parse", "--path-format=absolute", "--git-path", "hooks")
	folder, err := ask.Output()
	if err != nil {
		return filepath.Join(gitdir.Common(root), "hooks")
	}
	return strings.TrimSpace(string(folder))
}

func fileRuns(path, check string) bool {
	content, _ := readFile(path) // What cannot be read is not known to run it.
	name := keyWords(check)
	for line := range strings.Lines(content) {
		line, _, _ = strings.Cut(line, "#")
		if !strings.Contains(line, name[len(name)-1]) {
			continue
		}
		words := strings.FieldsFunc(line, func(r rune) bool { return strings.ContainsRune(" \t\r\n\"';&|()", r) })
		if spells(words, check) {
			return true
		}
	}
	return false
}
