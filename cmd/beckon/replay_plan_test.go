package main

import (
	"fmt"
	"strings"
	"testing"

	"beckon/internal/test/testkit"
)

// handedPlan is what Claude Code types when the owner approves a plan and clears the context.
func handedPlan(plan string) string {
	return "Implement the following plan:\n\n# Sort the list\n\n" + plan +
		"\n\nIf you need specific details from before exiting plan mode, read the full transcript at: /tmp/s.jsonl"
}

func promptHook(h *testkit.Home, session, prompt string) string {
	const event = `{"hook_event_name":"UserPromptSubmit","session_id":%q,"cwd":%q,"prompt":%s}`
	return h.Feed(fmt.Sprintf(event, session, h.Project, asJSONString(prompt)), "hook", "claude").Stdout
}

const noLodash = "Never use lodash for sorting or grouping in this project."

func TestAHandedPlanIsATaskAndMakesNoRule(t *testing.T) {
	for prompt, want := range map[string]int{noLodash: 1, handedPlan(noLodash): 0} {
		live, seeded := testkit.NewHome(t, ""), testkit.NewHome(t, "")
		promptHook(live, "s", prompt)
		(&script{id: "s", dir: seeded.Project}).prompt(prompt).runs(3, "go test", failingTest).save(seeded)
		seeded.Run("replay", "claude")
		for _, h := range []*testkit.Home{live, seeded} {
			if records := remembered(t, h); len(records) != want {
				t.Errorf("of %q it remembers %+v", prompt, records)
			}
		}
		testkit.Contains(t, seeded.Run("scan"), "Task   "+prompt[:20])
	}
}

func TestAHandedPlanIsNotTheOwnerSayingItAgain(t *testing.T) {
	h := testkit.NewHome(t, "")
	for prompt, want := range map[string]bool{noLodash: true, handedPlan(noLodash): false} {
		shown := h.Run("replay", (&script{id: "s"}).prompt(noLodash).says("Noted.").prompt(prompt).save(h))
		if strings.Contains(shown, "rediscovery") != want {
			t.Errorf("for %q it shows:\n%s", prompt, shown)
		}
	}
}

func TestAHandedPlanIsNotTheOwnerOverrulingThemselves(t *testing.T) {
	const order = "Use lodash to sort the list."
	for prompt, want := range map[string]bool{order: true, handedPlan(order): false} {
		h := testkit.NewHome(t, "")
		promptHook(h, "s", noLodash)
		if told := promptHook(h, "s", prompt); strings.Contains(told, "lodash") != want {
			t.Errorf("for %q it says %q", prompt, told)
		}
	}
}
