//go:build e2e

package e2e

import (
	"net/http"
	"regexp"
	"strings"
	"testing"
	"time"

	"beckon/internal/test/fake/agentmodel"
	"beckon/internal/test/testkit"
)

func TestABackgroundSessionEndsItsTurnAndIsWoken(t *testing.T) {
	l := newLab(t, "hold = \"1h\"", allowBash,
		agentmodel.Bash("beckon"+askArgs), say("I will wait."), say("SQLite it is."))
	started, err := l.Command(l.claude, "--bg", "--permission-mode", "default", "--", "Pick a database").Output()
	t.Cleanup(func() {
		_ = l.Command(l.claude, "stop", regexp.MustCompile(`[0-9a-f]{8}`).FindString(string(started))).Run()
		_ = l.Command(l.claude, "daemon", "stop", "--any").Run()
	})
	testkit.Check(t, err)
	card := l.dm.Await("Which database?")
	l.dm.Type("away")
	l.dm.Await("I will wait.") // A stop that is held is not reported.

	l.dm.Tap(card, "SQLite")
	l.model.Await(choseLite)
	l.dm.Await("SQLite it is.")
}

func TestABillingErrorGetsOneWakeUpForEachWordOfTheOwners(t *testing.T) {
	l := newLab(t, "", "",
		agentmodel.Turn{Text: "Ready."}, agentmodel.Turn{Status: http.StatusPaymentRequired},
		agentmodel.Turn{Text: "Paid."})
	term := l.interactive()
	term.enter("Pick a database")
	term.await("Ready.")
	l.dm.Type("tell use SQLite")
	l.dm.Await("stopped on an API error", "will not pass by itself")
	time.Sleep(12 * time.Second) // The server rings twice in this time.
	requests := l.model.Requests()
	if len(requests) != 2 || strings.Count(requests[1], "use SQLite") != 1 {
		t.Errorf("the model got %d requests", len(requests))
	}
	l.dm.Type("resume")
	l.dm.Await("Paid.")
}
