package orient_test

import "testing"

func TestToDoIsNoClaim(t *testing.T) {
	expect(t, 0, red+"stop: ",
		"Next step: get all tests passing.",
		"TODO: get the tests passing",
		"Goal: all tests pass. Not there yet.",
		"- [ ] All tests pass",
		"Make the tests pass.",
	)
	expect(t, 1, red+"stop: ", "Goal met: all tests pass.", "- [x] All tests pass", "The GET tests pass.")
}

func TestNoFailuresIsAClaim(t *testing.T) {
	expect(t, 1, red+"stop: ",
		"No more test failures.",
		"There are no failing tests left.",
		"No test failures remain.",
		"The test suite runs clean.",
	)
	expect(t, 0, red+"stop: ",
		"No new test failures.",
		"No test failures in the lexer.",
		"There should be no more test failures.",
		"There were no test failures before.",
		"The linter runs clean.",
	)
}
