// Package errand carries out what the owner has asked of this machine, outside any transaction. Each errand ends in
// one notice, which is raised in the transaction that takes the errand off the queue.
package errand

import (
	"context"
	"errors"
	"fmt"
	"path"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"golang.org/x/sync/errgroup"

	"beckon/bridge/agent/adapter"
	"beckon/cards"
	"beckon/config"
	"beckon/internal/share"
	"beckon/internal/sys/lex"
	"beckon/internal/sys/text"
)

// A kind is how one sort of errand is carried out.
type kind struct {
	// run returns the content of the notice, if there is to be one. Its error is shown to the owner as the refusal.
	run func(context.Context, job) (cards.Card, error)
	// harmless means that it changes nothing, so that it can be begun again after a crash.
	harmless bool
}

// kindOf is the table of kinds. One that is not in it is refused.
func kindOf(name cards.ErrandKind) kind {
	return map[cards.ErrandKind]kind{
		cards.ErrandDiff: {run: showDiff, harmless: true},
		cards.ErrandFile: {run: showFile, harmless: true},

		cards.ErrandNew:      {run: startNew},
		cards.ErrandRevive:   {run: revive},
		cards.ErrandCommand:  {run: giveCommand},
		cards.ErrandContinue: {run: continueAtReset, harmless: true},
	}[name]
}

// A job is an errand with what it needs.
type job struct {
	Runner
	errand cards.Errand
	// session is zero for an errand that has none.
	session cards.Session
}

const (
	// timeLimit bounds one errand, since the others wait behind it. A client's first start takes the longest.
	timeLimit = 2 * time.Minute
	// mostAttempts keeps an errand that kills the process from doing so for ever.
	mostAttempts = 3
)

// Runner carries out one machine's errands. Only the process that holds the store's claim may have one.
type Runner struct {
	Store  *cards.Store
	Paths  config.Paths
	Config config.Config
}

// A lane is the kinds of errand that wait for each other.
type lane func(cards.ErrandKind) bool

// Serve carries out errands as they come, until ctx ends or the store fails.
// The harmless ones have a lane of their own, so that a diff does not wait for a client to start.
func (r Runner) Serve(ctx context.Context) error {
	group, ctx := errgroup.WithContext(ctx)
	var bells []chan struct{}
	for _, harmless := range []bool{true, false} {
		rung := make(chan struct{}, 1)
		bells = append(bells, rung)
		isMine := func(name cards.ErrandKind) bool { return kindOf(name).harmless == harmless }
		group.Go(func() error { return r.serveLane(ctx, isMine, rung) })
	}
	group.Go(func() error {
		_ = r.Store.Watch(ctx, func() { // The router reports a bell that cannot be watched.
			for _, rung := range bells {
				select {
				case rung <- struct{}{}:
				default:
				}
			}
		})
		return nil
	})
	return group.Wait()
}

func (r Runner) serveLane(ctx context.Context, isMine lane, rung <-chan struct{}) error {
	const sweepEvery = 30 * time.Second // This bounds the harm of a missed bell.
	for ctx.Err() == nil {
		if err := r.drainLane(ctx, isMine); err != nil {
			return err
		}
		select {
		case <-ctx.Done():
		case <-rung:
		case <-time.After(time.Until(time.Now().Truncate(sweepEvery).Add(sweepEvery))): // With the router's.
		}
	}
	return nil
}

// Drain carries out all that are waiting.
func (r Runner) Drain(ctx context.Context) error {
	return r.drainLane(ctx, func(cards.ErrandKind) bool { return true })
}

func (r Runner) drainLane(ctx context.Context, isMine lane) error {
	for ctx.Err() == nil {
		j, found := job{Runner: r}, false
		err := r.Store.Update(func(tx *cards.Tx) error {
			tx.ContinueDue()
			j.errand, found = tx.NextErrandWhere(isMine)
			if found {
				j.session, _ = tx.Session(j.errand.Session)
				tx.BeginErrand(j.errand.Number)
			}
			return nil
		})
		if err != nil || !found {
			return err
		}
		notice, refusal := j.carryOut(ctx, kindOf(j.errand.Kind))
		if refusal != nil && ctx.Err() != nil {
			return nil // It was cut short, and the next start settles it.
		}
		if err := r.Store.Update(func(tx *cards.Tx) error { return j.finish(tx, notice, refusal) }); err != nil {
			return err
		}
	}
	return nil
}

func (j job) carryOut(ctx context.Context, k kind) (notice cards.Card, refusal error) {
	switch {
	case k.run == nil:
		return notice, fmt.Errorf("this machine's beckon cannot do “%s”", j.errand.Kind)
	case j.errand.Attempts > 0 && !k.harmless:
		return notice, errInterrupted
	case j.errand.GoesStale() && j.Store.Now().Sub(j.errand.Asked) > cards.ErrandPatience:
		return notice, errors.New("this machine could not get to it in time. Send it again if you still want it")
	case j.errand.Attempts >= mostAttempts:
		return notice, errors.New("beckon stopped each time that it tried")
	}
	defer func() {
		if cause := recover(); cause != nil {
			refusal = fmt.Errorf("beckon failed at it: %v", cause)
		}
	}()
	ctx, cancel := context.WithTimeout(ctx, timeLimit)
	defer cancel()
	return k.run(ctx, j)
}

var errInterrupted = errors.New("beckon stopped in the middle, so it may or may not have happened. " +
	"It is not tried again; “status” shows how things stand")

func (j job) finish(tx *cards.Tx, notice cards.Card, refusal error) error {
	e := j.errand
	if refusal == nil && notice.Title == "" {
		tx.DropErrand(e.Number)
		return nil
	}
	if refusal == nil {
		refusal = tx.FinishErrand(e, notice)
	}
	if refusal == nil {
		return nil
	}
	title := nameOf(e) + " was not carried out"
	if _, isUnsure := errors.AsType[adapter.Unsure](refusal); isUnsure {
		title = nameOf(e) + " may have been carried out, or a part of it"
	}
	if errors.Is(refusal, errInterrupted) {
		title = nameOf(e) + " was interrupted"
	}
	facts := []string{sentence(refusal)}
	if errors.Is(refusal, share.ErrNotFound) {
		facts = append(facts, "If that was meant for the agent, send it after “tell”.")
	}
	return tx.FinishErrand(e, cards.Card{Title: title, Facts: facts})
}

// nameOf names an errand as the owner asked for it.
func nameOf(e cards.Errand) string {
	name := string(e.Kind)
	switch e.Kind {
	case cards.ErrandCommand:
		name, _, _ = strings.Cut(e.Args, " ")
	case cards.ErrandNew:
		name += " " + path.Base(e.Folder.Path)
	case cards.ErrandRevive:
		name = "resume"
	}
	return "“" + text.Clip(name, 40) + "”"
}

func sentence(err error) string {
	const most = 2000
	words := text.Clip(err.Error(), most)
	if lex.Starts(words, "beckon", "macOS") {
		return words + "."
	}
	first, size := utf8.DecodeRuneInString(words)
	return string(unicode.ToUpper(first)) + words[size:] + "."
}
