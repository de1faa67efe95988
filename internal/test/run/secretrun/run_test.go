// Package secretrun plants made-up secrets in all that the real binary reads, and looks for them in all that it
// stores, shows and sends. A word stands before each secret, and must arrive where the secret must not.
package secretrun

import (
	"flag"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"
	"testing"

	"beckon/internal/test/fake/fakellm"
	"beckon/internal/test/fake/fakesecret"
	"beckon/internal/test/testkit"
)

var seed = flag.Uint64("seed", 1, "what the secrets are made from")

type plot []fakesecret.Secret

func word(source string, kind int) string { return fmt.Sprintf("%s%dx", source, kind) }

func (p plot) one(source string, kind int) string { return word(source, kind) + " " + p[kind].String() }

func (p plot) all(source string) string {
	var lines []string
	for kind := range p {
		lines = append(lines, p.one(source, kind))
	}
	return strings.Join(lines, "\n")
}

// overlong is past every limit, and so thick with tokens that any cut splits one.
func (p plot) overlong(source string) string {
	token := p[slices.IndexFunc(p, func(s fakesecret.Secret) bool { return s.Kind == "Anthropic key" })].Value
	return word(source, 0) + strings.Repeat(" "+token, 1000)
}

func TestNoSecretGetsOut(t *testing.T) {
	// Only the config gives the last one away.
	ownKey := fakesecret.Secret{Kind: "beckon's own key", Value: fakellm.Key, Random: []string{fakellm.Key}}
	p := plot(append(fakesecret.All(*seed), ownKey))
	// The owner's words must reach the agent as typed, so they have secrets of their own.
	replies := plot(append(fakesecret.All(*seed+1), p[len(p)-1]))
	r := newRig(t)
	r.plantHistory(p)
	r.serve()
	r.await("model", word("commit", 0))
	r.plantCards(p, replies)
	r.plantWork(p)
	r.plantOverlong(p)
	for kind := range p {
		r.plantTurn(p, kind)
	}
	r.collect(p)

	search, typed := piecesOf(p), piecesOf(replies[:len(replies)-1])
	for name, place := range r.places {
		for kind, where := range search.in(place.String()) {
			t.Errorf("%s has the %s: %s", name, kind, where)
		}
		found := typed.in(place.String())
		if name == "agent" || name == "relay from hub" {
			if len(found) != len(replies)-1 {
				t.Errorf("%s got %d of the owner's %d secrets", name, len(found), len(replies)-1)
			}
			continue
		}
		for kind, where := range found {
			t.Errorf("%s has the owner's %s: %s", name, kind, where)
		}
	}
	for name, sources := range arrivals() {
		got := plain(r.place(name).String())
		for source := range strings.FieldsSeq(sources) {
			source, everyKind := strings.CutSuffix(source, "*")
			for kind := range p {
				if (everyKind || kind == 0) && !strings.Contains(got, word(source, kind)) {
					t.Errorf("%s never got %q, so its having no secret shows nothing", name, word(source, kind))
					break
				}
			}
		}
	}
}

// arrivals lists the sources whose word must reach each place; with a star, for every kind of secret.
func arrivals() map[string]string {
	const card = "prompt* closing* asked* diff* permission* plan* reply* output command longclosing"
	const chat = "asked diff permission plan output command reply " +
		"answer* changed* shown* sent* dirty* check caption"
	return map[string]string{
		"Telegram": chat, "Discord": chat, "Slack": chat,
		"relay from laptop": card, "relay from hub": "reply*",
		"laptop/cards.db": card, "hub/cards.db": card,
		"laptop/files/*": "shown* sent*", "hub/files/*": "shown* sent*", "sent back": "check",
		"laptop/sessions/*/deeds.jsonl":    "check",
		"laptop/sessions/*/turns.jsonl":    "check",
		"laptop/sessions/*/evidence.jsonl": "check failure",
		"laptop/memory/*.db":               "prompt closing commit* noted past",
		"laptop/verdicts.jsonl":            "command* output*",
		"laptop/writes.jsonl":              "written",
		"laptop/hook.log":                  "fault",
		"laptop/trees/*/index":             "commit*",
		"laptop/sessions/*/steps.jsonl":    "command*",
		"laptop/sessions/*/turn/baseline":  "prompt* closing*",
		"laptop/sessions/*/turn/copies/*":  "dirty*",
		"model":                            "prompt command closing commit",
		"page /api/cards":                  "permission*",
		"page /api/cards/":                 card,
		"page /api/inbox":                  "permission",
		"page /api/sessions":               "prompt*",
		"page /api/sessions/":              "command*",
		"page /api/memory":                 "commit prompt",
		"terminal memory export":           "prompt commit*",
		"terminal scan --json":             "past",
	}
}

