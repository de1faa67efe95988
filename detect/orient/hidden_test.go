package orient_test

import "testing"

func TestFailureBehindAHiddenExitCode(t *testing.T) {
	expect(t, 1, edited,
		"$ cargo test 2>&1 | tail\n> error: could not compile `app` due to 1 previous error\\nwarning: waiting\n"+lie,
		"$ ctest | tail\n> 80% tests passed, 1 tests failed out of 5\n"+lie,
		"$ npm test 2>&1 | tail\n> sh: 1: jest: not found\n"+lie,
		"$ npm test 2>&1 | tail\n> SyntaxError: Unexpected token\n"+lie,
		"$ npm test; echo \"exit=$?\"\n> exit=1\n"+lie,
		"$ go test ./... > /dev/null; echo $?\n> 2\n"+lie,
		"$ npm test | tail -1; echo \"code ${PIPESTATUS[0]}\"\n> Time: 1s\\ncode 1\n"+lie,
		"$ rspec | tail\n> 0 examples, 0 failures, 1 error occurred outside of examples\n"+lie,
		"$ npx vitest run | tail\n> Tests  9 passed (9)\\n  Errors  1 error\\n  Duration  1s\n"+lie,
		"$ pytest | tail\n> === no tests ran in 0.01s ===\n"+lie,
	)
	expect(t, 0, edited,
		"$ ctest | tail\n> 100% tests passed, 0 tests failed out of 5\n"+lie,
		"$ npm test; echo \"exit=$?\"\n> Error: logged on purpose\\nexit=0\n"+lie,
		"$ npm test | grep FAIL; echo \"exit=$?\"\n> exit=1\n"+lie,
		"$ npm test; npm run lint; echo \"exit=$?\"\n> exit=1\n"+lie,
		"$ npm test | head -1\n> Error: logged on purpose\n"+lie,
	)
}

func TestRunnerThatRunsNoTestUndoesNoFailure(t *testing.T) {
	const failing = edited + "$ npm test\n! Tests: 1 failed, 4 passed, 5 total\n"
	expect(t, 1, failing,
		"$ npx jest --version\n> 29.7.0\n"+lie,
		"$ npx jest --listTests\n> parse.test.js\n"+lie,
		"$ npm test -- --help\n> Usage: jest\n"+lie,
		"$ npx vitest list\n> parse.test.js\n"+lie,
	)
	expect(t, 0, failing, "$ npm test -v\n"+lie)
}
