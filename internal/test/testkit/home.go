package testkit

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"

	"beckon/internal/state"
)

// Home is an empty user account to run beckon in.
type Home struct {
	T testing.TB
	// Dir is HOME, Beckon is BECKON_HOME, and Project is the working folder.
	Dir, Beckon, Project string
	Env                  []string
	// written has the path of each file that the test itself has made.
	written *sync.Map
}

// NewHome makes an account whose config file has this content, if any.
func NewHome(t testing.TB, config string) *Home {
	t.Helper()
	// Not t.TempDir: an agent's client puts sockets here, and their paths must be short.
	dir, err := os.MkdirTemp("", "home")
	Check(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	h := &Home{T: t, Dir: dir, Beckon: filepath.Join(dir, "beckon"), Project: filepath.Join(dir, "shop-api")}
	h.written = new(sync.Map)
	t.Cleanup(h.checkPurgeable)
	temp := filepath.Join(dir, "tmp")
	Check(t, os.Mkdir(h.Project, 0o700))
	Check(t, os.Mkdir(temp, 0o700))
	h.Env = []string{
		"HOME=" + dir,
		"BECKON_HOME=" + h.Beckon,
		"TMPDIR=" + temp,
		"PATH=" + filepath.Dir(Binary(t)) + ":" + filepath.Join(dir, "bin"),
	}
	if Raced() {
		h.Env = append(h.Env, raceEnv())
	}
	for name, value := range deadProxy {
		h.Env = append(h.Env, name+"="+value)
	}
	if config != "" {
		h.Write("beckon/config.toml", config)
	}
	return h
}

// checkPurgeable fails whichever test has had beckon write a state file that a purge would leave behind.
func (h *Home) checkPurgeable() {
	_, foreign := state.Dir(filepath.Join(h.Beckon, "state")).Sort()
	for written := range h.written.Range {
		foreign = slices.DeleteFunc(foreign, func(path string) bool {
			return strings.HasPrefix(written.(string), path)
		})
	}
	if len(foreign) > 0 {
		h.T.Errorf("a purge would leave %q; name what beckon wrote there in internal/state", foreign)
	}
}

// With returns the same account with more variables.
func (h *Home) With(env ...string) *Home {
	with := *h
	with.Env = slices.Concat(h.Env, env)
	return &with
}

// Write creates a file, named from the home folder, and returns its path. A script is made executable.
func (h *Home) Write(name, content string) string {
	h.T.Helper()
	path, mode := filepath.Join(h.Dir, name), os.FileMode(0o600)
	if strings.HasPrefix(content, "#!") {
		mode = 0o700
	}
	Check(h.T, os.MkdirAll(filepath.Dir(path), 0o700))
	Check(h.T, os.WriteFile(path, []byte(content), mode))
	h.written.Store(path, true)
	return path
}

// Read returns a file's content, or "" if it is missing.
func (h *Home) Read(name string) string {
	data, _ := os.ReadFile(filepath.Join(h.Dir, name))
	return string(data)
}

// Command prepares a program to run in the account.
func (h *Home) Command(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Env = h.Project, h.Env
	return cmd
}

// Result is how a run of beckon ended.
type Result struct {
	Stdout, Stderr string
	Code           int
}

// Feed runs beckon with some input, whatever its exit code.
func (h *Home) Feed(stdin string, args ...string) Result {
	h.T.Helper()
	var stdout, stderr strings.Builder
	cmd := h.Command(Binary(h.T), args...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(stdin), &stdout, &stderr
	err := cmd.Run()
	if cmd.ProcessState == nil {
		h.T.Fatal(err)
	}
	return Result{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}

// Run runs beckon, which must succeed, and returns its output.
func (h *Home) Run(args ...string) string {
	h.T.Helper()
	r := h.Feed("", args...)
	if r.Code != 0 {
		h.T.Fatalf("beckon %q exited with %d: %s", args, r.Code, r.Stderr)
	}
	return r.Stdout
}

// Refuse runs beckon, which must fail, and returns its reason.
func (h *Home) Refuse(args ...string) string {
	h.T.Helper()
	r := h.Feed("", args...)
	if r.Code == 0 {
		h.T.Fatalf("beckon %q should have failed, but printed: %s", args, r.Stdout)
	}
	return r.Stderr
}

// Decode parses JSON that must be valid.
func Decode[T any](t testing.TB, data string) (value T) {
	t.Helper()
	if err := json.Unmarshal([]byte(data), &value); err != nil {
		t.Fatalf("%v in: %s", err, data)
	}
	return value
}

// Process is a program running in the background, until the test ends.
type Process struct {
	cmd    *exec.Cmd
	exited chan struct{}

	mu     sync.Mutex
	output bytes.Buffer
}

// Start runs beckon in the background.
func (h *Home) Start(args ...string) *Process { return Start(h.T, h.Command(Binary(h.T), args...)) }

// Start runs a command in the background, and shows its output if the test fails.
func Start(t testing.TB, cmd *exec.Cmd) *Process {
	t.Helper()
	p := &Process{cmd: cmd, exited: make(chan struct{})}
	cmd.Stdout, cmd.Stderr = p, p
	Check(t, cmd.Start())
	go func() {
		_ = cmd.Wait() // The exit code says enough.
		close(p.exited)
	}()
	t.Cleanup(func() {
		p.Kill()
		if t.Failed() {
			t.Logf("%q printed:\n%s", cmd.Args, p.Output())
		}
	})
	return p
}

// Write collects the output.
func (p *Process) Write(data []byte) (int, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.output.Write(data)
}

// Output is all that it has printed so far.
func (p *Process) Output() string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.output.String()
}

// PID is its process id.
func (p *Process) PID() int { return p.cmd.Process.Pid }

// Exited reports whether it has ended.
func (p *Process) Exited() bool {
	select {
	case <-p.exited:
		return true
	default:
		return false
	}
}

// Wait returns its exit code.
func (p *Process) Wait(t testing.TB) int {
	t.Helper()
	Eventually(t, "the end of "+filepath.Base(p.cmd.Path), p.Exited)
	return p.cmd.ProcessState.ExitCode()
}

// Signal sends it a signal.
func (p *Process) Signal(t testing.TB, signal os.Signal) {
	t.Helper()
	Check(t, p.cmd.Process.Signal(signal))
}

// Terminate asks it to stop, and returns its exit code.
func (p *Process) Terminate(t testing.TB) int {
	t.Helper()
	_ = p.cmd.Process.Signal(syscall.SIGTERM)
	return p.Wait(t)
}

// Kill ends it with no warning.
func (p *Process) Kill() {
	_ = p.cmd.Process.Kill()
	<-p.exited
}
