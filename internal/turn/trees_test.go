package turn_test

import (
	"context"
	"os"
	"path/filepath"
	"testing"

	"beckon/internal/test/testkit"
)

func TestASubfolderOrALinkToItGivesPathsFromTheRoot(t *testing.T) {
	s := newSession(t)
	link := filepath.Join(t.TempDir(), "link")
	testkit.Check(t, os.Symlink(s.Dir, link))
	s.Dir = filepath.Join(link, "docs")
	s.begin(prompt)
	s.edit("../retry.go", retryNew)
	s.run("rm guide.md")
	s.want("in_scope retry.go", "risky docs/guide.md")
}

func TestEachWorktreeIsCheckedByItself(t *testing.T) {
	s := newSession(t)
	linked := sessionIn(testkit.Repo{T: t, Dir: t.TempDir()}, s.state, "s2")
	s.Sh("git worktree add -q -b fix '" + linked.Dir + "'")
	s.begin(prompt)
	linked.begin(prompt)
	linked.run(raiseLimit + "; git commit -qam Raise")
	s.run("rm docs/guide.md")
	linked.want("in_scope retry.go")
	s.want("risky docs/guide.md")
}

func TestWorkInAnotherRepositoryIsNotChecked(t *testing.T) {
	t.Parallel()
	for name, work := range map[string]func(*session){
		"an edit":   func(s *session) { s.edit("retry.go", retryNew) },
		"a command": func(s *session) { s.run("sh -c 'rm retry.go'") },
	} {
		t.Run(name, func(t *testing.T) {
			s := newSession(t)
			s.begin(prompt)
			s.run("git worktree add -q local/side")
			s.Dir = s.Path("local/side")
			work(s)
			s.wantGap("another repository, side")
		})
	}
}

func TestACommandThatVisitsAnotherRepositoryIsNotChecked(t *testing.T) {
	t.Parallel()
	for _, script := range []string{
		"(cd local/side && echo x >> retry.go)",
		"(cd local/side && sh -c 'rm retry.go')",
		"git -C local/side checkout -q .",
	} {
		t.Run(script, func(t *testing.T) {
			s := newSession(t)
			s.Sh("git worktree add -q local/side")
			s.begin(prompt)
			s.run("(cd local/side && cat retry.go)")
			s.want()
			s.run(script)
			s.wantGap("another repository, side")
		})
	}
}

func TestChangesWithNoRequestAreNotChecked(t *testing.T) {
	s := newSession(t)
	s.begin("")
	s.want()
	s.edit("retry.go", retryNew)
	s.wantGap("no request is known")
}

func TestSubmodules(t *testing.T) {
	s := newSession(t)
	s.Sh("git submodule -q add '" + smallRepo(t).Dir + "' lib; git commit -qm 'Add lib'")
	s.Sh("echo mine >> lib/docs/guide.md")
	s.begin(prompt)
	s.want()
	s.edit("lib/retry.go", retryNew)
	s.run("echo tenacity >> lib/requirements.txt")
	s.want("in_scope lib/retry.go", "risky lib/requirements.txt")
	s.run("git -C lib commit -qam Raise")
	s.want("in_scope lib/retry.go", "risky lib/requirements.txt")
	s.run("git commit -qam 'Update lib'")
	s.want("in_scope lib/retry.go", "risky lib/requirements.txt")
}

func TestARepositoryClonedIntoTheTreeIsOneEntry(t *testing.T) {
	s := newSession(t)
	s.begin(prompt)
	s.edit("retry.go", retryNew)
	s.run("git clone -q . tools")
	s.want("in_scope retry.go", "structural tools")
}

func TestAFaultIsNeverAPass(t *testing.T) {
	s := newSession(t)
	s.begin(prompt)
	ended, cancel := context.WithTimeout(t.Context(), 0)
	defer cancel()
	testkit.Contains(t, s.turn.Check(ended, s.turn.Writes()).Line(), "NOT CHECKED", "took too long")
	s.Write(".git/index", "garbage")
	s.wantGap("git failed")
	s.begin(prompt)
	s.wantGap("git failed")

	s.Sh("rm -rf .git")
	s.begin(prompt)
	s.wantGap("not a git repository")
}

// exercise takes a baseline and makes both kinds of check, around some work.
func (s *session) exercise(work func()) {
	s.begin(prompt)
	work()
	s.turn.CheckEdits(s.T.Context(), []string{s.Path("retry.go")})
	s.check()
}

func TestNothingInTheRepositoryIsWritten(t *testing.T) {
	s := newSession(t)
	s.Sh("git config core.untrackedCache true; echo a >> retry.go; git add retry.go; echo b >> retry.go")
	s.Sh("echo c > new; touch -t 200101010000 docs/guide.md")
	before := dump(t, s.Dir)
	s.exercise(func() {})
	if dump(t, s.Dir) != before {
		t.Error("a file, the index or a ref was written")
	}
	s.Sh("git status")
	if dump(t, s.Dir) == before {
		t.Error("plain git would have left the index alone too, so this shows nothing")
	}
}

func TestNoProgramFromTheRepositorysConfigIsRun(t *testing.T) {
	s := newSession(t)
	s.Sh("git submodule -q add '" + smallRepo(t).Dir + "' lib; git commit -qm 'Add lib'")
	tools := testkit.Repo{T: t, Dir: t.TempDir()}
	spy := tools.Write("post-index-change", "#!/bin/sh\necho \"$@\" >> '"+tools.Path("ran")+"'\nexit 1\n")
	tools.Sh("chmod +x post-index-change")
	s.exercise(func() {
		s.run(raiseLimit + "; git commit -qam Raise; echo tenacity >> requirements.txt")
		s.Sh(`for dir in . lib; do (
			cd $dir; info=$(git rev-parse --git-path info); mkdir -p $info
			printf '*.go filter=one diff=one\n*.md filter=Two.x diff=two\n' > $info/attributes
			for key in core.fsmonitor core.pager pager.log gpg.program diff.external diff.one.textconv \
				diff.two.command filter.one.clean filter.one.smudge filter.Two.x.process
			do git config $key "` + spy + ` $key"; done
			git config filter.one.required true; git config log.showSignature true
			git config core.hooksPath '` + tools.Dir + `'
			touch -t 200101010000 retry.go docs/guide.md
		) done`)
	})
	s.want("in_scope retry.go", "risky requirements.txt")
	sessionIn(s.Repo, t.TempDir(), "s2").exercise(func() {}) // With a cold cache, the history is read too.
	if ran, err := os.ReadFile(tools.Path("ran")); err == nil {
		t.Fatalf("it ran: %s", ran)
	}
	s.Sh("git status || true")
	testkit.Contains(t, tools.Read("ran"), "core.fsmonitor", "filter.")
}
