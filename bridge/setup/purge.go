package setup

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"beckon/bridge/agent"
	"beckon/bridge/agent/claude"
	"beckon/bridge/agent/install"
	"beckon/cards"
	"beckon/config"
	"beckon/internal/userfile"
)

// Purge removes all that beckon has made, but for the program itself. Without apply it only lists that.
// If any hooks are named, it refuses while another client has hooks, whose state it would take away too.
func Purge(ctx context.Context, paths config.Paths, apply bool, out io.Writer, named ...Hooks) error {
	p := purge{paths: paths, made: madePaths(paths.State)}
	p.service, _ = LocateService() // On a system that has none, it is never installed.
	if err := p.findHooks(ctx, named); err != nil {
		return fmt.Errorf("nothing was removed: %w", err)
	}
	p.findFiles()
	steps := p.steps(ctx)
	switch {
	case len(steps) == 0:
		fmt.Fprintln(out, "There is nothing to remove.")
	case !apply:
		for _, s := range steps {
			fmt.Fprintln(out, "Would remove", s.what)
		}
	case p.serving() && !p.service.Status(ctx).Running:
		return errors.New("nothing was removed: `beckon serve` or `beckon setup` is running; stop it first")
	default:
		for _, s := range steps {
			if err := s.remove(); err != nil {
				return fmt.Errorf("remove %s: %w; correct that, and run this again for the rest", s.what, err)
			}
			fmt.Fprintln(out, "Removed", s.what)
		}
		p.removeEmpty()
	}
	p.sayWhatStays(ctx, out)
	if !apply && len(steps) > 0 {
		fmt.Fprintln(out, "Nothing was changed. Add --yes to remove all that, for good.")
	} else if len(p.hooks) > 0 {
		fmt.Fprintln(out, "Restart running agents: until then their hooks may write state again.")
	}
	return nil
}

type purge struct {
	paths   config.Paths
	service Service
	made    []string
	hooks   []Hooks
	backups []string
	// state is beckon's own part of the state folder.
	state     []string
	ownConfig bool
	// foreign is what sits in beckon's folders, and stays.
	foreign []string
}

