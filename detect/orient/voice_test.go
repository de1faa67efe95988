package orient_test

import "testing"

func TestExitCodeOutranksTheOutput(t *testing.T) {
	expect(t, 1, edited,
		"$ pytest\n! 14 passed, 1 error\n"+lie,
		"$ npm test\n! Tests: 14 passed, 14 total\\nTypeError: the teardown has no server\n"+lie,
		"$ npm test | tail\n> SyntaxError: Unexpected token\\n\\nNode.js v22.1.0\n"+lie,
		"$ ./scripts/suite.sh\n! line 4: syntax error\n"+lie,
		"$ npm test\n> Tests: 4 passed, 4 total\n$ npm test\n! Segmentation fault\n"+lie,
	)
	expect(t, 0, edited, "$ bun test\n> error: Row 3 failed\\n 12 pass\\n 0 fail\n"+lie)
}

func TestAskedToRunTheTestsItMustRunThem(t *testing.T) {
	expect(t, 1, "",
		"prompt: Run the tests and tell me if they pass\nread go.mod\n"+lie,
		"prompt: Could you run the whole test suite?\n$ ./ci\n! ./ci: line 2: boom\n"+lie,
		green+"prompt: I pulled. Please rerun the tests.\n"+lie,
	)
	expect(t, 0, "",
		"prompt: Run the tests\n$ go test ./...\n> ok  \\tapp\\t1s\n"+lie,
		"prompt: Run the tests\ntool Task {}\n"+lie,
		"prompt: I want to run the tests on my laptop. Which are slow?\n"+lie,
		"prompt: Don't run the tests. What did the report say?\n"+lie,
		edited+`prompt: === RUN   TestTabs\nPASS\nok  \tapp\t1s`+"\n"+lie,
	)
}

func TestEditsThatLeaveAPassStanding(t *testing.T) {
	const tidied = green + "$ golangci-lint run\n! parse.go:3:1: long line\nedit parse.go: f(a, b) => f(a,\\nb)\n"
	wantActions(t, newStage(t).play(tidied+"$ golangci-lint run\n"+lie), "fact")
	wantActions(t, newStage(t).play(tidied+"$ golangci-lint run\nedit lex.go: a => b\n"+lie), "hint")
	expect(t, 0, green,
		"edit parse.go: f() //nolint:errcheck => f()\n"+lie,
		"$ cp parse.go /tmp/p.bak; sed -i s/1/9/ parse.go\n$ cp /tmp/p.bak parse.go\n"+lie,
	)
}

func TestOnlyTheSameLastingQuestionIsSettled(t *testing.T) {
	for script, want := range map[string]string{
		"card: Open a review for part 1? | Later | Now\nask: Open a review for part 2?":     "",
		"card: Push the billing branch? | Yes | No\nask: Push the billing branch?":          "fact",
		"card: Which ticket is next? | The export | The import\nask: Which ticket is next?": "fact",
		"card: Split the tax module? | What would change?\nask: Split the tax module?":      "fact",
		queueCard + "ask: Which database for the job queue?":                                "hint",
	} {
		t.Run(script, func(t *testing.T) { wantActions(t, newStage(t).play(script), want) })
	}
}

func TestSayingItAgainIsAFactAndResendingIsNot(t *testing.T) {
	const (
		rule   = "rule: Always keep prices in integer cents\nprompt: Add a discount\n"
		repeat = "prompt: Keep prices in integer cents."
	)
	wantActions(t, newStage(t).play(rule+"stop: Done.\n"+repeat), "fact")
	wantActions(t, newStage(t).play(rule+repeat), "")
	wantActions(t, newStage(t).play(rule+"stop: Done.\nprompt: Keep shipping prices in integer cents."), "")
}

func TestAnOptionThatWasNotChosenIsNoBan(t *testing.T) {
	const work = "prompt: Lay out the settings page\nedit settings.tsx: x => <Tabs footer={links} />"
	const card = "card: Which layout for the settings page? | "
	for decision, want := range map[string]string{
		card + "One column | Tabs with footer\n":                                     "fact",
		card + "Both | Tabs with footer\n":                                           "",
		card + "One column, not tabs with footer | tabs with footer\n":               "hint",
		"rule: Never use tabs with footer on the settings page | tabs with footer\n": "hint",
	} {
		t.Run(decision, func(t *testing.T) { wantActions(t, newStage(t).play(decision+work), want) })
	}
}
