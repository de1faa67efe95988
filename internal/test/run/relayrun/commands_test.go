package relayrun

import (
	"fmt"
	"testing"

	"beckon/cards"
	"beckon/internal/test/fake/fakechat"
	"beckon/internal/test/fake/fakenet"
	"beckon/internal/test/testkit"
)

func TestTheCommandsOnAHubAndASpoke(t *testing.T) {
	t.Parallel()
	server, dm := fakenet.NewNATS(t), fakechat.NewTelegram(t)
	table := func(name string) string {
		return fmt.Sprintf("[relay]\nurl = %q\nname = %q\n", server.Wire().URL, name)
	}
	hub := testkit.NewHome(t, dm.Config+table("home"))
	laptop := testkit.NewHome(t, table("laptop"))
	twin := testkit.NewHome(t, table("laptop"))
	testkit.Contains(t, laptop.Refuse("relay", "wait", "--timeout", "0s"), "not running")
	testkit.Contains(t, hub.Refuse("serve", "--ephemeral"), "no chat")
	hub.Start("serve")
	hub.Run("relay", "wait")
	serve := laptop.Start("serve")
	laptop.Run("relay", "wait")
	testkit.Contains(t, laptop.Run("status"), "laptop reaches the hub home")
	testkit.Contains(t, hub.Run("status"), "home is the hub", "laptop", "online")
	report := laptop.Feed("", "doctor", "--json").Stdout
	testkit.Contains(t, report, `"name":"config","ok":true`, `"name":"relay","ok":true`)

	testkit.Contains(t, twin.Refuse("serve"), `already named "laptop"`)
	testkit.Contains(t, twin.Feed("", "doctor").Stdout, `already named "laptop"`)

	asking := laptop.Start("ask", "Which database?",
		"--option", "pg|Postgres", "--option", "lite|SQLite", "--default", "pg", "--wait", "--json")
	dm.Await("· laptop", "Which database?")
	mirror := testkit.Decode[[]cards.Card](t, hub.Run("list", "--json"))[0]
	testkit.Contains(t, hub.Run("answer", mirror.ID, "lite"), "until laptop confirms it")
	asking.Wait(t)
	c := testkit.Decode[cards.Card](t, asking.Output())
	if c.Answer.Option != "lite" || mirror.Origin.Dir != "" || mirror.Origin.Host != "laptop" {
		t.Errorf("the card is %+v, and its mirror was %+v", c, mirror)
	}
	dm.Await("picked up by the program that asked")

	testkit.Contains(t, hub.Refuse("relay", "forget", "laptop"), "is online")
	laptop.Run("ask", "Raised at the last moment?")
	if code := serve.Terminate(t); code != 0 {
		t.Errorf("serve exited with %d", code)
	}
	dm.Await("Raised at the last moment?", "laptop is offline")
	hub.Run("relay", "forget", "laptop")
	dm.Await("Raised at the last moment?", "laptop has left the relay")
}
