package setup

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"beckon/cards"
	"beckon/cmd/beckon/internal/serve"
	"beckon/config"
	"beckon/internal/state"
	"beckon/internal/sys/gitdir"
	"beckon/internal/sys/progress"
	"beckon/internal/sys/self"
	"beckon/internal/sys/subpath"
	"beckon/internal/sys/userfile"
)

// Service is `beckon serve` as the system's service manager runs it for this user.
type Service struct {
	file    string
	manager manager
}

// LocateService returns the service for this system, installed or not.
func LocateService() (Service, error) {
	switch runtime.GOOS {
	case "linux":
		dir, err := os.UserConfigDir()
		return systemdService(dir), err
	case "darwin":
		home, err := os.UserHomeDir()
		return launchdService(home, os.Getuid()), err
	}
	return Service{}, errors.New(
		"the service needs systemd or launchd; on this system, have `beckon serve` started at login yourself")
}

func (s Service) available() bool {
	_, err := exec.LookPath(s.manager.program())
	return err == nil
}

// ServiceStatus is how the service stands.
type ServiceStatus struct {
	File      string `json:"file"`
	Installed bool   `json:"installed"`
	Running   bool   `json:"running"`
}

// Status asks the service manager.
func (s Service) Status(ctx context.Context) ServiceStatus {
	_, err := os.Stat(s.file)
	return ServiceStatus{File: s.file, Installed: err == nil, Running: err == nil && s.manager.isRunning(ctx)}
}

// Install writes the service's file and starts it. Running it again restarts the service, with this binary.
func (s Service) Install(ctx context.Context, paths config.Paths, cfg config.Config, out io.Writer) error {
	executable, err := self.LastingPath()
	if err != nil {
		return err
	}
	if !s.available() {
		return fmt.Errorf("there is no %s here to run a service; keep `beckon serve` running yourself",
			s.manager.program())
	}
	if cards.Open(paths.State).Serving() && !s.Status(ctx).Running {
		return errors.New("a `beckon serve` is already running outside the service; stop it first")
	}
	defer noteMade(paths.State, filepath.Dir(s.file))()
	j := job{executable: executable, log: state.Dir(paths.State).ServeLog(), env: serviceEnv(paths)}
	definition := []byte(s.manager.define(j))
	if err := errors.Join(os.MkdirAll(paths.State, 0o700), userfile.Write(s.file, definition)); err != nil {
		return err
	}
	if err := s.manager.restart(ctx); err != nil {
		return fmt.Errorf("%s is written, but did not start: %w; "+
			"without a service manager, keep `beckon serve` running yourself", s.file, err)
	}
	fmt.Fprintf(out, "Installed %s and started it.\n%s\n", s.file, s.manager.afterword(j))
	done := progress.Wait(out, "Connecting")
	trouble := serve.AwaitChats(ctx, paths, cfg)
	done()
	if trouble != nil {
		fmt.Fprintf(out, "It is not up yet: %v. `beckon doctor` says more.\n", trouble)
	}
	for _, token := range cfg.Tokens() {
		if name, _ := token.Source(); name != "" {
			fmt.Fprintf(out,
				"Warning: a service does not get your shell's variables, and the config takes a token from %s. "+
					"Set that in the service manager, or give the token as a file.\n", name)
		}
	}
	return nil
}

// whileStopped runs work with the service stopped, if that is what serves this state, and then starts it again.
func (s Service) whileStopped(ctx context.Context, stateDir string, out io.Writer, work func() error) (err error) {
	store := cards.Open(stateDir)
	if !store.Serving() || !s.Status(ctx).Running {
		return work()
	}
	fmt.Fprintln(out, "The service is stopped until this is done. Cards wait for it.")
	defer func() {
		if failure := s.manager.restart(context.WithoutCancel(ctx)); failure != nil { // Also after Ctrl-C.
			err = errors.Join(err, fmt.Errorf("the service did not start again: %w; run `beckon service install`",
				failure))
		}
	}()
	if err := s.manager.pause(ctx); err != nil {
		return err
	}
	// A relay goes on delivering for some seconds. If the lock stays taken, the work says so.
	waitUntil(ctx, stopLimit, func() bool { return !store.Serving() })
	return work()
}

// serviceEnv is what makes the service find the same config, state, network and agent clients as this shell.
func serviceEnv(paths config.Paths) (env []variable) {
	if os.Getenv("BECKON_HOME") != "" {
		env = append(env, variable{"BECKON_HOME", filepath.Dir(paths.Config)}) // Now absolute.
	}
	passedOn := []string{
		"XDG_CONFIG_HOME", "XDG_STATE_HOME",
		"HTTPS_PROXY", "https_proxy", "NO_PROXY", "no_proxy", "SSL_CERT_FILE", "SSL_CERT_DIR",
		"CLAUDE_CONFIG_DIR", "CODEX_HOME",
	}
	for _, name := range passedOn {
		if value := os.Getenv(name); value != "" {
			env = append(env, variable{name, value})
		}
	}
	if path := lastingPath(); path != "" {
		env = append(env, variable{"PATH", path})
	}
	return env
}

// lastingPath is PATH without the folders of the project that this shell is in, such as its .venv/bin.
// An agent can write there, and the service would run what it wrote.
func lastingPath() string {
	here, _ := os.Getwd() // Without it, no project is known.
	home, _ := os.UserHomeDir()
	projects := slices.DeleteFunc([]string{gitdir.Root(here), os.Getenv("VIRTUAL_ENV")}, func(dir string) bool {
		return dir == "" || gitdir.Resolve(dir) == gitdir.Resolve(home)
	})
	isPassing := func(folder string) bool {
		holdsIt := func(project string) bool { return subpath.Is(gitdir.Resolve(project), gitdir.Resolve(folder)) }
		return !filepath.IsAbs(folder) || slices.ContainsFunc(projects, holdsIt)
	}
	folders := slices.DeleteFunc(filepath.SplitList(os.Getenv("PATH")), isPassing)
	return strings.Join(folders, string(filepath.ListSeparator))
}

// isFor reports whether the installed service was given the same BECKON_HOME as this shell, or like it none.
func (s Service) isFor(paths config.Paths) bool {
	unit, err := os.ReadFile(s.file) // If it is not installed, it names none.
	if os.Getenv("BECKON_HOME") == "" {
		return !strings.Contains(string(unit), "BECKON_HOME")
	}
	home := variable{"BECKON_HOME", filepath.Dir(paths.Config)}
	return err == nil && strings.Contains(string(unit), s.manager.setting(home))
}

// Uninstall stops the service and removes its file.
func (s Service) Uninstall(ctx context.Context, out io.Writer) error {
	if !s.Status(ctx).Installed {
		fmt.Fprintln(out, "The service is not installed; nothing changed.")
		return nil
	}
	if err := s.manager.disable(ctx); err != nil && s.manager.isRunning(ctx) {
		return err
	}
	if err := os.Remove(s.file); err != nil {
		return err
	}
	s.manager.forget(ctx)
	fmt.Fprintf(out, "Stopped the service and removed %s.\n", s.file)
	return nil
}
