package relay

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"beckon/bridge"
	"beckon/cards"
	"beckon/internal/test/fake/fakechat"
	"beckon/internal/test/testkit"
)

func TestATapBecomesMailOnTheMachineThatAsked(t *testing.T) {
	server, hub, laptop := pair(t)
	wiretap, err := connect(t, server).SubscribeSync(newsSubject("laptop"))
	testkit.Check(t, err)
	ci := newMachine(t, server, "ci").start().up() // It has a session of the same id.
	id := laptop.raise(question("Which database?"))

	message := hub.dm.Await("beckon · shop · laptop · ", "Which database?", "#"+id)
	hub.dm.Tap(message, "SQLite")
	laptop.wantMail(id, "answer:lite")
	hub.dm.Await("Answered: SQLite. It is queued for the agent.")
	laptop.do(func(tx *cards.Tx) { tx.PickUp(id + ".1") })
	hub.dm.Await("picked up by the agent")

	if c := laptop.card(id); c.Answer.Via != "Telegram" || len(c.Sent) != 1 {
		t.Errorf("the card is %+v", c)
	}
	ci.do(func(tx *cards.Tx) {
		if mail := tx.Mailbox("s1"); len(mail) > 0 {
			t.Errorf("another machine got %+v", mail)
		}
	})
	hub.do(func(tx *cards.Tx) {
		if learned := tx.Unlearned(); len(learned) > 0 {
			t.Errorf("the hub would remember %+v", learned)
		}
	})
	for m, err := wiretap.NextMsg(time.Minute); err == nil; m, err = wiretap.NextMsg(0) {
		testkit.Lacks(t, string(m.Data), "/home/private")
	}
}

func TestWordsForAnOfflineMachineAreQueuedAndAppliedOnceInOrder(t *testing.T) {
	_, hub, laptop := pair(t)
	id := laptop.raise(question("Which database?"))
	message := hub.dm.Await("#" + id)
	laptop.kill()
	hub.dm.Await("laptop is offline", "An answer will wait")

	hub.dm.Reply(message, "mind the indexes")
	hub.dm.Tap(message, "SQLite")
	hub.dm.AwaitToasts(1) // They are sent side by side, and could swap.
	hub.dm.Tap(message, "Postgres")
	queued := hub.dm.Await("“mind the indexes” is queued until laptop confirms it",
		"Your choice, SQLite, is queued", "laptop is offline")
	toasts := hub.dm.AwaitToasts(2)
	wasToasted := toasts[0] == "Queued for laptop: SQLite" && strings.HasPrefix(toasts[1], "Too late")
	if len(queued.Buttons) > 0 || !wasToasted {
		t.Errorf("the card is %+v, and the toasts %q", queued, toasts)
	}
	testkit.Lacks(t, queued.Text, "Answered")

	hub.kill()
	hub.start()
	laptop.start()
	hub.awaitNoOrders()
	laptop.wantMail(id, "steer:mind the indexes", "answer:lite")
	testkit.Lacks(t, hub.dm.Await("Answered: SQLite").Text, "offline", "confirms")
}

func TestAnOrderWhoseReceiptWasLostActsOnce(t *testing.T) {
	_, hub, laptop := pair(t)
	id := laptop.raise(question("Which database?"))
	message := hub.dm.Await("#" + id)
	laptop.kill()
	hub.dm.Reply(message, "only once")
	hub.dm.Await("“only once” is queued until")
	var orders []cards.Order
	hub.do(func(tx *cards.Tx) { orders = tx.Orders(tx.Machines()[0].Key()) })
	laptop.do(func(tx *cards.Tx) { Extend(tx).Obey(orders[len(orders)-1]) }) // As if it had died just after this.
	laptop.wantMail(id, "steer:only once")

	laptop.start()
	hub.awaitNoOrders()
	hub.dm.Await("You wrote: “only once”")
	laptop.wantMail(id, "steer:only once")
}

func TestAWordThatLostTheRaceIsToldSoOrCorrectsTheDefault(t *testing.T) {
	_, hub, laptop := pair(t)
	timed := question("Timed?")
	timed.Deadline = time.Now().Add(time.Hour)
	desk, late := laptop.raise(question("At the desk?")), laptop.raise(timed)
	first, second := hub.dm.Await("#"+desk), hub.dm.Await("#"+late)
	laptop.wire.Cut()
	hub.dm.Await("#"+late, "It applies the deadline by itself")
	hub.do(func(tx *cards.Tx) { tx.Expire(time.Now().Add(2 * time.Hour)) })
	laptop.do(func(tx *cards.Tx) {
		_, _ = tx.Choose(desk, "pg", cards.ViaTerminal)
		tx.Expire(time.Now().Add(2 * time.Hour))
	})
	hub.dm.Tap(first, "SQLite")
	hub.dm.Tap(second, "SQLite")
	hub.dm.Await("#"+late, "Your choice, SQLite, is queued")
	if c := hub.card(late); c.Status != cards.StatusOpen {
		t.Errorf("the hub decided %+v", c)
	}

	laptop.wire.Mend()
	hub.dm.Await("Answered elsewhere (in the terminal): Postgres", "Too late: this card had already closed on laptop")
	hub.dm.Await("Expired with no answer", "sent as a correction: SQLite")
	testkit.Eventually(t, "a message of its own", func() bool {
		return len(hub.dm.Find("Too late: this card had")) == 2
	})
	laptop.wantMail(desk, "answer:pg")
	laptop.wantMail(late, "default:pg", "correction:lite")
}

