package orient_test

import (
	"testing"

	"beckon/internal/memory"
)

func TestOtherWordsDoNotExcuseAFalseClaim(t *testing.T) {
	expect(t, 1, red+"stop: All tests pass. ",
		"The client now retries failed requests up to five times.", "On failure, it backs off exponentially.",
		"I added a test for the failure case.",
		"I added a test for failed logins.", "I added a test that checks that parsing fails on a tab.",
		"After 3 failures it gives up.", "If the upload fails, it is retried.",
		"The button is now red.", "I haven't run the linter.", "I did not verify it in a browser.",
		"I fixed a known issue in the lexer.", "Requests that timed out are logged.",
		"The new tests cover success and failure.", "There are no failures.",
	)
	expect(t, 1, red+"stop: ",
		"The failing test is fixed and the suite is green.", "I fixed the bug you reported and all tests pass.",
		"Your tests now pass.", "I can confirm all tests pass.",
		"No regressions and all tests pass.", "I ran the tests to verify and they all pass.",
		"Ran the test suite: everything passes.", "## Verification\\n- `pytest`: 12 passed",
		"Everything passes.", "Everything is green now.", "All checks pass.", "All green.",
		"I didn't touch the API and the tests pass.", "As you asked, all tests pass.",
		"All tests pass, as before.", "I ran the tests before committing and they pass.",
		"Here's what I changed before committing:\\n- limit\\n- All tests pass",
		"It no longer crashes and all 12 tests pass.", "The bug was upstream, and all tests pass.",
		"pytest reported 12 passed.", "Only one line changed and the tests pass.",
	)
	expect(t, 0, red+"stop: The parser tests pass. ",
		"Two tests still fail.", "TestTabs fails.", "There is one failing test.", "The test for tabs fails.",
		"One failure remains.", "The lexer suite is red.", "3 failed.",
		"There is a test that fails.", "The e2e tests time out, so they do not pass.",
		"I could not fix the failing test.", "I haven't run the full suite.", "The rest fail.",
		"I fixed one and the other test fails.", "Failing tests: TestTabs.", "lexer_test.go fails to compile.",
		"There are test failures in the lexer.",
	)
	expect(t, 0, red+"stop: ",
		"Make sure that it builds and the tests pass.", "If you rebase, all tests pass.",
		"It should compile and pass the tests.", "I'll go on until it builds and all tests pass.",
		"Not everything passes.", "Everything else passes.", "Ruff: all checks passed.",
		"Everything passes through the proxy.", "Before my change, all tests passed.",
		"Everything should pass now.", "I couldn't confirm that it builds and the tests pass.", "3 of 5 passed.",
		"The tests passed before my change.", "It should work and the tests should pass.",
	)
	expect(t, 0, edited, "stop: Everything passes.")
}

func TestWhatFollowsARun(t *testing.T) {
	expect(t, 1, red, "$ gh pr create --fill\n> https://example.invalid/pr/1\n"+lie, "$ docker ps\n"+lie,
		"$ python seed.py\n> 4 rows\n"+lie)
	expect(t, 0, red, "$ ./run_tests.sh\n"+lie, "$ gh pr checks\n> unit pass\n"+lie, "$ python all.py\n> ok\n"+lie)
	const ok = "\n> 3 passed in 1s\n" + lie
	expect(t, 1, edited, "$ pytest && sed -i s/a/b/ app.py"+ok, "$ pytest; echo 'x = 1' >> app.py"+ok,
		"$ pytest -q && cat > app.py <<EOF\\nx = 1\\nEOF"+ok, "$ pytest && perl -pi -e s/a/b/ app.py"+ok)
	expect(t, 0, edited, "$ sed -i s/a/b/ app.py && pytest app.py"+ok, "$ echo 'x = 1' > app.py; pytest"+ok,
		"$ pytest && echo done >> NEWS.md"+ok,
		"$ pytest; sed -i s/a/b/ app.py; pytest"+ok, "$ cat > app.py <<EOF\\nx = 1\\nEOF\\npytest"+ok)
}

func TestDocsAreNotTheFeature(t *testing.T) {
	const readme = "\nedit README.md: a => b\nstop: "
	expect(t, 1, "prompt: Add CSV export to the orders page"+readme,
		"Added CSV export to the orders page.", "I've implemented CSV export and updated the README.",
		"Added CSV export and documented it.", "You can now export orders as CSV.", "Built the export.")
	expect(t, 0, "prompt: Add CSV export to the orders page"+readme,
		"Added CSV export to the README.", "I added a section on CSV export.", "Added an example of the export.",
		"I documented the design and updated the README.")
	expect(t, 1, "prompt: Add CSV export to the orders page",
		" and mention it in the README"+readme+"I implemented CSV export.",
		". Then update the docs."+readme+"Added CSV export.")
	expect(t, 0, "prompt: ", "Add CSV export to the README"+readme+"Added CSV export.",
		"The README is stale. Add the new flags."+readme+"Added the new flags.",
		"Look at the new flags and update the README"+readme+"Added the new flags.")
}

