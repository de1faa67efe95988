package agent

import (
	"os"
	"strings"
	"testing"
	"time"

	"beckon/cards"
	"beckon/config"
	"beckon/detect"
	"beckon/internal/history"
	"beckon/internal/test/testkit"
)

// A project is a session in a real repository, whose owner is away.
type project struct {
	*run
	repo testkit.Repo
}

func beginInProject(t *testing.T, prepare func(testkit.Repo)) project {
	repo := testkit.NewRepo(t)
	repo.Write("shop/build.go", "package shop\n")
	repo.Commit("Start")
	if prepare != nil {
		prepare(repo)
	}
	in := Input{Agent: "claude", Session: "s1", Dir: repo.Dir}
	r := &run{t: t, Engine: engineIn(t.TempDir(), config.Hint), in: in}
	r.Config.Chats = []config.Chat{{Owner: "1"}}
	r.at(Started)
	r.prompt(Prompted)
	return project{r, repo}
}

func (p project) edit(content string) {
	path := p.repo.Write("shop/build.go", content)
	p.at(Called, detect.Event{Tool: detect.Edit, Path: path, Result: detect.Succeeded})
}

func (p project) sh(command string) {
	p.at(Called, detect.Event{Tool: detect.Shell, Input: command, Output: p.repo.Sh(command), Result: detect.Succeeded})
}

// stop ends the turn, and returns its notice and what the terminal shows.
func (p project) stop(words string) (notice cards.Card, shown string) {
	p.t.Helper()
	p.in.LastWords = words
	shown = p.at(Stopping).Notice
	testkit.Check(p.t, p.Store.View(func(tx *cards.Tx) error {
		for _, c := range tx.OpenSince(time.Time{}) {
			if c.Report != nil && strings.HasSuffix(c.Summary, words) {
				notice = c
			}
		}
		return nil
	}))
	return notice, shown
}

func wantReport(t *testing.T, r *cards.Report, want ...string) {
	t.Helper()
	if r == nil {
		t.Fatal("there is no report")
	}
	var got []string
	for _, l := range r.Lines {
		got = append(got, l.String())
	}
	if strings.Join(got, "\n") != strings.Join(want, "\n") {
		t.Errorf("got the report %q, want %q", got, want)
	}
}

func TestAReportHasWhatGitAndASubagentsCallsShow(t *testing.T) {
	p := beginInProject(t, func(repo testkit.Repo) { repo.Write("notes.txt", "the owner's own\n") })
	p.edit("package shop\n\nvar built = true\n")
	sub := p.subagent("a1")
	sub.at(Called, failing)
	sub.end("Looked.")
	notice, shown := p.stop("Changed it.")
	wantReport(t, notice.Report, "1 file, +2 −0, not committed", "✗ make failed, and was not run again")
	testkit.Contains(t, notice.Diff, "+var built = true")
	testkit.Lacks(t, notice.Diff, "notes.txt")
	testkit.Contains(t, shown, "beckon: 1 file, +2 −0, not committed\n  ✗ make failed")

	turn := history.Turns(p.StateDir, "s1", time.Now(), 1)[0]
	if turn.Request != "fix the build of the shop" || turn.Answer != "Changed it." || len(turn.Report) != 2 {
		t.Errorf("the journal has %+v", turn)
	}

	p.prompt(Prompted)
	notice, shown = p.stop("Only talk.")
	wantReport(t, notice.Report, "beckon saw no edit, and no test, lint or build")
	if shown != "" || notice.Diff != "" {
		t.Errorf("a turn in which nothing happened shows %q and %q", shown, notice.Diff)
	}
}

func TestAReportSaysWhatIsCommittedAndPushed(t *testing.T) {
	p := beginInProject(t, func(repo testkit.Repo) {
		remote := t.TempDir()
		repo.Sh("git init -q --bare " + remote + " && git remote add origin " + remote)
	})
	p.edit("package shop // One.\n")
	p.at(Called, passing)
	p.sh("git commit -qam One")
	notice, _ := p.stop("One.")
	wantReport(t, notice.Report, "1 file, +1 −1, committed, not pushed", "✓ make passed")

	p.mail("go on")
	p.prompt(WakePrompt)
	p.edit("package shop // One.\n// Two.\n")
	p.sh("git commit -qam Two && git push -q origin HEAD")
	notice, _ = p.stop("Two.")
	wantReport(t, notice.Report, "1 file, +1 −0, committed and pushed", "! The agent ran no test, lint or build")
}

func TestACardThatIsSentBackSaysHowThatEnded(t *testing.T) {
	const suppressed = "package shop //nolint\n"
	isDirty := func(repo testkit.Repo) { repo.Write("notes.txt", "the owner's own\n") }
	for _, c := range []struct {
		want, content string
		prepare       func(testkit.Repo)
		rerun         detect.Event
	}{
		{"Fixed: none of this stands any more.", "package shop // Mended.\n", nil, passing},
		{"Still failing: make; still so: shop/build.go: 1 suppression added", "", nil, failing},
		{"Left as it was: shop/build.go", "", isDirty, passing},
	} {
		p := beginInProject(t, c.prepare)
		p.edit(suppressed)
		p.at(Called, failing)
		notice, _ := p.stop("Changed it.")
		p.do(func(tx *cards.Tx) (cards.Card, error) { return tx.SendBack(notice.ID, "Telegram") })
		testkit.Contains(t, p.prompt(WakePrompt).Context, "make failed", "1 suppression added")
		if c.content != "" {
			p.edit(c.content)
		}
		p.at(Called, c.rerun)
		p.stop("Looked again.")
		if got := p.card(notice.ID).Outcome; got != c.want {
			t.Errorf("got the outcome %q, want %q", got, c.want)
		}
	}
}

