package main

import (
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"beckon/internal/test/fake/fakellm"
	"beckon/internal/test/testkit"
)

func TestServeSumsUpPivotalTurnsWithoutSeeingToolOutput(t *testing.T) {
	fakellm.Each(t, func(t *testing.T, e *fakellm.Endpoint) {
		e.Reply(func(instruction, _ string) string {
			if strings.Contains(instruction, "recent turns") {
				return `{"task":"Tune the retries","state":"Four limits were tried."}`
			}
			return `{"decision":"Five breaks the limit test","questions":["Why is the mailer flaky?"]}`
		})
		p := newProject(t, e.Config)
		p.failTests()
		p.stop("The limit test still fails with password=hunter2hunter2 set.")
		for n := range 4 {
			p.prompt(request)
			p.edit("retry.py", fmt.Sprintf("RETRY_LIMIT = %d\n", n))
			p.stop(fmt.Sprintf("Set to %d.", n))
		}
		if seen := e.Seen(); len(seen) != 0 {
			t.Fatalf("a hook called the model: %q", seen)
		}

		p.Start("serve")
		testkit.Eventually(t, "a checkpoint", func() bool {
			return strings.Contains(p.Run("memory", "export"), "Four limits")
		})
		if seen := e.Seen(); len(seen) != 2 {
			t.Errorf("want one summary and one checkpoint, got %q", seen)
		}
		testkit.Lacks(t, strings.Join(e.Seen(), ""), "hunter2", "test_retry.py")
		testkit.Contains(t, p.Run("recall", "flaky mailer", "--json"), "Five breaks the limit test")
		testkit.Contains(t, p.event("SessionStart", `"source":"compact"`).context, "Four limits were tried.")
	})
}

func TestEmbeddingsFindARecordThatSharesNoWord(t *testing.T) {
	e := fakellm.New(t, "openai")
	p := newProject(t, e.Config+`embeddings = "embedder"`)
	p.Run("remember", "cars are listed by plate")
	p.Run("remember", "soup is served hot")
	testkit.Lacks(t, p.Run("recall", "automobile", "--json"), "cars")
	p.Start("serve")
	testkit.Eventually(t, "the record", func() bool {
		return strings.Contains(p.Run("recall", "automobile", "--json"), "cars are listed")
	})
}

func TestANarrativeIsAddedOnlyIfItIsSound(t *testing.T) {
	e := fakellm.New(t, "anthropic")
	p := newProject(t, e.Config)
	p.choosePostgres()
	e.Reply(func(_, input string) string {
		return "You picked the server database [" +
			regexp.MustCompile(`"id":"(\w+)"`).FindStringSubmatch(input)[1] + "]."
	})
	for _, args := range [][]string{
		{"recall", "queue"}, {"brief"}, {"trace", "queue"}, {"challenge", "Postgres"}, {"explore", "SQLite", "--json"},
	} {
		testkit.Contains(t, p.Run(args...), "You picked the server database", "→ Postgres")
	}

	plain, calls := p.Run("brief", "--plain"), len(e.Seen())
	if got := p.With("CLAUDE_CODE_SESSION_ID=s1").Run("brief"); got != plain || len(e.Seen()) != calls {
		t.Errorf("an agent had to wait for the model, and got %q", got)
	}
	wantPlain := func(cause string) {
		t.Helper()
		if r := p.Feed("", "brief"); r.Code != 0 || r.Stdout != plain || !strings.Contains(r.Stderr, cause) {
			t.Errorf("got %+v, want the plain answer and %q", r, cause)
		}
	}
	e.Say("You picked MySQL [0123456789ab].")
	wantPlain("a record that it was not given")
	e.Break(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusInternalServerError) })
	wantPlain("500")
	p.Write("beckon/config.toml", e.Config+"daily_tokens = 10")
	wantPlain("daily_tokens")
}

func TestAMistakeInTheModelTableIsNamed(t *testing.T) {
	h := testkit.NewHome(t, "")
	for table, want := range map[string]string{
		`name = "m"`:                          "needs provider",
		`provider = "ollama"`:                 "openai",
		`provider = "openai"`:                 "name",
		"provider = \"openai\"\nname = \"m\"": "api_key",
		`daily_tokens = "lots"`:               "whole number",
		"provider = \"Anthropic\"\nname = \"m\"\napi_key_env = \"K\"\nembeddings = \"e\"": "no embeddings",
	} {
		h.Write("beckon/config.toml", "[model]\n"+table)
		testkit.Contains(t, h.Refuse("brief"), want)
	}
}
