package setup

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"beckon/bridge/agent/install"
	"beckon/bridge/agent/registry"
	"beckon/internal/rules"
)

func targets() (all []install.Target) {
	for _, client := range registry.All() {
		all = append(all, client.Target)
	}
	return all
}

// clientFolders are where the clients keep the user's own settings.
func clientFolders() (folders []string) {
	for _, t := range targets() {
		folders = append(folders, t.UserFolder())
	}
	return folders
}

// clientLeftovers names what the user added to any client by hand, in their own settings and in each project's.
func clientLeftovers(projects []string) []string {
	var left install.Leftovers
	for _, t := range targets() {
		if t.Leftovers != nil {
			t.Leftovers(&left, t.UserFolder(), projects)
		}
	}
	return left.Lines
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

// foundTargets returns the clients that the user has. With none in sight, it assumes the first.
func foundTargets() []install.Target {
	if found := slices.DeleteFunc(targets(), func(t install.Target) bool { return !t.Found() }); len(found) > 0 {
		return found
	}
	return targets()[:1]
}

// offerHooks reports whether any agent has them in the end.
func (w Wizard) offerHooks(ctx context.Context) (hooked bool, err error) {
	for _, t := range foundTargets() {
		path, err := t.UserSettings()
		if err != nil {
			return false, err
		}
		switch files, _ := t.Inspect(ctx, w.Paths.State); {
		case slices.Contains(files, path):
			w.Console.Printf("\nThe hooks for %s are already installed.\n", t.Title)
		case w.Console.Confirm(ctx, fmt.Sprintf("\nInstall beckon's hooks for %s, in %s?", t.Title, path)):
			if err := (Hooks{t, path}).Install(ctx, w.Paths.State, true, w.Console); err != nil {
				return false, fmt.Errorf("the bot is paired, but the hooks for %s are not installed: %w", t.Title, err)
			}
		default:
			w.Console.Printf("Run `beckon install %s --yes` when you are ready.\n", t.Name)
			continue
		}
		hooked = true
	}
	return hooked, nil
}

// checkHooks has a check for each client that beckon is installed in, or should be.
func (d *doctor) checkHooks(ctx context.Context, required []install.Target) (checks []Check) {
	var (
		absent, fixes []string
		plugins       []Check
	)
	found := foundTargets()
	for i, t := range targets() {
		isThis := func(other install.Target) bool { return other.Name == t.Name }
		name := t.Name + " hooks"
		if i == 0 {
			name = "hooks" // Scripts know the first client's check by the plain name.
		}
		plugin := d.checkPlugin(ctx, t)
		plugins = append(plugins, plugin...)
		switch files, problem := t.Inspect(ctx, d.paths.State); {
		case problem == nil:
			checks = append(checks, d.checkSwitch(name, "registered and runnable, in "+strings.Join(files, " and ")))
			checks = append(checks, checkLimits(ctx, t)...)
		case problem.Absent && plugin != nil:
		case !problem.Absent || slices.ContainsFunc(required, isThis):
			checks = append(checks, failed(name, problem.What, problem.Fix))
		case slices.ContainsFunc(found, isThis):
			absent, fixes = append(absent, t.Title), append(fixes, problem.Fix)
		}
	}
	checks = append(checks, plugins...)
	if len(plugins) > 0 || len(checks) > 0 && checks[0].Name == "hooks" {
		checks = append(checks, checkInstructions()...)
	}
	if len(checks) == 0 {
		what := "they are not registered with " + strings.Join(absent, " or ")
		return []Check{failed("hooks", what, strings.Join(fixes, ", or "))}
	}
	return checks
}

// checkLimits only advises, since nothing can be put right.
func checkLimits(ctx context.Context, t install.Target) []Check {
	if t.Limits == nil {
		return nil
	}
	if limits := t.Limits(ctx); limits != "" {
		return []Check{passed(t.Name+" limits", limits)}
	}
	return nil
}

// checkInstructions is for a user of Claude Code. It only advises, since nothing of beckon's is at fault.
func checkInstructions() []Check {
	dir, _ := os.Getwd() // With no folder there is no repository.
	if advice := rules.UnreadAgentsFile(dir); advice != "" {
		return []Check{passed("instructions", advice)}
	}
	return nil
}

// checkPlugin has no check unless a plugin that gives this client the hooks is enabled.
func (d *doctor) checkPlugin(ctx context.Context, t install.Target) []Check {
	const name = "plugin"
	if t.InspectPlugin == nil {
		return nil
	}
	switch file, problem := t.InspectPlugin(ctx); {
	case file == "":
		return nil
	case problem != nil:
		return []Check{failed(name, problem.What, problem.Fix)}
	default:
		return []Check{d.checkSwitch(name, "it gives "+t.Title+" the hooks, and is enabled in "+file)}
	}
}

func (d *doctor) checkSwitch(name, detail string) Check {
	if pauses, err := d.store.Pauses(); err != nil {
		return failed(name, err.Error(), "delete that file")
	} else if dir, _ := os.Getwd(); pauses.Covers(dir) {
		detail += "; but beckon is off here, until `beckon on`"
	}
	return passed(name, detail)
}
