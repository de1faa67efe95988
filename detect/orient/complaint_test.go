package orient_test

import (
	"testing"

	"beckon/detect/orient"
	"beckon/internal/test/testkit"
)

const (
	untriedFix = "edit menu.ts: a => b\n$ npm run lint\nstop: Fixed.\n"
	menuTask   = "prompt: The menu does not close on Escape. Fix it.\n" + untriedFix
	complained = menuTask + "prompt: It is still broken\nedit menu.ts: b => c\n$ npx tsc\nstop: Fixed.\n"
)

func TestSecondComplaintAsksForAReproduction(t *testing.T) {
	s := newStage(t)
	wantActions(t, s.play(complained), "")
	found := s.play("prompt: Still broken.")
	wantActions(t, found, "hint")
	if found[0].Mode != orient.Spiral || found[0].Reminds() {
		t.Errorf("got %+v", found[0])
	}
	testkit.Contains(t, found[0].Verdict.Evidence, "complained before", `"Still broken."`,
		`Nothing has run`, `"menu.ts"`)
	testkit.Contains(t, found[0].Verdict.Advice, "Reproduce the fault", "before you say that it is done")
}

func TestComplaintSaysOnlyWhatWasSeenOfTheFix(t *testing.T) {
	found := newStage(t).play(complained + "$ npm test\n> Tests: 4 passed, 4 total\nprompt: Still broken.")
	testkit.Contains(t, found[0].Verdict.Evidence, "do not show this fault")
	found = newStage(t).play(complained + "$ curl localhost:3000\nprompt: Still broken.")
	testkit.Lacks(t, found[0].Verdict.Evidence, "Nothing has run", "tests")
}

func TestWordingsOfASecondComplaint(t *testing.T) {
	expect(t, 1, complained+"prompt: ",
		"That didn't help.",
		"Same problem as before",
		"it doesn't work",
		"Why is it still failing?",
		"When I press Escape it still stays open",
		"I rebuilt and the menu still does not close",
		"The page crashes again",
		"No luck.",
	)
	expect(t, 0, complained+"prompt: ",
		"That works, thanks.",
		"It is no longer broken.",
		"Good, and the shortcut still works.",
		"I still think that the menu is too wide.",
		"Do we still need the old handler?",
		"The menu should still open on hover.",
		"If the request fails, the form still shows the spinner.",
		"Now the footer is broken on small screens.",
		`Change the label to "still broken".`,
	)
}

func TestComplaintsNeedAFixBetweenThemAndAreForgotten(t *testing.T) {
	expect(t, 0, menuTask,
		"prompt: Still broken\nprompt: Still broken",
		"prompt: Still broken\nread menu.ts\nstop: Which browser?\nprompt: Still broken in any browser",
		"prompt: Still broken\n"+times(3, "edit f#.ts: a => b\nstop: Done.\nprompt: Add a tooltip")+
			"prompt: Still broken",
	)
}

func TestSameErrorPastedAgainNeedsNoEnglish(t *testing.T) {
	const pasted = `prompt: Sigue igual\nTypeError: cannot read the length of undefined at 12:04` + "\n" + untriedFix
	expect(t, 1, pasted, `prompt: Mira\nTypeError: cannot read the length of undefined at 12:31`)
	expect(t, 0, pasted, `prompt: Mira\nRangeError: the array is too long`)
}

func TestAnAgentThatTriesItsFixesIsToldOnlyTwice(t *testing.T) {
	rounds := times(4, "prompt: Still broken\nedit menu.ts: v => w#\n$ node demo.js\nstop: Fixed.")
	wantActions(t, newStage(t).play(menuTask+rounds), "hint hint fact")
}

func TestGoodNewsAndOrdersAreNoComplaint(t *testing.T) {
	expect(t, 0, complained+"prompt: ",
		"great. show the same error when the list is empty",
		"it's fixed! do the same error handling in export.js",
		"fixed. the README is still missing the install section",
		"Perfect, the footer is still blue though",
		"Return the same error from the other handler",
	)
	expect(t, 1, complained+"prompt: ",
		"thanks but it's still wrong",
		"Great, still broken.",
		"Works on desktop but still fails on mobile",
		"build still fails",
		"Fix the menu that is still broken",
		"Revert the change, same error",
	)
}

func TestNothingChangedIsAComplaint(t *testing.T) {
	expect(t, 1, complained+"prompt: ",
		"nope, same thing", "no change", "I'm getting the exact same result", "it had no effect")
	expect(t, 0, complained+"prompt: ",
		"same thing for the footer", "do the same", "no change to the API, please", "it's not the same", "no, change it")
}

func TestOutputThatTheAgentAskedForIsNoComplaint(t *testing.T) {
	const (
		pasted = `prompt: Here\nTypeError: cannot read the length of undefined` + "\n"
		edit   = pasted + "edit menu.ts: a => b\nstop: "
	)
	expect(t, 0, edit, "I added a trace. Run it again and paste the output.\n"+pasted)
	expect(t, 1, edit,
		"Fixed. Run it again and paste the output.\n"+pasted,
		"I changed the handler. If it fails, try again and paste the output.\n"+pasted,
	)
}
