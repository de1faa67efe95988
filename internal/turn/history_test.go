package turn_test

import (
	"testing"

	"beckon/internal/test/testkit"
)

func TestCommitsMadeInTheTurnCount(t *testing.T) {
	t.Parallel()
	const work = raiseLimit + "; echo tenacity >> requirements.txt; "
	for name, script := range map[string]string{
		"one": work + "git commit -qam Raise",
		"two": raiseLimit + "; git commit -qam Raise; " +
			"echo tenacity >> requirements.txt; git commit -qam More",
		"and more after":  "echo '// x' >> retry.go; git commit -qam Raise; " + work,
		"amended":         work + "git commit -qa --amend -m Start",
		"undone softly":   work + "git commit -qam Raise; git reset -q --soft HEAD~",
		"on a new branch": "git checkout -qb fix; " + work + "git commit -qam Raise",
		"and left there":  "git checkout -qb fix; " + work + "git commit -qam Raise; git checkout -q main",
		"and merged": "git checkout -qb fix; " + work + "git commit -qam Raise; git checkout -q main; " +
			"git merge -q --no-ff fix -m Merge",
		"detached":       "git checkout -q --detach; " + work + "git commit -qam Raise",
		"with no reflog": "git config core.logAllRefUpdates false; rm -r .git/logs; " + work + "git commit -qam Raise",
	} {
		t.Run(name, func(t *testing.T) {
			s := newSession(t)
			s.begin(prompt)
			s.run(script)
			report := s.want("in_scope retry.go", "risky requirements.txt: new dependency: tenacity")
			testkit.Contains(t, report.Diff(report.Files), "-const retryLimit = 3\n+const retryLimit = 5\n")
		})
	}
}

func TestWorkThatIsUndoneOrWasTheOwnersIsNoChange(t *testing.T) {
	t.Parallel()
	for name, scripts := range map[string][2]string{
		"reset":    {"", "echo tenacity >> requirements.txt; git commit -qam Add; git reset -q --hard HEAD~"},
		"reverted": {"", "echo tenacity >> requirements.txt; git commit -qam Add; git revert --no-edit HEAD"},
		"only committed": {
			"echo tenacity >> requirements.txt; echo notes > todo.txt", "git add -A; git commit -qm Add",
		},
		"only uncommitted":  {"echo tenacity >> requirements.txt; git commit -qam Add", "git reset -q HEAD~"},
		"stashed, and back": {"echo tenacity >> requirements.txt", "git stash -q; git stash pop -q"},
		"untracked":         {"", "git rm -q --cached retry.go"},
		"made executable":   {"", "chmod +x retry.go; touch docs/guide.md"},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSession(t)
			s.Sh(scripts[0])
			s.begin(prompt)
			s.run(scripts[1])
			testkit.Contains(t, s.want().Line(), "no file changed")
		})
	}
}

// newClone is a session whose upstream has since added a dependency and deleted a file.
func newClone(t *testing.T) *session {
	t.Parallel()
	upstream := smallRepo(t)
	upstream.Write("requirements.txt", "flask\n# 1\n# 2\n# 3\n# 4\n")
	upstream.Commit("Make room")
	s := sessionIn(testkit.Repo{T: t, Dir: t.TempDir()}, t.TempDir(), "s1")
	s.Sh("git clone -q '" + upstream.Dir + "' .")
	upstream.Sh("echo celery >> requirements.txt; git rm -q docs/guide.md; git commit -qam Upstream")
	return s
}

func TestWhatAPullOrASwitchBringsIsNotTheTurns(t *testing.T) {
	t.Parallel()
	for name, script := range map[string]string{
		"pull":          "git pull -q --ff-only; " + raiseLimit,
		"merge":         raiseLimit + "; git commit -qam Raise; git pull -q --no-rebase --no-edit",
		"rebase":        raiseLimit + "; git commit -qam Raise; git pull -q --rebase",
		"switch":        "git fetch -q; git checkout -qb other origin/main; " + raiseLimit,
		"hard reset":    "git fetch -q; git reset -q --hard origin/main; " + raiseLimit,
		"stopped merge": raiseLimit + "; git commit -qam Raise; git pull -q --no-rebase --no-commit",
	} {
		t.Run(name, func(t *testing.T) {
			s := newClone(t)
			s.begin(prompt)
			s.run(script)
			s.want("in_scope retry.go")
		})
	}
}

func TestAnEditAfterAPullIsJudgedAgainstWhatWasPulled(t *testing.T) {
	s := newClone(t)
	s.begin(prompt)
	s.run("git pull -q --ff-only; echo tenacity >> requirements.txt")
	testkit.Lacks(t, s.want("risky requirements.txt: tenacity").Line(), "celery")
}

func TestAPullIntoAFileWithOtherWorkIsNotBlamedOnTheAgent(t *testing.T) {
	t.Parallel()
	const pin = `printf 'flask==3.0\n# 1\n# 2\n# 3\n# 4\n' > requirements.txt; `
	for name, scripts := range map[string][2]string{
		"the owner's": {pin, "git pull -q --rebase --autostash"},
		"its own":     {"", pin + "git commit -qam Pin; git pull -q --rebase; echo '# pinned' >> requirements.txt"},
	} {
		t.Run(name, func(t *testing.T) {
			s := newClone(t)
			s.Sh(scripts[0])
			s.begin("Pull, and pin flask")
			s.run(scripts[1])
			wantFiles(t, s.wantGap("requirements.txt", "a pull"), "unverified requirements.txt")
		})
	}
}

func TestWhatAnOlderStashOrASquashBringsIsNotTheTurns(t *testing.T) {
	t.Parallel()
	const (
		work   = "echo celery >> requirements.txt; git rm -q docs/guide.md; echo x > new.txt; "
		stash  = work + "git stash -qu; "
		branch = "git checkout -qb side; " + work + "git add -A; git commit -qm Side; git checkout -q main; "
	)
	for name, scripts := range map[string][2]string{
		"popped":   {stash, "git stash pop -q"},
		"applied":  {stash, "git stash apply -q"},
		"squashed": {branch, "git merge -q --squash side; git commit -qm Squash"},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSession(t)
			s.Sh(scripts[0])
			s.begin(prompt)
			s.run(scripts[1])
			s.want()
			s.run("echo tenacity >> requirements.txt")
			testkit.Lacks(t, s.want("risky requirements.txt: tenacity").Line(), "celery")
		})
		t.Run(name+", but its own", func(t *testing.T) {
			s := newSession(t)
			s.begin(prompt)
			s.run(scripts[0] + scripts[1])
			s.want("risky requirements.txt: celery", "risky docs/guide.md", "any new.txt")
		})
	}
}

func TestARepositoryWithNoCommit(t *testing.T) {
	t.Parallel()
	s := sessionIn(testkit.NewRepo(t), t.TempDir(), "s1")
	s.Write("retry.go", retryOld)
	s.Write("notes.txt", "the owner's\n")
	s.begin(prompt)
	s.edit("retry.go", retryNew)
	s.edit("requirements.txt", "tenacity\n")
	s.want("in_scope retry.go", "risky requirements.txt: tenacity")
	s.run("git add -A; git commit -qm First")
	s.want("in_scope retry.go", "risky requirements.txt: tenacity")
}
