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
	"strings"
	"time"

	"beckon/cards"
	"beckon/cmd/beckon/internal/serve"
	"beckon/config"
	"beckon/internal/state"
	"beckon/internal/sys/progress"
	"beckon/internal/sys/self"
	"beckon/internal/sys/text"
	"beckon/internal/sys/userfile"
)

// Service is `beckon serve` as the system's service manager runs it for this user.
type Service struct {
	file   string
	define func(job) string
	// setting is a variable as it stands in that file.
	setting func(variable) string
	// Each step is a command line. One of start's that begins with "-" may fail.
	start, pause, stop, reload [][]string
	isRunning                  func(context.Context) bool
	// afterword is what the person should know once it runs.
	afterword func(job) string
}

// A job is what the service runs.
type job struct {
	executable, log string
	env             []variable
}

type variable struct{ name, value string }

// LocateService returns the service for this system, installed or not.
func LocateService() (Service, error) {
	switch runtime.GOOS {
	case "linux":
		dir, err := os.UserConfigDir()
		return systemd(dir), err
	case "darwin":
		home, err := os.UserHomeDir()
		return launchd(home, os.Getuid()), err
	}
	return Service{}, errors.New(
		"the service needs systemd or launchd; on this system, have `beckon serve` started at login yourself")
}

func (s Service) available() bool {
	_, err := exec.LookPath(s.stop[0][0])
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
	return ServiceStatus{File: s.file, Installed: err == nil, Running: err == nil && s.isRunning(ctx)}
}

// Install writes the service's file and starts it. Running it again restarts the service, with this binary.
func (s Service) Install(ctx context.Context, paths config.Paths, cfg config.Config, out io.Writer) error {
	executable, err := self.LastingPath()
	if err != nil {
		return err
	}
	if !s.available() {
		return fmt.Errorf("there is no %s here to run a service; keep `beckon serve` running yourself", s.stop[0][0])
	}
	if cards.Open(paths.State).Serving() && !s.Status(ctx).Running {
		return errors.New("a `beckon serve` is already running outside the service; stop it first")
	}
	defer noteMade(paths.State, filepath.Dir(s.file))()
	j := job{executable: executable, log: state.Dir(paths.State).ServeLog(), env: serviceEnv(paths)}
	if err := errors.Join(os.MkdirAll(paths.State, 0o700), userfile.Write(s.file, []byte(s.define(j)))); err != nil {
		return err
	}
	if err := runSteps(ctx, s.start); err != nil {
		return fmt.Errorf("%s is written, but did not start: %w; "+
			"without a service manager, keep `beckon serve` running yourself", s.file, err)
	}
	fmt.Fprintf(out, "Installed %s and started it.\n%s\n", s.file, s.afterword(j))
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
	if !cards.Open(stateDir).Serving() || !s.Status(ctx).Running {
		return work()
	}
	fmt.Fprintln(out, "The service is stopped until this is done. Cards wait for it.")
	if err := runSteps(ctx, s.pause); err != nil {
		return err
	}
	defer func() {
		if failure := runSteps(context.WithoutCancel(ctx), s.start); failure != nil { // Also after Ctrl-C.
			err = errors.Join(err, fmt.Errorf("the service did not start again: %w; run `beckon service install`",
				failure))
		}
	}()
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
		"PATH", "CLAUDE_CONFIG_DIR", "CODEX_HOME",
	}
	for _, name := range passedOn {
		if value := os.Getenv(name); value != "" {
			env = append(env, variable{name, value})
		}
	}
	return env
}

// isFor reports whether the installed service was given the same BECKON_HOME as this shell, or like it none.
func (s Service) isFor(paths config.Paths) bool {
	unit, err := os.ReadFile(s.file) // If it is not installed, it names none.
	if os.Getenv("BECKON_HOME") == "" {
		return !strings.Contains(string(unit), "BECKON_HOME")
	}
	return err == nil && strings.Contains(string(unit), s.setting(variable{"BECKON_HOME", filepath.Dir(paths.Config)}))
}

// Uninstall stops the service and removes its file.
func (s Service) Uninstall(ctx context.Context, out io.Writer) error {
	if !s.Status(ctx).Installed {
		fmt.Fprintln(out, "The service is not installed; nothing changed.")
		return nil
	}
	if err := runSteps(ctx, s.stop); err != nil && s.isRunning(ctx) {
		return err
	}
	if err := os.Remove(s.file); err != nil {
		return err
	}
	_ = runSteps(ctx, s.reload) // The manager also forgets it at the next login.
	fmt.Fprintf(out, "Stopped the service and removed %s.\n", s.file)
	return nil
}

func runSteps(ctx context.Context, steps [][]string) error {
	for _, step := range steps {
		program, optional := strings.CutPrefix(step[0], "-")
		if _, err := manage(ctx, program, step[1:]...); err != nil && !optional {
			return err
		}
	}
	return nil
}

func manage(ctx context.Context, program string, args ...string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, 30*time.Second)
	defer cancel()
	output, err := exec.CommandContext(ctx, program, args...).CombinedOutput()
	if err != nil {
		return "", fmt.Errorf("`%s %s`: %w %s", program, strings.Join(args, " "), err, text.Line(string(output)))
	}
	return string(output), nil
}
