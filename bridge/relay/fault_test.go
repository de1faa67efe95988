package relay

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"beckon/bridge"
	"beckon/cards"
	"beckon/config"
	"beckon/internal/test/fake/fakenet"
	"beckon/internal/test/testkit"
)

func TestMachinesMayStartInAnyOrder(t *testing.T) {
	t.Parallel()
	server := fakenet.NewNATS(t)
	server.Stop()
	laptop := newMachine(t, server, "laptop")
	id := laptop.raise(question("Early?"))
	laptop.start().awaitProblem("connect to")
	server.Start()
	laptop.awaitProblem("no hub answers")
	hub := newHub(t, server, "home").start()
	hub.dm.Tap(hub.dm.Await("Early?"), "SQLite")
	laptop.wantMail(id, "answer:lite")
}

func TestNothingIsLostWithTheServersStorage(t *testing.T) {
	server, hub, laptop := pair(t)
	js, err := jetstream.New(connect(t, server))
	testkit.Check(t, err)
	testkit.Check(t, js.DeleteStream(context.Background(), stream))
	laptop.raise(question("After the stream was deleted?"))
	hub.dm.Await("After the stream was deleted?")

	hub.kill()
	id := laptop.raise(question("Wiped?"))
	testkit.Eventually(t, "the stream to have the card", func() bool {
		s, err := js.Stream(context.Background(), stream)
		testkit.Check(t, err)
		last, err := s.GetLastMsgForSubject(context.Background(), newsSubject("laptop"))
		return err == nil && bytes.Contains(last.Data, []byte("Wiped?"))
	})
	server.Stop()
	server.Wipe()
	server.Start()
	hub.start().dm.Tap(hub.dm.Await("Wiped?"), "SQLite")
	laptop.wantMail(id, "answer:lite")
}

func TestANewHubGetsTheOpenCards(t *testing.T) {
	server, hub, laptop := pair(t)
	id := laptop.raise(question("Still open?"))
	laptop.await("the hub to confirm", func(tx *cards.Tx) bool {
		return len(bridge.Extend(tx).Outbox(bridge.RelayChat)) == 0
	})
	hub.stop()
	next := newHub(t, server, "office").start()
	next.dm.Tap(next.dm.Await("Still open?"), "SQLite")
	laptop.wantMail(id, "answer:lite")
}

func wantFatal(t *testing.T, m *machine, parts ...string) {
	t.Helper()
	err := m.result()
	if !errors.Is(err, bridge.ErrFatal) {
		t.Fatalf("%s ended with %v", m.config.Name, err)
	}
	testkit.Contains(t, err.Error(), parts...)
}

func TestASecondHubOrASecondMachineOfOneNameIsRefused(t *testing.T) {
	server, hub, laptop := pair(t)
	wantFatal(t, newHub(t, server, "office").start(), `already has a hub, "home"`)
	wantFatal(t, newMachine(t, server, "laptop").start(), `already named "laptop"`)
	wantFatal(t, newMachine(t, server, "home").start(), `already named "home"`)

	id := laptop.raise(question("Unharmed?"))
	hub.dm.Tap(hub.dm.Await("Unharmed?"), "SQLite")
	laptop.wantMail(id, "answer:lite")
}

func TestOnlyOneCopyOfAStoreGoesOn(t *testing.T) {
	server, _, laptop := pair(t)
	dir := t.TempDir()
	laptop.do(func(*cards.Tx) { // For the lock.
		data, err := os.ReadFile(filepath.Join(laptop.store.SessionDir("s1"), "..", "..", "cards.db"))
		testkit.Check(t, errors.Join(err, os.WriteFile(filepath.Join(dir, "cards.db"), data, 0o600)))
	})
	clone := newMachine(t, server, "laptop")
	clone.store = cards.Open(dir)
	clone.start()
	wantFatal(t, laptop, `already named "laptop"`)
}

