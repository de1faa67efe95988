//go:build e2e

package e2e

import (
	"fmt"
	"net/http"
	"regexp"
	"testing"
	"time"

	"beckon/internal/test/fake/agentmodel"
	"beckon/internal/test/testkit"
)

const localPrompt = "Do you want to proceed?"

func (l *lab) wantMade(want bool) {
	l.T.Helper()
	isMade := func() bool { return l.Read("shop-api/made.txt") != "" }
	if want { // OpenCode says that it has the answer before the command runs.
		testkit.Eventually(l.T, "the command to run", isMade)
	} else if isMade() {
		l.T.Error("the command ran")
	}
}

func askingPermission(t *testing.T, then ...agentmodel.Turn) (*lab, terminal) {
	l := newLab(t, "", "", append([]agentmodel.Turn{agentmodel.Bash("echo yes > made.txt")}, then...)...)
	term := l.interactive()
	term.enter("Make the file")
	term.await(localPrompt)
	return l, term
}

func TestAPermissionIsAllowedFromTheDM(t *testing.T) {
	l, term := askingPermission(t, agentmodel.Bash("echo yes > made.txt"), agentmodel.Turn{Text: "Made twice."})
	l.dm.Tap(l.dm.Await("echo yes > made.txt"), "Allow for this session")
	term.await("Made twice.")
	l.dm.Await("It was allowed, and the agent has gone on")
	l.wantMade(true)
	if len(l.dm.Find("Allow this command?")) != 1 {
		t.Errorf("the DM holds %+v", l.dm.Find())
	}
}

func TestAPermissionIsDeniedWithAReason(t *testing.T) {
	l, _ := askingPermission(t)
	l.dm.Reply(l.dm.Await("echo yes > made.txt"), "no, put it under docs instead")
	l.model.Await("put it under docs instead")
	l.dm.Await("It was denied, and the agent was told")
	l.wantMade(false)
}

func TestAYesAtTheDeskComesFirst(t *testing.T) {
	l, term := askingPermission(t)
	card := l.dm.Await("echo yes > made.txt")
	time.Sleep(time.Second) // The client ignores an Enter that comes as the dialog opens.
	term.tmux("send-keys", "Enter")
	l.dm.Await("It was allowed at the desk")
	l.dm.Tap(card, "Deny")
	testkit.Contains(t, l.dm.AwaitToasts(1)[0], "Too late")
	l.wantMade(true)
}

func TestANoAtTheDeskComesFirst(t *testing.T) {
	l, term := askingPermission(t)
	card := l.dm.Await("echo yes > made.txt")
	term.tmux("send-keys", "Escape")
	l.dm.Await("Closed", "at the desk")
	l.dm.Tap(card, "Allow")
	testkit.Contains(t, l.dm.AwaitToasts(1)[0], "Too late")
	l.wantMade(false)
}

func TestAnUnattendedRunGetsItsPermission(t *testing.T) {
	l := newLab(t, "", "", agentmodel.Bash("echo yes > made.txt"))
	run := l.print("Make the file")
	l.dm.Tap(l.dm.Await("echo yes > made.txt"), "Allow")
	run.Wait(t)
	l.wantMade(true)
}

func TestQuestionsAreAnsweredFromTheDM(t *testing.T) {
	l := newLab(t, "", "", agentmodel.Turn{Tool: "AskUserQuestion", Input: `{"questions":[
		{"question":"Which store?","header":"Store","multiSelect":false,
		"options":[{"label":"Disk","description":"slow"},{"label":"Memory","description":"fast"}]},
		{"question":"Which systems?","header":"Systems","multiSelect":true,
		"options":[{"label":"Linux","description":"a"},{"label":"macOS","description":"b"}]}]}`})
	term := l.interactive()
	term.enter("Plan the cache")
	term.await("Which store?")
	l.dm.Reply(l.dm.Await("Which store?", "2 Memory: fast"), "Redis, as we have it")
	systems := l.dm.Await("Which systems?")
	for _, label := range []string{"Linux", "macOS", "Done"} {
		l.dm.Tap(systems, label)
	}
	testkit.Contains(t, l.model.Await("Redis, as we have it"), "Linux, macOS")
	l.dm.Await("Which store?", "The agent got this answer")
	l.dm.Await("Which systems?", "The agent got this answer")
}

// writePlan writes to the file that the client has named.
func writePlan(plan string) agentmodel.Turn {
	return agentmodel.Turn{Tool: "Write", InputFor: func(conversation string) string {
		file := regexp.MustCompile(`/[\w/.-]+/\.claude/plans/[\w-]+\.md`).FindString(conversation)
		return fmt.Sprintf(`{"file_path":%q,"content":%q}`, file, plan)
	}}
}

func TestAPlanIsApprovedFromTheDM(t *testing.T) {
	exitPlan := agentmodel.Turn{Tool: "ExitPlanMode", Input: "{}"}
	l := newLab(t, "", "", writePlan("1. Add a retry."), exitPlan, say("Starting."))
	term := l.interactive("--permission-mode", "plan")
	term.enter("Plan the retry")
	l.dm.Tap(l.dm.Await("Approve this plan?", "1. Add a retry."), "Allow")
	l.model.Await("User has approved")
	term.await("Starting.")
	l.dm.Await("It was allowed, and the agent has gone on")
	testkit.Lacks(t, term.screen(), "accept edits on", "bypass permissions on")
}

func TestTellWakesASessionWhichReportsBack(t *testing.T) {
	outOfCredit := agentmodel.Turn{Status: http.StatusPaymentRequired}
	l := newLab(t, "", "", say("Ready."), say("They pass. Shall I push?"), outOfCredit)
	term := l.interactive()
	term.enter("Get ready")
	term.await("Ready.")
	l.dm.Type("tell run the tests")
	l.dm.Reply(l.dm.Await("The agent is waiting for your answer", "Shall I push?"), "yes, to the branch")
	l.model.Await("yes, to the branch")
	l.dm.Await("stopped on an API error")
}
