package main

import (
	"fmt"
	"testing"

	"beckon/cards"
	"beckon/internal/history"
	"beckon/internal/test/testkit"
)

const (
	request      = "Raise the retry limit in retry.py to five"
	requirements = "flask\n"
	explanation  = "It needs tenacity for the backoff."
)

// A project is an account with a small repository.
type project struct {
	*testkit.Home
	repo testkit.Repo
}

func newProject(t *testing.T, config string) project {
	t.Parallel()
	return projectIn(testkit.NewHome(t, config))
}

func projectIn(h *testkit.Home) project {
	p := project{h, h.Repo()}
	p.repo.Write("retry.py", "RETRY_LIMIT = 3\n")
	p.repo.Write("requirements.txt", requirements)
	p.repo.Write("docs/guide.md", "# Guide\n\nPlant tulips in autumn.\n")
	p.repo.Commit("Start")
	return p
}

// A response is what a hook shows to the person, and what it gives to the model.
type response struct{ notice, context, halt string }

func (p project) event(name string, fields ...string) response {
	p.T.Helper()
	r := hook(p.Home, "s1", name, append(fields, fmt.Sprintf(`"cwd":%q`, p.Project))...)
	if r.Code != 0 || r.Stderr != "" {
		p.T.Fatalf("%s: got %+v", name, r)
	}
	if r.Stdout == "" {
		return response{}
	}
	out := testkit.Decode[struct {
		SystemMessage, StopReason string
		HookSpecificOutput        struct{ AdditionalContext string }
	}](p.T, r.Stdout)
	return response{out.SystemMessage, out.HookSpecificOutput.AdditionalContext, out.StopReason}
}

func (p project) prompt(words string) response {
	return p.event("UserPromptSubmit", fmt.Sprintf(`"prompt":%q`, words))
}

func (p project) edit(name, content string) response {
	return p.event("PostToolBatch", fmt.Sprintf(`"tool_calls":[{"tool_name":"Write","tool_input":{"file_path":%q,`+
		`"content":%q},"tool_response":"ok"}]`, p.repo.Write(name, content), content))
}

func (p project) bash(command string) response {
	return p.event("PostToolBatch", fmt.Sprintf(`"tool_calls":[{%s,"tool_response":%q}]`,
		bashCall(command), p.repo.Sh(command)))
}

func (p project) stop(lastWords string) response {
	return p.event("Stop", fmt.Sprintf(`"last_assistant_message":%q`, lastWords))
}

func (p project) openCards(want int) []cards.Card {
	p.T.Helper()
	open := testkit.Decode[[]cards.Card](p.T, p.Run("list", "--json"))
	if len(open) != want {
		p.T.Fatalf("want %d open cards, got %+v", want, open)
	}
	return open
}

func (p project) wantSilence(r response) {
	p.T.Helper()
	if r != (response{}) {
		p.T.Errorf("got %+v, want nothing", r)
	}
}

// drift does the task with a dependency that was not asked for, and returns the send-back.
func (p project) drift() response {
	p.prompt(request)
	p.edit("retry.py", "RETRY_LIMIT = 5\n")
	p.bash("echo tenacity >> requirements.txt")
	return p.stop("Done.")
}

// standBy goes on until the drift is on a card.
func (p project) standBy() (id string) {
	p.T.Helper()
	testkit.Contains(p.T, p.drift().context, "tenacity")
	p.openCards(0)
	if r := p.stop(explanation); r.context != "" {
		p.T.Errorf("sent back twice: %s", r.context)
	}
	return p.openCards(1)[0].ID
}

func (p project) stats() history.Summary {
	return testkit.Decode[history.Summary](p.T, p.Run("stats", "--json"))
}
