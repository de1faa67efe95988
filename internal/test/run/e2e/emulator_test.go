//go:build e2e

package e2e

import (
	"fmt"
	"io"
	"net/http"
	"regexp"
	"strings"
	"testing"
	"time"

	"beckon/cards"
	"beckon/internal/test/testkit"
)

// The port is free, since the network namespace is the tests' own.
const emulator = "http://127.0.0.1:9001"

func TestARoundTripThroughTelegramTestAPI(t *testing.T) {
	const (
		token = "700100:emulated"
		owner = `"botToken":"` + token + `","from":{"id":4242,"is_bot":false},`
		chat  = `"chat":{"id":4242,"type":"private"}`
	)
	home := testkit.NewHome(t, fmt.Sprintf("[telegram]\ntoken = %q\nowner = 4242\napi_url = %q\n", token, emulator))
	testkit.Start(t, home.With("NODE_PATH="+testkit.Getenv("NODE_MODULES")).Command(testkit.Getenv("NODE"), "-e",
		`new (require("telegram-test-api"))({host: "127.0.0.1", port: 9001, storeTimeout: 600}).start()`))
	home.Start("serve")
	id := testkit.Decode[cards.Card](t, home.Run("ask", "Which database?", "--json",
		"--option", "pg|Postgres", "--option", "lite|SQLite", "--default", "pg")).ID

	history := func() string { return post("/getUpdatesHistory", `{"token":"`+token+`"}`) }
	var sent []string
	button := regexp.MustCompile(`"text":"SQLite","callback_data":"(\w+)".*"messageId":(\d+)`)
	testkit.Eventually(t, "the card", func() bool {
		sent = button.FindStringSubmatch(strings.ReplaceAll(history(), `\"`, `"`))
		return sent != nil
	})
	post("/sendCallback", fmt.Sprintf(`{%s"data":%q,"message":{"message_id":%s,%s}}`, owner, sent[1], sent[2], chat))
	testkit.Eventually(t, "the edit", func() bool { return strings.Contains(history(), "Answered: SQLite") })
	message := fmt.Sprintf(`{%s%s,"date":%d,"text":"%s and keep a backup"}`, owner, chat, time.Now().Unix(), id)
	post("/sendMessage", message)
	testkit.Eventually(t, "the steer", func() bool { return strings.Contains(history(), "You wrote") })

	card := testkit.Decode[cards.Card](t, home.Run("show", id, "--json"))
	if card.Answer.Option != "lite" || len(card.Mail) != 2 || card.Mail[1].Text != "and keep a backup" {
		t.Errorf("the card ended as %+v", card)
	}
}

// post returns "" until the emulator is up.
func post(path, body string) string {
	response, err := http.Post(emulator+path, "application/json", strings.NewReader(body))
	if err != nil {
		return ""
	}
	defer response.Body.Close()
	data, _ := io.ReadAll(response.Body)
	return string(data)
}
