// Package custom puts your own agent loop under beckon. Describe the run in a [Session], tell it
// of each prompt, step and stop, and act on each [Reply]. It gets the same checks, cards and
// mail as any other agent, by the same config. [Hook] is the same for other languages.
//
// An error never has to end the loop: it means that this event may have gone unchecked,
// and the Reply that comes with it still stands.
package custom

import (
	"errors"
	"os"

	"beckon/bridge/agent"
	"beckon/config"
	"beckon/detect"
)

// Session is one conversation with a model. All its state is in beckon's store, so it is only a name for that.
type Session struct {
	// ID is up to 128 letters, digits, - and _. Starting with an earlier one resumes that session, and brings its mail.
	ID string `json:"session"`
	// Agent names your program on its cards.
	Agent string `json:"agent"`
	// Dir is where the agent works. The default is the working folder.
	Dir string `json:"dir"`
	// Interactive means that a person types the prompts, which shows that the owner is at the desk.
	Interactive bool `json:"interactive"`
}

// Step is one finished tool call.
type Step = detect.Step

// Reply is what the loop should do next. It is usually empty.
type Reply struct {
	// Context is hints and the owner's mail. Put it in the model's next request:
	// beckon takes the next step or stop as proof that it was read.
	Context string `json:"context,omitempty"`
	// Halt is why the turn must end now. The next Prompt lifts it.
	Halt string `json:"halt,omitempty"`
	// Refuse is why a Command must not run. Give it to the model as that call's result.
	Refuse string `json:"refuse,omitempty"`
	// Notice is for a person, and not for the model.
	Notice string `json:"notice,omitempty"`
}

// Start begins the session. The reply tells the model how to ask the owner, with the `beckon` on PATH.
func (s Session) Start() (Reply, error) { return s.send(event{Name: "start"}) }

// Prompt begins a turn with the user's request, which the turn's changes are then held against.
func (s Session) Prompt(text string) (Reply, error) { return s.send(event{Name: "prompt", Text: text}) }

// Command reports a shell command that is about to run. Do not run it if the reply has Refuse.
// If the guard asks the owner, Command waits for as long as the config's `hold`.
func (s Session) Command(line string) (Reply, error) {
	return s.send(event{Name: "command", Text: line})
}

// Step reports the calls of one model response, once they have all finished.
func (s Session) Step(steps ...Step) (Reply, error) { return s.send(event{Name: "step", Steps: steps}) }

// Stop reports that the model wants to end its turn with these words. If the reply has Context, the turn
// goes on instead. While one of the session's cards is open, Stop may wait for as long as the config's `hold`.
func (s Session) Stop(lastWords string) (Reply, error) {
	return s.send(event{Name: "stop", Text: lastWords})
}

// End ends the session. Its alerts close, and its mail waits for a resume.
func (s Session) End() error {
	_, err := s.send(event{Name: "end"})
	return err
}

// Env is the variable, as NAME=value, to give each command that the model runs. With it, the
// answer to `beckon ask` comes to this session, and beckon refuses what is the owner's to do.
func (s Session) Env() string { return agent.CustomSession + "=" + s.ID }

func (s Session) send(e event) (reply Reply, err error) {
	e.Session, e.PID = s, os.Getpid()
	in, err := e.input()
	if err != nil {
		return reply, err
	}
	paths := config.Locate()
	cfg, configErr := config.Load(paths.Config) // What it could not read has its default.
	engine := agent.NewEngine(paths.State, cfg)
	engine.Command = "beckon" // This program is the caller's.
	var fault error
	err = engine.Handle(in, func(out agent.Output, cause error) error {
		reply, fault = replyTo(out), cause
		return nil
	})
	return reply, errors.Join(configErr, fault, err)
}

func replyTo(out agent.Output) Reply {
	return Reply{Context: out.Context, Halt: out.Halt, Refuse: out.Refuse, Notice: out.Notice}
}
