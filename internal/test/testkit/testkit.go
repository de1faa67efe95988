// Package testkit runs the real beckon binary for tests, cut off from the machine's own settings and network.
package testkit

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

// deadProxy makes any request beyond loopback fail: Go and the agents' clients send all others to the proxy.
var deadProxy = map[string]string{
	"HTTP_PROXY":  "http://127.0.0.1:1",
	"HTTPS_PROXY": "http://127.0.0.1:1",
	"NO_PROXY":    "127.0.0.1",
	"no_proxy":    "127.0.0.1",
}

var scratch string

// Main is the TestMain of each package that uses the network or the binary.
func Main(m *testing.M) {
	var err error
	if scratch, err = os.MkdirTemp("", "beckon-test"); err != nil {
		panic(err)
	}
	goEnv = os.Environ()
	goCmd, _ = exec.LookPath("go")
	os.Clearenv()
	for name, value := range deadProxy {
		os.Setenv(name, value)
	}
	os.Setenv("HOME", scratch)
	os.Setenv("PATH", systemPath)
	code := m.Run()
	if reportRaces() {
		code = 1
	}
	os.RemoveAll(scratch)
	os.Exit(code)
}

const systemPath = "/usr/bin:/bin"

// The go command keeps the real environment, for its caches.
var (
	goEnv []string
	goCmd string
)

// Getenv reads the environment that the tests were started with.
func Getenv(name string) string {
	for _, pair := range goEnv {
		if value, ok := strings.CutPrefix(pair, name+"="); ok {
			return value
		}
	}
	return ""
}

// Tooling prepares a program that runs the go command, in the environment that the tests were started with.
func Tooling(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Env = append(slices.Clone(goEnv), "CGO_ENABLED=0")
	if Raced() {
		cmd.Env = append(cmd.Env, "CGO_ENABLED=1", "GOFLAGS=-race "+Getenv("GOFLAGS"))
	}
	return cmd
}

// Build compiles a package, named as from the test's folder, and returns the binary's path.
func Build(pkg, name string) (string, error) {
	path := filepath.Join(scratch, "bin", name)
	if output, err := Tooling(goCmd, "build", "-o", path, pkg).CombinedOutput(); err != nil {
		return "", fmt.Errorf("build %s: %w\n%s", pkg, err, output)
	}
	return path, nil
}

// Binary returns the path of beckon, built once.
func Binary(t testing.TB) string {
	t.Helper()
	path, err := beckon()
	Check(t, err)
	return path
}

var beckon = sync.OnceValues(func() (string, error) { return Build("beckon/cmd/beckon", "beckon") })

// Check stops the test on an error.
func Check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Contains fails the test unless s holds each of the parts.
func Contains(t testing.TB, s string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(s, part) {
			t.Errorf("%q is missing from:\n%s", part, s)
		}
	}
}

// Lacks fails the test if s holds any of the parts.
func Lacks(t testing.TB, s string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(s, part) {
			t.Errorf("%q should not be in:\n%s", part, s)
		}
	}
}

// Eventually waits for a condition. Its limit only keeps a broken test from hanging.
func Eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for limit := time.Now().Add(time.Minute); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(limit) {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}
