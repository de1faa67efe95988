package memory_test

import (
	"slices"
	"testing"

	"beckon/detect/prose"
	"beckon/internal/memory"
	"beckon/internal/test/testkit"
)

func wantOfPrompts(t *testing.T, want fate, prompts ...string) {
	t.Helper()
	for _, prompt := range prompts {
		if got := fateOf(t, memory.FromPrompt(prompt)...); got != want {
			t.Errorf("%q is %s, want %s", prompt, got, want)
		}
	}
}

func TestAReasonOrAHereTakesNoForceFromARule(t *testing.T) {
	rules := []string{
		"Never use moment, we removed it", "Never touch vendor/, we do not own it", "We use pnpm here, not npm",
		"Do not use the requests library", "Stop using npm, this repo is pnpm", "Never use mocks here",
	}
	wantOfPrompts(t, enforced, rules...)
	wantOfPrompts(t, recalled, "Don't use the cache here", "Don't use the other library", "Never use it, we moved on")
	for _, stored := range append(rules, "don't use default exports", "prefer short answers") {
		if prose.Doubts(stored) {
			t.Errorf("the stored rule %q lost its force", stored)
		}
	}
	for _, stored := range []string{"don't use the cache for these", "use npm for now", "maybe use tabs", "keep it"} {
		if !prose.Doubts(stored) {
			t.Errorf("%q was for the moment, but is in force", stored)
		}
	}
}

func TestAWordOfWorkDoesNotUndoAChoiceOfMeans(t *testing.T) {
	for answer, want := range map[string]fate{
		"Which framework for the frontend? Next.js | Remix":              enforced,
		"Which library should we use to run migrations? goose | atlas":   enforced,
		"Which push notification provider? OneSignal | Pusher":           enforced,
		"Which database issue should I fix? The deadlock | The slow one": recalled,
		"Which library should I review? The parser | The client":         recalled,
		"Which framework for the spike? Remix | Gatsby":                  recalled,
		"Which branch should I use? main | develop":                      recalled,
	} {
		if got := fateOf(t, said(answer)); got != want {
			t.Errorf("%q is %s, want %s", answer, got, want)
		}
	}
}

func TestATagInASentenceIsNoPaste(t *testing.T) {
	wantOfPrompts(t, enforced, "Always use pnpm, never npm. Fix the </div> in Header.tsx.")
	wantOfPrompts(t, notStored, "Why is this bold?\n<p>\nNever share your code.\n</p>")
}

func TestARuleThatIsThenQuestionedIsNotEnforced(t *testing.T) {
	const rule = "Always use yarn, never npm. "
	wantOfPrompts(t, recalled, rule+"Is that right?", rule+"Does this sound sensible?", rule+"Correct?",
		rule+"Isn't that outdated?")
	wantOfPrompts(t, enforced, rule+"Is that clear?", rule+"Can you fix that?", rule+"Is this test flaky?",
		rule+"The total shows 12. Is that right?")
}

func TestAnOutburstBeforeARuleIsPassedOver(t *testing.T) {
	wantOfPrompts(t, enforced, "pls always use pnpm not npm", "ugh, never use npm",
		"how many times do i have to tell you, use pnpm not npm")
}

func TestAFrozenFolderIsARuleUnlessItIsTheFault(t *testing.T) {
	wantOfPrompts(t, enforced, "migrations/ is read-only", "migrations/ is frozen")
	wantOfPrompts(t, notStored, "uploads/ is read-only. Fix the permissions.", "/tmp/ is read-only", "The UI is frozen")
}

func TestATerseRuleCanBeReversed(t *testing.T) {
	for earlier, later := range map[string]string{
		"always use pnpm": "always use yarn", "no lodash": "use lodash",
	} {
		s := newStore(t)
		add(t, s, on(1, said(earlier)), on(2, said(later)))
		wantInForce(t, s, later)
	}
}

func TestLeaveOpensAFrozenFolder(t *testing.T) {
	s := newStore(t)
	add(t, s, on(1, said("migrations/ is frozen")), on(2, said("you can edit migrations/ now")))
	inForce, err := s.InForce()
	testkit.Check(t, err)
	for _, d := range memory.Decisions(inForce) {
		if len(d.Protections()) > 0 && !slices.Contains(d.Except, "migrations/") {
			t.Errorf("%+v still protects the folder", d)
		}
	}
}
