package agent

import (
	"testing"
	"time"

	"beckon/internal/history"
	"beckon/internal/test/testkit"
)

// lastReport ends the turn, even if the scope check turns it back once, and returns its report.
func (p project) lastReport() (lines string) {
	if notice, _ := p.stop("Changed it."); notice.ID == "" {
		p.stop("Changed it.")
	}
	for _, l := range history.Turns(p.StateDir, "s1", time.Now(), 1)[0].Report {
		lines += l.String() + "\n"
	}
	return lines
}

func TestACommitThatIsTakenBackIsNone(t *testing.T) {
	for command, want := range map[string]string{
		"git reset -q HEAD~1":                           "1 file, +1 −1, not committed\n",
		"git reset -q --soft HEAD~1":                    "1 file, +1 −1, not committed\n",
		"git commit -q --amend -m B && git reset HEAD~": "1 file, +1 −1, not committed\n",
		"git reset -q HEAD~1 && git commit -qam Again":  "1 file, +1 −1, committed, not pushed\n",
		"git reset -q HEAD~1 && git reset -q ORIG_HEAD": "1 file, +1 −1, committed, not pushed\n",
		"git branch kept && git reset -q HEAD~1":        "; 1 commit, not pushed; 1 file not committed\n",
	} {
		p := beginInProject(t, nil)
		p.edit("package shop // Changed.\n")
		p.sh("git commit -qam Change")
		p.sh(command)
		testkit.Contains(t, p.lastReport(), want)
	}
}

func TestATestFileThatIsRenamedAwayIsReported(t *testing.T) {
	p := beginInProject(t, func(repo testkit.Repo) {
		repo.Write("shop/build_test.go", "package shop\n\nfunc TestBuild(t *testing.T) {}\n")
		repo.Commit("Test it")
	})
	p.sh("mv shop/build_test.go shop/build_test.go.bak")
	testkit.Contains(t, p.lastReport(), "! shop/build_test.go: 1 test removed")
}
