package setup

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"beckon/bridge/agent/install"
	"beckon/config"
	"beckon/internal/state"
	"beckon/internal/sys/userfile"
)

// findHooks looks in every file that was recorded, and in the usual ones, in case the records are gone.
// Under BECKON_HOME, hooks that it has no record of are another home's.
func (p *purge) findHooks(ctx context.Context, named []Hooks) error {
	executable, _ := os.Executable() // Without it, beckon is still known by its usual name.
	for _, t := range targets() {
		user, _ := t.UserSettings() // With no home folder there is no such file.
		files, isNamed := t.Recorded(p.paths.State), len(named) == 0
		for _, path := range files {
			if !exists(filepath.Dir(path)) {
				p.notes = append(p.notes, fmt.Sprintf(
					"%s is gone. If it has moved, run `beckon uninstall %s --project --yes` there.", path, t.Name))
			}
		}
		for _, h := range named {
			if h.Target.Name == t.Name {
				files, isNamed = append(files, h.Path), true
			}
		}
		files = distinct(files)
		for _, path := range distinct(append(files, user, t.ProjectSettings)) {
			h := Hooks{t, path}
			held, err := h.held(ctx, executable)
			if os.Getenv("BECKON_HOME") != "" && !slices.Contains(files, path) {
				if held {
					p.notes = append(p.notes, fmt.Sprintf(
						"The hooks in %s stay, since they were not installed with this BECKON_HOME.", path))
				}
				continue
			}
			p.backups = append(p.backups, h.backup())
			switch {
			case err != nil:
				return err
			case held && !isNamed:
				return fmt.Errorf("%s has beckon's hooks too, in %s; "+
					"leave out the agent's name to purge them all, or leave out --purge", t.Title, path)
			case held:
				p.hooks = append(p.hooks, h)
			}
		}
	}
	return nil
}

// held reports whether uninstalling has anything to remove. It fails if that would.
func (h Hooks) held(ctx context.Context, executable string) (bool, error) {
	if !exists(filepath.Dir(h.Path)) {
		return false, nil
	}
	plan := h.Target.Plan(ctx, executable)
	// If a recorded file cannot be read, neither can its client run hooks from it.
	source, _ := userfile.Read(h.Path, install.MaxSettings)
	if _, err := plan.Settings.Fault(source); err != nil && bytes.Contains(source, []byte("beckon")) {
		return false, fmt.Errorf("%s may have beckon's hooks, but is malformed: %w; correct it first", h.Path, err)
	}
	if plan.Rules != nil {
		rules, _ := userfile.Read(filepath.Join(filepath.Dir(h.Path), plan.RulesPath), install.MaxSettings)
		if plan.Rules.Holds(rules) {
			return true, nil
		}
	}
	return plan.Settings.Holds(source), nil
}

func (p *purge) findFiles() {
	isBackup := func(path string) bool { return strings.HasSuffix(path, install.BackupSuffix) }
	p.backups = slices.DeleteFunc(distinct(append(p.backups, p.made...)), func(path string) bool {
		return !isBackup(path)
	})
	p.state, p.foreign = state.Dir(p.paths.State).Sort()

	// In BECKON_HOME, a file of that name may be another program's.
	cfg, err := config.Load(p.paths.Config)
	isOurs := err == nil || os.Getenv("BECKON_HOME") == "" || slices.ContainsFunc(cfg.Tokens(), config.Secret.IsSet)
	p.ownConfig = isOurs && exists(p.paths.Config)
	stays := func(path string) {
		if exists(path) {
			p.foreign = append(p.foreign, path)
		}
	}
	p.foreign = slices.DeleteFunc(p.foreign, func(path string) bool { return path == p.paths.Config })
	if !isOurs {
		stays(p.paths.Config)
	} else if _, err := os.Readlink(p.paths.Config); err == nil {
		target, _ := filepath.EvalSymlinks(p.paths.Config)
		stays(target)
	}
	for _, token := range cfg.Tokens() {
		_, file := token.Source()
		stays(file)
	}
}