func TestAMachineThatTakesADeadOnesNameGetsNoneOfItsAnswers(t *testing.T) {
	server, hub, old := pair(t)
	id := old.raise(question("From the old one?"))
	message := hub.dm.Await("#" + id)
	old.kill()
	next := newMachine(t, server, "laptop").start().up()
	hub.dm.Reply(message, "/tell for the old one")
	hub.dm.Tap(message, "SQLite")
	hub.dm.Await("#"+id, "is queued until laptop", "laptop is offline")
	own := next.raise(question("From the new one?"))
	hub.dm.Tap(hub.dm.Await("From the new one?"), "Postgres")
	next.wantMail(own, "answer:pg")
	next.do(func(tx *cards.Tx) {
		if mail := tx.Mailbox("s1"); len(mail) != 1 {
			t.Errorf("the new one got %+v", mail)
		}
	})

	next.stop()
	old.start().wantMail(id, "answer:lite")
}

func TestAJobHandsOverItsCardsWhileTheHubIsDown(t *testing.T) {
	server, hub, _ := pair(t)
	hub.stop()
	job := newMachine(t, server, "ci")
	job.ephemeral = true
	job.start().awaitProblem("no hub answers")
	job.raise(bridge.TurnNotice(cards.Origin{Session: "s1"}, "All tests pass.", false))
	job.raise(question("Never answered?"))
	job.stop()

	hub.start().dm.Await("Never answered?", "Its job ended before it was answered")
	hub.dm.Reply(hub.dm.Await("· ci · ", "All tests pass.", "ci has left the relay"), "thanks")
	hub.dm.Await("That was not used: ci has left the relay")
}

func TestAForgottenMachineThatReturnsSendsItsCardsAgain(t *testing.T) {
	_, hub, laptop := pair(t)
	id := laptop.raise(question("Which database?"))
	message := hub.dm.Await("#" + id)
	laptop.stop()
	hub.dm.Tap(message, "Postgres")
	hub.dm.Await("is queued until", "offline")
	hub.do(func(tx *cards.Tx) { Extend(tx).Forget(tx.Machines()[0].Key()) })
	hub.dm.Await("Closed. laptop has left the relay", "left the relay without confirming it")

	laptop.start()
	hub.dm.Tap(hub.dm.Await("On laptop itself, this card's id is "+id), "SQLite")
	laptop.wantMail(id, "answer:lite")
}

func sharedCard(id, title string) cards.Card {
	c := question(title)
	c.ID, c.Kind, c.Status, c.Revision = id, cards.Decision, cards.StatusOpen, 1
	return c
}

func TestBadMessagesAreDroppedAndCounted(t *testing.T) {
	server, hub, laptop := pair(t)
	conn := connect(t, server)
	sender := from{Version: version, Identity: "a", Run: "b", Now: time.Now()}
	noPrompt, noStatus := sharedCard("a2a2", "Bad"), sharedCard("a2a3", "Bad")
	noPrompt.Kind, noStatus.Status = cards.Dialog, "odd"
	unreadable := [][]byte{
		nil, []byte("\xff{"), []byte(`{"version":2}`), []byte(`{"version":1,"run":7}`),
		encode(news{from: sender, Cards: []cards.Card{sharedCard("a2a4", strings.Repeat("Bad", maxMessage/3+1))}}),
	}
	for _, data := range unreadable {
		for _, subject := range []string{newsSubject("odd"), beatSubject("odd"), downlinkSubject("laptop")} {
			testkit.Check(t, conn.Publish(subject, data))
		}
	}
	testkit.Check(t, conn.Publish(newsSubject("odd"), []byte(`{"version":1,"identity":"../x"}`)))
	testkit.Check(t, conn.Publish(newsSubject("odd"), encode(news{from: sender, Cards: []cards.Card{
		noPrompt, noStatus, sharedCard("../x", "Bad"), sharedCard("a2a5", "Good among them"),
	}})))

	hub.dm.Await("Good among them")
	hub.await("the count", func(tx *cards.Tx) bool { return bridge.Extend(tx).Relay().Dropped == 2*len(unreadable)+4 })
	laptop.await("the count", func(tx *cards.Tx) bool { return bridge.Extend(tx).Relay().Dropped == len(unreadable) })
	id := laptop.raise(question("Still working?"))
	hub.dm.Tap(hub.dm.Await("Still working?"), "SQLite")
	laptop.wantMail(id, "answer:lite")
	if bad := hub.dm.Find("Bad"); len(bad) > 0 {
		t.Errorf("the DM has %+v", bad)
	}
}

