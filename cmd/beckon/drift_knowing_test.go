package main

import (
	"fmt"
	"strings"
	"testing"

	"beckon/internal/test/testkit"
)

func TestASlashCommandCostsOneLine(t *testing.T) {
	p := newProject(t, "")
	p.prompt("/fix-issue 88")
	p.wantSilence(p.edit("retry.py", "RETRY_LIMIT = 5\n"))
	p.wantSilence(p.edit("requirements.txt", requirements+"tenacity\n"))
	r := p.stop("Done.")
	_, ofScope, _ := strings.Cut(r.notice, "beckon scope:") // The turn's report comes first.
	if r.context != "" || strings.Contains(ofScope, "\n") {
		t.Errorf("got %+v", r)
	}
	testkit.Contains(t, ofScope, "2 unverified", "not in the prompt")
}

func TestAnIssueThatTheAgentReadsIsTheRequest(t *testing.T) {
	p := newProject(t, "")
	p.prompt("/fix-issue 88")
	finish := fmt.Sprintf(`"tool_calls":[{%s,"tool_response":%q}]`, bashCall("gh issue view 88"),
		"Mail is dropped too soon. The retry limit should be five, and not three.")
	p.event("PostToolBatch", finish)
	testkit.Contains(t, p.edit("retry.py", "RETRY_LIMIT = 5\n").notice, "in scope")
	p.edit("requirements.txt", requirements+"tenacity\n")
	testkit.Contains(t, p.stop("Done.").context, "new dependency: tenacity")
}

func TestAnEditAfterARequestOnlyToLookIsSentBack(t *testing.T) {
	p := newProject(t, "")
	p.prompt("Review retry.py. No code changes.")
	p.edit("retry.py", "RETRY_LIMIT = 5\n")
	testkit.Contains(t, p.stop("Done.").context, "retry.py: an edit, after a request only to look")
}

func TestATurnWhosePromptHookNeverRanIsNotChecked(t *testing.T) {
	p := newProject(t, "")
	p.prompt(request)
	p.stop("Done.")
	inNextTurn := func(event, field string) string {
		input := payload("s1", event, field, fmt.Sprintf(`"cwd":%q`, p.Project))
		return p.Feed(strings.Replace(input, `"p1"`, `"p2"`, 1), "hook", "claude").Stdout
	}
	const command = "echo tenacity >> requirements.txt"
	inNextTurn("PostToolBatch", fmt.Sprintf(`"tool_calls":[{%s,"tool_response":%q}]`,
		bashCall(command), p.repo.Sh(command)))
	stopped := inNextTurn("Stop", `"last_assistant_message":"Done."`)
	testkit.Contains(t, stopped, "NOT CHECKED", "its prompt was not seen")
	testkit.Lacks(t, stopped, "tenacity")
}

func TestOnlyWhatTheOwnerAllowedIsSpared(t *testing.T) {
	p := newProject(t, "")
	p.prompt(request)
	// ask shows a dialog, and runs what follows while it is open.
	ask := func(call string, then func()) {
		waiting := openDialog(p.Home, "s1", call)
		testkit.Eventually(t, "the dialog's card", func() bool { return strings.Contains(p.Run("list"), "Allow") })
		then()
		waiting.Wait(t)
	}
	const added = requirements + "tenacity\n"
	write := fmt.Sprintf(`"tool_name":"Write","tool_input":{"file_path":%q,"content":%q}`,
		p.repo.Path("requirements.txt"), added)
	ask(write, func() { testkit.Contains(t, p.edit("requirements.txt", added).notice, "in scope") })

	const remove = "rm docs/guide.md"
	p.bash(remove)
	refused := fmt.Sprintf(`"tool_calls":[{%s,"tool_response":"The user doesn't want to proceed."}]`, bashCall(remove))
	ask(bashCall(remove), func() { p.event("PostToolBatch", refused) })
	sentBack := p.stop("Done.").context
	testkit.Contains(t, sentBack, "docs/guide.md: deletes the file")
	testkit.Lacks(t, sentBack, "tenacity")
}

func TestARefusalAllowsNothingAndSpoilsNoOtherPermission(t *testing.T) {
	p := newProject(t, "")
	p.prompt(request)
	const added, remove = requirements + "tenacity\n", "rm docs/guide.md"
	write := fmt.Sprintf(`"tool_name":"Write","tool_input":{"file_path":%q,"content":%q}`,
		p.repo.Path("requirements.txt"), added)
	waitForCard := func(title string) {
		testkit.Eventually(t, title, func() bool { return strings.Contains(p.Run("list"), title) })
	}
	first := openDialog(p.Home, "s1", write)
	waitForCard("Allow")
	second := openDialog(p.Home, "s1", bashCall(remove))
	waitForCard("Allow this command")
	p.repo.Sh(remove)
	const refusal = "The user doesn't want to proceed with this tool use."
	p.event("PostToolBatch", fmt.Sprintf(`"tool_calls":[{%s,"tool_response":%q},{%s,"tool_response":""}]`,
		write, refusal, bashCall(remove)))
	first.Wait(t)
	second.Wait(t)

	p.edit("requirements.txt", added)
	sentBack := p.stop("Done.").context
	testkit.Contains(t, sentBack, "new dependency: tenacity")
	testkit.Lacks(t, sentBack, "docs/guide.md")
}
