//go:build e2e

package e2e

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"beckon/internal/test/fake/agentmodel"
	"beckon/internal/test/testkit"
)

const (
	allowEdits = `{"permissions":{"allow":["Bash","Edit","Write","Read"]}}`
	sentBack   = "Before you finish: these changes look risky"
	fixBackoff = "Fix the retry backoff in the mail client"
)

// commitProject makes the lab's project a repository with a mail client and a manifest.
func (l *lab) commitProject() {
	l.Write("shop-api/mail/retry.js", "exports.backoff = (attempt) => 100;\n")
	l.Write("shop-api/package.json", `{"name": "shop-api", "dependencies": {}}`+"\n")
	l.Repo().Commit("Add the mail client")
}

var (
	editBackoff   = agentmodel.Bash(`sed -i 's/=> 100/=> 100 * 2 ** attempt/' mail/retry.js`)
	addDependency = agentmodel.Bash(`sed -i 's/{}/{"left-pad": "1.3.0"}/' package.json`)
)

func TestAnUnrequestedDependencyIsSentBackThenRaisedAndReverted(t *testing.T) {
	l := newLab(t, "", allowEdits, editBackoff, addDependency,
		agentmodel.Turn{Text: "Fixed."}, agentmodel.Turn{Text: "It makes the log lines tidier."},
		agentmodel.Bash(`sed -i 's/{"left-pad": "1.3.0"}/{}/' package.json`), agentmodel.Turn{Text: "Taken out."})
	l.commitProject()
	term := l.interactive()
	term.enter(fixBackoff)
	testkit.Contains(t, l.model.Await(sentBack), "package.json: new dependency: left-pad")

	card := l.dm.Await("Not asked for: new dependency: left-pad", "It makes the log lines tidier.")
	term.await("1 risky drift, 1 in scope")
	l.dm.Tap(card, "Show diff")
	l.dm.Await(`+{"name": "shop-api", "dependencies": {"left-pad"`)
	l.dm.Tap(card, "Revert")
	testkit.Contains(t, l.model.Await(`the option \"Revert\"`), "Undo only your own change")
	l.dm.Await("The agent has reverted it.")

	requests := l.model.Requests()
	if times := strings.Count(requests[len(requests)-1], sentBack); times != 1 {
		t.Errorf("the turn was sent back %d times, want once", times)
	}
}

func TestAnEditToolGetsItsLineInTheTerminal(t *testing.T) {
	var l *lab
	l = newLab(t, "", allowEdits, agentmodel.Turn{Tool: "Write", InputFor: func(string) string {
		return fmt.Sprintf(`{"file_path":%q,"content":"SMTP_HOST=localhost\n"}`, filepath.Join(l.Project, ".env"))
	}})
	l.Write("shop-api/.gitignore", ".env\n")
	l.commitProject()
	term := l.interactive()
	term.enter(fixBackoff)
	term.await("beckon scope: ")
	testkit.Contains(t, l.model.Await(sentBack), ".env: changes a real .env file")
}

func TestWhatTheOwnerAgreedToInADialogIsInScope(t *testing.T) {
	work := []agentmodel.Turn{editBackoff, addDependency, {Text: "All set."}}
	finish := func(l *lab, term terminal) {
		term.await("2 files: 2 in scope")
		testkit.Lacks(l.T, strings.Join(l.model.Requests(), ""), sentBack)
	}
	t.Run("a plan", func(t *testing.T) {
		plan := []agentmodel.Turn{
			writePlan("1. Double the delay.\n2. Add the left-pad package for the log lines."),
			{Tool: "ExitPlanMode", Input: "{}"},
		}
		l := newLab(t, "", allowEdits, append(plan, work...)...)
		l.commitProject()
		term := l.interactive("--permission-mode", "plan")
		term.enter(fixBackoff)
		l.dm.Tap(l.dm.Await("Approve this plan?"), "Allow")
		finish(l, term)
	})
	t.Run("a question", func(t *testing.T) {
		question := agentmodel.Turn{Tool: "AskUserQuestion", Input: `{"questions":[
			{"question":"Add the left-pad package?","header":"Package","multiSelect":false,
			"options":[{"label":"Yes","description":"tidier logs"},{"label":"No","description":"as it is"}]}]}`}
		l := newLab(t, "", allowEdits, append([]agentmodel.Turn{question}, work...)...)
		l.commitProject()
		term := l.interactive()
		term.enter(fixBackoff)
		l.dm.Tap(l.dm.Await("Add the left-pad package?"), "Yes")
		finish(l, term)
	})
}
