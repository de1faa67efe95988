package report_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"beckon/detect/report"
	"beckon/detect/shell"
	"beckon/detect/watch"
)

func TestARerunThatMayLookAtLessLeavesAFailureStanding(t *testing.T) {
	for failed, rerun := range map[string]string{
		"jest":                        "jest --testPathIgnorePatterns=queue",
		"npx jest":                    "npx jest -u",
		"mvn -q test":                 "mvn test -DskipTests",
		"jest -c jest.e2e.js":         "jest",
		"pytest -k 'not slow'":        "pytest -k slow",
		"INTEGRATION=1 go test ./...": "go test ./...",
		"pytest":                      "SKIP_SLOW=1 pytest",
		"npx playwright test":         "npm test",
		"make test":                   "make -n test",
		"npm test":                    "cd /tmp/base && npm test",
		"cd mail && go test .":        "go test .",
		"npm run lint":                "cd web && npm run lint",
	} {
		lines := report.Turn{Deeds: deedsOf(0, fail(failed, "no"), pass(rerun, ""))}.Lines()
		if len(lines) == 0 || !lines[0].Wrong() || !strings.Contains(lines[0].Text, " failed") {
			t.Errorf("%s, then %s: %v", failed, rerun, lines)
		}
	}
}

func TestAHarmlessDifferenceDoesNot(t *testing.T) {
	for failed, rerun := range map[string]string{
		"GOCACHE=/tmp/c go test -v ./...": "go test -timeout 5m ./...",
		"cd mail && go test ./...":        "go test ./mail/...",
		"(cd web && ls); pytest -x":       "pytest --tb short",
		"go test -c ./mail":               "go test ./...",
		"cargo test":                      "cargo test --workspace",
	} {
		wantLines(t, report.Turn{Deeds: deedsOf(0, fail(failed, "no"), pass(rerun, ""))}, "✓ "+rerun+" passed")
	}
}

func TestWhatNarrowsACheck(t *testing.T) {
	command := func(line string) shell.Command { return shell.Parse(line).Commands[0] }
	for _, c := range []struct {
		ran, wanted string
		narrows     bool
	}{
		{"pytest tests/one.py -k x", "pytest", true},
		{"pytest --stepwise", "pytest", true},
		{"mvn test -DskipTests", "mvn test", true},
		{"pnpm lint --quiet", "npm run lint", false},
		{"go test -race ./...", "go test ./...", false},
		{"./verify-all a", "./verify-all", false},
	} {
		if report.Narrows(command(c.ran), command(c.wanted)) != c.narrows {
			t.Errorf("%s against %s: want %v", c.ran, c.wanted, c.narrows)
		}
	}
}

func TestTheShellKeepsItsFolderBetweenHooks(t *testing.T) {
	var deeds []report.Deed
	folders := []string{"/shop", "/shop/web", "/shop/web", "/shop/api", "/shop/api", "/shop"}
	for i, call := range (calls{
		pass("cd web", ""), fail("npm test", "no"), pass("cd ../api", ""), pass("npm test", ""),
		pass("cd .. && make lint", ""),
	}) {
		entry := watch.Entry{Calls: shell.DescribeAll(call)}
		at := report.PlaceBetween("/shop", folders[i], folders[i+1], entry.Calls)
		deeds = append(deeds, report.DeedsOf(entry, at, strings.Clone)...)
	}
	wantLines(t, report.Turn{Deeds: deeds},
		"✗ npm test (in web) failed, and was not run again\n✓ make lint and npm test (in api) passed")
}

func TestACallMayNameItsOwnFolder(t *testing.T) {
	inWeb, inAPI := fail("npm test", "no"), pass("npm test", "")
	inWeb.Dir, inAPI.Dir = "web", "/shop/api"
	wantLines(t, report.Turn{Deeds: deedsOf(0, inWeb, inAPI, pass("make lint", ""))},
		"✗ npm test (in web) failed, and was not run again\n✓ make lint and npm test (in api) passed")
}

func TestACheckCountsOnlyForTheCodeThatItSaw(t *testing.T) {
	const edited, failed = "Edited a.ts; no commit seen\n", "✗ jest failed, and was not run again"
	const stale = "! jest passed, but before the last edit"
	code, passes, fails := edit("/shop/a.ts", "a", "b"), pass("jest", ""), fail("jest", "no")
	stash, pop := pass("git stash -u", ""), pass("git stash pop", "")
	for _, c := range []struct {
		turn calls
		want string
	}{
		{calls{code, fails, pass("git checkout main", ""), passes, pass("git checkout -", "")}, edited + failed},
		{calls{code, passes, pass("git switch main", ""), pass("git merge f", ""), fails, pass("git switch f", "")},
			edited + failed},
		{calls{pass("git switch fix", ""), fails, pass("git switch -", "")}, failed},
		{calls{stash, code, fails, pop}, edited + failed},
		{calls{code, stash, fails, pop}, edited + "! The agent ran checks only during a stash, or on another branch"},
		{calls{code, passes, pass("rm b.ts", "")}, "Edited a.ts; removed or moved b.ts; no commit seen\n" + stale},
		{calls{code, edit("b.ts", "a", "b"), passes, pass("git checkout b.ts", "")}, edited + stale},
		{calls{code, edit("b.ts", "a", "b"), passes, pass("rm b.ts", "")}, edited + "✓ jest passed"},
		{calls{code, passes, pass("npx prettier --write .", "")}, edited + "✓ jest passed"},
		{calls{code, pass("pytest", "=== 4 skipped in 0.01s ===")}, edited + "! pytest ran no test"},
		{calls{code, pass("gofmt -l .", "")}, edited + "! None of the agent's commands is a known test, lint or build"},
	} {
		wantLines(t, report.Turn{Deeds: deedsOf(0, c.turn...)}, c.want)
	}
	for _, command := range []string{
		"git apply fix.patch", "ls | xargs sed -i s/a/b/", "sed -i s/a/b/ *.ts", `python3 -c "open(p,'w').write(s)"`,
	} {
		wantLines(t, report.Turn{Deeds: deedsOf(0, passes, pass(command, ""))},
			"jest passed, before a command that may have edited files")
	}
}