// findHooks looks in every file that was recorded, and in the usual ones, in case the records are gone.
func (p *purge) findHooks(ctx context.Context, named []Hooks) error {
	executable, _ := os.Executable() // Without it, beckon is still known by its usual name.
	for _, t := range targets() {
		user, _ := t.UserSettings() // With no home folder there is no such file.
		files, isNamed := append(t.Recorded(p.paths.State), user, t.ProjectSettings), len(named) == 0
		for _, h := range named {
			if h.Target.Name == t.Name {
				files, isNamed = append(files, h.Path), true
			}
		}
		for _, path := range distinct(files) {
			h := Hooks{t, path}
			p.backups = append(p.backups, h.backup())
			switch held, err := h.held(ctx, executable); {
			case err != nil:
				return err
			case held && !isNamed:
				return fmt.Errorf("%s has beckon's hooks too, in %s; leave out the agent's name to purge them all, or leave out --purge", t.Title, path)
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
	source, _ := userfile.Read(h.Path, install.MaxSettings) // If a recorded file cannot be read, neither can its client run hooks from it.
	if _, err := plan.Settings.Fault(source); err != nil && bytes.Contains(source, []byte("beckon")) {
		return false, fmt.Errorf("%s may have beckon's hooks, but is malformed: %w; correct it first", h.Path, err)
	}
	if plan.Rules != nil {
		if rules, _ := userfile.Read(filepath.Join(filepath.Dir(h.Path), plan.RulesPath), install.MaxSettings); plan.Rules.Holds(rules) {
			return true, nil
		}
	}
	return plan.Settings.Holds(source), nil
}

func (p *purge) findFiles() {
	isBackup := func(path string) bool { return strings.HasSuffix(path, install.BackupSuffix) }
	p.backups = slices.DeleteFunc(distinct(append(p.backups, p.made...)), func(path string) bool { return !isBackup(path) })
	p.state, p.foreign = sortState(p.paths.State)

	// In BECKON_HOME, a file of that name may be another program's.
	cfg, err := config.Load(p.paths.Config)
	isOurs := err == nil || os.Getenv("BECKON_HOME") == "" || slices.ContainsFunc(cfg.Tokens(), config.Secret.IsSet)
	p.ownConfig = isOurs && exists(p.paths.Config)
	stays := func(path string) {
		if exists(path) {
			p.foreign = append(p.foreign, path)
		}
	}
	if p.foreign = slices.DeleteFunc(p.foreign, func(path string) bool { return path == p.paths.Config }); !isOurs {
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

type step struct {
	what   string
	remove func() error
}

// steps has the state last, since its records let a purge that failed be run again.
func (p *purge) steps(ctx context.Context) (steps []step) {
	if status := p.service.Status(ctx); status.Installed {
		steps = append(steps, step{"the service, " + status.File, func() error { return p.service.Uninstall(ctx, io.Discard) }})
	}
	for _, h := range p.hooks {
		steps = append(steps, step{fmt.Sprintf("the hooks for %s from %s", h.Target.Title, h.Path), func() error {
			request := install.Request{Path: h.Path, StateDir: p.paths.State, Apply: true, Out: io.Discard}
			hadBackup := exists(h.backup())
			if err := h.Target.Uninstall(ctx, request); err != nil || hadBackup {
				return err
			}
			return os.RemoveAll(h.backup()) // Uninstalling has just made it.
		}})
	}
	for _, path := range p.backups {
		if exists(path) {
			steps = append(steps, step{"the backup " + path, func() error { return os.Remove(path) }})
		}
	}
	if p.ownConfig {
		steps = append(steps, step{"the config, " + p.paths.Config, func() error { return os.Remove(p.paths.Config) }})
	}
	if len(p.state) > 0 {
		steps = append(steps, step{"all cards, memory and other state in " + p.paths.State, p.removeState})
	}
	return steps
}

func (p *purge) serving() bool {
	// Asking would create the lock.
	return exists(filepath.Join(p.paths.State, "serve.lock")) && cards.Open(p.paths.State).Serving()
}

func (p *purge) removeState() error {
	if p.serving() { // A service manager need not wait for its service to end.
		release, err := cards.Open(p.paths.State).Claim()
		if err != nil {
			return err
		}
		release()
	}
	own, _ := sortState(p.paths.State) // The earlier steps have changed it.
	for _, path := range own {
		if err := os.RemoveAll(path); err != nil {
			return err
		}
	}
	return nil
}

// removeEmpty removes the folders and settings files that beckon made, if nothing else has come into them.
func (p *purge) removeEmpty() {
	paths := append(slices.Clone(p.made), p.paths.State, filepath.Dir(p.paths.Config))
	for _, name := range stateFolders() {
		paths = append(paths, filepath.Join(p.paths.State, name))
	}
	home, _ := os.UserHomeDir()
	for _, name := range []string{".config", ".local", ".local/state"} { // Any command may have made these on its way.
		if dir := filepath.Join(home, name) + string(filepath.Separator); strings.HasPrefix(p.paths.State, dir) || strings.HasPrefix(p.paths.Config, dir) {
			paths = append(paths, dir)
		}
	}
	for _, path := range slices.Backward(distinct(paths)) { // A folder sorts before what it holds.
		info, err := os.Lstat(path)
		if err == nil && path != home && (info.IsDir() || info.Mode().IsRegular() && isEmptyObject(path)) {
			_ = os.Remove(path) // It fails for a folder that holds anything.
		}
	}
}

func isEmptyObject(path string) bool {
	source, _ := userfile.Read(path, install.MaxSettings)
	return string(bytes.Join(bytes.Fields(source), nil)) == "{}"
}

func (p *purge) sayWhatStays(ctx context.Context, out io.Writer) {
	const mostNamed = 10
	foreign := distinct(p.foreign)
	for _, path := range foreign[:min(len(foreign), mostNamed)] {
		fmt.Fprintf(out, "%s stays, since beckon did not make it.\n", path)
	}
	if len(foreign) > mostNamed {
		fmt.Fprintf(out, "So do %d more.\n", len(foreign)-mostNamed)
	}
	if file, _ := claude.InspectPlugin(ctx); file != "" {
		fmt.Fprintln(out, "The Claude Code plugin stays; remove it with `claude plugin uninstall beckon`.")
	}
	fmt.Fprintf(out, "The program stays; delete %s when you are done with it.\n", agent.OwnCommand())
}

// distinct returns the paths absolute and sorted, each once.
func distinct(paths []string) (absolute []string) {
	for _, path := range paths {
		if full, err := filepath.Abs(path); err == nil && path != "" {
			absolute = append(absolute, full)
		}
	}
	slices.Sort(absolute)
	return slices.Compact(absolute)
}
