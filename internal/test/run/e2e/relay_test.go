//go:build e2e

package e2e

import (
	"fmt"
	"path/filepath"
	"testing"

	"beckon/internal/test/fake/agentmodel"
	"beckon/internal/test/fake/fakenet"
	"beckon/internal/test/testkit"
)

func TestTheCIRecipeGetsItsAnswersAndDeliversItsLastWords(t *testing.T) {
	if testkit.Getenv("NATS_SERVER") == "" {
		t.Log("NATS_SERVER is not set, so the server is the embedded one")
	}
	l := newAccount(t, "", "",
		agentmodel.Bash("touch made-by-ci"), agentmodel.Bash("beckon"+askArgs), say("Asked."), say("SQLite it is."))
	server, caFile := fakenet.NewGuardedNATS(t, "../../../../examples/nats-server.conf")
	table := func(name string) string {
		return fmt.Sprintf("[relay]\nurl = %q\nname = %q\npassword = %q\nca_file = %q\n",
			server.Wire().URL, name, fakenet.Password(name), caFile)
	}
	hub := testkit.NewHome(t, l.dm.Config+table("home"))
	hub.Start("serve")
	l.Write("beckon/config.toml", "hold = \"10m\"\n"+table("ci"))
	recipe, err := filepath.Abs("../../../../examples/ci-job.sh")
	testkit.Check(t, err)
	job := testkit.Start(t, l.Command(recipe, "Pick a database", "--permission-mode", "default"))

	l.dm.Tap(l.dm.Await("· ci ·", "touch made-by-ci"), "Allow")
	l.model.Await("Raised card") // The turn has nothing left to do but stop.
	l.dm.Tap(l.dm.Await("· ci ·", "Which database?"), "SQLite")
	l.model.Await(choseLite)
	if code := job.Wait(t); code != 0 {
		t.Errorf("exit code %d", code)
	}
	l.dm.Await("touch made-by-ci", "It was allowed")
	l.dm.Await("Answered: SQLite", "picked up by the agent")
	l.dm.Await("SQLite it is.", "ci has left the relay")
}
