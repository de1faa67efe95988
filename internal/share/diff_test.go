package share

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"beckon/internal/test/testkit"
)

func diff(r testkit.Repo, since time.Time, path string) Change {
	r.T.Helper()
	change, err := within(r, ".").Diff(r.T.Context(), since, path)
	testkit.Check(r.T, err)
	return change
}

// begun is a repository whose first commit is from before the moment that is returned.
func begun(t *testing.T, files map[string]string) (testkit.Repo, time.Time) {
	r := testkit.NewRepo(t)
	for name, content := range files {
		r.Write(name, content)
	}
	r.Sh("git add -A; GIT_COMMITTER_DATE='2020-01-01T00:00:00Z' git commit -qm Start")
	return r, time.Now().Add(-time.Minute)
}

func TestADiffHasCommitsEditsAndNewFilesAndApplies(t *testing.T) {
	r, began := begun(t, map[string]string{"a.go": "one\n", "b.go": "two\n", "gone": "old\n", ".gitignore": "out\n"})
	if change := diff(r, began, ""); change.Files != 0 || change.Diff != "" {
		t.Errorf("a clean tree gave %+v", change)
	}
	r.Sh("git checkout -qb work; echo committed >>a.go; git commit -qam Work; echo edited >>b.go; rm gone\n" +
		"mkdir new; printf 'diff --git a/0 b/0\\nno newline' >new/c.go; echo ignored >out")
	change := diff(r, began, "")
	testkit.Contains(t, change.Diff, "+committed\n", "+edited\n", "-old\n", "--- /dev/null\n+++ b/new/c.go\n")
	if change.Files != 4 || change.Added != 4 || change.Removed != 1 || !change.Committed || change.Partial {
		t.Errorf("got %+v", change)
	}
	r.Write(".git/patch", strings.ReplaceAll(change.Diff, "\ndiff --git", "\nand"))
	r.Sh("sed 1d .git/patch | git apply --check --reverse")
	testkit.Lacks(t, diff(r, time.Time{}, "").Diff, "+committed")

	r.Sh("git stash -qu; git checkout -qb theirs main; echo theirs >t; git add t\n" +
		"git update-ref refs/heads/up $(git commit-tree -p main -m Theirs $(git write-tree)); git reset -q --hard\n" +
		"git merge -q up; echo later >>a.go; git commit -qam Later")
	change = diff(r, began, "")
	if change.Files != 1 || !change.Partial || !strings.Contains(change.Diff, "+later") {
		t.Errorf("after taking in another's commit, got %+v", change)
	}
}

func TestADiffBeforeAndAfterTheFirstCommit(t *testing.T) {
	r, began := testkit.NewRepo(t), time.Now().Add(-time.Minute)
	r.Write("a", "one\n")
	testkit.Contains(t, diff(r, began, "").Diff, "+one")
	r.Commit("Start")
	testkit.Contains(t, diff(r, began, "").Diff, "+one")
}

func TestACommitInTheSecondBeforeASessionIsNotInItsDiff(t *testing.T) {
	r, _ := begun(t, map[string]string{"owners.go": "one\n"})
	r.Write("agents.go", "two\n")
	began := time.Date(2020, 1, 1, 0, 0, 0, int(900*time.Millisecond), time.UTC)
	if change := diff(r, began, ""); change.Files != 1 || change.Committed {
		t.Errorf("got %+v", change)
	}
}

func TestADiffsPathIsTakenLiterally(t *testing.T) {
	r, began := begun(t, map[string]string{"same": "a\n", "gone": "a\n"})
	r.Sh("rm gone; mkdir src; for f in src/a src/b src2 '*' --stat ':!x'; do echo new >./\"$f\"; done")
	for path, want := range map[string]int{
		"src": 2, "src/": 2, "./src/a": 1, "*": 1, "--stat": 1, ":!x": 1, "gone": 1, "same": 0, ".": 7,
	} {
		if got := diff(r, began, path).Files; got != want {
			t.Errorf("%q has %d files, want %d", path, got, want)
		}
	}
	for path, why := range map[string]string{"src/*": "does not exist", "..": "outside", ".git": "own files"} {
		_, err := within(r, ".").Diff(t.Context(), began, path)
		testkit.Contains(t, fmt.Sprint(err), why)
	}
}

func TestADiffShowsNoSecret(t *testing.T) {
	lines := strings.Repeat("MIIEvQIBADANBgkqhkiG9w0BAQEFAASCBKcwggSjAgEAAoIBAQC7VJTUt9Us8cKj\n", 10)
	key := func(middle string) string {
		body := lines + middle + lines[13:64] + "\n" + lines
		return "-----BEGIN PRIVATE KEY-----\n" + body + "-----END PRIVATE KEY-----\n"
	}
	r, began := begun(t, map[string]string{
		".env": "MODE=oldvalue\n", "old.env": "PIN=movedvalue\n", "notes": key("AAAAoldmiddle"), "docs/a": "a\n",
		"deploy.yaml": "kind: Secret\ndata:\n" + strings.Repeat("  k: v\n", 9) + "  a: oldyaml\n",
	})
	other := testkit.NewRepo(t)
	other.Write("a", "elsewhere\n")
	r.Write(".env", "MODE=newvalue\nDB_PASSWORD=correcthorse77\n")
	r.Write("notes", key("AAAAnewmiddle"))
	r.Write("main.go", "connect(\"correcthorse77\")\n")
	r.Write("home/config.toml", "ownvalue\n")
	r.Write("blob", "\x00binaryvalue")
	r.Sh("mv old.env settings.txt; sed -i.bak s/oldyaml/newyaml/ deploy.yaml; ln -s .env link; rm -r docs\n" +
		"ln -s " + other.Dir + " docs; git init -q --template= nested; echo nestedvalue >nested/a")
	change := diff(r, began, "")
	testkit.Contains(t, change.Diff, "b/.env\n(Not shown: it is meant for secrets", "+connect(\"[masked]\")",
		"b/notes\n(Only a masked value", "+++ b/link\n@@ -0,0 +1 @@\n+.env", "b/blob\n(Not shown: it is not text")
	testkit.Lacks(t, change.Diff, "oldvalue", "newvalue", "movedvalue", "middle", "MIIE", "oldyaml", "newyaml",
		"correcthorse", "ownvalue", "binaryvalue", "elsewhere", "nestedvalue")
	if _, err := within(r, ".").Diff(t.Context(), began, ".env"); !errors.Is(err, errSecret) {
		t.Errorf("the diff of .env gave %v", err)
	}
}

func TestADiffRunsNothingThatTheRepositoryNames(t *testing.T) {
	r, began := begun(t, map[string]string{"a": "one\n", ".gitattributes": "* diff=own filter=own\n"})
	ran := r.Path(".git/ran")
	r.Sh("for key in diff.external diff.own.command diff.own.textconv filter.own.clean core.fsmonitor; do\n" +
		"git config $key 'touch " + ran + "; cat'; done; echo two >a")
	testkit.Contains(t, diff(r, began, "").Diff, "-one\n+two\n")
	if _, err := os.Stat(ran); err == nil {
		t.Error("the repository's program was run")
	}
}

func TestADiffSaysWhatIsTooLargeToShow(t *testing.T) {
	r, began := begun(t, map[string]string{"was": strings.Repeat("x", maxSide+1)})
	r.Sh("mv was is; echo small >small")
	change := diff(r, began, "")
	if change.Files != 3 || change.LeftOut != 2 || strings.Count(change.Diff, "limit of 1 MiB") != 2 {
		t.Errorf("got %+v", change)
	}
}
