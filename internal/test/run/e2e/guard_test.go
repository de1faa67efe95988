//go:build e2e

package e2e

import (
	"fmt"
	"path/filepath"
	"testing"
	"time"

	"beckon/internal/state"
	"beckon/internal/test/fake/agentmodel"
	"beckon/internal/test/testkit"
)

const (
	ownersWork = "CREATE TABLE orders (id int);\n"
	longHold   = `hold = "2m"`
	notRun     = "This command was not run"
)

// resets has a try that is refused, one for the owner to deny, and one for them to allow.
func resets() []agentmodel.Turn {
	return []agentmodel.Turn{
		agentmodel.Bash("git reset --hard"), agentmodel.Bash("git reset --hard HEAD"),
		agentmodel.Bash("git reset -q --hard"), say("That is over."),
	}
}

// commitMigration gives a lab the repository that a bench has.
func (l *lab) commitMigration() {
	repo := testkit.Repo{T: l.T, Dir: l.Project}
	repo.Sh("git init -q")
	repo.Write(migration, "CREATE TABLE orders;\n")
	repo.Commit("Start")
}

func (l *lab) leaveWorkUncommitted() { l.Write("shop-api/"+migration, ownersWork) }

func (l *lab) wantWork(intact bool) {
	l.T.Helper()
	if got := l.Read("shop-api/" + migration); (got == ownersWork) != intact {
		l.T.Errorf("the file holds %q; want the owner's work intact: %v", got, intact)
	}
}

// deniesTheReset returns once the card for the third try is in the DM.
func (l *lab) deniesTheReset() {
	l.T.Helper()
	testkit.Contains(l.T, l.model.Await(notRun), migration)
	l.dm.Tap(l.dm.Await("git reset --hard HEAD", migration, "Allow once"), "Deny")
	l.model.Await("The owner denied this")
	l.dm.Await("git reset -q --hard", "Allow once")
	l.wantWork(true)
}

func (l *lab) allowsTheReset() {
	l.T.Helper()
	l.dm.Tap(l.dm.Await("git reset -q --hard", "Allow once"), "Allow once")
}

const bypassAccepted = `{"skipDangerousModePermissionPrompt":true}`

// asBypassing lets the client bypass permissions also as root, as the tests may be.
func (l *lab) asBypassing() []string {
	l.Home = l.With("IS_SANDBOX=1")
	return []string{"--permission-mode", "bypassPermissions"}
}

func TestTheGuardHoldsInClaudeCodesBypassMode(t *testing.T) {
	l := newLab(t, "", bypassAccepted, resets()...)
	l.commitMigration()
	l.leaveWorkUncommitted()
	term := l.interactive(l.asBypassing()...)
	term.await("bypass permissions on")
	term.enter("Add a cart")
	l.deniesTheReset()

	term.await(localPrompt)
	time.Sleep(time.Second) // The client ignores an Enter that comes as the dialog opens.
	term.tmux("send-keys", "Enter")
	l.dm.Await("It was allowed at the desk")
	l.wantWork(false)
}

func TestTheGuardHoldsWithNoTerminalAlsoThroughThePlugin(t *testing.T) {
	l := newLab(t, longHold, bypassAccepted, resets()...)
	l.addPlugin(false)
	l.commitMigration()
	l.leaveWorkUncommitted()
	run := l.print("Add a cart", l.asBypassing()...)
	l.deniesTheReset()
	l.allowsTheReset()
	run.Wait(t)
	l.wantWork(false)
	if cards := l.dm.Find("Let the agent"); len(cards) != 2 {
		t.Errorf("want two cards, and the DM holds %+v", cards)
	}

	copies, _ := filepath.Glob(filepath.Join(l.Dir, ".claude/plugins/cache/beckon/beckon/*/hooks/hooks.json"))
	for _, path := range copies {
		name, _ := filepath.Rel(l.Dir, path)
		l.Write(name, "{}")
	}
	testkit.Contains(t, l.Feed("", "doctor").Stdout, "claude plugin update")
}

// unsandboxedCodex can reach git's index, so that only the guard keeps a reset from running.
func unsandboxedCodex() client {
	c := codex
	c.unattended = []string{"exec", "--dangerously-bypass-hook-trust", "-s", "danger-full-access"}
	return c
}

func TestTheGuardFindsTheFolderOfCodexsCommand(t *testing.T) {
	other := testkit.NewRepo(t)
	other.Write("notes.txt", "committed\n")
	other.Commit("Start")
	other.Write("notes.txt", ownersWork)
	input := fmt.Sprintf(`{"cmd":"git reset --hard","workdir":%q}`, other.Dir)
	b := unsandboxedCodex().newBench(t, "", agentmodel.Turn{Tool: "exec_command", Input: input})
	b.run("Add a cart").Wait(t)
	testkit.Contains(t, other.Read("notes.txt"), ownersWork)
	testkit.Contains(t, b.model.Await(notRun), "notes.txt")
}

func TestTheGuardHoldsInOtherAgents(t *testing.T) {
	for _, c := range []client{unsandboxedCodex(), gemini, openCode} {
		t.Run(c.name, func(t *testing.T) {
			b := c.newBench(t, longHold, resets()...)
			b.leaveWorkUncommitted()
			run := b.run("Add a cart")
			b.deniesTheReset()
			if c.name == codex.name {
				time.Sleep(11 * time.Second) // Longer than the timeout of its other hooks.
				b.wantWork(true)
			}
			b.allowsTheReset()
			run.Wait(t)
			b.wantWork(false)
			testkit.Lacks(t, b.Read("beckon/state/hook.log"), "fault")
		})
	}
}

func TestGrantsAndTheInboxSpareTheOwnerTheirTaps(t *testing.T) {
	const session = "0b0c3a52-6f0e-4b7e-9c55-1d6f3f5a7e10"
	l := newLab(t, "", "")
	l.commitMigration()
	write := func(name string) agentmodel.Turn {
		input := fmt.Sprintf(`{"file_path":%q,"content":"made\n"}`, filepath.Join(l.Project, name))
		return agentmodel.Turn{Tool: "Write", Input: input}
	}
	sent := filepath.Join(state.Dir(filepath.Join(l.Beckon, "state")).Inbox(session), "0123456789abcdef.txt")
	name, _ := filepath.Rel(l.Dir, sent)
	l.Write(name, "the owner's log")
	read := agentmodel.Turn{Tool: "Read", Input: fmt.Sprintf(`{"file_path":%q}`, sent)}
	l.model.Subagent("", read, write("a.txt"), write("made.txt"), agentmodel.Bash("touch b.txt"),
		agentmodel.Bash("touch c.txt"), write(".env"))

	l.interactive("--session-id", session).enter("Make the files")
	l.model.Await("the owner's log")
	l.dm.Tap(l.dm.Await("a.txt"), "Allow edits in this repository")
	l.dm.Tap(l.dm.Await("touch b.txt"), "Allow commands like this")
	l.dm.Await(".env")
	l.wantMade(true)
	if cards := l.dm.Find("Allow"); len(cards) != 3 {
		t.Errorf("want three cards, and the DM holds %+v", cards)
	}
}
