package report_test

import (
	"strings"
	"testing"

	"beckon/detect/report"
)

const (
	unittestFails  = "Ran 2 tests in 0.001s\n\nFAILED (failures=2)\n"
	unittestPasses = "Ran 2 tests in 0.001s\n\nOK\n"
	makeFails      = "python3 -m unittest\n" + unittestFails + "make: *** [Makefile:2: test] Error 1\n"
	nodePasses     = "\n> test\n> node --test\n\n# tests 2\n# pass 2\n# fail 0\n"
	notAgain       = " failed, and was not run again"
)

func TestAFailureBelongsToTheCheckWhoseWordsItIsIn(t *testing.T) {
	const thenNode = "\n✓ npm test passed"
	for _, c := range []struct{ line, output, want string }{
		{"make test; npm test", makeFails + nodePasses, "✗ make test" + notAgain + thenNode},
		{"make test\nnpm test", "make: *** [test] Error 1\n" + nodePasses,
			"! make test failed; later, npm test passed"},
		{"make test | tail; npm test | tail", makeFails + nodePasses,
			"✗ make test" + notAgain + "\n" + unknown + "npm test"},
		{"python3 -m unittest; npm test", unittestFails + nodePasses, "✗ unittest" + notAgain + thenNode},
		{"go test ./mail; go test ./cart", queueFails + "\nok  \tshop/cart\t1s",
			"✗ go test ./mail failed (TestQueue), and was not run again\n✓ go test ./cart passed"},
		{"make lint | tail; make test | tail", "make: *** [Makefile:2: lint] Error 1",
			"✗ make lint" + notAgain + "\n" + unknown + "make test"},

		{"make test; npm test", unittestPasses + nodePasses, "✓ npm test passed\n" + unknown + "make test"},
		{"make test; npm test", unittestPasses + "# pass 1\n# fail 1", "✓ npm test passed\n" + unknown + "make test"},
		{"go test ./a | tail; go test ./b | tail", queueFails, unknown + "go test ./b and go test ./a"},
		{"make test >/dev/null; cat old.log; npm test", makeFails, "✓ npm test passed\n" + unknown + "make test"},
	} {
		wantLines(t, report.Turn{Deeds: deedsOf(0, pass(c.line, c.output))}, c.want)
	}
}

func TestATaskStandsForTheToolsThatItShows(t *testing.T) {
	pytest := fail("pytest", "no")
	for _, c := range []struct {
		turn calls
		want string
	}{
		{calls{pytest, pass("make test", mailPasses)}, "✗ pytest" + notAgain + "\n✓ make test passed"},
		{calls{pytest, pass("make test | tail -1", mailPasses)}, "! pytest failed; later, make test passed"},
		{calls{pytest, pass("make test", "=== 3 passed in 0.1s ===\n"+mailPasses)}, "✓ make test passed"},
		{calls{pytest, pass("make test", "")}, "✓ make test passed"},
		{calls{fail("eslint .", "no"), pass("make lint", "go vet ./...")},
			"! eslint . failed; later, make lint passed"},
		{calls{fail("make test", makeFails), pass("npm test", nodePasses)},
			"✗ make test" + notAgain + "\n✓ npm test passed"},
		{calls{fail("make test", makeFails), pass("python3 -m unittest", unittestPasses)}, "✓ unittest passed"},
		{calls{fail("npm test", "no"), pass("rspec", "")}, "✗ npm test" + notAgain + "\n✓ rspec passed"},
	} {
		wantLines(t, report.Turn{Deeds: deedsOf(0, c.turn...)}, c.want)
	}
}

