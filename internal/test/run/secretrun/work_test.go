package secretrun

import (
	"strings"

	"beckon/internal/test/testkit"
)

// plantWork has a turn end with a report, which is reviewed and sent back. The owner then asks to see the work,
// and the agent sends a file.
func (r *rig) plantWork(p plot) {
	s := session{r, "work"}
	s.prompt("Write changed.txt")
	s.calls(s.write("changed.txt", p.all("changed")))
	s.calls(shell("pytest -k "+p.one("check", 0), "Exit code 1\nFAILED test_a.py::test_"+p.one("failure", 0)))
	s.stop(word("answer", 0) + " is in place.\n\n" + p.all("answer"))
	r.await("model", word("failure", 0)) // Only the reviewer sees the end of a result.

	r.repo.Write("shown.txt", p.all("shown"))
	r.repo.Write(".env", "MODE="+word("hidden", 0)+"\n"+p.all("env"))
	r.laptop.Run("send", r.laptop.Write("tmp/sent.log", p.all("sent")), p.one("caption", 0))
	commands := []string{"/diff work", "/file work shown.txt", "/file work .env", "/digest", "/status"}
	for _, dm := range r.chats {
		dm.Tap(dm.Await("✗ pytest", "An objection"), "Diff")
		for _, command := range commands {
			dm.Type(command)
		}
		dm.Await("“.env”", "is meant for secrets")
		dm.Await("Since ", "[work]")
		for _, source := range []string{"changed", "shown", "sent", "dirty"} {
			r.await(dm.Name, word(source, len(p)-1))
		}
		testkit.Lacks(r.t, r.place(dm.Name).String(), word("hidden", 0))
	}
	r.repo.Sh("rm .env shown.txt changed.txt")

	r.chats[0].Tap(r.chats[0].Await("✗ pytest", "An objection"), "Send back")
	testkit.Eventually(r.t, "the report to be sent back", func() bool {
		told := r.laptop.Feed(s.payload(event{Name: "PostToolBatch"}), "hook", "claude").Stdout
		_, _ = r.place("sent back").Write([]byte(told))
		return strings.Contains(told, "sent it back")
	})
}