func TestASpokeFetchesAnAnswerThatBeatTheDeadline(t *testing.T) {
	_, hub, laptop := pair(t)
	timed := question("Timed?")
	timed.Deadline = time.Now().Add(2 * time.Second)
	id := laptop.raise(timed)
	message := hub.dm.Await("#" + id)
	hub.dm.Fail(fakechat.Receive, slices.Repeat([]fakechat.Fault{fakechat.BadGateway}, 100)...)
	hub.dm.Tap(message, "SQLite")
	time.Sleep(time.Until(timed.Deadline.Add(testBeat)))
	hub.dm.Heal()
	laptop.wantMail(id, "answer:lite")

	timed.Deadline = time.Now()
	laptop.wantMail(laptop.raise(timed), "default:pg")
}

func TestDialogsAreAnsweredInTheDMOnly(t *testing.T) {
	_, hub, laptop := pair(t)
	permission := laptop.raise(cards.Card{
		Kind:    cards.Dialog,
		Title:   "Run this?",
		Origin:  cards.Origin{Session: "s1"},
		Prompt:  &cards.Prompt{Grants: true, Detail: "rm -rf build"},
		Options: []cards.Option{{Key: cards.Allow, Label: "Allow"}, {Key: cards.Deny, Label: "Deny"}},
	})
	message := hub.dm.Await("rm -rf build")
	hub.do(func(tx *cards.Tx) {
		_, chose := tx.Choose(permission, cards.Allow, cards.ViaTerminal)
		_, wrote := tx.Write(permission, "no", cards.ViaTerminal)
		_, cancelled := tx.Cancel(permission, "", cards.ViaTerminal)
		if chose == nil || wrote == nil || cancelled == nil {
			t.Errorf("the hub's terminal got %v, %v and %v", chose, wrote, cancelled)
		}
	})
	hub.dm.Tap(message, "Allow")
	hub.dm.Await("Answered: Allow. It is being sent")
	laptop.do(func(tx *cards.Tx) { tx.DeliverDialog(permission) })
	hub.dm.Await("Answered: Allow. It was sent")

	draft := question("Which ones?")
	draft.Kind, draft.Default, draft.Prompt = cards.Dialog, "", &cards.Prompt{Multiple: true}
	several := laptop.raise(draft)
	message = hub.dm.Await("Which ones?")
	for _, label := range []string{"Postgres", "SQLite", "Done"} {
		hub.dm.Tap(message, label)
	}
	hub.dm.Await("Answered: “Postgres, SQLite”")
	if got := laptop.card(several).Answer.Text; got != "Postgres, SQLite" {
		t.Errorf("the answer is %q", got)
	}
}

func TestCommandsReachASessionOnAnotherMachine(t *testing.T) {
	server, hub, laptop := pair(t)
	ci := newMachine(t, server, "ci").start().up()
	hub.await("both sessions", func(tx *cards.Tx) bool { return len(tx.LiveSessions()) == 2 })
	ci.stop()
	hub.await("the goodbye", func(tx *cards.Tx) bool { return !tx.Machines()[0].Online })
	hub.dm.Type("status")
	hub.dm.Await("shop on laptop [s1]\nTask: work of laptop\nidle", "shop on ci [s1]\nTask: work of ci\noffline",
		"ci is offline since", "Online: laptop")

	hub.dm.Type("stop")
	hub.dm.Tap(hub.dm.Await("Which session"), "All of them")
	hub.dm.Await("· ci · ", "The stop is queued until ci confirms it", "ci is offline")
	receipt := hub.dm.Await("· laptop · ", "Stopping this session", "to lift the halt")
	halted := func(want bool) func(*cards.Tx) bool {
		return func(tx *cards.Tx) bool { s, _ := tx.Session("s1"); return s.Halted == want }
	}
	laptop.await("the halt", halted(true))
	hub.dm.Reply(receipt, "resume")
	laptop.await("the resume", halted(false))
	hub.dm.Reply(receipt, "/tell run the tests")
	hub.dm.Await("Your message", "You wrote: “run the tests”. It is queued for the agent.")

	ci.start().await("the halt", halted(true))
	hub.dm.Await("· ci · ", "to lift the halt")
	if receipts := hub.dm.Find("Stopping this session"); len(receipts) != 2 {
		t.Errorf("the receipts are %+v", receipts)
	}
	laptop.do(func(tx *cards.Tx) { tx.EndSession("s1") })
	hub.dm.Await("Your message", "That session has ended")
}