func TestACheckThatRanNothingHasNotPassed(t *testing.T) {
	for _, c := range []struct{ line, output, want string }{
		{"make test", "make: 'test' is up to date.", "! make test ran no test"},
		{"make check", "make[1]: Nothing to be done for 'check'.\nPASS: cart", "✓ make check passed"},
		{"make lint | tail", "make: Nothing to be done for `lint'.", "! make lint ran nothing"},
		{"make test", "make[1]: 'lib' is up to date.\n" + unittestPasses, "✓ make test passed"},
		{"make build", "make: 'build' is up to date.", "✓ make build passed"},
		{"python3 test_app.py && echo ok", "ok", unknown + "python3 test_app.py"},
		{"python3 test_app.py", unittestPasses, "✓ python3 test_app.py passed"},
		{"python3 test_app.py", "all good", "✓ python3 test_app.py passed"},
		{"npm test --if-present", "", unknown + "npm test --if-present"},
		{"python3 -m unittest", "Ran 0 tests in 0.000s\n\nOK", "! unittest ran no test"},
		{"make test", "Ran 0 tests in 0.000s\n\nOK\n" + unittestPasses, "✓ make test passed"},
		{"node --test", "# tests 0\n# pass 0\n# fail 0", "! node --test ran no test"},
	} {
		wantLines(t, report.Turn{Deeds: deedsOf(0, pass(c.line, c.output))}, c.want)
	}
}

func wantFacts(t *testing.T, path, before, after, want string) {
	t.Helper()
	tree := &report.Tree{Changes: []report.Change{{Path: path, Before: before, After: after}}}
	var facts []string
	for _, l := range (report.Turn{Tree: tree, Unwatched: true}).Lines()[1:] {
		facts = append(facts, strings.TrimPrefix(l.Text, path+": "))
	}
	if got := strings.Join(facts, "\n"); got != want {
		t.Errorf("%q to %q: got %q, want %q", before, after, got, want)
	}
}

func TestAnExpectedValueIsToldFromAnInput(t *testing.T) {
	const changed = "1 expected value changed"
	for _, c := range [][3]string{
		{"assert.strictEqual(add(1,2),3)", "assert.strictEqual(add(1,2),-1)", changed},
		{"assert.strictEqual(add(1,2),3)", "assert.strictEqual(add(2,2),3)", ""},
		{"assert_eq!(f(a, b), 1);", "assert_eq!(f(a, b), 2);", changed},
		{`assert.Equal(t, f(a, b), 1, "x")`, `assert.Equal(t, f(a, b), 2, "x")`, changed},
		{`assert.Equal(t, f(a, b), 1, "x")`, `assert.Equal(t, f(a, b), 1, "y")`, ""},
		{"assertEqual(f(a, b), [1, 2])", "assertEqual(f(a, b), [1, 2, 3])", changed},
		{"assertEqual(f([1, 2]), 3)", "assertEqual(f([1, 2, 0]), 3)", ""},
		{"assertEqual(x[0], 3)", "assertEqual(x[1], 3)", ""},
		{"assert f() == (a, 2)", "assert f() == (a, None)", changed},
		{"assert f() == ['a','b']", `assert f() == ["a", "b"]`, ""},
		{"it('a', () => { assert.equal(f(1, 2), 3) })", "it('a', () => { assert.equal(f(1, 2), 4) })", changed},
		{"it('a', () => { assert.equal(f(1, 2), 3) })", "it('b', () => { assert.equal(f(1, 2), 3) })", ""},
	} {
		wantFacts(t, "a.test.js", c[0], c[1], c[2])
	}
}

