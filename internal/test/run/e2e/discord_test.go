//go:build e2e

package e2e

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"path"
	"strings"
	"sync"
	"testing"

	"beckon/bridge"
	"beckon/bridge/chat/discord"
	"beckon/cards"
	"beckon/internal/test/fake/fakechat"
	"beckon/internal/test/testkit"
)

// checkBodies prints, for each line of its input, the schema's name and whether the body fits it.
// The schemas pass over a field that they do not know, so it looks for those itself.
const checkBodies = `
import { readFileSync } from "node:fs";
import * as spec from "discord-api-spec/zod";

/**
 * @param {unknown} sent
 * @param {unknown} kept
 * @returns {string[]} the fields that parsing dropped
 */
const dropped = (sent, kept) =>
  typeof sent !== "object" || sent === null ? [] :
    Object.entries(sent).flatMap(([key, value]) => key in Object(kept) ? dropped(value, Object(kept)[key]) : [key]);

for (const line of readFileSync(0, "utf8").trim().split("\n")) {
  /** @type {{schema: keyof typeof spec, body: unknown}} */
  const { schema, body } = JSON.parse(line);
  const result = spec[schema].safeParse(body);
  const problem = result.success ? dropped(body, result.data).join() : JSON.stringify(result.error.issues);
  console.log(schema, problem ? "refuses " + problem : "accepts");
}`

const createSchema = "MessageCreateRequestSchema"

func schemaOf(r *http.Request) string {
	if r.Method == http.MethodPatch {
		return "MessageEditRequestPartialSchema"
	}
	return map[string]string{
		"channels": "CreatePrivateChannelRequestSchema",
		"messages": createSchema,
		"callback": "UpdateMessageInteractionCallbackRequestSchema",
	}[path.Base(r.URL.Path)]
}

// recordBodies stands in front of the fake. It returns its own address, and the input for checkBodies.
func recordBodies(t *testing.T, fake *fakechat.Discord) (apiURL string, recorded func() string) {
	target, err := url.Parse(fake.URL)
	testkit.Check(t, err)
	var (
		mu    sync.Mutex
		lines strings.Builder
	)
	server := httptest.NewServer(&httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) {
		r.SetURL(target)
		body, _ := io.ReadAll(r.In.Body)
		r.In.Body, r.Out.Body = io.NopCloser(bytes.NewReader(body)), io.NopCloser(bytes.NewReader(body))
		if payload := r.In.PostFormValue("payload_json"); payload != "" {
			body = []byte(payload)
		}
		if json.Valid(body) {
			mu.Lock()
			defer mu.Unlock()
			fmt.Fprintf(&lines, `{"schema":%q,"body":%s}`+"\n", schemaOf(r.In), body)
		}
	}})
	t.Cleanup(server.Close)
	return server.URL, func() string {
		mu.Lock()
		defer mu.Unlock()
		return lines.String()
	}
}

func TestRequestsFitDiscordsOwnSpecification(t *testing.T) {
	fake, log := fakechat.NewDiscord(t), slog.New(slog.DiscardHandler)
	apiURL, recorded := recordBodies(t, fake)
	chat, err := discord.New(fakechat.DiscordToken, apiURL, fakechat.DiscordOwner, log)
	testkit.Check(t, err)
	store, stopped := cards.Open(t.TempDir()), make(chan error)
	go func() {
		stopped <- (&bridge.Router{Store: store, Chats: []bridge.Chat{chat}, Log: log}).Run(t.Context())
	}()
	t.Cleanup(func() { testkit.Check(t, <-stopped) })

	draft := cards.Card{Title: "Which *one*, @everyone?", Default: "k0"}
	for i := range 10 {
		label := fmt.Sprint("Choice ", i, strings.Repeat(" 😀", 50))
		draft.Options = append(draft.Options, cards.Option{Key: fmt.Sprint("k", i), Label: label})
	}
	card, err := store.Raise(draft)
	testkit.Check(t, err)
	fake.Reply(fake.Await("#"+card.ID), "think again")
	fake.Tap(fake.Await("You wrote"), "Choice 9")
	fake.Await("Answered: Choice 9")
	fake.AwaitToasts(1)
	_, err = chat.Send(t.Context(), bridge.Message{Text: "without a sound", Silent: true})
	testkit.Check(t, err)
	_, err = chat.SendFile(t.Context(), bridge.Upload{Name: "a.log", Content: []byte("a")}, bridge.Message{Key: "file"})
	testkit.Check(t, err)

	check := func(lines string) string {
		node := testkit.NewHome(t, "").Command(testkit.Getenv("NODE"), "--input-type=module", "-e", checkBodies)
		node.Dir, node.Stdin = path.Dir(testkit.Getenv("NODE_MODULES")), strings.NewReader(lines)
		output, err := node.CombinedOutput()
		if err != nil {
			t.Fatalf("%v: %s", err, output)
		}
		return string(output)
	}
	verdicts := check(recorded())
	testkit.Lacks(t, verdicts, "refuses")
	testkit.Contains(t, verdicts, "CreatePrivateChannelRequestSchema accepts", createSchema+" accepts",
		"MessageEditRequestPartialSchema accepts", "UpdateMessageInteractionCallbackRequestSchema accepts")

	// The check is worth something only if it can fail.
	spoiled := strings.NewReplacer(`"nonce":"`, `"nonce":"0`, `"recipient_id"`, `"recipient"`).Replace(recorded())
	testkit.Contains(t, check(spoiled), createSchema+" refuses", "CreatePrivateChannelRequestSchema refuses recipient")
}
