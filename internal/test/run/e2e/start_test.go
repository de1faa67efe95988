//go:build e2e

package e2e

import (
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
		r.dm.Await("“new” was not carried out", "does not trust that folder")

		restarted := make(chan struct{})
		r.model.Subagent("", after(restarted, say("Read it.")), say("A summary."), say("Still here."))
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
		r.dm.Type("/compact")
		r.dm.Await("The context is compacted")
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
	r.dm.Await("The session has ended")

	r.vendor.forget()
	r.dm.Reply(first, "Use the cache")
	r.dm.Tap(r.dm.Await("What you sent is kept"), "Resume it")
	r.dm.Await("has resumed the session", "as a copy")
	r.dm.Await("has finished its turn", "As a copy.")
	r.dm.Reply(first, "And the queue")
	r.dm.Await("has finished its turn", "Again.")
	r.wantOnce("Use the cache")
	if r.vendor.wasSent(pushesByDefault) {
		t.Error("the copy was told to push")
	}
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