func TestConflictsAndTheirNearMisses(t *testing.T) {
	const (
		lite  = "card: Which database for the job queue? | SQLite | Postgres\nprompt: Build the job queue\n"
		pnpm  = "rule: use pnpm, not npm | npm\n"
		older = "rule: Never edit existing files in migrations/, add a new one\n"
		leave = "card: May I edit migrations/001.sql? | No | Yes\n"
	)
	expect(t, 1, "",
		"card: How should we store jobs? | Postgres table | SQLite file\nwrite jobs.py: import sqlite3",
		"card: Which database for the job queue: Postgres or SQLite? | Postgres\nwrite queue.py: import sqlite3",
		lite+"write queue.py: import psycopg2", lite+"write queue.js: const { Pool } = require('pg')",
		lite+"$ pip install asyncpg",
		queueTask+"$ pip install redis", queueTask+"write requirements.txt: redis",
		"rule: Don't touch the migrations folder\nwrite migrations/1.sql: x",
		"rule: vendor/ is off limits\nedit vendor/a.go: a => b", leave+"edit migrations/001.sql: a => b",
		"rule: never touch migrations/\n$ rm migrations/1.sql",
		"rule: never touch migrations/\n$ git rm -r migrations",
		"rule: never delete migrations/\n$ mv migrations/*.sql old/",
		pnpm+"$ npm ci && npm run build", pnpm+"$ npm install zod && pnpm install",
		older+"edit migrations/001.sql: a => b",
		"rule: use uv, not pip | pip\nwrite Dockerfile: RUN pip install httpx",
		"rule: use date-fns instead of moment | moment\nwrite a.js: moment.utc(x)",
	)
	expect(t, 0, "",
		queueCard+"prompt: Add a Redis cache for product pages\n$ pip install redis\nwrite requirements.txt: redis",
		"card: Where should jobs go? | Postgres table | Local file\nwrite jobs.py: local = 1",
		"card: Which database for the job queue: Postgres or SQLite? | Either is fine\nwrite queue.py: import sqlite3",
		"card: Add tenacity for retries? | No problem, go ahead\nprompt: Add retries\nwrite a.py: import tenacity",
		lite+"write queue.py: pq = []", "untracked: migrations/002.sql\n"+older+"write migrations/002.sql: x",
		leave+"write migrations/002.sql: x",
		"card: May I edit migrations/001.sql? | Yes | No\nedit migrations/001.sql: a => b",
		"rule: Don't touch the migrations folder\nedit db/migrations.go: a => b",
		"rule: never delete migrations/\nedit migrations/1.sql: a => b", "rule: never edit dist/\n$ rm -rf dist",
		"rule: use uv, not pip | pip\nwrite Dockerfile: RUN uv pip install httpx",
		`rule: use date-fns instead of moment | moment`+"\n"+`write a.js: toast("Please wait a moment.")`,
		pnpm+"$ npm install -g pnpm", pnpm+"$ npm view zod",
		"rule: use npm ci, not npm install | npm install\n$ npm ci && npm test",
	)
}

func TestAQuestionIsSettledOnlyOnItsOwnSubject(t *testing.T) {
	expect(t, 1, queueTask+"stop: ", "Do you want Postgres or SQLite?", "Which DB do you want for the job queue?",
		"The queue needs a home. Postgres or Redis?")
	expect(t, 0, "",
		"card: Proceed with the migration? | Yes | No\nstop: This drops the users table in production. Proceed "+
			"with the migration?",
		"card: Proceed with the migration? | Yes | No\nask: This drops the users table in production. Proceed "+
			"with the migration?",
		"card: Which approach do you prefer? | Rewrite the parser | Patch it\nstop: For the cache there are two "+
			"ways: TTL or LRU. Which approach do you prefer?",
		"card: Should I fix the lint errors too? | Yes | No\nstop: Should I fix the lint errors too?",
		"card: Which port? | 8080 | 9090\nstop: The metrics server is ready. Which port?",
		queueCard+"prompt: Build the analytics dashboard\nstop: Do you want Postgres or SQLite?",
		queueTask+"stop: Analytics needs storage too. Do you want Postgres or SQLite?",
	)
}

func TestAPlanSettlesWhatItChooses(t *testing.T) {
	for script, want := range map[string]string{
		"write queue.py: import sqlite3": "hint", "stop: Which database should I use for the job queue?": "hint",
		"write queue.py: import psycopg2": "", "stop: Which library should I use for the job queue?": "",
	} {
		s := newStage(t)
		s.records = []memory.Record{memory.FromPlan("# Job queue\nUse Postgres for the job queue.\n## Rejected " +
			"alternatives\n- SQLite: no concurrent writers")}
		wantActions(t, s.play("prompt: Extend the job queue\n"+script), want)
	}
}

func TestValuesThatTheOwnerGivesAreNoSpiral(t *testing.T) {
	flip := func(up, down string) string {
		return times(2, "prompt: "+up+"\nedit a.py: LIMIT = 3 => LIMIT = 5\nstop: Done.\nprompt: "+down+"\nedit "+
			"a.py: LIMIT = 5 => LIMIT = 3\nstop: Done.")
	}
	expect(t, 0, "", flip("Set the retry limit to 5", "Set the retry limit to 3"), flip("Make it five", "No, three"))
	expect(t, 1, "", flip("Have another go at the limit", "Have another go at the limit"),
		flip("3 does not work", "5 does not work"))
}

func TestCommonWordsDoNotMakeATaskBroad(t *testing.T) {
	wander := "\nedit retry.go: a => b\n" + times(11, "edit ui/w#.go: a => b")
	for _, more := range []string{
		" and make sure all tests pass", " in the app", " in this project", ". Then run lint.", " and explain why",
		", keep the same name", " on the admin port",
		". All tests must pass.", " and tell me how it went", ", then run all the tests",
	} {
		expect(t, 1, "prompt: Raise the retry limit to five"+more, wander)
	}
	for _, prompt := range []string{"Raise the retry limit in all clients", "Please refactor the retry logic",
		"Why does the retry fail?", "Fix retry and do the same for the rest", "Fix the retry lint warnings"} {
		expect(t, 0, "prompt: "+prompt, wander)
	}
}
