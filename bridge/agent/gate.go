package agent

import (
	"context"
	"errors"
	"fmt"
	"time"

	"beckon/bridge/agent/internal/markup"
	"beckon/detect"
	"beckon/detect/guard"
	"beckon/internal/history"
	"beckon/internal/loss"
	"beckon/internal/rules"
)

// Command is a shell call that is about to run.
type Command struct {
	Text string
	// Dir is where it starts. FindDir, if set, may know better, at a price.
	Dir     string
	FindDir func() string
	// Background means that the agent will not wait for it.
	Background bool
	// Route is how the owner can be asked about it, and Dialog describes it for their card.
	Route  Route
	Dialog func() *Dialog
}

// Route is how a client lets the guard ask the owner about a command.
type Route int

// The routes.
const (
	// NoRoute is a hook that the client would soon give up on, and then run the command. It can only refuse.
	NoRoute Route = iota
	// InHook is a hook that waits for the card's answer, for as long as `hold`.
	InHook
	// ByDialog is a client that opens its own dialog on request. The card mirrors that, as any other.
	ByDialog
)

// MayWaitVariable is set in the command of a hook that is installed with time enough for InHook.
// A running client keeps the hooks that it started with, so its settings would not tell.
const MayWaitVariable = "BECKON_MAY_WAIT"

// A gate stands before one shell command. It never allows one: it refuses, asks, or leaves it to the client.
// For an ordinary command it takes no lock, and reads neither the store nor the agent's state.
type gate struct {
	*hookRun
	// keepAlive holds off the hook's watchdog, which would let the command run.
	keepAlive func()
}

// An objection is why a command should not simply run.
type objection struct {
	// topic and evidence are for the journal, and refusal is for the agent.
	topic, evidence, refusal string
	// question is set if the owner may overrule it.
	question *question
}

func (e *Engine) beforeCommand(in Input, keepAlive func(), respond Responder) error {
	if err := checkIDs(in); err != nil {
		return respond(Output{}, err)
	}
	g := gate{&hookRun{Engine: e, in: in, now: time.Now(), files: e.filesOf(in.Session)}, keepAlive}
	if in.HaltsByRefusal {
		_, _ = e.handleOnce(in, wait{}, false, func(out Output, fault error) error { // Its faults all come here.
			g.out, g.fault = out, fault
			return nil
		})
	}
	pauses, err := e.Store.Pauses()
	g.fail(err)
	if pauses.CoversPath(in.Dir) || g.out.Halt != "" {
		return respond(g.out, g.fault)
	}
	if found := g.judge(); found != nil {
		g.act(*found)
	}
	if g.out.Refuse == "" {
		g.noteCommand()
	}
	return respond(g.out, g.fault)
}

// judge returns nil for a command that may run, and after a fault of its own.
func (g gate) judge() *objection {
	command := g.in.Command
	acts, keeper := g.readIn(command.Dir)
	if len(acts) == 0 && !keeper.Minds(command.Text) {
		return nil
	}
	if command.FindDir != nil {
		command.Dir = command.FindDir()
		acts, keeper = g.readIn(command.Dir)
	}
	g.keepAlive() // Git has a time limit of its own.
	g.forgetQuestion()

	// The rules come first, so that the owner's Allow is never followed by a refusal.
	breach, err := keeper.Before(command.Text, g.lock)
	g.fail(err)
	if breach != nil && breach.Reason != "" {
		return &objection{topic: rules.Topic, evidence: breach.Evidence, refusal: g.mask(breach.Reason)}
	}
	if breach != nil {
		g.noteForReport(breach.Evidence)
	}
	if len(acts) == 0 {
		return nil
	}
	return g.judgeActs(acts)
}

// lock is taken only to note what was found, and never while git runs.
func (g gate) lock() (release func(), err error) { return g.lockSession(g.in) }

// readIn returns what the command would do from a folder, and the keeper of any rules in force there.
func (g gate) readIn(dir string) ([]guard.Act, *rules.Keeper) {
	return guard.Read(g.in.Command.Text, dir), rules.For(g.StateDir, g.in.Session, dir)
}

func (g gate) judgeActs(acts []guard.Act) *objection {
	verdict, err := loss.ForSession(g.StateDir, g.Config, g.in.Session).Judge(context.Background(), acts, g.lock)
	g.fail(err)
	if verdict.Ruling == guard.Pass {
		return nil
	}
	found := &objection{topic: guard.Topic, evidence: verdict.Reason, refusal: g.mask(verdict.Refusal())}
	if verdict.Ruling == guard.Ask {
		found.question = g.questionOf(verdict)
	}
	return found
}

// act turns an objection into the response. From here on, a fault no longer lets the command run.
func (g gate) act(found objection) {
	if !g.speaks() {
		g.fail(g.record(found))
		return
	}
	const slack = 2 * time.Second // With the time for judging, this is within the shortest timeout of any hook.
	limit := slack
	if found.question != nil && g.in.Command.Route == InHook {
		limit += g.Config.Hold + waitingTimeout
	}
	out, err := g.finishWithin(limit, func() (Output, error) {
		unrecorded := g.record(found)
		if found.question == nil {
			return Output{Refuse: found.refusal}, unrecorded
		}
		out, err := g.askOwner(found)
		return out, errors.Join(unrecorded, err)
	})
	if out == nil {
		out = &Output{Refuse: found.refusal}
	}
	g.fail(err)
	g.tell(out.Notice)
	g.out.Ask = out.Ask
	if out.Refuse != "" {
		g.out.Refuse = markup.Escape("[beckon] " + out.Refuse)
	}
	if out.Refuse != "" && found.topic == guard.Topic {
		g.noteForReport("beckon stopped a command. " + found.evidence)
	}
}

// finishWithin returns nil if work panics, or is still at it when the time is up.
func (g gate) finishWithin(limit time.Duration, work func() (Output, error)) (*Output, error) {
	type result struct {
		out *Output
		err error
	}
	done := make(chan result, 1)
	go func() {
		defer func() {
			if cause := recover(); cause != nil {
				done <- result{err: fmt.Errorf("internal error: %v", cause)}
			}
		}()
		out, err := work()
		done <- result{&out, err}
	}()
	late := time.After(limit)
	for {
		g.keepAlive()
		select {
		case r := <-done:
			return r.out, r.err
		case <-late:
			return nil, errors.New("the guard took too long over a command that it had stopped, so that did not run")
		case <-time.After(time.Second):
		}
	}
}

// The guard's actions, as the journal has them.
const (
	refused detect.Action = "refusal"
	carded  detect.Action = "card"
)

func (g gate) record(found objection) error {
	entry := history.Entry{Detector: found.topic, Action: refused, Evidence: found.evidence}
	if found.question != nil {
		entry.Action = carded
	}
	run := &hookRun{Engine: g.Engine, in: g.in, now: g.now, files: g.files} // This may outlast the response.
	journal := turnJournal{hookRun: run, tally: new(tally)}
	if s, err := loadState(g.files.Agent(g.in.Subagent), g.in); err == nil { // It only says which turn this is.
		journal.tally = &s.Tally
	}
	journal.record(entry)
	return run.fault
}
