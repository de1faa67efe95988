package agent

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"beckon/config"
	"beckon/internal/state"
	"beckon/internal/test/testkit"
)

func TestAStalledLogDoesNotHoldUpTheWatchdog(t *testing.T) {
	client := stalled{release: make(chan struct{})}
	dir := t.TempDir()
	log := state.Dir(dir).HookLog()
	testkit.Check(t, syscall.Mkfifo(log, 0o600)) // To open it waits for a reader.
	var told strings.Builder
	exited := make(chan string, 1)
	hook := &Hook{
		NewClient: func() Client { return client }, Stdin: strings.NewReader(""), Stdout: &told,
		Paths: config.Paths{Config: filepath.Join(dir, "config.toml"), State: dir},
	}
	hook.Exit = func(int) { exited <- told.String() }
	returned := make(chan int)
	go func() { returned <- hook.Run() }()
	defer func() { // The work goes on, and must be over before its folder is removed.
		testkit.Check(t, os.Remove(log))
		close(client.release)
		<-returned
	}()
	select {
	case notice := <-exited:
		testkit.Contains(t, notice, "it gave up after too long a wait")
	case <-time.After(10 * hookTimeout):
		t.Error("the hook is still waiting for its log")
	}
	logged, err := os.ReadFile(log)
	testkit.Check(t, err)
	testkit.Contains(t, string(logged), "it gave up")
}
