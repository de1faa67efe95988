package main

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"beckon/internal/test/testkit"
)

const (
	draft  = "# The owner's unfinished thought\n"
	wakeUp = "<task-notification><task-id>1</task-id></task-notification>"
)

// state returns all that is in the state folder.
func (p project) state() string {
	var all strings.Builder
	testkit.Check(p.T, filepath.WalkDir(p.Beckon, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := os.ReadFile(path)
		all.Write(data)
		return err
	}))
	return all.String()
}

// age makes all of the state look so much older.
func (p project) age(by time.Duration) {
	testkit.Check(p.T, filepath.WalkDir(p.Beckon, func(path string, _ fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		return os.Chtimes(path, time.Time{}, time.Now().Add(-by))
	}))
}

func dirtyProject(t *testing.T) project {
	p := newProject(t, "")
	p.repo.Write("retry.py", draft+"RETRY_LIMIT = 3\n")
	return p
}

func TestCopiesGoWithTheTurnAndTheReportStaysTheSame(t *testing.T) {
	p := dirtyProject(t)
	p.prompt(request)
	testkit.Contains(t, p.state(), draft)
	p.edit("retry.py", draft+"RETRY_LIMIT = 5\n")
	before := p.Run("report")
	p.stop("Done.")
	testkit.Lacks(t, p.state(), draft)
	if after := p.Run("report"); after != before {
		t.Errorf("the report was\n%sand is now\n%s", before, after)
	}

	p.prompt(wakeUp)
	p.edit("retry.py", draft+"RETRY_LIMIT = 6\n")
	notice := p.stop("Done.").notice
	testkit.Contains(t, notice, "in scope: retry.py +1 -1", request)
	testkit.Lacks(t, notice+p.state(), "NOT CHECKED", draft)
}

func TestATurnThatGoesOnAfterItsStopIsStillChecked(t *testing.T) {
	p := dirtyProject(t)
	p.prompt(request)
	p.stop("Done.")
	p.bash("cat retry.py")
	p.edit("retry.py", draft+"RETRY_LIMIT = 5\n")
	testkit.Contains(t, p.stop("Done.").notice, "in scope: retry.py +1 -1")
}

func TestCopiesStayWhileARiskIsOpen(t *testing.T) {
	p := dirtyProject(t)
	p.repo.Write("requirements.txt", requirements+"redis\n")
	p.prompt(request)
	p.edit("requirements.txt", requirements+"redis\ntenacity\n")
	p.stop("Done.")
	p.stop(explanation)
	p.Run("answer", p.openCards(1)[0].ID, "revert")
	p.prompt(wakeUp)
	p.edit("requirements.txt", requirements+"redis\n")
	testkit.Contains(t, p.state(), draft)
	testkit.Contains(t, p.stop("Reverted.").notice, "no file changed")
	testkit.Lacks(t, p.state(), draft)
}

func TestCopiesOfAnUnsettledTurnDoNotLast(t *testing.T) {
	t.Parallel()
	t.Run("the session ends", func(t *testing.T) {
		p := dirtyProject(t)
		p.prompt(request)
		p.event("SessionEnd")
		testkit.Lacks(t, p.state(), draft)
	})
	t.Run("a day passes", func(t *testing.T) {
		p := dirtyProject(t)
		p.Run("start", "--prompt", request)
		p.prompt(request)
		hook(p.Home, "other", "SessionStart")
		testkit.Contains(t, p.state(), draft)
		p.age(25 * time.Hour)
		hook(p.Home, "other", "SessionEnd")
		testkit.Lacks(t, p.state(), draft)
	})
}

func TestNothingThatGitHidesIsCopied(t *testing.T) {
	p := newProject(t, "")
	p.repo.Sh("git config status.showUntrackedFiles no")
	p.repo.Write(".bash_history", draft)
	p.prompt(request)
	testkit.Lacks(t, p.state(), draft)
	p.edit(".github/workflows/ci.yml", "run: pytest\n")
	r := p.stop("Done.")
	testkit.Contains(t, r.context, "changes CI")
	testkit.Lacks(t, r.notice, ".bash_history")
}

func TestAConfigsPasswordIsNeverCopied(t *testing.T) {
	p := newProject(t, "")
	p.repo.Write("config/database.yml", "live:\n  pool: 5\n  password: marzipan\n  # password: nougat\n")
	p.prompt(request)
	testkit.Contains(t, p.state(), "pool: 5")
	testkit.Lacks(t, p.state(), "marzipan", "nougat")
}

func TestOldStateIsPrunedWithoutServe(t *testing.T) {
	p := newProject(t, "")
	p.prompt(request) // This session never says that it has ended.
	p.Write("beckon/state/sessions/unknown/main.json", "{}")
	old, err := filepath.Glob(filepath.Join(p.Beckon, "state", "[st]*s", "*"))
	testkit.Check(t, err)
	if len(old) != 3 {
		t.Fatalf("want two sessions and a work tree, got %q", old)
	}
	p.age(31 * 24 * time.Hour)
	hook(p.Home, "other", "SessionStart")
	for _, path := range old {
		if _, err := os.Stat(path); err == nil {
			t.Errorf("%s is still there", path)
		}
	}
}

func TestAPasswordThatTheAgentRepeatsIsNotShown(t *testing.T) {
	p := newProject(t, "")
	p.repo.Write(".env", "DB_PW=Marzipan7\nSTAGE=preview2\n")
	p.prompt(request)
	p.edit(".github/workflows/ci.yml", "run: connect Marzipan7 preview2\n")
	p.stop("Done.")
	p.stop("CI needs Marzipan7 to connect.")
	card := fmt.Sprint(p.openCards(1)[0])
	testkit.Contains(t, card, "CI needs", "preview2")
	testkit.Lacks(t, p.state(), "Marzipan7")
}
