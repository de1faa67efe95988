package memory_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"beckon/internal/memory"
	"beckon/internal/test/fixture"
	"beckon/internal/test/testkit"
)

// A fate is what becomes of the owner's words.
type fate string

const (
	enforced  fate = "enforced"
	recalled  fate = "only recalled"
	notStored fate = "not stored"
)

func fateOf(t *testing.T, records ...memory.Record) fate {
	added := add(t, newStore(t), records...)
	switch {
	case slices.ContainsFunc(added, memory.Record.InForce):
		return enforced
	case len(added) > 0:
		return recalled
	}
	return notStored
}

func TestWhatBecomesOfAPrompt(t *testing.T) {
	filler := strings.Repeat("The report lists each order with its total.\n", 40)
	for want, prompts := range map[fate][]string{
		enforced: {
			"next time, let me commit", "Next time ask before you delete a branch.", "Ask me first next time",
			"Looks fine, but next time run the linter", "In the future, don't amend my commits.",
			"Next time, can you open a draft PR?", "From here on write commit subjects in the imperative",
			"Moving forward, put fixtures under testdata/", "In this repo we squash before merging",
			"In this project we don't write docstrings", "Whenever you change the schema, regenerate the client.",
			"When writing tests, always name the case", "Before you push, always run make lint",
			"You force-pushed my branch. Never do that again.", "Don't ever skip the hooks again",
			"Always write messages that name the cause", "Use ruff instead of flake8", "Don't use lodash",
			"no, we keep amounts in cents", "We don't use an ORM", "You should never log a token", "Don't push to main",
			"All amounts must be stored in cents.", "That's wrong, amounts are in cents.", "I prefer tabs over spaces",
			"Don't edit the generated client", "I told you not to use lodash.", "We're using Postgres, not MySQL.",
			"You can edit migrations/ now", "No mocks in tests, ever.",
			"Never use pip.\n\nThis fails:\n\n" + filler, filler + "\nFrom now on, sign your commits.",
			"# Rules\n- Never use pip", "Never use pip. It came from habit, I know.",
			"Never use pip. What does the installer do?",
		},
		recalled: {
			"Don't cache the result, read the file on each call", "No, don't need a new branch for it",
			"Use mt-4 instead of mt-2", "No, the icon goes left, not right",
			"Don't use the admin client for these", "Prefer short answers",
			"Add the export. Every row must have an id.", "Always use yarn. What do you think?",
			"No, we show a banner at startup", "No, we can add billing afterwards",
			"we use src/app/settings.ts", "Build the report.\n\n" + filler + "Never round a total.\n\nThanks",
		},
		notStored: {
			"Always use yarn, never npm. ^ from a blog post. Is it true?",
			"Never use an ORM.\nThat's what the reviewer said.", "Always pin versions. I read that in their docs",
			"<scheduled-job name=\"digest\">\nNever send mail.\nAlways log in first.\n</scheduled-job>",
			"## Review guide\nPrefer silence over guesses.\nNever approve your own change.",
			"Why is this bold?\n\n<p>\nNever share your code.\n</p>",
			"Implement this plan\n\n" + filler + "## Risks\nAll writes must be atomic.\nNever block the loop.",
			"You can open the staging dashboard to compare", "We only need the totals from March",
			"Next time it crashes I will send the log", "In the future we might add billing",
			"Can you note it down for next time?", "In this repo we have two servers",
			"When the list is empty, always show the hint", "Proceed to phase 4",
		},
	} {
		for _, prompt := range prompts {
			if got := fateOf(t, memory.FromPrompt(prompt)...); got != want {
				t.Errorf("%.80q is %s, want %s", prompt, got, want)
			}
		}
	}
}

func TestWhatBecomesOfAnAnswer(t *testing.T) {
	for want, answers := range map[fate][]string{
		enforced: {
			"Which database? Postgres | SQLite", "Which library for the job queue? Celery | RQ",
			"Postgres or SQLite? Postgres", "Huey or Dramatiq? Huey | Dramatiq", "Add Redis? No | Yes",
			"What goes in the first release? Postgres (Recommended) | SQLite", "Shall I use tenacity? No | Yes",
			"How should amounts be stored? Integer cents | Decimals", "May I edit vendor/? No | Yes",
			"Should ids be integers or UUIDs? UUIDs | Integers", "What should the API use? REST | gRPC",
			"Shall I push? No. Never push without asking.",
		},
		recalled: {
			"How do we go on? Proceed to phase 4 | Pause", "Push it? Yes | No", "Shall I add tests? Yes | No",
			"Which PR should I review? #12 | #14", "Drop the legacy table? No | Yes", "May I edit ci.yml? No | Yes",
			"Which database? SQLite for now | Postgres", "Which database? what would you pick?",
			"Which database? Both | Postgres | SQLite", "Which framework? you decide",
			"Should I wait or go on? Wait | Go on", "What does the button do? Always ask | Never ask",
			"Which tool should I run first? The linter | The tests", "Qual caminho seguir? Aprovar | Ajustar",
		},
	} {
		for _, words := range answers {
			if got := fateOf(t, said(words)); got != want {
				t.Errorf("%q is %s, want %s", words, got, want)
			}
		}
	}
}

