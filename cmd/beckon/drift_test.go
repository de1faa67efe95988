package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"beckon/cards"
	"beckon/internal/test/testkit"
)

func TestAnEditGetsOneLineAndTheStopAReport(t *testing.T) {
	p := newProject(t, "")
	p.prompt(request)
	if r := p.edit("retry.py", "RETRY_LIMIT = 4\n"); r != (response{
		notice: "beckon scope: in scope: retry.py +1 -1 (named in the request)",
	}) {
		t.Errorf("got %+v", r)
	}
	p.wantSilence(p.edit("retry.py", "RETRY_LIMIT = 5\n"))
	testkit.Contains(t, p.edit("docs/guide.md", "Water the roses.\n").notice, "structural drift: docs/guide.md")
	r := p.stop("Done.")
	testkit.Contains(t, r.notice, "2 files: 1 structural drift, 1 in scope", "judged against: “"+request)
	if r.context != "" {
		t.Errorf("drift that is not risky was sent back: %s", r.context)
	}
	p.openCards(0)

	p.prompt("Explain how the queue is drained at shutdown")
	p.bash("cat retry.py")
	p.wantSilence(p.stop("It is not."))
}

func TestTheEditLineCanBeSwitchedOff(t *testing.T) {
	p := newProject(t, "[scope]\nedit_line = false")
	p.prompt(request)
	p.wantSilence(p.edit("retry.py", "RETRY_LIMIT = 5\n"))
	testkit.Contains(t, p.stop("Done.").notice, "1 in scope")
}

func TestRiskyDriftThatIsUndoneReachesNobody(t *testing.T) {
	p := newProject(t, "")
	r := p.drift()
	testkit.Contains(t, r.context, "- requirements.txt: new dependency: tenacity", "Undo only your own change")
	testkit.Lacks(t, r.context, "retry.py")
	p.edit("requirements.txt", requirements)
	r = p.stop("Reverted.")
	testkit.Contains(t, r.notice, "1 file: 1 in scope")
	p.openCards(0)
	testkit.Contains(t, p.Run("stats"), "1 with changes, 1 with drift",
		"1 sent back, 0 raised with you, 1 undone, 0 kept", "requirements.txt in shop-api: 1 turn")
}

func TestDriftThatStandsBecomesACardAndRevertReachesTheModel(t *testing.T) {
	s := newServed(t, "[notify]\ngrace = 0")
	p := projectIn(s.Home)
	id := p.standBy()
	m := s.dm.Await("Not asked for: new dependency: tenacity", "requirements.txt", explanation)
	s.dm.Tap(m, "Show diff")
	testkit.Lacks(t, s.dm.Await("+tenacity").Text, "RETRY_LIMIT")
	s.dm.Tap(m, "Revert")
	s.dm.Await("Answered: Revert")

	woken := p.prompt("<task-notification>beckon has mail for this session. " +
		"It comes as hook context.</task-notification>")
	testkit.Contains(t, woken.context, "Revert these now", "Undo only your own change",
		"requirements.txt: new dependency: tenacity")
	p.stop("I would rather not.")
	testkit.Contains(t, show(p.Home, id).Outcome, "not yet reverted")

	p.prompt("<task-notification><task-id>1</task-id></task-notification>")
	p.edit("requirements.txt", requirements)
	p.stop("Reverted.")
	s.dm.Await("The agent has reverted it")
	p.openCards(0)
}

func TestWhatTheOwnerKeepsIsNotRaisedAgain(t *testing.T) {
	p := newProject(t, "")
	p.Run("answer", p.standBy(), "keep")
	testkit.Contains(t, p.prompt("<task-notification><task-id>1</task-id></task-notification>").context,
		"Leave those changes")
	testkit.Contains(t, p.stop("Kept.").notice, "the owner chose to keep it")

	p.repo.Sh("git checkout -q .")
	if r := p.drift(); r.context != "" {
		t.Errorf("in a later turn: %s", r.context)
	}
	p.openCards(0)
	p.prompt(request)
	p.bash("echo redis >> requirements.txt")
	testkit.Contains(t, p.stop("Done.").context, "new dependency: redis")
	testkit.Contains(t, p.Run("stats"), "0 undone, 1 kept")
}

func TestKeepCoversOnlyTheChangeOnTheCard(t *testing.T) {
	p := newProject(t, "")
	p.prompt(request)
	p.edit(".github/workflows/ci.yml", "run: pytest\n")
	p.stop("Done.")
	p.stop(explanation)
	p.Run("answer", p.openCards(1)[0].ID, "keep")
	p.prompt("<task-notification><task-id>1</task-id></task-notification>")
	testkit.Contains(t, p.stop("Kept.").notice, "the owner chose to keep it")
	for _, prompt := range []string{"<task-notification><task-id>2</task-id></task-notification>", request} {
		p.prompt(prompt)
		p.bash("echo 'run: true' >> .github/workflows/ci.yml")
		testkit.Contains(t, p.stop("Done.").context, "changes CI")
		p.stop(explanation)
	}
}

func TestATurnThatIsCutOffIsCheckedAtTheNextStop(t *testing.T) {
	p := newProject(t, "")
	p.prompt(request)
	p.bash("echo tenacity >> requirements.txt")
	p.prompt("continue")
	p.edit("retry.py", "RETRY_LIMIT = 5\n")
	testkit.Contains(t, p.stop("Done.").context, "new dependency: tenacity")
	p.prompt("carry on") // The send-back is cut off too.
	p.stop(explanation)
	p.openCards(1)
}

