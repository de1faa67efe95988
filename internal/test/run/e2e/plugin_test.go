//go:build e2e

package e2e

import (
	"path/filepath"
	"strings"
	"testing"

	"beckon/internal/test/fake/agentmodel"
	"beckon/internal/test/testkit"
)

// client runs one of Claude Code's own commands.
func (l *lab) client(args ...string) {
	l.T.Helper()
	if output, err := l.Command(l.claude, args...).CombinedOutput(); err != nil {
		l.T.Fatalf("claude %q: %v\n%s", args, err, output)
	}
}

// addPlugin installs the plugin as a user does, beside the installed hooks or in their place.
func (l *lab) addPlugin(alone bool) {
	l.T.Helper()
	if alone {
		l.Run("uninstall", "claude", "--yes")
	}
	marketplace, err := filepath.Abs("../../../../examples/claude-plugin")
	testkit.Check(l.T, err)
	l.client("plugin", "validate", marketplace)
	l.client("plugin", "marketplace", "add", marketplace)
	l.client("plugin", "install", "beckon@beckon")
}

func (l *lab) wantCopies(text string, want int) {
	l.T.Helper()
	requests := l.model.Requests()
	if copies := strings.Count(requests[len(requests)-1], text); copies != want {
		l.T.Errorf("%q is in the conversation %d times, want %d", text, copies, want)
	}
}

func TestThePluginGoesTheWholeWayAndDoublesNothing(t *testing.T) {
	for name, alone := range map[string]bool{"alone": true, "beside install": false} {
		t.Run(name, func(t *testing.T) {
			replied := make(chan struct{})
			l := newLab(t, "", `{"permissions":{"allow":["Bash(./check.sh)"]}}`, append(failing(7),
				after(replied, agentmodel.Bash("ls")), agentmodel.Bash("touch made.txt"), asks(t),
				say("I will wait."), say("SQLite it is."))...)
			l.addPlugin(alone)
			testkit.Contains(t, l.Run("doctor"), "plugin")
			term := l.interactive()
			term.enter("Make the check pass")

			l.dm.Reply(l.dm.Await("Stuck: same failure 7 times"), "regenerate the fixture")
			if sent := len(l.model.Requests()); sent < 7 {
				t.Errorf("the card came after only %d steps", sent)
			}
			l.dm.Await("queued")
			close(replied)
			l.dm.Tap(l.dm.Await("touch made.txt"), "Allow")
			term.await("I will wait.")
			bench{lab: l}.awaitIdle()
			l.dm.Tap(l.dm.Await("Which database?"), "SQLite")
			term.await("SQLite it is.")
			l.dm.Await("Answered: SQLite", "picked up by the agent")
			l.dm.Await("has finished its turn", "SQLite it is.")

			for text, copies := range map[string]int{
				"has installed beckon":    1,
				"This looks like a loop":  2,
				"regenerate the fixture":  1,
				choseLite:                 1,
				"beckon has mail":         1,
				"beckon:asking-the-owner": 1,
			} {
				l.wantCopies(text, copies)
			}
			for _, card := range []string{"Stuck", "touch made.txt", "Which database?", "SQLite it is."} {
				if found := l.dm.Find(card); len(found) != 1 {
					t.Errorf("the DM has %d messages with %q, want one: %+v", len(found), card, found)
				}
			}
			testkit.Lacks(t, term.screen(), "blocked by hook", "hook error")
			testkit.Lacks(t, l.Read("beckon/state/hook.log"), "fault")
		})
	}
}

func TestThePluginWithoutBeckonBlocksNothing(t *testing.T) {
	l := newLab(t, "", allowBash, agentmodel.Bash("cp check.sh made.txt"), say("Made it."))
	l.addPlugin(true)
	l.Home = l.With("PATH=/usr/bin:/bin")
	term := l.interactive()
	term.await("beckon is not on PATH")
	term.enter("Make the file")
	term.await("Made it.")
	testkit.Contains(t, l.Read("shop-api/made.txt"), "expected 3")
	testkit.Lacks(t, term.screen(), "hook error")
}