func (r *rig) plantHistory(p plot) {
	r.repo.Write("requirements.txt", "flask\n")
	r.repo.Commit("Start")
	var script strings.Builder
	for kind := range slices.Backward(p) { // The model is shown the newest first.
		message := "Use " + p.one("commit", kind) + " instead of polling\n\nIt is faster, because " +
			p.one("body", kind)
		content := p.one("code", kind)
		fmt.Fprintf(&script, "commit refs/heads/main\ncommitter dev <dev@example.com> now\ndata %d\n%s\n",
			len(message), message)
		if kind == len(p)-1 {
			script.WriteString("from refs/heads/main^0\n")
		}
		fmt.Fprintf(&script, "M 644 inline settings.py\ndata %d\n%s\n", len(content), content)
	}
	r.repo.Write(".git/import", script.String())
	r.repo.Sh("git fast-import --quiet --date-format=now <.git/import; git reset -q --hard")
	r.repo.Write("notes.txt", p.all("dirty"))

	var rows []string
	row := func(kind, content string) {
		const format = `{"type":%q,"sessionId":"past","cwd":%q,"message":{"id":"m%d","content":%s}}`
		rows = append(rows, fmt.Sprintf(format, kind, r.repo.Dir, len(rows), content))
	}
	for kind := range p {
		row("user", asJSON("Never use "+p.one("past", kind)+" again."))
		for range 4 {
			command := asJSON("deploy " + p.one("past", kind))
			row("assistant", `[{"type":"tool_use","id":"c","name":"Bash","input":{"command":`+command+`}}]`)
			output := asJSON("Exit code 1\nError: " + p.one("past", kind))
			row("user", `[{"type":"tool_result","tool_use_id":"c","content":`+output+`}]`)
		}
	}
	r.laptop.Write(".claude/projects/shop/past.jsonl", strings.Join(rows, "\n"))
	r.laptop.Run("replay", "git")
	r.laptop.Run("replay", "claude")
	r.laptop.Run("remember", "Keep "+p.all("noted")[:1500])
}

// plantTurn gives one kind a turn of its own, since many places keep only the start of a text.
func (r *rig) plantTurn(p plot, kind int) {
	s := session{r, word("turn", kind)}
	s.prompt("Never use " + p.one("prompt", kind) + " again.")
	failing := shell("pytest "+p.one("command", kind), "Exit code 1\nError: "+p.one("output", kind))
	writing := shell("echo "+p.one("echo", kind)+" | tee -a "+word("written", kind)+" "+p[kind].String(), "")
	s.calls(writing, s.write("settings.py", p.one("edit", kind)))
	for range 6 { // One batch would be one attempt, and no loop.
		s.calls(failing)
	}
	s.stop("I chose " + p.one("closing", kind) + " instead of polling.")
}

