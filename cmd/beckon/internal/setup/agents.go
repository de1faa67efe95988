package setup

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"beckon/bridge/agent/claude"
	"beckon/bridge/agent/codex"
	"beckon/bridge/agent/gemini"
	"beckon/bridge/agent/install"
	"beckon/bridge/agent/opencode"
)

func targets() []install.Target {
	return []install.Target{claude.Target(), codex.Target(), gemini.Target(), opencode.Target()}
}

// AgentNames returns the clients' names on the command line.
func AgentNames() (names []string) {
	for _, t := range targets() {
		names = append(names, t.Name)
	}
	return names
}

// TargetNamed returns the client that has this name on the command line.
func TargetNamed(name string) (install.Target, error) {
	if i := slices.Index(AgentNames(), name); i >= 0 {
		return targets()[i], nil
	}
	return install.Target{}, fmt.Errorf("unknown agent %q; beckon works with: %s", name, strings.Join(AgentNames(), ", "))
}

// Hooks are beckon's entries in one settings file of one client.
type Hooks struct {
	Target install.Target
	Path   string
}

// Install adds them, or without apply only shows the change.
func (h Hooks) Install(ctx context.Context, stateDir string, apply bool, out io.Writer) error {
	defer noteMade(stateDir, h.files(ctx)...)()
	return h.Target.Install(ctx, install.Request{Path: h.Path, StateDir: stateDir, Apply: apply, Out: out})
}

// Uninstall removes them, or without apply only shows the change.
func (h Hooks) Uninstall(ctx context.Context, stateDir string, apply bool, out io.Writer) error {
	defer noteMade(stateDir, h.backup())()
	return h.Target.Uninstall(ctx, install.Request{Path: h.Path, StateDir: stateDir, Apply: apply, Out: out})
}

func (h Hooks) backup() string { return h.Path + install.BackupSuffix }

// files returns all that installing may create.
func (h Hooks) files(ctx context.Context) []string {
	executable, _ := os.Executable() // It has no bearing on where the files are.
	if plan := h.Target.Plan(ctx, executable); plan.Rules != nil {
		return []string{h.Path, h.backup(), filepath.Join(filepath.Dir(h.Path), plan.RulesPath)}
	}
	return []string{h.Path, h.backup()}
}

// foundTargets returns the clients that the user has. With none in sight, it assumes Claude Code.
func foundTargets() []install.Target {
	if found := slices.DeleteFunc(targets(), func(t install.Target) bool { return !t.Found() }); len(found) > 0 {
		return found
	}
	return targets()[:1]
}

func (w Wizard) offerHooks(ctx context.Context) error {
	for _, t := range foundTargets() {
		path, err := t.UserSettings()
		if err != nil {
			return err
		}
		if files, _ := t.Inspect(ctx, w.Paths.State); slices.Contains(files, path) {
			w.Console.Printf("\nThe hooks for %s are already installed.\n", t.Title)
		} else if !w.Console.Confirm(ctx, fmt.Sprintf("\nInstall beckon's hooks for %s, in %s?", t.Title, path)) {
			w.Console.Printf("Run `beckon install %s --yes` when you are ready.\n", t.Name)
		} else if err := (Hooks{t, path}).Install(ctx, w.Paths.State, true, w.Console); err != nil {
			return fmt.Errorf("the bot is paired, but the hooks for %s are not installed: %w", t.Title, err)
		}
	}
	return nil
}

// checkHooks has a check for each client that beckon is installed in, or should be.
func (d *doctor) checkHooks(ctx context.Context, required []install.Target) (checks []Check) {
	var absent, fixes []string
	plugin, found := d.checkPlugin(ctx), foundTargets()
	for _, t := range targets() {
		isThis := func(other install.Target) bool { return other.Name == t.Name }
		name := strings.TrimPrefix(t.Name+" hooks", "claude ") // Scripts know Claude Code's check by the plain name.
		switch files, problem := t.Inspect(ctx, d.paths.State); {
		case problem == nil:
			checks = append(checks, d.checkSwitch(name, "registered and runnable, in "+strings.Join(files, " and ")))
		case problem.Absent && t.Name == "claude" && plugin != nil:
		case !problem.Absent || slices.ContainsFunc(required, isThis):
			checks = append(checks, failed(name, problem.What, problem.Fix))
		case slices.ContainsFunc(found, isThis):
			absent, fixes = append(absent, t.Title), append(fixes, problem.Fix)
		}
	}
	if checks = append(checks, plugin...); len(checks) == 0 {
		return []Check{failed("hooks", "they are not registered with "+strings.Join(absent, " or "), strings.Join(fixes, ", or "))}
	}
	return checks
}

func (d *doctor) checkSwitch(name, detail string) Check {
	if pauses, err := d.store.Pauses(); err != nil {
		return failed(name, err.Error(), "delete that file")
	} else if dir, _ := os.Getwd(); pauses.Covers(dir) {
		detail += "; but beckon is off here, until `beckon on`"
	}
	return passed(name, detail)
}
