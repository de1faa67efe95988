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
	"beckon/bridge/agent/install"
	"beckon/cards"
	"beckon/config"
	"beckon/internal/state"
	"beckon/internal/sys/userfile"
)

// Purge removes all that beckon has made, but for the program itself. Without apply it only lists that.
// If any hooks are named, it refuses while another client has hooks, whose state it would take away too.
func Purge(ctx context.Context, paths config.Paths, apply bool, out io.Writer, named ...Hooks) error {
	p := purge{paths: paths, made: madePaths(paths.State)}
	if service, _ := LocateService(); service.isFor(paths) { // On a system that has none, it is never installed.
		p.service = service
	} else if exists(service.file) {
		p.notes = append(p.notes,
			"The service stays, since it has another BECKON_HOME; `beckon service uninstall` removes it.")
	}
	if err := p.findHooks(ctx, named); err != nil {
		return fmt.Errorf("nothing was removed: %w", err)
	}
	p.findFiles()
	p.findLeftovers()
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
	p.sayWhatStays(out)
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
	// notes say what else stays.
	notes []string
}

type step struct {
	what   string
	remove func() error
}

// steps has the state last, since its records let a purge that failed be run again.
func (p *purge) steps(ctx context.Context) (steps []step) {
	if status := p.service.Status(ctx); status.Installed {
		steps = append(steps, step{"the service, " + status.File, func() error {
			return p.service.Uninstall(ctx, io.Discard)
		}})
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
	return exists(state.Dir(p.paths.State).ServeLock()) && cards.Open(p.paths.State).Serving()
}

func (p *purge) removeState() error {
	if p.serving() { // A service manager need not wait for its service to end.
		release, err := cards.Open(p.paths.State).Claim()
		if err != nil {
			return err
		}
		release()
	}
	own, _ := state.Dir(p.paths.State).Sort() // The earlier steps have changed it.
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
	paths = append(paths, state.Dir(p.paths.State).Folders()...)
	home, _ := os.UserHomeDir()
	for _, name := range []string{".config", ".local", ".local/state"} { // Any command may have made these on its way.
		dir := filepath.Join(home, name) + string(filepath.Separator)
		if strings.HasPrefix(p.paths.State, dir) || strings.HasPrefix(p.paths.Config, dir) {
			paths = append(paths, dir)
		}
	}
	for _, path := range slices.Backward(distinct(paths)) { // A folder sorts before what it holds.
		info, err := os.Lstat(path)
		if err != nil || path == home {
			continue
		}
		if info.IsDir() || info.Mode().IsRegular() && isEmptyObject(path) {
			_ = os.Remove(path) // It fails for a folder that holds anything.
		}
	}
}

func isEmptyObject(path string) bool {
	source, _ := userfile.Read(path, install.MaxSettings)
	return string(bytes.Join(bytes.Fields(source), nil)) == "{}"
}

func (p *purge) sayWhatStays(out io.Writer) {
	const mostNamed = 10
	foreign := distinct(p.foreign)
	for _, path := range foreign[:min(len(foreign), mostNamed)] {
		fmt.Fprintf(out, "%s stays, since beckon did not make it.\n", path)
	}
	if len(foreign) > mostNamed {
		fmt.Fprintf(out, "So do %d more.\n", len(foreign)-mostNamed)
	}
	for _, note := range p.notes {
		fmt.Fprintln(out, note)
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
