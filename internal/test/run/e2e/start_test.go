//go:build e2e

package e2e

import (
	"path/filepath"
	"strings"
	"testing"
	"time"

	"beckon/internal/test/fake/fakechat"
	"beckon/internal/test/testkit"
)

func withEachDriver(t *testing.T, test func(*testing.T, *remote)) {
	t.Parallel()
	for _, c := range []client{claudeCode, codex} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			test(t, c.leave(t, fakechat.NewTelegram(t).DM, "default"))
		})
	}
}

func TestAStartedSessionTakesItsTaskAsDataAndOutlivesServe(t *testing.T) {
	withEachDriver(t, func(t *testing.T, r *remote) {
		r.dm.Type("new " + r.name + " stranger Look around")
		r.dm.Await("“new ", "was not carried out", "does not trust that folder")

		restarted := make(chan struct{})
		r.model.Subagent("", after(restarted, say("Read it.")))
		private := r.Write("private.txt", "for no model's eyes")
		r.dm.Type("new " + r.name + " shop-api /clear --help $(touch made.txt) @" + private + " @dataclass")
		r.dm.Await("has started", "Task: /clear --help")
		testkit.Contains(t, r.model.Await("/clear --help $(touch made.txt)"), " @dataclass")
		r.serve.Terminate(t)
		r.serve = r.Start("serve")
		close(restarted)
		r.dm.Await("has finished its turn", "Read it.")
		r.wantMade(false)
		for _, unwanted := range []string{"for no model", "Look around", pushesByDefault} {
			if r.vendor.wasSent(unwanted) {
				t.Errorf("the model was sent %q", unwanted)
			}
		}

		r.dm.Type("/model opus")
		r.dm.Await("“/model” was not carried out", "only from its keyboard")
		r.model.Subagent("", say("<summary>A summary.</summary>"))
		r.dm.Type("/compact")
		r.dm.Await("The context is compacted")
		r.model.Subagent("", say("Still here."))
		r.dm.Type("Are you there?")
		r.dm.Await("has finished its turn", "Still here.")
		testkit.Contains(t, r.model.Await("Are you there?"), "A summary.")
	})
}

// pushesByDefault is in the instructions of a background session of Claude Code's that nobody has told otherwise.
const pushesByDefault = "push if the repository has a remote"

func TestASessionThatTheUserPutInTheBackgroundGoesOnAsACopy(t *testing.T) {
	t.Parallel()
	r := claudeCode.leave(t, fakechat.NewTelegram(t).DM, "default", say("Ready."), say("As a copy."), say("Again."))
	testkit.Check(t, r.Command(r.program, "--bg", "--permission-mode", "default", "--", "Get ready").Run())
	r.model.Await("Get ready")
	if !r.vendor.wasSent(pushesByDefault) {
		t.Error("the background mode has another default now")
	}
	r.awaitIdle()
	r.dm.Type("away")
	first := r.dm.Await("Ready.")
	r.dm.Type("/exit")
	ended := r.dm.Await("The session has ended")

	r.vendor.forget()
	r.dm.Reply(first, "Use the cache")
	r.dm.Tap(r.dm.Await("What you sent is kept"), "Resume it")
	r.dm.Await("has resumed the session", "as a copy")
	r.dm.Await("has finished its turn", "As a copy.")
	r.dm.Reply(ended, "And the queue") // That message is the original's.
	r.dm.Await("has finished its turn", "Again.")
	r.wantOnce("Use the cache")
	if r.vendor.wasSent(pushesByDefault) {
		t.Error("the copy was told to push")
	}
}

func TestATerminalSaysThatItWillGoOnAndIsResumedInPlaceOnceClosed(t *testing.T) {
	t.Parallel()
	r := claudeCode.leave(t, fakechat.NewTelegram(t).DM, "acceptEdits")
	r.claude, r.Home = r.program, r.With("TERM=xterm-256color")
	r.vendor.limitUntil(time.Now().Add(time.Hour))
	term := r.interactive("--permission-mode", "acceptEdits")
	term.enter("Add a retry")
	term.await("limit")
	r.dm.Type("away")
	notice := r.dm.Await("usage limit", "goes on by itself")
	if notice.Data("Continue") != "" {
		t.Error("it offers to continue a session that needs no help")
	}
	r.awaitIdle()
	r.dm.Type("/exit")
	r.dm.Await("“/exit” was not carried out", "runs in a terminal")

	term.tmux("kill-server")
	r.awaitEnd()
	r.vendor.limitUntil(time.Time{})
	r.model.Subagent("", r.edit(filepath.Join(r.Project, "made.txt"), "", "yes"), say("Made it."))
	r.resumeWith(notice, "Make the file")
	r.dm.Await("has finished its turn", "Made it.")
	r.wantMade(true)
	r.wantOnce("Make the file")
}

func TestARunOfCodexWithNoTerminalIsResumedOnTheDaemon(t *testing.T) {
	t.Parallel()
	r := codex.leave(t, fakechat.NewTelegram(t).DM, "default", say("Ready."), say("Resumed."), say("Woken."))
	r.run("Get ready").Wait(t)
	r.awaitEnd()
	r.resumeWith(r.dm.Await("Ready."), "Use the cache")
	r.dm.Reply(r.dm.Await("has finished its turn", "Resumed."), "And the queue")
	r.dm.Await("has finished its turn", "Woken.")
	r.wantOnce("Use the cache")
}

func (r *remote) awaitEnd() {
	r.T.Helper()
	testkit.Eventually(r.T, "the session to end", func() bool {
		return strings.Contains(r.Run("status", "--json"), `"sessions":[]`)
	})
}

// resumeWith replies to a message of an ended session, which must go on under the same id.
func (r *remote) resumeWith(m fakechat.Message, words string) {
	r.T.Helper()
	r.dm.Reply(m, words)
	r.dm.Tap(r.dm.Await("What you sent is kept"), "Resume it")
	testkit.Lacks(r.T, r.dm.Await("has resumed the session").Text, "copy")
}

func TestAUsageLimitIsWaitedOut(t *testing.T) {
	withEachDriver(t, func(t *testing.T, r *remote) {
		tokyo, err := time.LoadLocation("Asia/Tokyo")
		testkit.Check(t, err)
		resets := time.Now().Add(-time.Minute) // So that the test need not wait for it.
		r.vendor.limitUntil(resets)
		r.model.Subagent("", say("Went on."))
		r.dm.Type("new " + r.name + " shop-api Add a retry")
		notice := r.dm.Await("usage limit", resets.In(tokyo).Format("15:04 MST"), "will not go on by itself")

		r.awaitIdle()
		r.vendor.limitUntil(time.Time{})
		r.dm.Tap(notice, "Continue then")
		r.dm.Await("has finished its turn", "Went on.")
		if request := r.model.Await("Carry on where you left off"); !strings.Contains(request, "Add a retry") {
			t.Errorf("the task is missing from %s", request)
		}
	})
}
