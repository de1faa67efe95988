// Package agent is the hook engine: what beckon does at each moment of an
// agent's run, whichever client runs it. A client's package only translates.
package agent

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"beckon/cards"
	"beckon/config"
	"beckon/detect"
	"beckon/internal/bell"
	"beckon/internal/gitdir"
	"beckon/internal/lockfile"
)

// Moment is a point in an agent's run.
type Moment int

// The moments.
const (
	// Ignored is an event that beckon has no use for.
	Ignored Moment = iota
	// Started is a session's start or resume.
	Started
	// Compacted is the agent's context having been summarised, perhaps in mid-turn.
	Compacted
	// Prompted is a prompt that a person or a script gave.
	Prompted
	// Notified is a prompt that the client made itself, as when background work ends.
	Notified
	// Woken is the prompt that follows beckon's own wake-up.
	Woken
	// Called is one or more finished tool calls.
	Called
	// Asking is the client opening a dialog.
	Asking
	// Stopping is the agent or a subagent about to end its turn.
	Stopping
	// Aborted is a turn that ended with no Stopping: by Esc, or an API error.
	Aborted
	// Rung is a change of the session's bell.
	Rung
	// Ended is the session's end.
	Ended
	// Calling is a tool call about to run.
	Calling
	// Replied is the end of a Reported dialog, wherever it was answered.
	Replied
)

// Input is one hook event.
type Input struct {
	Moment Moment
	// Agent names the client, and PID is its process, if known.
	Agent string
	PID   int
	// Unattended means that nobody is at a terminal, and the process ends with the turn.
	Unattended bool
	Traits

	Session, Subagent string
	// Turn is the same for all events of one turn.
	Turn string
	Dir  string

	Prompt string
	// Calls and Results describe the same calls.
	Calls   []detect.Event
	Results []Result
	Dialog  *Dialog
	// LastWords are how the turn ended, and Failure names the API error that ended it.
	LastWords, Failure string
	// Background means that work goes on after this turn.
	Background bool
}

// Output is what the client should do.
type Output struct {
	// Context is for the model. At Stopping it makes the turn go on.
	Context string
	// Notice is for the person at the terminal.
	Notice string
	// Halt ends the turn, and Cancel drops the prompt. Each is the reason to show.
	Halt, Cancel string
	// Wake starts a turn in an idle session.
	Wake bool
	// Watch is the file whose changes the client should report as Rung.
	Watch string
	// Decision answers the dialog.
	Decision *Decision
}

// Engine handles hook events.
type Engine struct {
	Store  *cards.Store
	Config config.Config
	// StateDir is where verdicts are recorded.
	StateDir string
	// Command runs beckon from the agent's shell.
	Command string
}

// Handle acts on one event and passes the result to respond, exactly once,
// along with any fault on the way. Only when respond has succeeded does mail
// count as offered, so a hook that is killed first loses none.
func (e *Engine) Handle(in Input, respond Responder) error {
	return e.handlePatiently(in, func() {}, respond)
}

// handle makes one visit. It either responds, or says what to wait for.
func (e *Engine) handle(in Input, mayHold bool, respond Responder) (waiting, error) {
	if in.Moment == Ignored {
		return waiting{}, respond(Output{}, nil)
	}
	v, release, err := e.begin(in)
	if err != nil {
		return waiting{}, respond(Output{}, err)
	}
	defer release()
	v.mayHold = mayHold

	fault := errors.Join(v.act(), v.widenByMail())
	// Saved twice if there is mail: first without the offer, in case the response never gets out.
	fault = errors.Join(fault, v.offErr, v.save(), v.publish())
	if len(v.dialog) > 0 || v.hold && fault == nil {
		return v.waiting, nil
	}
	if err := respond(v.out, fault); err != nil || len(v.offering) == 0 {
		return waiting{}, err
	}
	v.state.Offered = append(v.state.Offered, v.offering...)
	return waiting{}, v.save()
}

// A visit is one hook's work on one session, under that session's lock.
type visit struct {
	*Engine
	in    Input
	now   time.Time
	state state
	out   Output

	// off means that beckon only keeps track here, so that it can take up again at `beckon on`.
	off    bool
	offErr error
	// Its bell is as it was before any look in the store, so a ring during the look is not missed.
	waiting
	// The latest look found these.
	session cards.Session
	mailbox []cards.Letter
	open    []cards.Card

	offering []string
	mayHold  bool
	// finished drops the state, for a subagent or session that is over.
	finished bool
}

func (e *Engine) begin(in Input) (v *visit, release func(), err error) {
	if err := cards.CheckSessionID(in.Session); err != nil {
		return nil, nil, err
	}
	if in.Subagent != "" && cards.CheckSessionID(in.Subagent) != nil {
		return nil, nil, errors.New("the subagent's id is not letters, digits, - and _")
	}
	release, err = lockfile.Acquire(filepath.Join(e.Store.SessionDir(in.Session), "lock"), 2*time.Second)
	if err != nil {
		return nil, nil, fmt.Errorf("lock the session: %w", err)
	}
	v = &visit{Engine: e, in: in, now: time.Now()}
	v.bell = bell.Read(e.Store.SessionBell(in.Session))
	pauses, err := e.Store.Pauses()
	v.off, v.offErr = pauses.Covers(in.Dir), err
	if err := v.load(); err != nil {
		release()
		return nil, nil, err
	}
	return v, release, nil
}

func (v *visit) act() error {
	v.countDelegates()
	switch v.in.Moment {
	case Started, Compacted:
		return v.start()
	case Prompted, Notified, Woken:
		return v.prompt()
	case Called:
		return v.called()
	case Asking:
		return v.asking()
	case Stopping:
		return v.stopping()
	case Aborted:
		return v.aborted()
	case Rung:
		return v.rung()
	case Ended:
		return v.ended()
	case Calling:
		return v.calling()
	case Replied:
		return v.replied()
	default:
		return nil
	}
}

// Here returns the origin of a card raised in dir.
func Here(dir string) cards.Origin {
	origin := cards.Origin{Dir: dir}
	origin.Host, _ = os.Hostname()
	origin.Repo, origin.Branch = gitdir.Describe(dir)
	return origin
}

func (v *visit) origin() cards.Origin {
	origin := Here(v.in.Dir)
	origin.Agent, origin.Session = v.in.Agent, v.in.Session
	return origin
}
