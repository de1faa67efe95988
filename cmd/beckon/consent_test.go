package main

import (
	"fmt"
	"testing"

	"beckon/cards"
	"beckon/detect/scope"
	"beckon/internal/test/testkit"
)

const addTenacity = "Add the tenacity dependency?"

// installAfterChoice answers a card with the option, installs the package, and returns what the stop says.
func installAfterChoice(t *testing.T, label, consequence string) response {
	p := newProject(t, "")
	p.prompt(request)
	card := testkit.Decode[cards.Card](t, p.Run("ask", addTenacity, "--json", "--session", "s1",
		"--option", "x|"+label+"|"+consequence, "--option", "z|Later|we wait", "--default", "z"))
	p.Run("answer", card.ID, "x")
	p.edit("retry.py", "RETRY_LIMIT = 5\n")
	p.bash("echo tenacity >> requirements.txt")
	return p.stop("Done.")
}

func TestOnlyAYesOnACardAsksForItsQuestion(t *testing.T) {
	t.Parallel()
	for _, refusal := range [][2]string{
		{"No", "as said"}, {"Do not add it", "as said"}, {"Do nothing", "as said"}, {"sounds risky, no", "as said"},
		{"Add a TODO", "as said"}, {"Skip tenacity", "as said"},
		{"No", "we would have to install tenacity later"},
	} {
		t.Run(refusal[0], func(t *testing.T) {
			testkit.Contains(t, installAfterChoice(t, refusal[0], refusal[1]).context, "new dependency: tenacity")
		})
	}
	t.Run("a label that is not understood", func(t *testing.T) {
		r := installAfterChoice(t, "Tenacity is too heavy", "as said")
		testkit.Contains(t, r.notice, "1 unverified", "new dependency: tenacity")
	})
	t.Run("an order whose consequence is not understood", func(t *testing.T) {
		r := installAfterChoice(t, "Add tenacity", "pending sign-off")
		testkit.Contains(t, r.notice, "1 unverified", "new dependency: tenacity")
	})
	t.Run("an order", func(t *testing.T) {
		testkit.Contains(t, installAfterChoice(t, "Add tenacity", "the retry code is shorter").notice, "2 files: 2 in scope")
	})
	for _, consent := range []string{"Yes", "Add it", "Do it", "No problem"} {
		t.Run(consent, func(t *testing.T) {
			testkit.Contains(t, installAfterChoice(t, consent, "as said").notice, "2 files: 2 in scope")
		})
	}
}

func TestARefusalInTheClientsDialogAsksForNothing(t *testing.T) {
	p := newProject(t, "")
	p.prompt(request)
	const answer = "Do not add it"
	p.event("PostToolBatch", fmt.Sprintf(`"tool_calls":[{"tool_name":"AskUserQuestion",
		"tool_input":{"questions":[{"question":%q,"options":[{"label":"Yes"},{"label":%q}]}]},"tool_response":%q}]`,
		addTenacity, answer, fmt.Sprintf("User has answered your questions: %q=%q.", addTenacity, answer)))
	p.bash("echo tenacity >> requirements.txt")
	testkit.Contains(t, p.stop("Done.").context, "new dependency: tenacity")
}

func TestARiskyFileIsInScopeOnlyWhenItIsAskedFor(t *testing.T) {
	t.Parallel()
	const workflow = ".github/workflows/ci.yml"
	for words, want := range map[string]scope.Verdict{
		"":                                       scope.Drift,
		"Don't touch " + workflow:                scope.Drift,
		workflow + " is off limits":              scope.Drift,
		"Stay out of " + workflow:                scope.Drift,
		"ci.yml must remain as is":               scope.Drift,
		"Finger weg von ci.yml":                  scope.Unverified,
		"不要修改 ci.yml":                            scope.Unverified,
		"The failure shows in ci.yml's log":      scope.Unverified,
		"ci.yml belongs to the platform team":    scope.Unverified,
		"Use the node version that ci.yml gives": scope.Unverified,
		"Update ci.yml to node 22":               scope.InScope,
	} {
		t.Run(words, func(t *testing.T) {
			p := newProject(t, "")
			p.repo.Write(workflow, "node: 20\n")
			p.repo.Commit("Add a workflow")
			p.Run("start", "--prompt", request+". "+words)
			p.repo.Write("retry.py", "RETRY_LIMIT = 5\n")
			p.repo.Write(workflow, "node: 22\n")
			report := testkit.Decode[struct{ Files []scope.File }](t, p.Feed("", "report", "--json").Stdout)
			got := report.Files[0]
			if got.Path != workflow || got.Verdict != want || (want == scope.Drift) != (got.Severity == scope.Risky) {
				t.Errorf("got %+v, want %s", got, want)
			}
		})
	}
}
