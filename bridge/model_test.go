package bridge_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"beckon/bridge"
	"beckon/bridge/agent"
	"beckon/bridge/relay"
	"beckon/cards"
	"beckon/internal/sys/proc"
	"beckon/internal/test/testkit"
)

var seeds = flag.Int("seeds", 1, "how many histories each kind of card has in each state; 26 begin with every act")

func kindsOfCard() map[string]cards.Card {
	two := []cards.Option{{Key: "pg", Label: "Postgres"}, {Key: "lite", Label: "SQLite"}}
	alert := []cards.Option{{Key: "go", Label: "Keep going"}, {Key: cards.Revert}, {Key: "stop", Halts: true}}
	grant := []cards.Option{{Key: cards.Allow}, {Key: cards.AllowAlways}, {Key: cards.Deny}}
	long, later := strings.Repeat("A step, with é and 🙂.\n", 150), time.Now().Add(time.Hour)
	return map[string]cards.Card{
		"decision":      {Kind: cards.Decision, Options: two, Default: "pg", Deadline: later, Summary: long},
		"free question": {Kind: cards.Decision, Deadline: later},
		"loop":          {Kind: cards.Alert, Options: alert, Default: "go"},
		"scope": {Kind: cards.Alert, Options: alert, Default: "go", Topic: cards.TopicScope, Diff: "+flask",
			Facts: []string{"requirements.txt: new dependency flask"}},
		"orientation": {Kind: cards.Alert, Options: alert, Topic: "orientation"},
		"permission": {Kind: cards.Dialog, Options: grant,
			Prompt: &cards.Prompt{Grants: true, Detail: "TOKEN=s3cr3tv4lue make"}},
		"plan": {Kind: cards.Dialog, Options: slices.Delete(slices.Clone(grant), 1, 2),
			Prompt: &cards.Prompt{Grants: true, Detail: long}},
		"question":     {Kind: cards.Dialog, Options: two, Prompt: &cards.Prompt{}},
		"multi-choice": {Kind: cards.Dialog, Options: two, Prompt: &cards.Prompt{Multiple: true}},
		"notice":       {Kind: cards.Notice, Summary: long, Asks: true},
		"prose plan": {Kind: cards.Dialog, Options: slices.Delete(slices.Clone(grant), 1, 2),
			Prompt: &cards.Prompt{Grants: true, Plan: true, Detail: "# Plan\n" + long + "```sh\nmake\n```"}},
		"report": {Kind: cards.Notice, Summary: long, Diff: "+flask",
			Report: &cards.Report{Lines: []cards.ReportLine{{Mark: "✗", Text: "go test failed", Wrong: true}}}},
		"answer as a file": {Kind: cards.Notice, Summary: strings.Repeat(long, 5), Report: &cards.Report{}},
	}
}

// An act is one thing that can happen to a card.
type act struct {
	name string
	// do is given words that are new each time. It returns an error if the surface showed one.
	do func(w *world, words string) error
	// says means that it uses the words, and mayGrant that it is a tap or names an option outright.
	says, mayGrant bool
}

func inDM(do func(w *world, words string)) func(*world, string) error {
	return func(w *world, words string) error { do(w, words); return nil }
}

// onHub is for the terminal and the page, where the owner sees the hub's copy.
func onHub(do func(tx *cards.Tx, c cards.Card, words string) (cards.Card, error)) func(*world, string) error {
	return func(w *world, words string) error {
		return w.hub.Update(func(tx *cards.Tx) error {
			card, _ := tx.Card(w.shownID)
			_, err := do(tx, card, words)
			return err
		})
	}
}

func atHome(do func(w *world, tx *cards.Tx)) func(*world, string) error {
	return inDM(func(w *world, _ string) { w.in(w.home, func(tx *cards.Tx) { do(w, tx) }) })
}

func firstKey(c cards.Card) string {
	if len(c.Options) == 0 {
		return "none"
	}
	return c.Options[0].Key
}

