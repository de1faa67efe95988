// Package fakenet is the network between machines in a test: a real NATS server on loopback,
// reached through wires that can be cut. The server is the program that NATS_SERVER names,
// or else one embedded in the test.
package fakenet

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/nats-io/nats-server/v2/server"

	"beckon/internal/test/testkit"
)

// NATS is a server with JetStream. It stops with the test.
type NATS struct {
	t   testing.TB
	dir string
	// address changes with each start, which the wires hide.
	address atomic.Pointer[string]
	stop    func()
}

// NewNATS starts a server that lets anybody do anything.
// It has the default limits, but for any settings, which are lines of its config.
func NewNATS(t testing.TB, settings ...string) *NATS {
	n := &NATS{t: t, dir: t.TempDir()}
	n.launch(fmt.Sprintf("listen: 127.0.0.1:-1\njetstream { store_dir: %q }\n%s\n",
		n.storage(), strings.Join(settings, "\n")))
	return n
}

func (n *NATS) storage() string    { return filepath.Join(n.dir, "storage") }
func (n *NATS) configPath() string { return filepath.Join(n.dir, "nats.conf") }

func (n *NATS) launch(config string) {
	testkit.Check(n.t, os.WriteFile(n.configPath(), []byte(config), 0o600))
	n.Start()
	n.t.Cleanup(n.Stop)
}

// Start starts it again after Stop.
func (n *NATS) Start() {
	if program := testkit.Getenv("NATS_SERVER"); program != "" {
		n.startProgram(program)
		return
	}
	options, err := server.ProcessConfigFile(n.configPath())
	testkit.Check(n.t, err)
	options.NoSigs, options.NoLog = true, true
	embedded, err := server.NewServer(options)
	testkit.Check(n.t, err)
	embedded.Start()
	if !embedded.ReadyForConnections(time.Minute) {
		n.t.Fatal("the NATS server did not start")
	}
	n.address.Store(new(embedded.Addr().String()))
	n.stop = func() { embedded.Shutdown(); embedded.WaitForShutdown() }
}

func (n *NATS) startProgram(program string) {
	running := testkit.Start(n.t, exec.Command(program, "-c", n.configPath()))
	listening := regexp.MustCompile(`client connections on (127\.0\.0\.1:\d+)\s`)
	testkit.Eventually(n.t, "nats-server to listen", func() bool {
		return running.Exited() || listening.MatchString(running.Output())
	})
	if running.Exited() {
		n.t.Fatal("nats-server did not start")
	}
	n.address.Store(&listening.FindStringSubmatch(running.Output())[1])
	n.stop = running.Kill
}

// Stop ends it; a program, with no warning.
func (n *NATS) Stop() {
	if n.address.Swap(nil) != nil {
		n.stop()
	}
}

// Wipe removes all that a stopped server has stored.
func (n *NATS) Wipe() { testkit.Check(n.t, os.RemoveAll(n.storage())) }
