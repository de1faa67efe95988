// Command loop shows an agent loop of your own under beckon. Its stand-in for a model repeats a failing
// command until it gets a hint, and then asks. Answer in the DM, or with `beckon list` and `beckon answer`.
package main

import (
	"crypto/rand"
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
	"strings"

	"beckon/bridge/agent/custom"
)

func main() {
	session := custom.Session{ID: rand.Text(), Agent: "example loop"}
	var conversation []string
	// heed acts on a reply, and reports whether the model has something new to read.
	heed := func(reply custom.Reply, err error) bool {
		if err != nil {
			log.Print(err) // A fault in beckon is no reason to stop the agent.
		}
		if reply.Notice != "" {
			log.Print(reply.Notice)
		}
		if reply.Halt != "" {
			log.Fatal(errors.Join(errors.New(reply.Halt), session.End()))
		}
		if reply.Context != "" {
			fmt.Println(reply.Context)
			conversation = append(conversation, reply.Context)
		}
		return reply.Context != ""
	}

	const task = "Show the release notes"
	heed(session.Start())
	conversation = append(conversation, task)
	heed(session.Prompt(task))
	for {
		command, words := model(strings.Join(conversation, "\n"))
		if command != "" {
			reply, err := session.Command(command)
			heed(reply, err)
			step := custom.Step{Tool: "other", Input: command, Output: reply.Refuse, Failed: new(true)}
			if reply.Refuse == "" {
				step = run(command, session.Env())
			}
			conversation = append(conversation, step.Output)
			heed(session.Step(step))
			continue
		}
		fmt.Println(words)
		if !heed(session.Stop(words)) {
			break
		}
	}
	heed(custom.Reply{}, session.End())
}

func run(command, env string) custom.Step {
	fmt.Println("$", command)
	shell := exec.Command("sh", "-c", command)
	shell.Env = append(os.Environ(), env)
	output, err := shell.CombinedOutput()
	return custom.Step{Tool: "shell", Input: command, Output: string(output), Failed: new(err != nil)}
}

// model is where yours goes. It returns a command to run, or else its last words.
func model(conversation string) (command, words string) {
	switch {
	case strings.Contains(conversation, "The owner wrote"):
		return "", "Thank you, I will look there."
	case strings.Contains(conversation, "Raised card"):
		return "", "I have asked where they are."
	case strings.Contains(conversation, "beckon ask failed"), strings.Count(conversation, "no-such-notes") > 10:
		return "", "I give up."
	case strings.Contains(conversation, "This looks like a loop"):
		return `beckon ask "Where are the release notes?" || echo beckon ask failed`, ""
	}
	return "cat no-such-notes.txt", ""
}
