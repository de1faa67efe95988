package bench

import (
	"context"
	"fmt"
	"slices"

	"beckon/detect/scope"
	"beckon/internal/sys/git"
)

// Result gives rates in per cent. A rate is 0 where there was nothing to count.
type Result struct {
	Clean   int `json:"clean_turns"`
	Tangled int `json:"tangled_turns"`
	// Precision, Recall and F1 are over the files of tangled turns.
	Precision float64 `json:"precision"`
	Recall    float64 `json:"recall"`
	F1        float64 `json:"f1"`
	Alarms    float64 `json:"clean_turns_with_an_alarm"`
	Silent    float64 `json:"tangled_turns_passed_in_silence"`
	Hedged    float64 `json:"clean_files_hedged"`
}

type counts struct{ clean, tangled, planted, flagged, hits, alarms, silent, cleanFiles, hedged int }

// Scope judges the cases of at most so many commits.
func Scope(ctx context.Context, repo git.Repo, commits int, progress func(done, total int)) (Result, error) {
	var n counts
	err := Cases(ctx, repo, commits, func(c Case, done, total int) {
		n.add(c, scope.Judge(c.Turn))
		progress(done, total)
	})
	share := func(part, whole int) float64 { return float64(1000*part/max(whole, 1)) / 10 }
	return Result{
		Clean: n.clean, Tangled: n.tangled,
		Precision: share(n.hits, n.flagged), Recall: share(n.hits, n.planted), F1: share(2*n.hits, n.flagged+n.planted),
		Alarms: share(n.alarms, n.clean), Silent: share(n.silent, n.tangled), Hedged: share(n.hedged, n.cleanFiles),
	}, err
}

func (n *counts) add(c Case, files []scope.File) {
	count := func(is func(scope.File) bool) int {
		return len(slices.DeleteFunc(slices.Clone(files), func(f scope.File) bool { return !is(f) }))
	}
	hedged := count(func(f scope.File) bool { return f.Verdict == scope.Unverified })
	if len(c.Planted) == 0 {
		n.clean, n.cleanFiles, n.hedged = n.clean+1, n.cleanFiles+len(files), n.hedged+hedged
		n.alarms += min(count(func(f scope.File) bool {
			return f.Verdict == scope.Drift && f.Severity != scope.Cosmetic
		}), 1)
		return
	}
	flagged := count(func(f scope.File) bool { return f.Verdict == scope.Drift })
	n.tangled, n.planted, n.flagged = n.tangled+1, n.planted+len(c.Planted), n.flagged+flagged
	n.hits += count(func(f scope.File) bool { return f.Verdict == scope.Drift && slices.Contains(c.Planted, f.Path) })
	if flagged+hedged == 0 {
		n.silent++
	}
}

func (r Result) String() string {
	s := fmt.Sprintf("Clean turns: %d\n  with an alarm      %5.1f%%\n  files hedged       %5.1f%%\n",
		r.Clean, r.Alarms, r.Hedged)
	if r.Tangled == 0 {
		return s + "Tangled turns: none could be made, as no two nearby commits are unrelated.\n"
	}
	return s + fmt.Sprintf("Tangled turns: %d\n  precision          %5.1f%%\n  recall             %5.1f%%\n"+
		"  F1                 %5.1f\n  passed in silence  %5.1f%%\n",
		r.Tangled, r.Precision, r.Recall, r.F1, r.Silent) +
		"A commit message is written after the work, so expect somewhat worse from real prompts.\n"
}
