package userrun

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"beckon/internal/test/fake/fakechat"
	"beckon/internal/test/testkit"
)

// put replaces the user's beckon as an installer does, with a build that differs by its last bytes.
func (u user) put(build string) {
	binary, err := os.ReadFile(testkit.Binary(u.T))
	testkit.Check(u.T, err)
	draft := u.Write("bin/draft", string(binary)+build)
	testkit.Check(u.T, os.Chmod(draft, 0o700))
	// A process that another test forked during the write holds the file open for a moment.
	testkit.Eventually(u.T, "the copy to be runnable", func() bool { return u.Command(draft, "version").Run() == nil })
	testkit.Check(u.T, os.Rename(draft, filepath.Join(u.bin, "beckon")))
}

// settle installs the hooks and the service for a chat that is already paired.
func (u user) settle() {
	u.Write(".config/beckon/config.toml", "[notify]\ngrace = 0\n"+u.dm.Config)
	u.sh("beckon install claude --yes; beckon service install")
	u.awaitHealth()
}

func TestReplacingTheBinaryUnderRunningWorkLosesNothing(t *testing.T) {
	fakechat.Each(t, func(t *testing.T, dm *fakechat.DM) {
		u := newUser(t, dm)
		u.put("old")
		u.settle()
		u.hook("UserPromptSubmit", `"prompt":"Fix the build"`)
		u.sh(`for name in First Second Third; do beckon ask "$name?" --session s1; done`)
		dm.Reply(dm.Await("First?"), "before the upgrade")
		dm.Await("First?", "queued")
		dialog := u.startHook("PermissionRequest", `"tool_name":"Bash","tool_input":{"command":"rm -r build"}`)
		permission := dm.Await("rm -r build")

		u.put("new")
		testkit.Contains(t, u.sh("beckon status"), "another version", "beckon service install")
		dm.Reply(dm.Await("Second?"), "through the old bridge")
		dm.Await("Second?", "queued")
		u.sh("systemctl --user stop")
		testkit.Eventually(t, "the old bridge to end", func() bool {
			return strings.Contains(u.sh("beckon status --json"), `"serving":false`)
		})
		dm.Reply(dm.Await("Third?"), "with no bridge")
		u.sh("beckon service install")
		dm.Await("Third?", "queued")
		u.awaitHealth()

		dm.Tap(permission, "Allow")
		dialog.Wait(t)
		testkit.Contains(t, dialog.Output(), `"behavior":"allow"`)
		told := u.step() + u.step() + u.step()
		for _, words := range []string{"before the upgrade", "through the old bridge", "with no bridge"} {
			if n := strings.Count(told, words); n != 1 {
				t.Errorf("the agent was told %q %d times", words, n)
			}
		}
	})
}

func TestTheServiceThatSetupPausesOutlivesItsTerminal(t *testing.T) {
	u := newUser(t, fakechat.NewTelegram(t).DM)
	u.put("")
	u.settle()
	cmd := u.Command(filepath.Join(u.bin, "beckon"), "setup", "slack")
	keyboard, err := cmd.StdinPipe()
	testkit.Check(t, err)
	defer keyboard.Close()
	setup := testkit.Start(t, cmd)
	testkit.Eventually(t, "the question", func() bool { return strings.Contains(setup.Output(), "Paste the") })
	testkit.Contains(t, u.sh("beckon service status"), "not running")
	setup.Signal(t, syscall.SIGHUP)
	setup.Wait(t)
	u.awaitHealth()
}
