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
	"beckon/internal/memory/learn"
	"beckon/internal/sys/bell"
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
	return &Engine{Store: cards.Open(stateDir, cfg.Secrets()...), Config: cfg, StateDir: stateDir, Command: OwnCommand()}
}

// Handle acts on one event and passes the result to respond, exactly once,
// along with any fault on the way. Only when respond has succeeded does mail
// count as offered, so a hook that is killed first loses none.
func (e *Engine) Handle(in Input, respond Responder) error {
	return e.handlePatiently(in, func() {}, respond)
}

// handle makes one visit, after the last one's wait if there was one. It either responds, or says what to wait for.
func (e *Engine) handle(in Input, last waiting, mayHold bool, respond Responder) (waiting, error) {
	if in.Moment == Ignored {
		return waiting{}, respond(Output{}, nil)
	}
	v, release, err := e.begin(in)
	if err != nil {
		return waiting{}, respond(Output{Notice: last.notice}, err)
	}
	defer release()
	v.held, v.mayHold, v.out.Notice = last.hold, mayHold, last.notice

	v.hideQuotedPasswords()
	wasIdle := !v.state.Working
	fault := errors.Join(v.act(), v.widenByMail(), v.tendCopies(wasIdle))
	v.warnOfMemory()
	// Saved twice if there is mail: first without the offer, in case the response never gets out.
	fault = errors.Join(fault, v.offErr, v.save(), v.publish())
	if len(v.dialog) > 0 || v.hold && fault == nil {
		v.notice = v.out.Notice
		return v.waiting, nil
	}
	if err := respond(v.out, fault); err != nil {
		return waiting{}, err
	}
	if len(v.offering) > 0 {
		v.state.Offered = append(v.state.Offered, v.offering...)
		err = v.save()
	}
	if fault == nil && (in.Moment == Started || in.Moment == Ended) {
		err = errors.Join(err, turn.Tidy(e.StateDir, e.Store)) // After the response, which it must not put at risk.
	}
	return waiting{}, err
}

// A visit is one hook's work on one session, under that session's lock.
type visit struct {
	*Engine
	in    Input
	now   time.Time
	state state
	out   Output
	repo  *learn.Repository
	// changed has the files that the turn changed, once a check has found them all.
	changed []string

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
	// held means that an earlier visit has judged this stop, and has waited since.
	held, mayHold bool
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
	v = &visit{Engine: e, in: in, now: time.Now(), repo: learn.In(e.StateDir, e.Config, in.Dir)}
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
