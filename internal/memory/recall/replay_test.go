package recall

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"beckon/internal/memory"
	"beckon/internal/sys/git"
	"beckon/internal/test/testkit"
)

func replayed(t *testing.T, store *memory.Store, dir string, wantCommits int) {
	t.Helper()
	r, err := ReplayGit(t.Context(), store, git.Repo{Root: dir}, func(int, int) {})
	if err != nil || r.Commits != wantCommits {
		t.Fatalf("added %d commits, want %d: %v", r.Commits, wantCommits, err)
	}
}

func first(t *testing.T, store *memory.Store, words string) memory.Record {
	t.Helper()
	hits, err := store.Search(memory.Query{Text: words})
	testkit.Check(t, err)
	if len(hits) == 0 {
		return memory.Record{}
	}
	return hits[0].Record
}

func newStore(t testing.TB) *memory.Store { return memory.For(t.TempDir(), t.TempDir()) }

func TestReplayFollowsBranches(t *testing.T) {
	repo, store := testkit.NewRepo(t), newStore(t)
	repo.Sh(`c() { echo $1 > $1; git add -A; git commit -qm "Add $1"; }; c base; git checkout -qb topic; c parser; ` +
		`git checkout -q main; c logging; git checkout -q topic`)
	replayed(t, store, repo.Dir, 2)
	rebased := repo.Sh("git rebase -q main; git rev-parse HEAD")
	replayed(t, store, repo.Dir, 1)
	if ref := first(t, store, "parser").Ref; ref+"\n" != rebased {
		t.Errorf("cites %s after a rebase to %s", ref, rebased)
	}
	repo.Sh("git checkout -q main")
	replayed(t, store, repo.Dir, 0)

	repo.Sh(`git checkout -q topic; echo x > x; git add x; git commit -qm wip; git checkout -q main; ` +
		`git merge -q --no-ff topic -m "Merge pull request #7" -m "Survive leap seconds"`)
	replayed(t, store, repo.Dir, 1)
	if found := first(t, store, "leap seconds"); found.Decision != "wip" {
		t.Errorf("the merge's message finds %q", found.Decision)
	}
}

func TestReplayReadsOddCommits(t *testing.T) {
	repo, store := testkit.NewRepo(t), newStore(t)
	repo.Sh("git config diff.noprefix true; git config diff.external false; git config log.showSignature true; " +
		"git config color.ui always")
	repo.Write("a b/größe \"x\".sql", "-- Widen the column.\n++ b/fake\n"+strings.Repeat("x",
		100_000)+"\n-- Tail comment\n")
	repo.Write("logo.png", "\x00\x01")
	repo.Write("conf.py", "API_TOKEN = 'sw0rdfish99'\n")
	repo.Commit("Odd files\n\ndiff --git q q\n\nSigned-off-by: dev <dev@example.com>")
	repo.Sh("git commit -q --allow-empty -m 'Nothing at all'")
	replayed(t, store, repo.Dir, 2)
	r := first(t, store, "tail comments")
	if fmt.Sprint(r.Files) != `[a b/größe "x".sql conf.py logo.png]` || r.Rationale != "diff --git q q" {
		t.Errorf("%+v", r)
	}
	if first(t, store, "sw0rdfish99").ID != "" {
		t.Error("a secret in a diff was indexed")
	}
}

func TestReplayOfIncompleteClones(t *testing.T) {
	origin := testkit.NewRepo(t)
	origin.Sh(`git config uploadpack.allowFilter true; for n in one two three; do echo $n > $n; echo $n >> log; ` +
		`git add -A; git commit -qm "Add $n"; done`)
	for option, want := range map[string]int{"--depth=2": 2, "--filter=blob:none": 3, "--filter=tree:0": 3} {
		clone, store := testkit.Repo{T: t, Dir: t.TempDir()}, newStore(t)
		clone.Sh("git clone -q " + option + " 'file://" + origin.Dir + "' .")
		replayed(t, store, clone.Dir, want)
		if option == "--depth=2" {
			if files := first(t, store, "two").Files; files != nil {
				t.Errorf("the oldest commit of a shallow clone changed %q", files)
			}
			clone.Sh("git fetch -q --unshallow")
			replayed(t, store, clone.Dir, 1)
		}
	}
}

func TestReplayResumes(t *testing.T) {
	const commits = 4 * batchSize
	repo, store := testkit.NewRepo(t), newStore(t)
	var script strings.Builder
	for n := range commits {
		fmt.Fprintf(&script, "commit refs/heads/main\ncommitter dev <dev@example.com> %d +0000\ndata <<END\nStep "+
			"%d\nEND\n", 1e9+n, n)
	}
	repo.Write(".git/script", script.String())
	repo.Sh("git fast-import --quiet < .git/script")
	ctx, interrupt := context.WithCancel(t.Context())
	r, err := ReplayGit(ctx, store, git.Repo{Root: repo.Dir}, func(int, int) { interrupt() })
	if !errors.Is(err, context.Canceled) || r.Commits == 0 || r.Commits == commits {
		t.Fatalf("added %d: %v", r.Commits, err)
	}
	replayed(t, store, repo.Dir, commits-r.Commits)
}
