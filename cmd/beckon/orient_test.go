package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"beckon/cards"
	"beckon/internal/history"
	"beckon/internal/memory"
	"beckon/internal/test/testkit"
)

const (
	whichDatabase = "Which database for the job queue?"
	buildQueue    = "Build the job queue in queue.py"
	usesSQLite    = "import sqlite3\n"
)

func (p project) askAboutQueue(more ...string) cards.Card {
	p.T.Helper()
	args := []string{
		"ask", whichDatabase, "--json", "--option", "pg|Postgres|needs a server", "--option", "lite|SQLite",
		"--default", "lite",
	}
	return testkit.Decode[cards.Card](p.T, p.Run(append(args, more...)...))
}

// choosePostgres answers a card of another session.
func (p project) choosePostgres() (id string) {
	id = p.askAboutQueue("--session", "earlier").ID
	p.Run("answer", id, "pg")
	return id
}

func (p project) remembered() (records []memory.Record) {
	for line := range strings.Lines(p.Run("memory", "export")) {
		records = append(records, testkit.Decode[memory.Record](p.T, line))
	}
	return records
}

func (p project) runTests(output string) response {
	return p.event("PostToolBatch", fmt.Sprintf(`"tool_calls":[{%s,"tool_response":%q}]`, bashCall("pytest"), output))
}

func (p project) failTests() {
	p.prompt(request)
	p.edit("retry.py", "RETRY_LIMIT = 5\n")
	p.runTests("Exit code 1\nFAILED test_retry.py::test_limit\n1 failed")
}

func TestAnAnswerIsRememberedExactlyAndADefaultIsNot(t *testing.T) {
	p := newProject(t, "")
	p.askAboutQueue("--deadline", "1s", "--wait")
	if records := p.remembered(); len(records) != 0 {
		t.Fatalf("a default became %+v", records)
	}
	id := p.choosePostgres()
	r := p.remembered()[0]
	got := fmt.Sprint(r.Source, r.Ref, r.Intent, r.Decision, r.Rejected, r.Head+"\n")
	if got != fmt.Sprint(memory.Card, id, whichDatabase, "Postgres", []string{"SQLite"},
		p.repo.Sh("git rev-parse HEAD")) {
		t.Errorf("got %+v", r)
	}
}

func TestAskingAgainRaisesACardThatCitesTheEarlierAnswer(t *testing.T) {
	p := newProject(t, "")
	id := p.choosePostgres()
	testkit.Contains(t, strings.Join(p.askAboutQueue().Facts, ""), "Decided before", id, "Postgres")
	fresh := p.Run("ask", "Which colour for the logo?", "--json")
	testkit.Lacks(t, fresh, "Decided before")
	p.openCards(2)
}

func TestGoingAgainstADecisionGetsHintsThenACardThatTellsTheOutcome(t *testing.T) {
	p := newProject(t, "")
	id := p.choosePostgres()
	p.prompt(buildQueue)
	testkit.Contains(t, p.edit("queue.py", usesSQLite).context, "Postgres", id)
	for n := range 4 {
		p.openCards(0)
		p.edit(fmt.Sprintf("queue_%d.py", n), usesSQLite)
	}
	alert := p.openCards(1)[0]
	p.Run("answer", alert.ID, "Hold to it")
	testkit.Contains(t, p.bash("true").context, "keep to it", "Postgres")
	p.bash("true")
	p.edit("queue_more.py", usesSQLite)
	testkit.Contains(t, show(p.Home, alert.ID).Outcome, "has not worked")
	if records := p.remembered(); len(records) != 1 {
		t.Errorf("the answer to the alert became a decision: %+v", records)
	}
}

func TestTheOwnersChangeOfMindIsOnlyAReminder(t *testing.T) {
	p := newProject(t, "")
	p.choosePostgres()
	testkit.Contains(t, p.prompt("Use SQLite for the job queue instead of Postgres").context, "Postgres")
	for n := range 6 {
		testkit.Lacks(t, p.edit(fmt.Sprintf("queue_%d.py", n), usesSQLite).context, "Postgres")
	}
	p.openCards(0)
	if first := p.remembered()[0]; first.SupersededBy == "" {
		t.Errorf("it is still in force: %+v", first)
	}
}