func ownersActs() []act {
	const page = "the page"
	shell := agent.Shell{}
	return []act{
		{name: "tap", mayGrant: true, do: inDM(func(w *world, _ string) { w.tapAny(w.message, w.buttons) })},
		{name: "tap the newest buttons", mayGrant: true, do: inDM(func(w *world, _ string) {
			for i, m := range slices.Backward(w.chat.messages) {
				if len(m.Buttons) > 0 {
					w.tapAny(postedAt(i), m.Buttons)
					return
				}
			}
		})},
		{name: "reply an option", mayGrant: true, do: inDM(func(w *world, _ string) { w.reply("1") })},
		{name: "reply several options", do: inDM(func(w *world, _ string) { w.reply("1, 2") })},
		{name: "reply no", says: true, do: inDM(func(w *world, words string) { w.reply(words) })},
		{name: "reply words", says: true, do: inDM(func(w *world, words string) { w.reply(words) })},
		{name: "reply to a part", says: true, do: inDM(func(w *world, words string) {
			isPart := func(m bridge.Message) bool { return strings.HasSuffix(m.Text, "#"+w.shownID) }
			first := postedAt(slices.IndexFunc(w.chat.messages, isPart))
			w.receive(bridge.Inbound{Text: words, Reply: &bridge.Quoted{Message: first}})
		})},
		{name: "reply a command", do: inDM(func(w *world, _ string) {
			commands := []string{"stop", "/stop", "resume", "/status", "/cards", "diff", "close", "/recall vendor"}
			w.reply(commands[w.IntN(len(commands))])
		})},
		{name: "id and option", mayGrant: true, do: inDM(func(w *world, _ string) {
			w.receive(bridge.Inbound{Text: w.shownID + " 1"})
		})},
		{name: "id and words", says: true, do: inDM(func(w *world, words string) {
			w.receive(bridge.Inbound{Text: w.shownID + " " + words})
		})},
		{name: "bare option", do: inDM(func(w *world, _ string) { w.receive(bridge.Inbound{Text: "1"}) })},
		{name: "bare words", says: true, do: inDM(func(w *world, words string) {
			w.receive(bridge.Inbound{Text: words})
		})},
		{name: "terminal answer", do: onHub(func(tx *cards.Tx, c cards.Card, _ string) (cards.Card, error) {
			return shell.Answer(tx, c, "1")
		})},
		{name: "terminal steer", says: true,
			do: onHub(func(tx *cards.Tx, c cards.Card, words string) (cards.Card, error) {
				return shell.Steer(tx, c, words)
			})},
		{name: "terminal cancel", do: onHub(func(tx *cards.Tx, c cards.Card, _ string) (cards.Card, error) {
			return shell.Cancel(tx, c)
		})},
		{name: "page answer", mayGrant: true, do: onHub(func(tx *cards.Tx, c cards.Card, _ string) (cards.Card, error) {
			return tx.Choose(c.ID, firstKey(c), page)
		})},
		{name: "page steer", says: true, do: onHub(func(tx *cards.Tx, c cards.Card, words string) (cards.Card, error) {
			return tx.Write(c.ID, words, page)
		})},
		{name: "page cancel", do: onHub(func(tx *cards.Tx, c cards.Card, _ string) (cards.Card, error) {
			return tx.Cancel(c.ID, "", page)
		})},
	}
}

