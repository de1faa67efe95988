package mcp

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"beckon/cards"
	"beckon/internal/test/testkit"
)

func TestAnAgentSendsAFileByToolOrByCommandUnderTheSameRules(t *testing.T) {
	h := testkit.NewHome(t, "")
	repo := h.Repo()
	repo.Write("run.log", "password=hunter2hunter2\n")
	repo.Write(".env", "A=b\n")
	shot, outside := h.Write("tmp/shot.png", "\x89PNG\r\n\x1a\n\x00"), h.Write("diary.txt", "words")
	c := connect(t, h).asCodex("s1")

	text, _ := c.call("send", `{"path":"run.log","caption":"The failing run"}`)
	testkit.Contains(t, text, "Queued run.log", "masked")
	card := c.card(testkit.Decode[receipt](t, text).ID)
	content, err := cards.Open(filepath.Join(h.Beckon, "state")).ReadFile(*card.File)
	testkit.Check(t, err)
	if string(content) != "password=[masked]\n" || card.Summary != "The failing run" || card.Origin.Session != "s1" {
		t.Errorf("the card is %+v, with %q", card, content)
	}
	card = testkit.Decode[cards.Card](t, h.Run("send", shot, "The", "new", "page", "--json"))
	if !card.File.Image || card.Summary != "The new page" {
		t.Errorf("the card is %+v", card)
	}
	testkit.Contains(t, h.Run("show", card.ID), "shot.png (9 bytes)")

	for path, why := range map[string]string{
		".env": "meant for secrets", outside: "outside the repository and the temporary folder",
		"none.png": "does not exist", "": "name the file",
	} {
		c.refuses("send", fmt.Sprintf(`{"path":%q}`, path), why)
		testkit.Contains(t, h.Refuse("send", path), why)
	}
	testkit.Contains(t, h.Refuse("send", shot, "run.log"), "one at a time")
	testkit.Contains(t, h.Refuse("send", shot, strings.Repeat("x", 1001)), "1000 characters")
}