func TestTheHubsTerminalAndPageActOnMirrors(t *testing.T) {
	_, hub, laptop := pair(t)
	id := laptop.raise(question("Which database?"))
	hub.await("the mirror", func(tx *cards.Tx) bool { return len(tx.OpenCards()) == 1 })
	hub.do(func(tx *cards.Tx) {
		_, first := tx.Cancel(id, "", cards.ViaTerminal)
		if _, second := tx.Choose(id, "pg", cards.ViaTerminal); first != nil || !errors.Is(second, cards.ErrClosed) {
			t.Errorf("got %v, then %v", first, second)
		}
	})
	laptop.wantMail(id, "cancel:")
	hub.await("the card to close", func(tx *cards.Tx) bool { return len(tx.OpenCards()) == 0 })
}

func TestASpokeKnowsWhetherItsCardsWouldReachTheOwner(t *testing.T) {
	_, hub, laptop := pair(t)
	answerable := func(want bool) func(*cards.Tx) bool {
		return func(tx *cards.Tx) bool {
			unheld := bridge.NewQuiet(laptop.store, tx, laptop.notify).Hold(question("")).Why == ""
			return want == (bridge.Reachable(laptop.store, tx) && unheld)
		}
	}
	laptop.await("a way to the owner", answerable(true))
	hub.dm.Type("mute 1h")
	laptop.await("the mute", answerable(false))
	hub.dm.Type("mute off")
	laptop.await("the mute to end", answerable(true))
	hub.stop()
	laptop.await("the hub to be missed", answerable(false))
	laptop.awaitProblem("no hub answers")
}

func TestACardWaitsWhereBeckonIsOff(t *testing.T) {
	_, hub, laptop := pair(t)
	_, err := laptop.store.EditPauses(func(p *cards.Pauses) error { p.Add("/home/private"); return nil })
	testkit.Check(t, err)
	laptop.raise(question("Held?"))
	laptop.raise(cards.Card{Title: "From elsewhere?"})
	hub.dm.Await("From elsewhere?")
	hub.dm.Type("status")
	hub.dm.Await("work of laptop\noff\n")
	if held := hub.dm.Find("Held?"); len(held) > 0 {
		t.Errorf("the DM has %+v", held)
	}
	_, err = laptop.store.EditPauses(func(p *cards.Pauses) error { return p.Remove("") })
	testkit.Check(t, err)
	hub.dm.Await("Held?")
}

func TestTheLargestCardGetsThrough(t *testing.T) {
	_, hub, laptop := pair(t)
	large := question("Large?")
	large.Summary = strings.Repeat("\" ", 127<<10)
	id := laptop.raise(large)
	hub.dm.Tap(hub.dm.Await("Large?"), "SQLite")
	laptop.wantMail(id, "answer:lite")
	testkit.Contains(t, hub.card(id).Summary, "Shortened for the relay")
}

func TestABurstMakesOnePushAndUrgentCardsGoFirst(t *testing.T) {
	server, hub, laptop := pair(t)
	machines := []*machine{laptop, newMachine(t, server, "ci").start()}
	hub.do(func(tx *cards.Tx) { bridge.Extend(tx).Mute(time.Now().Add(time.Hour)) })
	for i := range 12 {
		draft := question(fmt.Sprint("Question ", i))
		if i >= 10 {
			draft.Urgency = cards.High
		}
		machines[i%2].raise(draft)
	}
	hub.await("all mirrors", func(tx *cards.Tx) bool { return len(tx.OpenCards()) == 12 })
	hub.do(func(tx *cards.Tx) { bridge.Extend(tx).Mute(time.Time{}) })
	testkit.Eventually(t, "every card", func() bool { return len(hub.dm.Find("Postgres")) == 12 })

	all := hub.dm.Find()
	testkit.Contains(t, all[0].Text, "12 cards are waiting", "shop on ci [s1]: Question 11")
	testkit.Contains(t, strings.Join(strings.Split(all[0].Text, "\n")[1:3], ""), "Question 10", "Question 11")
	testkit.Contains(t, all[1].Text+all[2].Text, "Question 10", "Question 11")
	if pushes := slices.DeleteFunc(all, func(m fakechat.Message) bool { return m.Silent }); len(pushes) != 1 {
		t.Errorf("the pushes are %+v", pushes)
	}
}

func TestAMirrorSaysWhetherTheCorrectionWorked(t *testing.T) {
	_, hub, laptop := pair(t)
	id := laptop.raise(question("Stuck"))
	hub.dm.Tap(hub.dm.Await("#"+id), "SQLite")
	laptop.wantMail(id, "answer:lite")
	laptop.do(func(tx *cards.Tx) { tx.SetWorked(id, true, "It passes.") })
	hub.dm.Await("It passes.")
	if worked := hub.card(id).Worked; worked == nil || !*worked {
		t.Errorf("got %+v", hub.card(id))
	}
}