func otherActs() []act {
	return []act{
		{name: "any order", mayGrant: true, do: atHome(func(w *world, tx *cards.Tx) {
			kinds := []cards.OrderKind{
				cards.OrderChoose, cards.OrderSeveral, cards.OrderWrite, cards.OrderCancel, cards.OrderUnmask,
			}
			card, _ := tx.Card(w.id)
			relay.Extend(tx).Obey(cards.Order{
				ID: fmt.Sprint(w.Int()), Kind: kinds[w.IntN(len(kinds))], Card: w.id, Via: "Slack",
				Options: []string{firstKey(card)}, Text: "by order",
			})
		})},
		{name: "expire", do: atHome(func(_ *world, tx *cards.Tx) { tx.Expire(time.Now().Add(2 * time.Hour)) })},
		{name: "settle at the desk", do: atHome(func(w *world, tx *cards.Tx) {
			if card, _ := tx.Card(w.id); card.Kind == cards.Dialog {
				tx.EndDialog(w.id, "It was settled at the desk.")
			} else {
				_, _ = tx.Cancel(w.id, "It is over.", "") // It may have closed already.
			}
		})},
		{name: "pick up", do: atHome(func(w *world, tx *cards.Tx) {
			card, _ := tx.Card(w.id)
			tx.PickUpAll(card)
			if card.Answer != nil {
				tx.DeliverDialog(w.id)
			}
		})},
		{name: "end the session", do: atHome(func(w *world, tx *cards.Tx) { tx.EndSession(w.session) })},
		{name: "object", do: atHome(func(w *world, tx *cards.Tx) {
			tx.SetObjection(w.id, strings.Repeat("Step 3 failed. ", 60))
		})},
		{name: "settle", do: atHome(func(_ *world, tx *cards.Tx) { tx.Settle() })},
		{name: "nothing", do: inDM(func(*world, string) {})},
	}
}

func TestEveryKindOfCardInEveryStateTakesEveryAct(t *testing.T) {
	t.Parallel()
	acts := append(ownersActs(), otherActs()...)
	named := func(name string) act { return acts[slices.IndexFunc(acts, func(a act) bool { return a.name == name })] }
	states := []string{"nothing", "reply an option", "reply words", "expire", "settle at the desk", "end the session"}
	for kind, draft := range kindsOfCard() {
		for seed := range *seeds {
			for where, mirrored := range map[string]bool{"here": false, "mirrored": true} {
				t.Run(fmt.Sprintf("%s/%s/seed %d", kind, where, seed), func(t *testing.T) {
					t.Parallel()
					stream := len(kind + where)
					w := newWorld(t, rand.New(rand.NewPCG(uint64(seed), uint64(stream))), mirrored)
					repo := t.TempDir()
					for i, state := range states {
						w.begin(draft, repo, fmt.Sprint("s", i))
						w.take(named(state))
						w.take(acts[(seed+stream+i*len(acts)/len(states))%len(acts)])
						w.take(acts[w.IntN(len(acts))])
						w.take(named("reply words")) // Whatever has become of a card, the owner can write on it.
						w.in(w.home, func(tx *cards.Tx) { tx.EndSession(w.session) })
					}
				})
			}
		}
	}
}

// begin raises a card in a new session, and finds it in the chat.
func (w *world) begin(draft cards.Card, repo, session string) {
	w.session = session
	draft.Title, draft.Origin = "Which way for "+session+"?", cards.Origin{Session: session, Dir: repo, Repo: "shop"}
	w.in(w.home, func(tx *cards.Tx) {
		tx.RegisterSession(draft.Origin, proc.Process{}, true)
		card, err := tx.Raise(draft)
		testkit.Check(w.t, err)
		w.id, w.shownID = card.ID, card.ID
	})
	w.settle()
	i := slices.IndexFunc(w.chat.messages, func(m bridge.Message) bool { return strings.Contains(m.Text, draft.Title) })
	if i < 0 {
		w.t.Fatalf("the card was not sent: %+v", w.chat.messages)
	}
	shown := w.chat.messages[i]
	w.message, w.buttons = postedAt(i), shown.Buttons
	w.shownID = shown.Text[strings.LastIndexByte(shown.Text, '#')+1:]
}

