package main

import (
	"compress/gzip"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"beckon/cards"
	"beckon/internal/test/testkit"
)

func TestMain(m *testing.M) {
	registerChats()
	testkit.Main(m)
}

var askDatabase = []string{
	"ask", "Which database?", "--json", "--option", "pg|Postgres|a|b", "--option", "lite|SQLite", "--default", "pg",
}

func ask(h *testkit.Home, more ...string) cards.Card {
	h.T.Helper()
	return testkit.Decode[cards.Card](h.T, h.Run(slices.Concat(askDatabase, more)...))
}

func show(h *testkit.Home, id string) cards.Card {
	h.T.Helper()
	return testkit.Decode[cards.Card](h.T, h.Run("show", id, "--json"))
}

// awaitCard returns the id of the first open card, once there is one.
func awaitCard(h *testkit.Home) string {
	h.T.Helper()
	var open []cards.Card
	testkit.Eventually(h.T, "a card", func() bool {
		open = testkit.Decode[[]cards.Card](h.T, h.Run("list", "--json"))
		return len(open) > 0
	})
	return open[0].ID
}

func TestCardsWorkWithNothingElseRunning(t *testing.T) {
	h := testkit.NewHome(t, "")
	if got := h.Run("list", "--json"); got != "[]\n" {
		t.Errorf("an empty list is %q", got)
	}
	id := ask(h).ID
	testkit.Contains(t, h.Run("list"), id, "shop-api", "Which database?")
	testkit.Contains(t, h.Run("show", "#"+strings.ToUpper(id), "--json"),
		`"id":"`+id, `"kind":"decision"`, `"status":"open"`,
		`"options":[{"key":"pg","label":"Postgres","consequence":"a|b"}`)
	testkit.Contains(t, h.Refuse("answer", id, "mysql"), "use one of: pg, lite")
	testkit.Contains(t, h.Run("steer", id, "mind", "the cost"), "open", "mind the cost")
	testkit.Contains(t, h.Run("answer", id, "lite", "--json"), `"status":"answered"`, `"answer":{"option":"lite"`)
	testkit.Contains(t, h.Refuse("answer", id, "pg"), "already answered")
	testkit.Contains(t, h.Refuse("cancel", id), "already answered")
	testkit.Contains(t, h.Refuse("show", "z9z9z9"), "no such card")
	testkit.Contains(t, h.Run("cancel", ask(h).ID), "cancelled")

	free := testkit.Decode[cards.Card](t, h.Run("ask", "Name?", "--json"))
	testkit.Contains(t, h.Run("answer", free.ID, "shop", "--json"), `"options":[]`, `"answer":{"text":"shop"`)
}

func TestWaitEndsWithTheAnswerOrTheDefault(t *testing.T) {
	h := testkit.NewHome(t, "")
	if card := ask(h, "--wait", "--deadline", "1s"); card.Status != cards.StatusExpired || card.Answer.Option != "pg" {
		t.Errorf("got %+v", card)
	}
	script := h.Start(append(askDatabase, "--wait")...)
	id := awaitCard(h)
	h.Run("steer", id, "hm")
	h.Run("answer", id, "2")
	script.Wait(t)
	if testkit.Decode[cards.Card](t, script.Output()).Answer.Option != "lite" {
		t.Errorf("got %s", script.Output())
	}

	agent := h.With("CLAUDE_CODE_SESSION_ID=s1").Start(append(askDatabase, "--wait")...)
	h.Run("steer", awaitCard(h), "neither")
	agent.Wait(t)
	testkit.Contains(t, agent.Output(), `"status":"open"`, "neither")
}

func TestAnAgentCannotSpeakForTheOwner(t *testing.T) {
	h := testkit.NewHome(t, "")
	agent := h.With("CLAUDE_CODE_SESSION_ID=s1")
	own, other := ask(agent), ask(h, "--session", "s2")
	for _, args := range [][]string{
		{"answer", own.ID, "pg"}, {"steer", own.ID, "go"}, {"cancel", other.ID}, {"ask", "Hi?", "--session", "s2"},
		{"setup"}, {"uninstall", "claude", "--yes"},
	} {
		testkit.Contains(t, agent.Refuse(args...), "is for the owner")
		testkit.Contains(t, h.With("CLAUDECODE=1").Refuse(args...), "is for the owner")
	}
	if card := show(h, own.ID); card.Revision != own.Revision || card.Origin.Session != "s1" {
		t.Errorf("got %+v", card)
	}
	testkit.Contains(t, agent.Run("cancel", own.ID), "cancelled")
}

func TestCommandsNameABadConfigOrStore(t *testing.T) {
	badConfig, badStore := testkit.NewHome(t, `mdoe = "hint"`), testkit.NewHome(t, "")
	db := badStore.Write("beckon/state/cards.db", "garbage")
	for _, args := range [][]string{{"list"}, {"ask", "Hi?"}, {"serve"}} {
		testkit.Contains(t, badConfig.Refuse(args...), "config.toml", `did you mean "mode"`)
		testkit.Contains(t, badStore.Refuse(args...), db, "damaged")
	}
	if got := badStore.Read("beckon/state/cards.db"); got != "garbage" {
		t.Error("the damaged store was overwritten")
	}
}

func TestStateIsPrivateAndInTheXDGFoldersByDefault(t *testing.T) {
	h := testkit.NewHome(t, "")
	h = h.With("BECKON_HOME=", "XDG_STATE_HOME="+filepath.Join(h.Dir, "xdg"),
		"XDG_CONFIG_HOME="+filepath.Join(h.Dir, "xdg-config"))
	h.Write("xdg-config/beckon/config.toml", `mode = "shadow"`)
	h.Run("answer", ask(h, "--session", "s1").ID, "pg")
	for range 3 {
		hook(h, "s1", "PostToolBatch", failingCall)
	}
	testkit.Contains(t, h.Read("xdg/beckon/verdicts.jsonl"), `"mode":"shadow"`)
	testkit.Check(t, filepath.Walk(filepath.Join(h.Dir, "xdg"), func(path string, info fs.FileInfo, err error) error {
		if err == nil && info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s has mode %v", path, info.Mode())
		}
		return err
	}))
}

func TestReplayReadsPlainAndGzipAndNamesABadLine(t *testing.T) {
	const step = `{"tool":"shell","input":"make","output":"error: no x","failed":null}`
	const sessions = "\ufeff" + `{"id":"a","steps":[` + step + "," + step + "," + step + "]}\r\n\n" +
		`{"id":"b","steps":[` + step + "]}"
	var zipped strings.Builder
	zipper := gzip.NewWriter(&zipped)
	_, err := zipper.Write([]byte(sessions))
	testkit.Check(t, errors.Join(err, zipper.Close()))

	h := testkit.NewHome(t, "")
	for _, content := range []string{sessions, zipped.String()} {
		got := h.Run("replay", "steps", h.Write("s", content), "--json")
		if got != `{"id":"a","first_alarm":2}`+"\n"+`{"id":"b","first_alarm":null}`+"\n" {
			t.Errorf("got %s", got)
		}
	}
	testkit.Contains(t, h.Refuse("replay", "steps", h.Write("s", sessions+"\n{")), "line 4 is not a session")
}