func TestOnlyAPlanThatChoosesAToolIsInForce(t *testing.T) {
	for plan, want := range map[string]fate{
		"# Queue\nUse Postgres for the queue.\nAdd a table.":        enforced,
		"# Queue\nAdd a table.\n## Rejected alternatives\n- Redis":  enforced,
		"# Review\nThe client uses fetch, not axios.":               recalled,
		"# Header\nMove the logo left instead of right.\nRun tests": recalled,
	} {
		if got := fateOf(t, memory.FromPlan(plan)); got != want {
			t.Errorf("%q is %s, want %s", plan, got, want)
		}
	}
}

func TestWhatIsOnlyRecalledEndsNoRule(t *testing.T) {
	s := newStore(t)
	add(t, s, on(1, said("use pnpm, not npm")), on(2, said("Which database? Postgres | SQLite")))
	add(t, s, said("pnpm is down. Use npm for now? Yes | No"), said("Which database? SQLite for now | Postgres"))
	wantInForce(t, s, "Postgres", "use pnpm, not npm")
	if found := search(t, s, memory.Query{Text: "database"}); !slices.Contains(found, "SQLite for now") {
		t.Errorf("recall finds only %q", found)
	}
}

func TestSayingItPlainlyPutsItInForce(t *testing.T) {
	s := newStore(t)
	add(t, s, on(1, memory.FromPrompt("prefer short answers")[0]))
	wantInForce(t, s)
	add(t, s, memory.FromPrompt("Remember: prefer short answers")...)
	wantInForce(t, s, "prefer short answers")
}

func TestAnAnswerFromTheDMIsStoredOnce(t *testing.T) {
	s, card := newStore(t), said("Push it? Yes | No")
	reported := card
	reported.Source = memory.Prompt
	if added := add(t, s, card, reported); len(added) != 1 {
		t.Errorf("stored %+v", added)
	}
}

func TestNoNumberOfAnswersPushesADecisionOutOfForce(t *testing.T) {
	s := newStore(t)
	add(t, s, on(1, said("never touch vendor/")), on(2, said("Which database? Postgres | SQLite")))
	var answers []memory.Record
	for i := range 205 {
		answers = append(answers, said(fmt.Sprintf("Push b%d? Yes | No", i)))
		answers = append(answers, said(fmt.Sprintf("Which library for a%d? x%d | y%d", i, i, i)))
	}
	add(t, s, answers...)
	inForce, err := s.InForce()
	testkit.Check(t, err)
	if len(inForce) != 207 || inForce[205].Decision != "Postgres" || inForce[206].Decision != "never touch vendor/" {
		t.Errorf("%d are in force, ending in %+v", len(inForce), inForce[len(inForce)-1])
	}
}

func TestTheFirstReleasesRulesStayInForceThroughAWrite(t *testing.T) {
	s := memory.All(filepath.Join(fixture.Copy(t), "laptop/state"))[0]
	before, err := s.InForce()
	testkit.Check(t, err)
	testkit.Contains(t, fmt.Sprint(before), "use yarn instead of pnpm")
	add(t, s, commit("Begin"))
	after, err := s.InForce()
	if err != nil || fmt.Sprint(after) != fmt.Sprint(before) {
		t.Errorf("in force: %v, %v; want %v", after, err, before)
	}
}

func TestAnExceptionStandsBesideItsRule(t *testing.T) {
	const rule = "use pnpm, not npm"
	for _, exception := range []string{
		"use npm in legacy/", "In legacy/, use npm", "use npm for the legacy folder", "use npm in legacy/, not pnpm",
	} {
		s := newStore(t)
		add(t, s, on(1, said(rule)), on(2, memory.FromPrompt(exception)[0]))
		wantInForce(t, s, exception, rule)
		add(t, s, on(3, said("never use npm, use pnpm")))
		inForce, err := s.InForce()
		testkit.Check(t, err)
		decisions := memory.Decisions(inForce)
		if len(decisions) < 2 || !slices.Equal(decisions[0].Except, []string{"legacy"}) ||
			decisions[1].Only != "legacy" {
			t.Errorf("%q gives %+v", exception, decisions)
		}
	}
}

func TestAnExceptionHoldsWithoutAStore(t *testing.T) {
	decisions := memory.Decisions(memory.FromPrompt("Use pnpm, not npm. Use npm in legacy/. Use Redis in cache/."))
	if len(decisions) != 2 || !slices.Equal(decisions[0].Except, []string{"legacy"}) {
		t.Errorf("got %+v", decisions)
	}
}