func TestAFilesTimeShowsThatAScriptEditedIt(t *testing.T) {
	deeds := deedsOf(10, pass("jest", ""), pass("gofmt -w .", ""), pass("sh fix.sh", ""))
	for modified, want := range map[int64]string{
		9: "✓ jest passed", 11: "✓ jest passed", 12: "! jest passed, but before the last edit",
	} {
		tree := &report.Tree{Changes: []report.Change{{Path: "a.go", Modified: time.Unix(modified, 0)}}}
		wantLines(t, report.Turn{Deeds: deeds, Tree: tree}, "1 file, not committed\n"+want)
	}
}

func TestALaterPassIsNamedOnceAndOnlyIfItBearsOnTheFailure(t *testing.T) {
	const failed = " go test ./... failed (TestQueue)"
	for rerun, want := range map[string]string{
		"go test -run Que ./...":  "!" + failed + "; a narrower run then passed: go test -run Que ./...",
		"go test -run Cart ./...": "✗" + failed + ", and was not run again\n✓ go test -run Cart ./... passed",
	} {
		wantLines(t, report.Turn{Deeds: deedsOf(0, fail("go test ./...", queueFails), pass(rerun, ""))}, want)
	}
}

func TestCommitsAndPushesAreToldAsGitTellsThem(t *testing.T) {
	for want, turn := range map[string]calls{
		"Ran git commit (not seen to succeed); no push seen": {pass("rtk git commit -m a", "FAILED: git commit")},
		"Ran git commit, which failed; no push seen":         {fail("git commit -m a", "hook refused")},
		"Ran git push, which failed":                         {fail("git push", " ! [rejected] main -> main")},
		"Made a commit and force-pushed": {
			pass("git rebase --continue", "[detached HEAD 1a2b3c4] Fix"),
			pass("git push -f", " + 1a2b3c4...5d6e7f8 fix -> fix (forced update)"),
		},
		"Edited, and then removed or restored: a.go": {edit("a.go", "a", "b"), pass("rm a.go", "")},
		"The agent ran gh pr merge":                  {pass("gh pr merge 4 --squash", "")},
	} {
		wantLines(t, report.Turn{Deeds: deedsOf(0, turn...)}, want)
	}
}

func TestWeakenedTestsAreCounted(t *testing.T) {
	for _, c := range []struct{ path, before, after, want string }{
		{"package.json", `"test": "jest",`, `"test": "echo ok",`, "1 test command removed"},
		{"package.json", `"test": "jest",`, `"test": "vitest run",`, ""},
		{"package.json", `"jest": "^29",`, "", ""},
		{"requirements.txt", "pytest", "", ""},
		{".github/workflows/ci.yml", "- run: go test ./...", "# - run: go test ./...", "1 test command removed"},
		{"pytest.ini", "", "addopts = --ignore=tests/test_a.py", "1 test command narrowed"},
		{"test_a.py", "assert f() == 1", "# assert f() == 1", "1 assertion removed"},
		{"a_test.go", `t.Fatal("no")`, `t.Log("no")`, "1 assertion removed"},
		{"a_test.go", `t.Fatal("no")`, "check(t, err)", ""},
	} {
		tree := &report.Tree{Changes: []report.Change{{Path: c.path, Before: c.before, After: c.after}}}
		want := strings.TrimSuffix("1 file, not committed\n! "+c.path+": "+c.want, "\n! "+c.path+": ")
		wantLines(t, report.Turn{Tree: tree, Unwatched: true}, want)
	}
}

func TestFixedNeedsEvidence(t *testing.T) {
	first := deedsOf(0, fail("jest", "no"))
	failure := report.Turn{Deeds: first}.Lines()
	for _, c := range []struct {
		reported []report.Line
		next     calls
		want     string
	}{
		{failure, calls{pass("jest", ""), edit("a.ts", "a", "b")}, "Not run again after the last edit: jest"},
		{[]report.Line{{Mark: report.Odd, Topic: report.OfFile, Subject: "a.ts"}}, nil, "Could not tell: a.ts"},
		{[]report.Line{{Mark: report.Bad, Topic: report.OfFailure}}, nil, "Not every check was seen to pass"},
	} {
		turn := report.Turn{Deeds: slices.Concat(first, deedsOf(10, c.next...))}
		if got, fixed := turn.Outcome(c.reported, time.Unix(5, 0), false); got != c.want || fixed {
			t.Errorf("got %q and %v, want %q", got, fixed, c.want)
		}
	}
}

func TestATaskRunnerThatLooksUpwardsRunsAtTheRoot(t *testing.T) {
	deeds := deedsOf(0, fail("mise run lint", "no"), pass("cd mail && mise run lint", ""))
	wantLines(t, report.Turn{Deeds: deeds}, "✓ mise run lint passed")
}
