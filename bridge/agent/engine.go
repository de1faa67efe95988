// Package agent is the hook engine: what beckon does at each moment of an
// agent's run, whichever client runs it. A client's package only translates.
//
// A handler (handler.go) takes one event. It moves the agent's state machine (internal/phase) and calls on
// parts, such as mail and episodes. Each part can reach only its own share of the agent's state.
// A shell command that is about to run goes to the gate (gate.go) instead.
package agent

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"
	"time"

	"beckon/cards"
	"beckon/config"
	"beckon/internal/state"
	"beckon/internal/sys/gitdir"
	"beckon/internal/sys/lockfile"
	"beckon/internal/turn"
)

// Engine handles hook events.
type Engine struct {
	Store  *cards.Store
	Config config.Config
	// StateDir holds the store, and the turns, memory and journals beside it.
	StateDir string
	// Command runs beckon from the agent's shell.
	Command string
}

// NewEngine returns the engine for the state in stateDir, as run by this program.
func NewEngine(stateDir string, cfg config.Config) *Engine {
	store := cards.Open(stateDir, cfg.Secrets()...)
	return &Engine{Store: store, Config: cfg, StateDir: stateDir, Command: OwnCommand()}
}

// Responder passes an event's result to the client, along with any fault on the way.
type Responder func(Output, error) error

// Handle acts on one event and passes the result to respond, exactly once,
// along with any fault on the way. Only when respond has succeeded does mail
// count as offered, so a hook that is killed first loses none.
func (e *Engine) Handle(in Input, respond Responder) error {
	return e.handle(in, func() {}, respond)
}

// handle may wait: at a stop that no answer could wake, or beside a dialog. It calls beforeWait each time.
func (e *Engine) handle(in Input, beforeWait func(), respond Responder) error {
	if in.Moment == Ignored {
		return respond(Output{}, nil)
	}
	if in.Command != nil {
		return e.beforeCommand(in, beforeWait, respond)
	}
	ctx := context.Background()
	if in.Moment == Asking { // A signal is the client's only word of a No at the desk.
		var stop context.CancelFunc
		ctx, stop = signal.NotifyContext(ctx, syscall.SIGTERM, os.Interrupt)
		defer stop()
		e = e.patientIfLaunched(in)
	}
	w := waiter{Engine: e, in: in, beforeWait: beforeWait, holdEnds: time.Now().Add(e.Config.Hold)}
	defer w.close()
	var last wait
	for {
		next, err := e.handleOnce(in, last, time.Now().Before(w.holdEnds), respond)
		if len(next.dialog) > 0 {
			return w.awaitDialog(ctx, next, respond)
		}
		if !next.hold {
			return err
		}
		w.awaitBell(ctx, next.bell)
		last = next
	}
}

// handleOnce works under the session's lock. It either responds, or says what to wait for.
func (e *Engine) handleOnce(in Input, last wait, mayHold bool, respond Responder) (wait, error) {
	release, err := e.lockSession(in)
	if err != nil {
		return wait{}, respond(Output{Notice: last.notice}, err)
	}
	defer release()
	h, err := newHandler(e, in)
	if err != nil {
		return wait{}, respond(Output{Notice: last.notice}, err)
	}
	h.out.Notice = last.notice
	h.wasHeld, h.mayHold = last.hold, mayHold

	h.handle()
	if len(h.wait.dialog) > 0 || h.wait.hold && h.fault == nil {
		h.wait.notice = h.out.Notice
		return h.wait, nil
	}
	if err := respond(h.out, h.fault); err != nil {
		return wait{}, err
	}
	if h.mail.confirmOffer() { // It was saved without the offer, in case the response never got out.
		err = h.save()
	}
	if h.fault == nil && (in.Moment == Started || in.Moment == Ended) {
		err = errors.Join(err, turn.Tidy(e.StateDir, e.Store)) // After the response, which it must not put at risk.
	}
	return wait{}, err
}

// checkIDs refuses those that could not safely be in a file's name.
func checkIDs(in Input) error {
	if in.Subagent != "" && cards.CheckSessionID(in.Subagent) != nil {
		return errors.New("the subagent's id is not letters, digits, - and _")
	}
	return cards.CheckSessionID(in.Session)
}

func (e *Engine) lockSession(in Input) (release func(), err error) {
	const timeout = 2 * time.Second
	if err := checkIDs(in); err != nil {
		return nil, err
	}
	release, err = lockfile.Acquire(e.filesOf(in.Session).Lock(), timeout)
	if err != nil {
		return nil, fmt.Errorf("lock the session: %w", err)
	}
	return release, nil
}

func (e *Engine) filesOf(session string) state.Session { return state.Dir(e.StateDir).Session(session) }

// Here returns the origin of a card raised in dir.
func Here(dir string) cards.Origin {
	if dir != "" {
		dir = gitdir.Resolve(dir) // So that the service need not.
	}
	origin := cards.Origin{Dir: dir}
	origin.Host, _ = os.Hostname()
	origin.Repo, origin.Branch = gitdir.Describe(dir)
	if root := gitdir.Root(dir); root != "" {
		origin.Depth = strings.Count(strings.TrimPrefix(dir, root), string(os.PathSeparator))
	}
	return origin
}