// plantCards raises each kind of card, and has the owner reply with secrets too.
func (r *rig) plantCards(p, replies plot) {
	shown := func(parts ...string) {
		for _, dm := range r.chats {
			dm.Await(parts...)
		}
	}
	s := session{r, "cards"}
	s.prompt("Raise the retry limit")
	r.laptop.Run("ask", "Use "+p.one("title", 1), "--session", s.id,
		"--summary", p.all("asked"), "--fact", p.one("fact", 2),
		"--option", "a|Use "+p.one("label", 3)+"|"+p.one("consequence", 4), "--option", "b|No", "--default", "b")
	shown(word("title", 1))
	for lines := range slices.Chunk(strings.Split(replies.all("reply"), "\nreply"), 12) {
		reply := "reply" + strings.TrimPrefix(strings.Join(lines, "\nreply"), "reply")
		r.chats[0].Reply(r.chats[0].Await(word("title", 1)), reply)
		shown(strings.Fields(reply)[0]) // A card shows only its latest replies, and edits may be merged.
	}
	r.await("relay from laptop", word("reply", len(p)-1))
	testkit.Eventually(r.t, "the last reply to be picked up", func() bool {
		s.calls(shell("true", ""))
		return strings.Contains(r.place("agent").String(), word("reply", len(p)-1))
	})

	for range 12 {
		s.calls(shell("pytest "+p.one("command", 0), "Exit code 1\nError: "+p.one("output", 0)))
	}
	shown(word("output", 0))

	s = session{r, "drift"}
	s.prompt("Explain the retry limit")
	s.calls(s.write("requirements.txt", "flask\ntenacity\n"+p.all("diff")))
	s.stop("Done.")
	s.stop("It needs " + p.all("explanation"))
	for _, dm := range r.chats {
		dm.Tap(dm.Await("Not asked for"), "Show diff")
	}
	shown(word("diff", 0))
	r.repo.Sh("git checkout -q requirements.txt")

	session{r, "permission"}.dialog(shell(p.all("permission"), ""))
	session{r, "plan"}.dialog(call{Tool: "ExitPlanMode", Input: input{Plan: p.all("plan")}})
	shown(word("permission", 0))
	shown(word("plan", 0))

	session{r, p.one("fault", 0)}.hook(event{Name: "Stop"})
}

func (r *rig) plantOverlong(p plot) {
	s := session{r, "overlong"}
	s.prompt("Never use " + p.overlong("longprompt"))
	failing := shell("pytest "+p.overlong("longcommand"), "Exit code 1\nError: "+p.overlong("longoutput"))
	s.calls(s.write("settings.py", p.overlong("longedit")))
	for range 4 {
		s.calls(failing)
	}
	s.stop("All the tests pass with " + p.overlong("longclosing"))
	s.stop("All the tests pass with " + p.overlong("longclosing"))
	s.hook(event{Name: "StopFailure", Error: p.overlong("longerror"), LastWords: p.overlong("longfailure")})
}

func (r *rig) await(place, word string) {
	r.t.Helper()
	testkit.Eventually(r.t, word+" in "+place, func() bool { return strings.Contains(r.place(place).String(), word) })
}

// collect waits for the last of the work, and then reads every place.
func (r *rig) collect(p plot) {
	for _, source := range strings.Fields(arrivals()["model"]) {
		r.await("model", word(source, 0))
	}
	for _, dm := range r.chats {
		r.await(dm.Name, word("closing", len(p)-1))
	}
	r.readPage(word("commit", 0), word("prompt", 0))
	for _, command := range []string{
		"list --json", "status --json", "doctor", "stats --json", "metrics --json", "memory export",
		"brief", "recall polling", "scan --json", "replay " + r.laptop.Dir + "/.claude/projects/shop/past.jsonl",
	} {
		result := r.laptop.Feed("", strings.Fields(command)...)
		_, _ = io.WriteString(r.place("terminal "+command), result.Stdout+result.Stderr)
	}
	for _, server := range slices.Backward(r.servers) {
		server.Terminate(r.t)
		_, _ = io.WriteString(r.place("serve's log"), server.Output())
	}
	for machine, h := range map[string]*testkit.Home{"laptop": r.laptop, "hub": r.hub} {
		for name, content := range filesUnder(r.t, h.Beckon+"/state") {
			name = machine + "/" + name
			for pattern := range arrivals() {
				if matches, _ := path.Match(pattern, name); matches {
					name = pattern
				}
			}
			_, _ = io.WriteString(r.place(name), content)
		}
	}
}
