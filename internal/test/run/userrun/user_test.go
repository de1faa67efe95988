// Package userrun does what a new user does, from installing beckon to removing it.
package userrun

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"beckon/internal/test/fake/fakechat"
	"beckon/internal/test/testkit"
)

func TestMain(m *testing.M) { testkit.Main(m) }

const checkout = "../../../.."

// systemctl stands in for systemd, and runs the unit's own command line.
const systemctl = `#!/bin/sh
pid=$TMPDIR/serve.pid
stop() { [ ! -e "$pid" ] || { kill "$(cat "$pid")"; rm "$pid"; }; }
case $2 in
is-active) [ -e "$pid" ] ;;
stop | disable) stop ;;
restart)
  stop
  eval "$(sed -n 's/^ExecStart=//p' "$HOME/.config/systemd/user/beckon.service") >/dev/null 2>&1 &"
  echo $! >"$pid"
  ;;
esac
`

// A user has the usual folders, a chat, and no beckon but the one that they put in their own bin.
type user struct {
	*testkit.Home
	dm  *fakechat.DM
	bin string
}

func newUser(t *testing.T, dm *fakechat.DM) user {
	if runtime.GOOS != "linux" {
		t.Skip("it stands in for systemd")
	}
	h := testkit.NewHome(t, "")
	u := user{dm: dm, bin: filepath.Dir(h.Write("bin/systemctl", systemctl))}
	u.Home = h.With("BECKON_HOME=", "PATH="+u.bin+":/usr/bin:/bin")
	t.Cleanup(func() { u.sh("systemctl --user stop") })
	return u
}

// sh runs a command line, which must succeed.
func (u user) sh(line string) string {
	u.T.Helper()
	output, err := u.Command("sh", "-ec", line).CombinedOutput()
	if err != nil {
		u.T.Fatalf("%s: %v\n%s", line, err, output)
	}
	return string(output)
}

// build runs a line that needs Go, from a checkout.
func (u user) build(dir, line string) {
	u.T.Helper()
	cmd := testkit.Tooling("sh", "-ec", line)
	cmd.Dir, cmd.Env = dir, append(cmd.Env, "GOBIN="+u.bin)
	if output, err := cmd.CombinedOutput(); err != nil {
		u.T.Fatalf("%s: %v\n%s", line, err, output)
	}
}

// startHook runs Claude Code's hook for an event of the one session.
func (u user) startHook(event, fields string) *testkit.Process {
	cmd := u.Command(filepath.Join(u.bin, "beckon"), "hook", "claude")
	payload := fmt.Sprintf(`{"session_id":"s1","prompt_id":"p1","hook_event_name":%q,%s}`, event, fields)
	cmd.Stdin = strings.NewReader(payload)
	return testkit.Start(u.T, cmd)
}

func (u user) hook(event, fields string) string {
	u.T.Helper()
	hook := u.startHook(event, fields)
	if code := hook.Wait(u.T); code != 0 {
		u.T.Fatalf("the hook exited with %d", code)
	}
	return hook.Output()
}

// step is one call of an agent that is stuck.
func (u user) step() string {
	return u.hook("PostToolBatch", `"tool_calls":[{"tool_name":"Bash","tool_input":{"command":"make"},`+
		`"tool_response":"Exit code 2\nerror: no x"}]`)
}

// steer is beckon's main job: a stuck agent gets hints, its owner gets a card, and the reply reaches that run.
func (u user) steer() {
	u.T.Helper()
	u.hook("UserPromptSubmit", `"prompt":"Fix the build"`)
	var told string
	for range 7 {
		told += u.step()
	}
	testkit.Contains(u.T, told, "This looks like a loop")
	u.dm.Reply(u.dm.Await("Stuck", "Fix the build"), "x moved to lib/")
	u.dm.Await("queued for the agent")
	testkit.Contains(u.T, u.step(), "x moved to lib/")
}

func (u user) awaitHealth() {
	u.T.Helper()
	testkit.Eventually(u.T, "a clean bill of health", func() bool {
		return u.Command("sh", "-c", "beckon doctor").Run() == nil
	})
}

// files lists all that is in the home folder, but for the program and temporary files.
func (u user) files() (names []string) {
	testkit.Check(u.T, fs.WalkDir(os.DirFS(u.Dir), ".", func(name string, _ fs.DirEntry, err error) error {
		if name == "bin" || name == "tmp" {
			return fs.SkipDir
		}
		names = append(names, name)
		return err
	}))
	return names
}
