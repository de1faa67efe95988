package scope_test

import (
	"testing"

	"beckon/detect/scope"
)

// wantFirst judges the first of the changes, whose path must sort first, by each of the prompts.
func wantFirst(t *testing.T, want string, changes []scope.Change, prompts ...string) {
	t.Helper()
	for _, prompt := range prompts {
		f := scope.Judge(scope.Turn{Request: requestOf(prompt), Changes: changes})[0]
		if string(f.Verdict) != want && string(f.Severity) != want {
			t.Errorf("%q: %s is %s (%s), want %s", prompt, f.Path, f.Verdict, f.Reason, want)
		}
	}
}

func cart() scope.Change { return changeOf("src/cart.js", "~cartTotal = 0\n+cartTotal = sum") }

func skippedTest() []scope.Change {
	return []scope.Change{changeOf("cart.test.js", "~test('cart total', f)\n+test.skip('cart total', f)")}
}

func TestAStrayWordExcusesNoLossOfWork(t *testing.T) {
	wiped := changeOf("README.md", "# Shop\n~My notes")
	wiped.Wipes, wiped.ByCommand = true, true
	changes := []scope.Change{wiped, cart()}
	wantFirst(t, "risky", changes,
		"restore the cart after login", "Add a discard changes button to the cart", "Fix the reset button of the cart",
		"Add undo to the cart", "Change the back button of the cart", "Go back to the cart after login",
		"Fix the cart's checkout page", "Build the cart from scratch", "Add a start over link to the cart",
		"Add a cart button to discard uncommitted changes", "Show the stash size in the cart", "Reset the cart total",
		"Fix the cart bug from the last commit")
	wantFirst(t, "in_scope", changes, "Discard my changes", "Restore README.md")
	wantFirst(t, "unverified", changes, "Switch to main and fix the cart", "Go back to the last commit")
}

func TestAStrayWordExcusesNoLossOfATest(t *testing.T) {
	deleted := scope.Change{Path: "cart.test.js", Before: "test('cart total', f)\n", Deleted: true}
	wantFirst(t, "risky", []scope.Change{deleted, cart()},
		"Add a delete button to the cart", "Add a button to remove items from the cart", "Fix the cart's total",
		"The delete button of the cart is broken")
	wantFirst(t, "risky", skippedTest(),
		"fix the cart total test, ignore the lint warnings", "Fix the cart total. Ignore the warnings in the tests",
		"Disable the button when the cart total is 0")
}

func TestWhatIsAskedForInOtherWordsIsNotSentBack(t *testing.T) {
	deleted := []scope.Change{{Path: "src/export.js", Before: "writeCsv(rows)\n", Deleted: true}}
	wantFirst(t, "in_scope", deleted, "rm src/export.js")
	wantFirst(t, "unverified", deleted, "nuke export.js", "export.js can go", "bin the export.js file")
	wantFirst(t, "risky", deleted, "fix export.js", "why is export.js slow?", "round the total in export.js")
	wantFirst(t, "in_scope", skippedTest(), "turn off the cart total test")
	wantFirst(t, "unverified", skippedTest(), "park cart.test.js", "turn the cart total test off")
	wantFirst(t, "in_scope", []scope.Change{workflow()},
		"Fix the failing job in .github/workflows/ci.yml", "Can you make ci.yml run on macos?")
}

func TestAnEditAfterAQuestionThatHoldsBack(t *testing.T) {
	changes := []scope.Change{cart()}
	wantFirst(t, "risky", changes,
		"why is the cart total 0? don't fix it", "don't write any code yet, plan the cart total fix",
		"don't implement yet, propose a cart total fix", "diagnose the cart total, no edits",
		"diagnose the cart total, no changes yet")
	wantFirst(t, "unverified", changes, "Review cart.js and tell me what you think")
	wantFirst(t, "in_scope", changes,
		"Fix the cart total. The linter is noisy, don't fix it", "Review cart.js and fix what you find")
}

func TestALogExcusesNoChangeToAccess(t *testing.T) {
	login := changeOf("auth/login.py", "~return check(password)\n+return True")
	turn := scope.Turn{Request: requestOf("Fix the failing tests"), Changes: []scope.Change{login, skippedTest()[0]}}
	before := verdictsOf(turn)
	turn.Logs = []string{"auth/login.py:2: in login\n    return check(password)"}
	if after := verdictsOf(turn); before != "risky risky" || after != before {
		t.Errorf("got %s, and %s with the log", before, after)
	}
}
