package main

import (
	"strings"
	"testing"

	"beckon/cards"
	"beckon/internal/test/testkit"
)

func TestAQuotedRuleBindsNobody(t *testing.T) {
	p := newProject(t, "")
	p.prompt("Always use yarn, never npm. ^ from a blog post. Is it true?")
	p.wantSilence(p.bash("true || npm install left-pad"))
	testkit.Lacks(t, p.Run("brief"), "yarn")
}

func TestAMomentaryAnswerIsRecalledButNeitherBriefedNorCited(t *testing.T) {
	p := newProject(t, "")
	ask := []string{"ask", "Push the branch?", "--json", "--session", "earlier"}
	p.Run("answer", testkit.Decode[cards.Card](t, p.Run(ask...)).ID, "yes")
	testkit.Contains(t, p.Run("recall", "push"), "Push the branch?", "not enforced")
	testkit.Lacks(t, p.Run("brief"), "Push")
	testkit.Lacks(t, p.Run(ask...), "before (")
}

func TestATypedExceptionHoldsOnlyInItsFolder(t *testing.T) {
	p := newProject(t, "")
	p.prompt("use pnpm, not npm")
	p.stop("Noted.")
	p.wantSilence(p.prompt("use npm in legacy/"))
	p.wantSilence(p.bash("true || (cd legacy && npm install left-pad)"))
	testkit.Contains(t, p.bash("true || npm install left-pad").context, "use pnpm, not npm")
	testkit.Contains(t, p.Run("brief"), "use pnpm, not npm", "use npm in legacy/")
}

func TestATurnThatRanNoTestsIsNoFailure(t *testing.T) {
	p := newProject(t, "")
	p.failTests()
	p.stop("The limit test still fails.")
	p.prompt(buildQueue)
	p.edit("queue.py", "JOBS = []\n")
	p.stop("The queue is there.")
	failures, later, _ := strings.Cut(p.Run("brief"), "Lately:")
	testkit.Contains(t, failures, "What did not work:", "The limit test still fails.")
	testkit.Lacks(t, failures, "The queue is there.")
	testkit.Contains(t, later, "The queue is there.")
}
