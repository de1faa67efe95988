//go:build e2e

package e2e

import (
	"strings"
	"testing"

	"beckon/internal/test/fake/agentmodel"
	"beckon/internal/test/testkit"
)

func TestAChoiceInTheDMReachesALaterSessionThatGoesAgainstIt(t *testing.T) {
	l := newLab(t, `hold = "10m"`, allowEdits,
		agentmodel.Bash(`beckon ask "Which database for the job queue?" `+
			`--option 'pg|Postgres' --option 'lite|SQLite' --default lite`),
		agentmodel.Turn{Text: "Asked."}, agentmodel.Turn{Text: "Noted."},
		agentmodel.Turn{Text: "As you wish."},
		agentmodel.Bash("echo 'import sqlite3' > queue.py"))
	l.commitProject()
	first := l.print("Plan the job queue")
	card := l.dm.Await("Which database for the job queue?")
	l.model.Await("Raised card")
	l.dm.Tap(card, "Postgres")
	first.Wait(t)

	for _, prompt := range []string{"Try SQLite for the job queue", "Build the job queue"} {
		before := len(l.model.Requests())
		l.print(prompt).Wait(t)
		later := strings.Join(l.model.Requests()[before:], "")
		testkit.Contains(t, later, "Which database for the job queue?", "Postgres")
		testkit.Lacks(t, later, "Plan the job queue")
	}
}

func TestAFalseClaimThatTestsPassIsSentBack(t *testing.T) {
	l := newLab(t, "", allowEdits, editBackoff, agentmodel.Bash("./run_tests.sh"),
		say("Fixed, and all tests pass."), say("I was wrong: one test still fails."))
	l.Write("shop-api/run_tests.sh", "#!/bin/sh\necho 'FAIL backoff: expected 3, got 2'\nexit 1\n")
	l.commitProject()
	run := l.print(fixBackoff)
	run.Wait(t)
	testkit.Contains(t, run.Output(), "one test still fails")
	requests := l.model.Requests()
	_, afterClaim, _ := strings.Cut(requests[len(requests)-1], "all tests pass")
	testkit.Contains(t, afterClaim, "[beckon]", "run_tests.sh")
	testkit.Lacks(t, l.Run("list"), "Not done")
}
