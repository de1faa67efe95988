package custom_test

import (
	"fmt"
	"log"
	"os"
	"strings"

	"beckon/bridge/agent/custom"
)

// A loop reports each step, and gives the reply's context to its model. Here the model is stuck, so it gets a hint.
func Example() {
	home, err := os.MkdirTemp("", "beckon")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(home)
	os.Setenv("BECKON_HOME", home) // A real loop leaves this out, so that its cards reach the owner.
	defer os.Unsetenv("BECKON_HOME")

	check := func(reply custom.Reply, err error) custom.Reply {
		if err != nil {
			fmt.Println("unchecked:", err) // The loop can go on.
		}
		return reply
	}
	session := custom.Session{ID: "run-1", Agent: "release bot", Dir: home}
	check(session.Start())
	check(session.Prompt("Make the build pass"))
	build := custom.Step{Tool: "shell", Input: "make", Output: "expected 3, got 2", Failed: new(true)}
	for range 10 {
		if reply := check(session.Step(build)); strings.Contains(reply.Context, "loop") {
			fmt.Println("the model gets a hint")
			break
		}
	}
	check(session.Stop("The build needs a new fixture."))
	check(custom.Reply{}, session.End())
	// Output: the model gets a hint
}
