package relayrun

import (
	"fmt"
	"strings"
	"testing"

	"beckon/internal/test/fake/fakechat"
	"beckon/internal/test/testkit"
)

// whileOffline has the laptop's agent ask to run a command, and the owner act on the card with the laptop away.
// It returns what the hook then tells the client.
func (d duo) whileOffline(command string, act func(card fakechat.Message)) (decision string) {
	hook := d.askToRun(command)
	card := d.dm.Await("Allow this command?", command)
	d.laptopServe.Terminate(d.laptop.T)
	act(card)
	awaitServed(d.dm.DM)
	d.laptop.Start("serve")
	hook.Wait(d.laptop.T)
	return hook.Output()
}

func (d duo) askToRun(command string) *testkit.Process {
	const payload = `{"session_id":"s1","hook_event_name":"PermissionRequest","cwd":%q,` +
		`"tool_name":"Bash","tool_input":{"command":%q}}`
	cmd := d.laptop.Command(d.program, "hook", "claude")
	cmd.Stdin = strings.NewReader(fmt.Sprintf(payload, d.repo.Dir, command))
	return testkit.Start(d.laptop.T, cmd)
}

func awaitServed(dm *fakechat.DM) {
	dm.Type("help")
	dm.Await("revoke", "digest")
}

func TestAQueuedAllowCanBeTakenBack(t *testing.T) {
	for _, c := range []struct{ first, second, want string }{
		{"Allow", "Deny", "Denied: “Deny”"},
		{"Allow", "No, use staging", "Denied: “No, use staging”"},
		{"Allow", "/stop", "Denied: “Stop”"},
		{"Allow", "Don't deploy", "Denied: “Don't deploy”"},
		{"Allow", "Don't push yet", "Answered: Allow"},
		{"/stop", "Allow", "Answered: Allow"},
	} {
		t.Run(c.first+" "+c.second, func(t *testing.T) {
			d := newDuo(t, testkit.Binary(t), testkit.Binary(t))
			decision := d.whileOffline("make deploy", func(card fakechat.Message) {
				d.dm.Reply(card, c.first)
				d.dm.Reply(card, c.second)
			})
			if strings.Contains(decision, `"behavior":"allow"`) != strings.Contains(c.want, "Allow") {
				t.Errorf("the client got %s", decision)
			}
			d.dm.Await("make deploy", c.want)
		})
	}
}

func TestARevokeAlsoEndsAGrantThatWasStillQueued(t *testing.T) {
	d := newDuo(t, testkit.Binary(t), testkit.Binary(t))
	decision := d.whileOffline("go test ./cart", func(card fakechat.Message) {
		d.dm.Tap(card, "Allow commands like this")
		d.dm.Type("/revoke")
	})
	testkit.Contains(t, decision, `"behavior":"allow"`)
	d.askToRun("go test ./tax")
	d.dm.Await("Allow this command?", "go test ./tax")
}

func TestStopAllNamesAMachineThatItCannotHear(t *testing.T) {
	d := newDuo(t, testkit.Binary(t), testkit.Binary(t))
	d.laptopServe.Terminate(t)
	testkit.Eventually(t, "the hub to notice", func() bool { return strings.Contains(d.hub.Run("status"), "offline") })
	d.dm.Type("stop all")
	d.dm.Await("began on laptop while it was out of reach")
}
