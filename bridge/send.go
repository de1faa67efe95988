package bridge

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"github.com/cenkalti/backoff/v5"

	"beckon/cards"
	"beckon/config"
	"beckon/internal/sys/contain"
)

// sender brings one chat up to date with its outbox. Each chat has its own, so
// that one platform's trouble delays no other.
type sender struct {
	router *Router
	store  *cards.Store
	notify config.Notify
	log    *slog.Logger
	chat   Chat
	info   Info
	host   string
	runner *chatRunner
	// uploads marks the chat's second sender, which takes only the files, so that a large one holds up no card.
	uploads bool

	// After a failure of the chat as a whole, nothing is sent until pausedUntil.
	pausedUntil time.Time
	pauses      *backoff.ExponentialBackOff
	// A job that failed is passed over for a while, so that it cannot hold up the rest.
	setAside map[string]time.Time
	// shelved has the jobs that failed in every form, and faulted the tasks whose faults this sender has recorded.
	shelved map[string]shelving
	faulted map[string]bool
	problem string
	burst   burst
	// noTopicsUntil is when to ask again whether the bot has topics.
	noTopicsUntil time.Time
}

func newSender(cr *chatRunner) *sender {
	r := cr.router
	return &sender{
		router: r, store: r.Store, notify: r.Notify, log: r.Log, chat: cr.chat, info: cr.info, host: r.Machine,
		runner: cr, pauses: Backoff(),
		setAside: map[string]time.Time{}, shelved: map[string]shelving{}, faulted: map[string]bool{},
	}
}

func (s *sender) drain(ctx context.Context) (time.Time, error) {
	// Planning again lets an urgent card pass a backlog. A plan reads all of the backlog, so it gets only a share
	// of the time.
	const jobsPerPlan, workPerPlanning = 10, 10
	plan := s.plan
	if s.uploads {
		plan = s.planUploads
	}
	for {
		began := s.router.now()
		if s.resumesAt().After(began) {
			return s.resumesAt(), nil
		}
		jobs, next, err := plan(began)
		if err != nil || len(jobs) == 0 {
			return next, err
		}
		stale := s.router.now().Add(min(workPerPlanning*s.router.now().Sub(began), time.Second))
		for i, j := range jobs {
			if i >= jobsPerPlan && s.router.now().After(stale) || s.resumesAt().After(s.router.now()) {
				break
			}
			err := contain.Run(func() error { return j.run(ctx) })
			if isHopeless(err) {
				s.shelve(j, err)
				continue
			}
			if err != nil {
				s.recordProblem(err.Error())
				return s.failed(j.id, err), err
			}
			delete(s.setAside, j.id)
			s.unshelve(j.id)
			s.pauses.Reset()
			s.recordProblem("")
		}
	}
}

func (s *sender) resumesAt() time.Time { return latest(s.pausedUntil, *s.runner.limitedUntil.Load()) }

// failed notes a failure and returns when to go on.
func (s *sender) failed(id string, err error) time.Time {
	now := s.router.now()
	var limit *RateLimitError
	switch {
	case errors.As(err, &limit):
		s.pausedUntil = now.Add(limit.RetryAfter)
		s.runner.limitedUntil.Store(new(s.pausedUntil))
	default:
		s.pausedUntil = now.Add(s.pauses.NextBackOff())
		s.setAside[id] = s.pausedUntil
	}
	return s.pausedUntil
}

func (s *sender) recordProblem(problem string) {
	if problem == s.problem {
		return
	}
	err := updateStore(s.store, func(tx Tx) error {
		tx.EditLink(s.info.Address, func(link *Link) { link.SendProblem = problem })
		return nil
	})
	if err == nil { // Else the next job tries again. A fault in the store is logged by the plan.
		s.problem = problem
	}
}
