package main

import (
	"fmt"
	"strings"
	"testing"

	"beckon/internal/test/testkit"
)

const writtenRules = "Run `make test` before every commit.\nUse pnpm.\n"

func (p project) rules(args ...string) rulesListing {
	p.T.Helper()
	return testkit.Decode[rulesListing](p.T, p.Run(append([]string{"rules", "--json"}, args...)...))
}

func TestOnlyTheOwnerPutsARuleInForceOrRemovesIt(t *testing.T) {
	p := newProject(t, "")
	p.repo.Write("CLAUDE.md", writtenRules)
	piped := p.Feed("y\ny\n", "rules").Stdout
	testkit.Contains(t, piped, "No rule is in force", "CLAUDE.md:1: Run `make test` before every commit.")
	id := p.rules().Proposed[0].ID

	inAgentsShell := p.With("CLAUDECODE=1")
	testkit.Contains(t, inAgentsShell.Refuse("rules", "--accept", id), "for the owner")
	testkit.Contains(t, p.Refuse("rules", "--accept", id+",nothing"), `no rule "nothing"`)
	if got := p.rules(); len(got.InForce) != 0 {
		t.Fatalf("got %+v", got)
	}
	if got := p.rules("--accept", id); len(got.InForce) != 1 || len(got.Proposed) != 1 {
		t.Fatalf("got %+v", got)
	}
	testkit.Contains(t, inAgentsShell.Refuse("rules", "--remove", id), "for the owner")
	if got := p.rules("--remove", id); len(got.InForce) != 0 {
		t.Errorf("got %+v", got)
	}
}

func TestAChangedFileChangesNoRuleInForce(t *testing.T) {
	p := newProject(t, "")
	p.repo.Write("CLAUDE.md", writtenRules)
	shown := p.rules().Proposed
	p.rules("--accept", shown[0].ID)
	p.repo.Write("CLAUDE.md", "Run `./check.sh` before every commit.\nUse yarn.\n")
	testkit.Contains(t, p.Refuse("rules", "--accept", shown[1].ID), "its file has changed")
	if got := p.rules(); len(got.InForce) != 1 || got.InForce[0].Subject != "make test" || len(got.Proposed) != 2 {
		t.Errorf("got %+v", got)
	}
}

func TestHooksHoldAnAgentToTheRulesInForce(t *testing.T) {
	for mode, speaks := range map[string]bool{"hint": true, "shadow": false} {
		t.Run(mode, func(t *testing.T) {
			p := newProject(t, fmt.Sprintf("mode = %q", mode))
			commit := func() string {
				call := bashCall("git commit -m Retry retry.py")
				return hook(p.Home, "s1", "PreToolUse", call, fmt.Sprintf(`"cwd":%q`, p.Project)).Stdout
			}
			p.repo.Write("AGENTS.md", writtenRules+"Never edit `docs/`.")
			p.prompt("Raise the retry limit")
			p.edit("retry.py", strings.Repeat("RETRY_LIMIT = 4\n", 12))
			testkit.Lacks(t, commit(), "make test")

			for _, rule := range p.rules().Proposed {
				p.rules("--accept", rule.ID)
			}
			p.edit("retry.py", strings.Repeat("RETRY_LIMIT = 5\n", 12))
			refusal, hint := commit(), p.edit("docs/guide.md", "Retry five times.\n").context
			if strings.Contains(refusal, `"deny"`) != speaks || strings.Contains(hint, "not to be edited") != speaks {
				t.Errorf("got %s and %q", refusal, hint)
			}
			testkit.Lacks(t, commit(), "deny")
			testkit.Contains(t, p.Read("beckon/state/verdicts.jsonl"), "`make test` must pass", "guide.md was edited")
		})
	}
}
