// Package bench measures the scope detector on a repository's own history.
//
// A commit stands for a turn: its message is the request, and its files are in
// scope. Each is used once as it is, and once with files planted from an
// unrelated commit. The turns are put together in memory, so the work tree is not touched.
package bench

import (
	"context"
	"errors"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"

	"beckon/detect/scope"
	"beckon/internal/sys/git"
	"beckon/internal/turn"
)

const (
	recent   = 3000
	maxFiles = 10
	// nearby keeps the planted files to the same period of the project.
	nearby = 40
)

// A Case is one made-up turn, and the paths in it that were not asked for.
type Case struct {
	scope.Turn
	Planted []string
}

// plan is a case before its files are read.
type plan struct {
	host    git.Commit
	planted []git.Delta
}

// Cases calls each for the cases of at most so many commits, oldest first, with how far it has got.
func Cases(ctx context.Context, repo git.Repo, commits int, each func(c Case, done, total int)) error {
	const indexes = 8 // An index knows only what came before its cases, so a few are spread over the history.
	log, err := repo.Log(ctx, "HEAD", recent, true)
	plans := pick(log, commits)
	if len(plans) == 0 {
		return errors.Join(errors.New(
			"no commit here will do as a request: that takes 1 to 10 files and a subject of four words or more"), err)
	}
	var index scope.Index
	for i, p := range plans {
		if i%max(len(plans)/indexes, 1) == 0 {
			if index, err = turn.BuildIndex(ctx, repo, p.host.Parent); err != nil {
				return err
			}
		}
		c := Case{Turn: scope.Turn{Request: scope.Follow(nil, "", withoutTrailers(p.host.Message)), Index: index}}
		if c.Changes, err = turn.Committed(ctx, repo, slices.Concat(p.host.Deltas, p.planted)); err != nil {
			return err
		}
		for _, d := range p.planted {
			c.Planted = append(c.Planted, d.Path)
		}
		each(c, i+1, len(plans))
	}
	return nil
}

func withoutTrailers(message string) string {
	return strings.Join(slices.DeleteFunc(strings.Split(message, "\n"), func(line string) bool {
		key, _, _ := strings.Cut(strings.ToLower(line), ": ")
		return strings.HasSuffix(key, "-by") || key == "change-id"
	}), "\n")
}

// pick has a fixed seed, so that two runs can be compared.
func pick(log []git.Commit, commits int) (plans []plan) {
	random := rand.New(rand.NewPCG(1, 1))
	routine := regexp.MustCompile(
		`(?i)\[bot\]|\bbot\b|\b(bump\w*|revert\w*|release|wip|fixup|deps|upgrade\w*|review)\b|\bv?\d+\.\d+\.\d+`)
	log = slices.DeleteFunc(slices.Clone(log), func(c git.Commit) bool { return !usable(c, routine) })
	solo := !slices.ContainsFunc(log, func(c git.Commit) bool { return c.Author != log[0].Author })
	hosts := random.Perm(len(log))[:min(len(log), max(commits, 0))]
	slices.Sort(hosts)
	for _, i := range slices.Backward(hosts) {
		plans = append(plans, plan{host: log[i]})
		donors := slices.DeleteFunc(slices.Clone(log[max(0, i-nearby):i]), func(d git.Commit) bool {
			return d.Author == log[i].Author && !solo || sharesFile(d, log[i])
		})
		if len(donors) > 0 {
			deltas := slices.Clone(donors[random.IntN(len(donors))].Deltas)
			random.Shuffle(len(deltas), func(a, b int) { deltas[a], deltas[b] = deltas[b], deltas[a] })
			plans = append(plans, plan{log[i], deltas[:min(len(deltas), 1+random.IntN(3))]})
		}
	}
	return plans
}

// usable leaves out the commits that no person would have asked for in those words.
func usable(c git.Commit, routine *regexp.Regexp) bool {
	subject, _, _ := strings.Cut(c.Message, "\n")
	isOfTaskSize := c.Parent != "" && len(c.Deltas) > 0 && len(c.Deltas) <= maxFiles
	readsAsRequest := len(strings.Fields(subject)) >= 4 && !routine.MatchString(c.Author+" "+subject)
	return isOfTaskSize && readsAsRequest && !slices.ContainsFunc(c.Deltas, func(d git.Delta) bool { return d.Nested })
}

func sharesFile(a, b git.Commit) bool {
	return slices.ContainsFunc(a.Deltas, func(d git.Delta) bool {
		return slices.ContainsFunc(b.Deltas, func(other git.Delta) bool { return other.Path == d.Path })
	})
}
