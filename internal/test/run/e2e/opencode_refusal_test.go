//go:build e2e

package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"beckon/internal/test/fake/agentmodel"
	"beckon/internal/test/testkit"
)

// spoiler runs beckon's plugin. While a file exists, it has that plugin's messages and answers name a session, an
// agent or a dialog that there is not, so that OpenCode itself refuses them. A second file then says so.
const spoiler = `import { existsSync, writeFileSync } from "node:fs"
import real from "../beckon.js"

const FLAG = %q
const spoiled = (text) => {
  if (!existsSync(FLAG)) return text
  writeFileSync(FLAG + "d", "yes")
  if (text.includes('"noReply":false')) return text.replace(/"agent":"\w+"/, '"agent":"absent"') // It fails later.
  return text.replace(/\b(ses|per|que|frm)_\w/g, "$1_z")
}
const spoiling = (target, ...methods) => new Proxy(target, {
  get: (_, name) => methods.includes(name)
    ? (request) => target[name](JSON.parse(spoiled(JSON.stringify(request))))
    : target[name],
})
const realFetch = globalThis.fetch
globalThis.fetch = (url, ...rest) => realFetch(/\/form\/.*\/reply$/.test(url) ? spoiled(String(url)) : url, ...rest)

export default {
  id: real.id,
  server: ({ client, ...rest }) => real.server({ ...rest, client: {
    tui: client.tui, _client: spoiling(client._client, "post"),
    session: spoiling(client.session, "prompt", "promptAsync"),
  } }),
  setup: (ctx) => real.setup({
    ...ctx, session: spoiling(ctx.session, "synthetic"), permission: spoiling(ctx.permission, "reply"),
  }),
}
`

// A refuser is an OpenCode that can be made to refuse all that beckon's plugin gives it.
type refuser struct{ bench }

func newRefuser(t *testing.T, c client) refuser {
	const plugin = ".config/opencode/plugins/beckon.js"
	r := refuser{c.newBench(t, "")}
	r.Write(".config/opencode/beckon.js", r.Read(plugin))
	r.Write(plugin, fmt.Sprintf(spoiler, filepath.Join(r.Dir, "refuse")))
	return r
}

func (r refuser) refuse() {
	r.Write("refused", "")
	r.Write("refuse", "")
}

// relent waits for a refusal, after which there are no more.
func (r refuser) relent() {
	r.T.Helper()
	testkit.Eventually(r.T, "a refusal", func() bool { return r.Read("refused") != "" })
	testkit.Check(r.T, os.Remove(filepath.Join(r.Dir, "refuse")))
}

func TestNoAnswerIsLostWhenOpenCodeRefusesIt(t *testing.T) {
	for version, c := range map[string]client{"1": openCode, "2": openCode2} {
		t.Run(version, func(t *testing.T) {
			r := newRefuser(t, c)
			told, relented, toldAgain := make(chan struct{}), make(chan struct{}), make(chan struct{})
			question := agentmodel.Turn{Tool: "question", Input: `{"questions":[{"question":"Which store?",` +
				`"header":"Store","options":[{"label":"Disk","description":"slow"}]}]}`}
			r.model.Subagent("",
				after(told, agentmodel.Bash("pwd")), after(relented, agentmodel.Bash("echo yes > made.txt")),
				question, after(toldAgain, say("Made it.")), say("Renamed."))
			r.open("Make the file")

			// Mail in mid-turn.
			r.model.Await("Make the file")
			r.dm.Type("tell keep it short")
			r.dm.Await("keep it short", "queued")
			r.refuse()
			close(told)
			r.relent()
			close(relented)

			// A permission, and a question.
			r.answersTwice("echo yes > made.txt", "Allow", "It was allowed, and the agent has gone on")
			r.wantMade(true)
			r.model.Await("keep it short")
			r.answersTwice("Which store?", "Disk", "The agent got this answer")
			r.dm.Await("keep it short", "picked up by the agent")

			// Mail at the stop, and then at the wake-up that follows.
			r.model.Await("User has answered")
			r.dm.Type("tell now rename it")
			r.dm.Await("now rename it", "queued")
			r.refuse()
			close(toldAgain)
			r.dm.Await("has finished its turn", "Made it.")
			r.dm.Await("could not be woken", "beckon will try again")
			r.dm.Await("now rename it", "queued")
			r.relent()
			r.dm.Type("tell and say so") // This rings at once, while the server waits ever longer.
			r.dm.Await("now rename it", "picked up by the agent")
			r.wantOnce("now rename it")
			r.wantOnce("keep it short")
			r.dm.Await("could not be woken", "The agent has got it since")
		})
	}
}

// answersTwice has a dialog's first answer refused.
func (r refuser) answersTwice(dialog, label, outcome string) {
	r.T.Helper()
	card := r.dm.Await(dialog)
	r.refuse()
	r.dm.Tap(card, label)
	r.dm.Await(dialog, "It did not take")
	card = r.dm.Await(dialog, "Answer again")
	r.relent()
	r.dm.Tap(card, label)
	r.dm.Await(dialog, outcome)
}
