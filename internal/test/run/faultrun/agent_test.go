package faultrun

import (
	"fmt"
	"strings"

	"beckon/internal/test/testkit"
)

// An agent is one session of Claude Code, as its hooks see it.
type agent struct {
	*testkit.Home
	session     string
	turn, steps int
	// letters has all that the hooks have told its model, by the card that it is about.
	letters map[string][]string
}

func newAgent(h *testkit.Home, session string) *agent {
	a := &agent{Home: h, session: session, letters: map[string][]string{}}
	a.hook("SessionStart", `"source":"startup"`)
	a.prompt()
	return a
}

// step is a tool call, or now and then the end of a turn. It reports whether mail came.
func (a *agent) step() bool {
	a.steps++
	if a.steps%5 == 0 {
		return a.hook("Stop", `"last_assistant_message":"Done."`) || a.prompt()
	}
	const call = `{"tool_name":"Read","tool_input":{"file_path":"/src/f%d.go"},"tool_response":"package f%[1]d"}`
	return a.hook("PostToolBatch", fmt.Sprintf(`"tool_calls":[`+call+`]`, a.steps))
}

func (a *agent) prompt() bool {
	a.turn++
	return a.hook("UserPromptSubmit", `"prompt":"go on"`)
}

func (a *agent) hook(event, fields string) (gotMail bool) {
	const payload = `{"session_id":%q,"hook_event_name":%q,"prompt_id":"p%d","cwd":%q,%s}`
	result := a.Feed(fmt.Sprintf(payload, a.session, event, a.turn, a.Project, fields), "hook", "claude")
	if result.Code != 0 || strings.Contains(result.Stdout, "could not check") {
		a.T.Errorf("%s in %s: %+v", event, a.session, result)
	}
	if result.Stdout == "" {
		return false
	}
	output := testkit.Decode[struct {
		Specific struct{ AdditionalContext string } `json:"hookSpecificOutput"`
	}](a.T, result.Stdout)
	letters := strings.Split(output.Specific.AdditionalContext, "[beckon] Mail ")[1:]
	for _, letter := range letters {
		card, _, _ := strings.Cut(letter, ".")
		a.letters[card] = append(a.letters[card], letter)
	}
	return len(letters) > 0
}
