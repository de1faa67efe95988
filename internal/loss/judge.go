package loss

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"beckon/detect/guard"
	"beckon/internal/sys/git"
)

// Judge rules on the acts of a call that is about to run. With an error, the verdict is to pass.
//
// Git may take seconds, in which the session's other hooks must not wait. So it judges twice: once to ask git,
// and then under the lock with those answers, since a parallel call may have been stopped in between.
func (s Session) Judge(ctx context.Context, acts []guard.Act, lock func() (func(), error)) (guard.Verdict, error) {
	ctx, cancel := context.WithTimeout(ctx, judgeTimeout)
	defer cancel()
	draft, _, err := s.load()
	if err != nil {
		return guard.Verdict{}, err
	}
	look := s.lookup(ctx, &draft)
	for _, act := range acts {
		if act.Effect == guard.Discard {
			look.discards = append(look.discards, act.Files())
		}
	}
	world := look.world()
	draft.Guard.Judge(world, acts)

	release, err := lock()
	if err != nil {
		return guard.Verdict{}, err
	}
	defer release()
	var v guard.Verdict
	err = s.update(func(l *ledger) {
		v = l.Guard.Judge(world, acts)
		current := s.lookup(ctx, l)
		for root := range draft.Trees {
			current.tree(git.Repo{Root: root})
		}
		for _, m := range look.marked {
			current.mark(m.repo, m.entry, m.changed)
		}
	})
	if v.Ruling == guard.Pass {
		return v, errors.Join(err, look.fault)
	}
	if err != nil { // Its second try could never reach the owner.
		return guard.Verdict{}, err
	}
	v.Reason = s.mask(v.Reason)
	for i, line := range v.Lost {
		v.Lost[i] = s.mask(line)
	}
	return v, nil
}

// world works out each answer once.
func (l *lookup) world() guard.World {
	type stashes struct {
		dir   string
		index int
	}
	unrestored := remembered(func(of stashes) []guard.Stash { return l.unrestored(of.dir, of.index) })
	files := remembered(l.files)
	return guard.World{
		Files:       func(sel guard.Selection) []guard.File { return slices.Clone(files(sel)) },
		Unrestored:  func(dir string, index int) []guard.Stash { return unrestored(stashes{dir, index}) },
		Overwritten: remembered(l.overwritten),
	}
}

func remembered[Question, Answer any](ask func(Question) Answer) func(Question) Answer {
	known := map[string]Answer{}
	return func(q Question) Answer {
		key := fmt.Sprintf("%#v", q)
		if _, isKnown := known[key]; !isKnown {
			known[key] = ask(q)
		}
		return known[key]
	}
}