func TestMoreDriftReplacesTheOpenCard(t *testing.T) {
	p := newProject(t, "")
	first := p.standBy()
	p.prompt("<task-notification><task-id>1</task-id></task-notification>")
	p.bash("rm docs/guide.md")
	testkit.Contains(t, p.stop("Done.").context, "docs/guide.md: deletes the file")
	p.stop(explanation)
	if card := p.openCards(1)[0]; card.ID == first || len(card.Facts) != 2 {
		t.Errorf("got %+v", card)
	}
}

func TestTheOwnersWordsWidenTheRequest(t *testing.T) {
	t.Parallel()
	for name, widen := range map[string]func(p project){
		"a prompt in mid-turn": func(p project) { p.prompt("Use tenacity for that") },
		"an approved plan": func(p project) {
			p.event("PostToolBatch", `"tool_calls":[{"tool_name":"ExitPlanMode","tool_input":{"plan":"1. `+
				`Install tenacity"},"tool_response":"User has approved your plan."}]`)
		},
		"an answer in the terminal": func(p project) {
			p.event("PostToolBatch", `"tool_calls":[{"tool_name":"AskUserQuestion","tool_input":{},`+
				`"tool_response":"User has answered: \"May I use tenacity?\"=\"Yes\"."}]`)
		},
		"an answer to a card": func(p project) {
			card := p.Run("ask", "Shall I use tenacity?", "--session", "s1", "--option", "y|Yes", "--option", "n|No",
				"--default", "n", "--json")
			p.Run("answer", testkit.Decode[cards.Card](p.T, card).ID, "y")
		},
	} {
		t.Run(name, func(t *testing.T) {
			p := newProject(t, "")
			p.prompt(request)
			p.edit("retry.py", "RETRY_LIMIT = 5\n")
			widen(p)
			p.bash("echo tenacity >> requirements.txt")
			testkit.Contains(t, p.stop("Done.").notice, "2 files: 2 in scope")
		})
	}
}

func TestAYesTakesInTheAgentsLastWords(t *testing.T) {
	p := newProject(t, "")
	p.prompt("Why do the retries hammer the server?")
	p.stop("There is no backoff. I would use tenacity. Shall I?")
	p.prompt("yes")
	p.bash("echo tenacity >> requirements.txt")
	testkit.Contains(t, p.stop("Done.").notice, "1 file: 1 in scope")
}

func TestShadowModeOnlyRecordsDrift(t *testing.T) {
	p := newProject(t, `mode = "shadow"`)
	p.prompt(request)
	p.wantSilence(p.edit("requirements.txt", "tenacity\n"))
	p.wantSilence(p.stop("Done."))
	p.openCards(0)
	if p.stats().Files["risky"] != 1 {
		t.Errorf("got %+v", p.stats())
	}
}

func TestStopModeHaltsUntilTheCardIsAnswered(t *testing.T) {
	p := newProject(t, `mode = "stop"`)
	id := p.standBy()
	testkit.Contains(t, p.bash("ls").halt, "halted")
	p.Run("answer", id, "revert")
	r := p.prompt("<task-notification><task-id>1</task-id></task-notification>")
	testkit.Contains(t, r.context, "Revert these now")
	r = p.edit("requirements.txt", requirements)
	if r.halt != "" {
		t.Errorf("got %+v", r)
	}
}

func TestAHookNeverLetsNotCheckedLookClean(t *testing.T) {
	t.Parallel()
	for cause, spoil := range map[string]func(p project){
		"its prompt was not seen": func(project) {},
		"not a git repository":    func(p project) { p.repo.Sh("rm -rf .git"); p.prompt(request) },
		"executable file not found": func(p project) {
			p.prompt(request)
			testkit.Check(p.T, os.Remove(filepath.Join(p.Dir, "bin", "git")))
		},
		"git failed": func(p project) { p.prompt(request); p.repo.Write(".git/index", "garbage") },
	} {
		t.Run(cause, func(t *testing.T) {
			p := newProject(t, "")
			spoil(p)
			testkit.Lacks(t, p.edit("retry.py", "RETRY_LIMIT = 5\n").notice, "in scope")
			testkit.Contains(t, p.stop("Done.").notice, "NOT CHECKED", cause)
		})
	}
}

func TestACheckThatFailsDoesNotCloseTheCard(t *testing.T) {
	t.Parallel()
	for name, content := range map[string]string{
		".git/index": "garbage", "requirements.txt": "\xff\xfet\x00e\x00n\x00",
	} {
		t.Run(name, func(t *testing.T) {
			p := newProject(t, "")
			p.standBy()
			p.prompt("<task-notification><task-id>1</task-id></task-notification>")
			p.repo.Write(name, content)
			p.edit("retry.py", "RETRY_LIMIT = 6\n")
			testkit.Contains(t, p.stop("Done.").notice, "NOT CHECKED")
			p.openCards(1)
		})
	}
}

func TestACardHoldsNoSecret(t *testing.T) {
	p := newProject(t, "")
	token := "ghp_" + strings.Repeat("a1B2", 9)
	p.prompt(request)
	p.edit(".env", "PASS=hunter2\n")
	p.edit(".github/workflows/ci.yml", "token: "+token+"\n")
	p.stop("Done.")
	p.stop("CI needs " + token)
	shown := p.Run("show", p.openCards(1)[0].ID)
	testkit.Contains(t, shown, "changes CI", "a real .env", "+token: ")
	testkit.Lacks(t, shown+p.Read("beckon/state/verdicts.jsonl")+
		p.Read("beckon/state/sessions/s1/turn/baseline"), token, "hunter2")
}