func TestAMachinesClockAndIDsAreItsOwn(t *testing.T) {
	server, hub, laptop := pair(t)
	taken := laptop.raise(question("The laptop's"))
	hub.dm.Await("#" + taken)
	conn := connect(t, server)
	for name, skew := range map[string]time.Duration{"ahead": 50 * time.Hour, "behind": -50 * time.Hour} {
		now := time.Now().Add(skew)
		card, notice := sharedCard(taken, "From "+name), sharedCard("b3b3", "Notice of "+name)
		card.Origin.Host, card.Created, card.Deadline = "laptop", now, now.Add(time.Hour)
		notice.Kind, notice.Status, notice.Created, notice.Closed = cards.Notice, cards.StatusNoted, now, now
		sender := from{Version: version, Identity: "a", Run: "b", Now: now}
		testkit.Check(t, conn.Publish(newsSubject(name), encode(news{from: sender, Cards: []cards.Card{card, notice}})))

		hub.dm.Await("Notice of " + name)
		text := hub.dm.Await("beckon · "+name, "From "+name, "this card's id is "+taken).Text
		mirror := hub.card(text[strings.LastIndex(text, "#"):])
		if left := time.Until(mirror.Deadline); mirror.ID == taken || left.Round(10*time.Minute) != time.Hour {
			t.Errorf("%s has %v left", mirror.ID, left)
		}
	}
	if c := hub.card(taken); c.Title != "The laptop's" {
		t.Errorf("the first card is now %+v", c)
	}
}

func TestAnEmptyListSaysWhatIsOutOfReach(t *testing.T) {
	server, hub, laptop := pair(t)
	laptop.raise(cards.Card{Kind: cards.Notice, Title: "Here"})
	hub.dm.Await("Here")
	laptop.stop()
	hub.await("laptop to be offline", func(tx *cards.Tx) bool { return !tx.Machines()[0].Online })
	hub.dm.Type("cards")
	hub.dm.Await("missing from what is offline: laptop")

	server.Stop()
	hub.await("the relay to be down", func(tx *cards.Tx) bool { return !bridge.Extend(tx).Relay().Up })
	hub.dm.Type("cards")
	hub.dm.Await("The relay is down, so cards from other machines may be missing")
}

// Otherwise all would seem well until a large card, which would then hold up its machine's others for good.
func TestAServerWithTooSmallALimitOnMessagesIsNamed(t *testing.T) {
	t.Parallel()
	server := fakenet.NewNATS(t, "max_payload: 64KB")
	newHub(t, server, "home").start().awaitProblem("max_payload")
	newMachine(t, server, "laptop").start().awaitProblem("max_payload")
}

func TestASubscriptionThatTheServerRefusesIsReported(t *testing.T) {
	t.Parallel()
	newHub(t, fakenet.NewNATS(t, "max_subscriptions: 3"), "home").start().awaitProblem("maximum subscriptions")
}

func TestAMachineDialsNoServerButItsOwn(t *testing.T) {
	t.Parallel()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	testkit.Check(t, err)
	defer listener.Close()
	other := strings.TrimPrefix(fakenet.NewNATS(t).Wire().URL, "nats://")
	go func() { // A member of a cluster names the others, and then fails.
		if client, err := listener.Accept(); err == nil {
			fmt.Fprintf(client, "INFO {\"connect_urls\":[%q]}\r\n", other)
			client.Close()
		}
	}()
	end := End{Config: config.Relay{URL: "nats://" + listener.Addr().String(), Name: "laptop"}}
	if l, err := end.dial(spokeInbox("laptop")); err == nil {
		t.Errorf("it went on to %s", l.ConnectedUrl())
		l.Close()
	}
}

// The library takes this message for the server's sign that the reading must end.
func TestAHubWhoseReadingOfTheStreamEndsStartsAgain(t *testing.T) {
	server, hub, laptop := pair(t)
	js, err := jetstream.New(connect(t, server))
	testkit.Check(t, err)
	_, err = js.PublishMsg(t.Context(), &nats.Msg{Subject: newsSubject("odd"), Header: nats.Header{"Status": {"400"}}})
	testkit.Check(t, err)
	for _, title := range []string{"Read with it?", "Still read?"} { // The first may come in the same batch.
		laptop.raise(question(title))
		hub.dm.Await(title)
	}
}
