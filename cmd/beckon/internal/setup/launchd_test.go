//go:build unix

package setup

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"beckon/cards"
	"beckon/internal/sys/userfile"
	"beckon/internal/test/testkit"
)

// launchctl stands in for macOS's. After a bootout the job lingers for three more calls, and its label is
// refused for two calls beyond that. The file "left" counts those down.
const launchctl = `#!/bin/sh
cd "${0%/*}"
echo "$1" >>calls
read -r state <state
read -r left <left
[ "$left" = 0 ] || echo $((left - 1)) >left
[ "$state" != SIGTERMed ] || [ "$left" -gt 2 ] || { state=gone; echo gone >state; }
fail() { echo "$2" >&2; exit "$1"; }
case $1:$state in
*:headless) fail 125 "125: Domain does not support specified action" ;;
enable:disabled) echo gone >state ;;
enable:*) ;;
print:running | print:SIGTERMed | print:stuck) echo "state = $state" ;;
print:*) fail 113 "Could not find service" ;;
bootout:running) echo SIGTERMed >state; echo 5 >left ;;
bootout:stuck) ;;
bootout:*) fail 3 "Boot-out failed: 3: No such process" ;;
bootstrap:*)
  [ "$state$left" = gone0 ] && [ -f "$3" ] || fail 5 "Bootstrap failed: 5: Input/output error"
  echo running >state ;;
*) fail 64 "Unrecognized subcommand" ;;
esac
`

// A mac has the service's file, and a launchd in some state.
type mac struct {
	Service
	dir string
}

func newMac(t *testing.T, state string) mac {
	m := mac{launchdService(t.TempDir(), 501), t.TempDir()}
	t.Setenv("PATH", m.dir)
	for name, content := range map[string]string{"launchctl": launchctl, "state": state + "\n", "left": "0\n"} {
		testkit.Check(t, os.WriteFile(filepath.Join(m.dir, name), []byte(content), 0o700))
	}
	testkit.Check(t, userfile.Write(m.file, []byte(m.manager.define(oddJob))))
	return m
}

func (m mac) read(name string) string {
	data, _ := os.ReadFile(filepath.Join(m.dir, name))
	return strings.TrimSpace(string(data))
}

func TestLaunchdRunsTheServiceAfterARestartFromAnyState(t *testing.T) {
	for _, state := range []string{"running", "gone", "disabled"} {
		m := newMac(t, state)
		testkit.Check(t, m.manager.restart(t.Context()))
		if !m.Status(t.Context()).Running || !strings.HasSuffix(m.read("calls"), "bootstrap\nprint") {
			t.Errorf("from %s it is %s, after %q", state, m.read("state"), m.read("calls"))
		}
	}
}

func TestAnInterruptDoesNotLeaveLaunchdsServiceStopped(t *testing.T) {
	m := newMac(t, "running")
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	testkit.Check(t, m.manager.restart(ctx))
	testkit.Contains(t, m.read("state"), "running")
}

func TestLaunchdsRefusalsNameTheirCause(t *testing.T) {
	causes := map[string]string{"headless": "desktop", "stuck": "has not stopped", "forbidden": "Login Items"}
	for state, cause := range causes {
		impatient := newMac(t, state).manager.(launchd)
		impatient.patience = time.Millisecond
		err := impatient.restart(t.Context())
		if err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%s: %v", state, err)
		}
	}
}

func TestUninstallingWaitsUntilLaunchdsJobIsGone(t *testing.T) {
	m := newMac(t, "running")
	testkit.Check(t, m.Uninstall(t.Context(), io.Discard))
	if m.read("state") != "gone" || exists(m.file) {
		t.Errorf("it is %s, and its file exists: %v", m.read("state"), exists(m.file))
	}
}

func TestSetupWaitsForTheLockOfAServiceThatIsSlowToStop(t *testing.T) {
	m, stateDir := newMac(t, "running"), t.TempDir()
	store := cards.Open(stateDir)
	release, err := store.Claim()
	testkit.Check(t, err)
	time.AfterFunc(2*time.Second, release) // As a relay does that is still delivering.
	testkit.Check(t, m.whileStopped(t.Context(), stateDir, io.Discard, func() error {
		release, err := store.Claim()
		if err == nil {
			release()
		}
		return err
	}))
	testkit.Contains(t, m.read("state"), "running")
}
