package conformance

import (
	"fmt"
	"strings"
	"testing"

	"beckon/cards"
	"beckon/internal/test/fake/fakechat"
	"beckon/internal/test/testkit"
)

// A desk is an account with a repository in which the owner has uncommitted work, and a chat.
type desk struct {
	*testkit.Home
	repo testkit.Repo
	dm   *fakechat.Telegram
}

func newDesk(t *testing.T, config string) desk {
	t.Parallel()
	dm := fakechat.NewTelegram(t)
	home := testkit.NewHome(t, config+"\n[notify]\ngrace = \"0s\"\n"+dm.Config)
	d := desk{home, home.Repo(), dm}
	d.repo.Write("notes.txt", "committed\n")
	d.repo.Commit("Start")
	d.repo.Write("notes.txt", "the owner's morning\n")
	return d
}

func (d desk) serve() {
	d.Start("serve")
	testkit.Eventually(d.T, "the chat to be served", func() bool {
		return strings.Contains(d.Run("status", "--json"), `"receiving":true`)
	})
}

func (d desk) with(env ...string) desk {
	d.Home = d.With(env...)
	return d
}

// event is a payload of session s1 for any client that has Claude Code's header.
func (d desk) event(name, fields string) string {
	return fmt.Sprintf(`{"session_id":"s1","cwd":%q,"prompt_id":"p1","hook_event_name":%q,%s}`, d.Project, name, fields)
}

func callOf(tool, input string) string {
	return fmt.Sprintf(`"tool_name":%q,"tool_input":%s`, tool, input)
}

func bash(command string) string { return callOf("Bash", fmt.Sprintf(`{"command":%q}`, command)) }

// claude runs a hook of Claude Code's to its end.
func (d desk) claude(event, fields string) string {
	d.T.Helper()
	return d.Feed(d.event(event, fields), "hook", "claude").Stdout
}

// begin starts a hook that may wait.
func (d desk) begin(client, payload string) *testkit.Process {
	cmd := d.Command(testkit.Binary(d.T), "hook", client)
	cmd.Stdin = strings.NewReader(payload)
	return testkit.Start(d.T, cmd)
}

func (d desk) outputOf(hook *testkit.Process) string {
	d.T.Helper()
	if code := hook.Wait(d.T); code != 0 {
		d.T.Errorf("the hook's exit code is %d", code)
	}
	return hook.Output()
}

func (d desk) wantNothing(output string) {
	d.T.Helper()
	if output = strings.TrimSpace(output); output != "" && output != "{}" {
		d.T.Errorf("got %s, want nothing", output)
	}
}

func (d desk) store() *cards.Store { return cards.Open(d.Beckon + "/state") }

func (d desk) session() (s cards.Session) {
	testkit.Check(d.T, d.store().View(func(tx *cards.Tx) error {
		s, _ = tx.Session("s1")
		return nil
	}))
	return s
}