// take does an act and all that follows it, and checks what must always hold.
func (w *world) take(a act) {
	w.t.Log(w.session, a.name)
	words := fmt.Sprintf("never touch vendor/, and use <b> DB_PASSWORD=Shop%d", w.Int32())
	if a.name == "reply no" {
		words = "no, " + words
	}
	before, said := w.card(), len(w.chat.messages)
	refusal := a.do(w, words)
	w.settle()
	after := w.card()

	if before.Status != cards.StatusOpen && (after.Status != before.Status || optionOf(after) != optionOf(before)) {
		w.t.Errorf("the first answer did not win: %+v became %+v", before, after)
	}
	granted := optionOf(after) == cards.Allow || optionOf(after) == cards.AllowAlways
	if granted && before.Answer == nil && !a.mayGrant {
		w.t.Errorf("that granted: %+v", after)
	}
	for i, mail := range before.Mail {
		if i >= len(after.Mail) || after.Mail[i].Unread() && after.Mail[i].Text != mail.Text {
			w.t.Errorf("mail was lost or changed: %+v became %+v", before.Mail, after.Mail)
		}
	}
	explained := refusal != nil || slices.ContainsFunc(w.chat.messages[said:], explains)
	if a.says && !explained && !w.wasDelivered(after, words) {
		w.t.Errorf("the words were lost or changed: %+v\nthe chat says: %+v", after, w.chat.messages[said:])
	}
	w.checkShown(after)
	if w.t.Failed() {
		w.t.FailNow()
	}
}

func optionOf(c cards.Card) string {
	if c.Answer == nil {
		return ""
	}
	return c.Answer.Option
}

// explains reports whether a message asks what to do with words, or says that they were not used.
func explains(m bridge.Message) bool {
	return len(m.Buttons) > 0 || strings.Contains(m.Text, "not used") || strings.Contains(m.Text, "Too late")
}

func (w *world) wasDelivered(card cards.Card, words string) (delivered bool) {
	w.in(w.home, func(tx *cards.Tx) {
		delivered = slices.ContainsFunc(tx.Mailbox(w.session), func(l cards.Letter) bool { return l.Typed == words })
	})
	// What is ticked goes before the words.
	return delivered || card.Answer != nil && strings.HasSuffix(card.Answer.Text, words)
}

// checkWhole wants every line of a long body in the chat, however the card has changed since.
func (w *world) checkWhole(card cards.Card) {
	const line = "A step, with é and 🙂."
	want, got := strings.Count(card.Summary, line), 0
	if card.Prompt != nil && card.Prompt.Plan {
		want = strings.Count(card.Prompt.Detail, line)
	}
	for _, m := range w.chat.messages {
		if strings.HasSuffix(m.Text, "#"+w.shownID) {
			got += strings.Count(m.Text, line)
		}
	}
	if got < want {
		w.t.Errorf("the chat has %d of the body's %d lines", got, want)
	}
}

func (w *world) checkShown(card cards.Card) {
	shown := w.chat.messages[w.message.Order-1]
	has := func(label string) bool {
		return slices.ContainsFunc(shown.Buttons, func(b bridge.Button) bool { return b.Label == label })
	}
	open, hasButtons := card.Status == cards.StatusOpen, len(shown.Buttons) > 0
	wrongButtons := open && len(card.Options) > 0 && !hasButtons || !open && hasButtons
	if card.Report != nil {
		wrongButtons = has("Diff") != (card.Diff != "") || has("Send back") != card.CanSendBack()
		testkit.Contains(w.t, shown.Text, card.Report.Objection)
		for _, line := range card.Report.Lines {
			testkit.Contains(w.t, shown.Text, "\n"+line.String()+"\n")
		}
	}
	w.checkWhole(card)
	if wrongButtons || !strings.HasSuffix(shown.Text, "#"+w.shownID) {
		w.t.Errorf("a card that is %s is shown as %+v", card.Status, shown)
	}
	for _, store := range slices.Compact([]*cards.Store{w.home, w.hub}) {
		w.in(store, func(tx *cards.Tx) {
			if faults, left := tx.Records().Faults(), tx.Unlearned(); len(faults)+len(left) > 0 {
				w.t.Errorf("contained: %+v; still to learn: %+v", faults, left)
			}
		})
	}
}