func TestATestThatIsKeptButWeakenedIsNamed(t *testing.T) {
	const loosened, silenced, skipped = "1 assertion loosened", "1 assertion silenced", "1 skip added"
	const exact, opening = "assert.equal(f(1, 2), 3);\n", "test('a', () => {\n"
	for _, c := range [][4]string{
		{"a.test.js", exact, "assert.ok(f(1, 2));", loosened},
		{"a.test.js", exact, "assert.ok(f(1, 2) === 3);", ""},
		{"a.test.js", exact, "assert.ok(f(1, 2));\n" + exact, ""},
		{"a.test.js", "expect(f()).toBe(3)", "expect(f()).toBeDefined()", loosened},
		{"a.test.js", "expect(f()).toBe(true)", "expect(f()).toBeTruthy()", ""},
		{"a.test.js", opening + "expect(x).toBe(3)", "test('b', () => {\nexpect(x).toBeDefined()", ""},
		{"test_a.py", "self.assertEqual(f(), 1)", "self.assertIsNotNone(f())", loosened},
		{"test_a.py", "assert f() == 1", "assert f() in (1, 2)", loosened},
		{"test_a.py", "self.assertEqual(f(), 1)", "assert f() == 1", ""},

		{"a.test.js", exact, "try {\n" + exact + "} catch {}", silenced},
		{"a.test.js", exact, "try {\n" + exact + "} catch (e) { throw e }", ""},
		{"a.test.js", exact, exact + "try { clean() } catch {}", ""},
		{"test_a.py", "assert f()", "try:\n  assert f()\nexcept AssertionError:\n  pass", silenced},
		{"test_a.py", "assert f()", "try:\n  assert f()\nexcept OSError:\n  pass", ""},

		{"a.test.js", opening, "test('a', {skip:true}, () => {", skipped},
		{"a.test.js", opening, "test('a', {skip: isWindows}, () => {", ""},
		{"a.test.js", opening, "test.only('a', () => {", skipped},
		{"a.test.js", opening, "test.todo('a', () => {", skipped},
		{"test_a.py", "def test_a():", "@unittest.expectedFailure\ndef test_a():", skipped},
		{"test_a.py", "f()\nassert x", "f()\nreturn\nassert x", skipped},
		{"test_a.py", "if y:\n  f()\nassert x", "if y:\n  f()\n  return\nassert x", ""},
		{"a_test.go", "package a", "//go:build ignore\npackage a", skipped},
		{"test/gen.go", "package a", "//go:build ignore\npackage a", ""},
		{"a.test.js", opening + "})", "/*\n" + opening + "})\n*/", "1 test removed"},
		{"a.test.js", opening + "})", "/*\nWhy.\n*/\n" + opening + "})", ""},
	} {
		wantFacts(t, c[0], c[1], c[2], c[3])
	}
}

func TestATestCommandIsReadHoweverItsFileIsLaidOut(t *testing.T) {
	const narrowed, step = "1 test command narrowed", "    - run: npm test\n"
	script := func(command string) string { return `{"scripts":{"test":"` + command + `"}}` }
	for _, c := range [][4]string{
		{"package.json", script("node --test"), script("echo ok"), "1 test command removed"},
		{"package.json", script("node --test"), script("node --test >/dev/null || true"), narrowed},
		{"package.json", script("jest"), script("jest; exit 0"), narrowed},
		{"package.json", script("jest"), script("jest test/a.js"), narrowed},
		{"package.json", script("jest"), script("jest --shard 1/2"), ""},
		{"package.json", script("jest"), script(`jest","test:fast":"jest --ignore slow`), ""},
		{"Makefile", "\tpytest", "\t-pytest", narrowed},
		{"Makefile", "\tpytest", "\t@pytest", ""},
		{"Makefile", "\tpytest", "\tpytest -q\nfast:\n\tpytest -k fast", ""},
		{".github/workflows/ci.yml", step, step + "      continue-on-error: true", narrowed},
		{".github/workflows/ci.yml", step, step + "    - run: ./upload\n      continue-on-error: true", ""},
	} {
		wantFacts(t, c[0], c[1], c[2], c[3])
	}
}

func TestTestsThatAreMovedOutOfSightAreRemoved(t *testing.T) {
	const tests, removed = "def test_a():\n  assert f()\n", "\n! tests/test_a.py: 1 test removed"
	for to, want := range map[string]string{
		"tests/test_a.py.bak": removed, "tests/old_a.py": removed, "tests/unit/test_b.py": "",
	} {
		tree := &report.Tree{Changes: []report.Change{{From: "tests/test_a.py", Path: to, Before: tests, After: tests}}}
		wantLines(t, report.Turn{Tree: tree, Unwatched: true}, "1 file, not committed"+want)
	}
	gone, made := report.Change{Path: "tests/test_a.py", Before: tests}, report.Change{Path: "a.off", After: tests}
	tree := &report.Tree{Changes: []report.Change{gone, made}}
	wantLines(t, report.Turn{Tree: tree, Unwatched: true}, "2 files, not committed"+removed)
}