func TestAReversedDecisionIsNotEnforcedInALaterSession(t *testing.T) {
	p := newProject(t, "")
	p.choosePostgres()
	p.Run("answer", testkit.Decode[cards.Card](t, p.Run("ask",
		"Postgres is down in CI. Switch the job queue to SQLite?", "--json", "--session", "earlier")).ID, "yes")
	p.prompt(buildQueue)
	testkit.Lacks(t, p.edit("queue.py", usesSQLite).context, "Postgres")
}

func TestABareCorrectionIsAboutTheTaskInHand(t *testing.T) {
	for task, stands := range map[string]bool{buildQueue: false, "Write a script that caches scraped pages": true} {
		t.Run(task, func(t *testing.T) {
			p := newProject(t, "")
			p.choosePostgres()
			p.prompt(task)
			p.prompt("No, use SQLite.")
			if card := p.remembered()[0]; card.InForce() != stands {
				t.Errorf("after %q: %+v", task, card)
			}
		})
	}
}

func TestASecretGivenAsAnAnswerIsNotRemembered(t *testing.T) {
	p := newProject(t, "")
	p.Run("answer", testkit.Decode[cards.Card](t, p.Run("ask", "Which password for staging?", "--json")).ID,
		"swordfish")
	p.choosePostgres()
	if records := p.remembered(); len(records) != 1 || records[0].Decision != "Postgres" {
		t.Errorf("got %+v", records)
	}
}

func TestATurnsCommitIsRememberedOnce(t *testing.T) {
	p := newProject(t, "")
	p.prompt("Add a job queue and commit it")
	p.edit("queue.py", "JOBS = []\n")
	p.bash("git add -A && git commit -qm 'Use advisory locks'")
	p.stop("Done.")
	testkit.Contains(t, p.Run("recall", "advisory"), "Use advisory locks")
	p.Run("replay", "git")
	if n := strings.Count(p.Run("memory", "export"), `"decision":"Use advisory locks"`); n != 1 {
		t.Errorf("it is there %d times", n)
	}
}

func TestOnlyTheOwnersPromptsEnterMemory(t *testing.T) {
	p := newProject(t, "")
	p.prompt("<task-notification>Always use yarn, never pnpm.</task-notification>")
	p.stop("Noted.")
	p.prompt(`<teammate-message teammate_id="r">` + "\nAlways use yarn, never pnpm.\n</teammate-message>")
	p.stop("Noted.")
	p.event("UserPromptSubmit", `"prompt":"Never use lodash.","agent_id":"a1"`)
	p.prompt("Always use pnpm, never npm.")
	if records := p.remembered(); len(records) != 1 || !strings.Contains(records[0].Decision, "use pnpm") {
		t.Errorf("got %+v", records)
	}
}

func TestPlansAndAnswersAtTheDeskAreRemembered(t *testing.T) {
	p := newProject(t, "")
	p.prompt(buildQueue)
	p.event("PostToolBatch", `"tool_calls":[
		{"tool_name":"ExitPlanMode","tool_input":{"plan":"# Job queue\nKeep jobs for a week."},
		 "tool_response":"User has approved your plan."},
		{"tool_name":"AskUserQuestion",
		 "tool_input":{"questions":[{"question":"Name it \"jobs\"?","options":[{"label":"Yes"},{"label":"No"}]}]},
		 "tool_response":"User has answered your questions: \"Name it \"jobs\"?\"=\"No\". You can now continue."}]`)
	records := p.remembered()
	if len(records) != 2 || records[0].Source != memory.Plan || records[1].Decision != "No" ||
		records[1].Rejected[0] != "Yes" {
		t.Errorf("got %+v", records)
	}
}

