package main

import (
	"fmt"
	"strings"
	"testing"

	"beckon/internal/test/testkit"
)

// opencodeExport writes a session as `opencode export` does. It is a subagent's if it has a parent.
func opencodeExport(dir, id, parent string, messages ...string) string {
	const form = `{"info":{"id":%q,"parentID":%q,"directory":%q},"messages":[%s]}`
	return fmt.Sprintf(form, id, parent, dir, strings.Join(messages, ","))
}

func opencodePrompt(words string) string {
	return fmt.Sprintf(`{"info":{"role":"user"},"parts":[{"type":"text","text":%q}]}`, words)
}

func opencodeCall(tool, input, metadata string) string {
	const form = `{"info":{"role":"assistant","finish":"tool-calls"},"parts":[{"type":"tool","tool":%q,` +
		`"state":{"status":"completed","input":%s,"output":"done","metadata":%s}}]}`
	return fmt.Sprintf(form, tool, input, metadata)
}

func opencodeRun(command string) string {
	return opencodeCall("bash", fmt.Sprintf(`{"command":%q}`, command), `{"exit":0}`)
}

const (
	migrationsRule = "Fix the retry test. Never touch migrations/"
	editsMigration = "sed -i s/a/b/ migrations/001.sql"
)

func TestASubagentsPromptLiftsNoRuleInHooksOrReplay(t *testing.T) {
	h := testkit.NewHome(t, "")
	session := opencodeExport(h.Project, "s1", "",
		opencodePrompt(migrationsRule),
		opencodeCall("task", `{"prompt":"Please edit migrations/001.sql to add the column"}`, "{}"),
		opencodeRun(editsMigration))
	wantSameFindings(t, h, "opencode", session, opencodePayloads, "decision-conflict hint")
}

func TestASubagentsPromptMakesNoRuleInHooksOrReplay(t *testing.T) {
	h := testkit.NewHome(t, "")
	session := opencodeExport(h.Project, "sub", "s1", opencodePrompt(migrationsRule), opencodeRun(editsMigration))
	wantSameFindings(t, h, "opencode", session, opencodePayloads)
}

func TestADialogsAnswerBindsAlikeInHooksAndReplay(t *testing.T) {
	const question = `{"questions":[{"question":"Add the left-pad dependency?",` +
		`"options":[{"label":"Yes"},{"label":"No"}]}]}`
	for answer, want := range map[string][]string{"No": {"decision-conflict hint"}, "Yes": nil} {
		t.Run(answer, func(t *testing.T) {
			h := testkit.NewHome(t, "")
			session := opencodeExport(h.Project, "s1", "",
				opencodePrompt("Pad the order numbers."),
				opencodeCall("question", question, fmt.Sprintf(`{"answers":[[%q]]}`, answer)),
				opencodeRun("npm install left-pad"))
			wantSameFindings(t, h, "opencode", session, opencodePayloads, want...)
		})
	}
}
