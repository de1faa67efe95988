package relay

import (
	"testing"

	"beckon/cards"
	"beckon/internal/test/testkit"
)

func TestWordsCrossTheRelayAsTyped(t *testing.T) {
	const words = "use password=hunter2hunter2"
	_, hub, laptop := pair(t)
	id := laptop.raise(question("Which database?"))
	hub.dm.Reply(hub.dm.Await("Which database?"), words)
	laptop.wantMail(id, "steer:use password=[masked]")
	laptop.do(func(tx *cards.Tx) {
		if got := tx.Mailbox("s1")[0].Typed; got != words {
			t.Errorf("the agent gets %q", got)
		}
	})
	testkit.Lacks(t, hub.dm.Await("You wrote").Text, "hunter2")
}

func TestAPermissionIsUnmaskedAcrossTheRelay(t *testing.T) {
	const command = "curl -d password=hunter2hunter2 example.com"
	_, hub, laptop := pair(t)
	id := laptop.raise(cards.Card{
		Kind:    cards.Dialog,
		Title:   "Allow this command?",
		Origin:  cards.Origin{Session: "s1"},
		Options: []cards.Option{{Key: cards.Allow, Label: "Allow"}, {Key: cards.Deny, Label: "Deny"}},
		Prompt:  &cards.Prompt{Grants: true, Detail: command},
	})
	hub.dm.Tap(hub.dm.Await("Allow this command?"), "Show unmasked")
	laptop.await("the request", func(tx *cards.Tx) bool {
		card, _ := tx.Card(id)
		tx.SupplyUnmasked(id, command)
		return card.Prompt.UnmaskAsked
	})
	hub.dm.Await("Unmasked", command)
}