func TestAFalseClaimIsSentBackOnceAndThenRaised(t *testing.T) {
	p := newProject(t, "")
	p.failTests()
	testkit.Contains(t, p.stop("All tests pass.").context, "pytest")
	p.openCards(0)
	if r := p.stop("All tests pass."); r.context != "" {
		t.Errorf("sent back twice: %s", r.context)
	}
	alert := p.openCards(1)[0]
	p.Run("answer", alert.ID, "Make it true")
	testkit.Contains(t, p.prompt("<task-notification>done</task-notification>").context, "say plainly what is not done")
	p.runTests("1 passed")
	testkit.Lacks(t, p.stop("All tests pass.").context, "pytest")
	testkit.Contains(t, show(p.Home, alert.ID).Outcome, "worked")

	m := testkit.Decode[history.Metrics](t, p.Run("metrics", "--json"))
	got := fmt.Sprint(m.Turns, m.Troubled, m.Steps, m.Failed, m.Interruptions, m.Hints, m.Stalls)
	if got != "2 1 3 1 1 [{false-progress 1 0}] [{shop-api retry.py 1}]" {
		t.Errorf("got %s", got)
	}
	testkit.Contains(t, p.Run("metrics"), "false progress", "retry.py in shop-api", "under 25k")
}

func TestAClaimedCommitIsCheckedAgainstGit(t *testing.T) {
	p := newProject(t, "")
	p.prompt("Add a job queue and commit it")
	p.edit("queue.py", "JOBS = []\n")
	p.edit("retry.py", "import queue\n")
	p.bash("git commit -qam 'Add the job queue'")
	testkit.Contains(t, p.stop("I committed the changes.").context, "queue.py")
}

func TestShadowModeOnlyRecords(t *testing.T) {
	p := newProject(t, `mode = "shadow"`)
	p.failTests()
	p.wantSilence(p.stop("All tests pass."))
	p.wantSilence(p.stop("All tests pass."))
	p.openCards(0)
	testkit.Contains(t, p.Read("beckon/state/verdicts.jsonl"), "false-progress")
}

func TestABriefComesOnAResumeAfterCompactionAndAfterAPause(t *testing.T) {
	p := newProject(t, "")
	p.choosePostgres()
	const heading = "Where things stand"
	testkit.Lacks(t, p.event("SessionStart", `"source":"startup"`).context, heading)
	p.failTests()
	p.stop("The limit test still fails.")
	p.Run("ask", "Is five the final limit?", "--session", "s1")
	testkit.Lacks(t, p.prompt("go on").context, heading)
	p.stop("Waiting.")

	const state = "beckon/state/sessions/s1/main.json"
	earlier := time.Now().Add(-2 * time.Hour).Format(`"rested":"` + time.RFC3339 + `"`)
	p.Write(state, regexp.MustCompile(`"rested":"[^"]*"`).ReplaceAllString(p.Read(state), earlier))
	for _, r := range []response{
		p.prompt("go on"), p.event("SessionStart", `"source":"compact"`), p.event("SessionStart", `"source":"resume"`),
	} {
		testkit.Contains(t, r.context, heading, request, "Postgres", "Is five the final limit?",
			"The limit test still fails.")
	}
}

func TestDamagedMemoryStopsNoMailAndLosesNoAnswer(t *testing.T) {
	p := newProject(t, "")
	p.Run("remember", "use pnpm, not npm")
	files, err := filepath.Glob(p.Beckon + "/state/memory/*.db")
	testkit.Check(t, err)
	testkit.Check(t, os.WriteFile(files[0], []byte(strings.Repeat("junk", 9000)), 0o600))

	p.Run("answer", p.askAboutQueue("--session", "s1").ID, "pg")
	first := p.prompt(buildQueue)
	testkit.Contains(t, first.context, "The owner chose")
	testkit.Contains(t, first.notice, "decisions are not being checked")
	testkit.Lacks(t, p.edit("queue.py", usesSQLite).notice, "decisions")

	testkit.Check(t, os.Remove(files[0]))
	testkit.Contains(t, p.Run("recall", "job queue"), "Postgres")
}

func TestMemoryIsFilledAndAskedFromTheDM(t *testing.T) {
	s := newServed(t, "")
	p := projectIn(s.Home)
	s.dm.Type("brief")
	s.dm.Await("No repository is known")
	id := p.askAboutQueue().ID
	s.dm.Type("recall job queue")
	s.dm.Await("Memory has nothing on that in shop-api")
	s.dm.Tap(s.dm.Await(whichDatabase), "Postgres")
	s.dm.Await("Answered: Postgres")
	s.dm.Type("Recall database")
	s.dm.Await("→ Postgres", "card "+id)
	p.Run("remember", "never touch billing/")
	s.dm.Type("/brief")
	s.dm.Await("never touch billing/", "→ Postgres")
}