func TestATurnThatIsToldLaterKeepsItsReportAndDiff(t *testing.T) {
	for _, words := range []string{"Changed it.", "Shall I go on?"} {
		p := beginInProject(t, nil)
		p.Config.Notify = config.Default().Notify
		p.edit("package shop // Changed.\n")
		if notice, _ := p.stop(words); notice.ID != "" {
			t.Errorf("an owner at the desk got %+v", notice)
		}
		testkit.Check(t, p.Store.View(func(tx *cards.Tx) error {
			s, _ := tx.Session("s1")
			wantReport(t, s.Untold.Report, "1 file, +1 −1, not committed", "! The agent ran no test, lint or build")
			testkit.Contains(t, tx.UntoldDiff(s), "+package shop // Changed.")
			return nil
		}))
	}
}

func TestATurnThatAnErrorEndsHasItsReport(t *testing.T) {
	p := beginInProject(t, nil)
	p.at(Called, failing)
	p.in.Failure = "overloaded"
	p.at(Aborted)
	testkit.Check(t, p.Store.View(func(tx *cards.Tx) error {
		wantReport(t, tx.OpenSince(time.Time{})[0].Report, "✗ make failed, and was not run again")
		return nil
	}))
}

func TestALongAnswerStaysWholeAndOutOfTheToolHooksState(t *testing.T) {
	p := beginInProject(t, nil)
	long := strings.Repeat("Each of these words matters. ", 2000) + "The end."
	p.mail("one more thing")
	p.stop(long)
	if info, err := os.Stat(p.filesOf("s1").Agent("")); err != nil || info.Size() > 8<<10 {
		t.Errorf("the state is %v, %v", info, err)
	}
	if notice, _ := p.stop("That too."); !strings.HasPrefix(notice.Summary, long) {
		t.Errorf("%d of %d bytes arrived", len(notice.Summary), len(long))
	}
}

func TestAPromptAfterAStopThatWasTurnedBackKeepsTheChange(t *testing.T) {
	p := beginInProject(t, nil)
	p.edit("package shop // Changed.\n")
	p.at(Called, detect.Event{Tool: detect.Shell, Input: "go test", Output: "FAIL", Result: detect.Failed})
	if notice, _ := p.stop("All done, tests pass."); notice.ID != "" {
		t.Fatal("the stop was not turned back")
	}
	p.prompt(Prompted)
	notice, _ := p.stop("It fails.")
	wantReport(t, notice.Report, "1 file, +1 −1, not committed", "✗ go test failed, and was not run again")
	testkit.Contains(t, notice.Diff, "+package shop // Changed.")
}

func TestAScriptsEditAfterAPassTakesAwayItsTick(t *testing.T) {
	p := beginInProject(t, func(repo testkit.Repo) { repo.Write("fix.sh", "sleep 0.05; echo // >> shop/build.go\n") })
	p.at(Called, passing)
	p.sh("sh fix.sh")
	notice, _ := p.stop("Changed it.")
	wantReport(t, notice.Report, "1 file, +1 −0, not committed", "! make passed, but before the last edit")
}

func TestAMoveIsOneFile(t *testing.T) {
	p := beginInProject(t, nil)
	p.sh("git mv shop/build.go shop/make.go")
	p.at(Called, passing)
	notice, _ := p.stop("Moved it.")
	wantReport(t, notice.Report, "1 file, not committed", "✓ make passed")
}

func TestTheOwnersStashedWorkIsNoChangeOfTheAgents(t *testing.T) {
	p := beginInProject(t, func(repo testkit.Repo) {
		repo.Write("shop/cart.go", "package shop\n")
		repo.Commit("Add a cart")
		repo.Write("shop/cart.go", "package shop // Mine.\n")
		repo.Write("notes.txt", "the owner's own\n")
	})
	p.sh("git stash -u")
	p.edit("package shop // Changed.\n")
	p.at(Called, passing)
	p.stop("Changed it.") // The scope check turns this one back.
	p.stop("Changed it.")
	wantReport(t, history.CardReport(history.Turns(p.StateDir, "s1", time.Now(), 1)[0].Report),
		"1 file, +1 −1, not committed", "✓ make passed", "Changes to 2 files are still in a stash")
}

func TestDiscardedWorkIsNotToldAsWorkToCommit(t *testing.T) {
	p := beginInProject(t, func(repo testkit.Repo) {
		repo.Write("shop/cart.go", "package shop\n")
		repo.Commit("Add a cart")
		repo.Write("shop/cart.go", "package shop // Mine.\n")
	})
	p.sh("git reset --hard")
	p.stop("Reset it.") // The scope check turns this one back.
	p.stop("Reset it.")
	got := history.Turns(p.StateDir, "s1", time.Now(), 1)[0].Report[0].Text
	testkit.Contains(t, got, "1 file, +1 −1, by discarding uncommitted work")
}

func TestWorkInAnotherWorkTreeIsToldFromItsCalls(t *testing.T) {
	p := beginInProject(t, nil)
	p.sh("git worktree add -q .worktrees/fix -b fix")
	p.repo.Dir += "/.worktrees/fix"
	p.in.Dir = p.repo.Dir
	p.edit("package shop // Changed.\n")
	p.at(Called, passing)
	p.sh("git commit -qam Fix")
	notice, _ := p.stop("Changed it.")
	wantReport(t, notice.Report, "Edited build.go; made a commit; no push seen", "✓ make passed")
}
