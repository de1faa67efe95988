package relay

import (
	"bytes"
	"context"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/nats-io/nats.go"

	"beckon/bridge"
	"beckon/cards"
	"beckon/config"
	"beckon/internal/sys/proc"
	"beckon/internal/test/testkit"
)

func bareEnd(t testing.TB, name string) End {
	return End{Store: cards.Open(t.TempDir()), Config: config.Relay{Name: name}, Log: slog.New(slog.DiscardHandler)}
}

func bareHub(t testing.TB) *Hub {
	return &Hub{
		End:     bareEnd(t, "hub"),
		Fetch:   func(context.Context) {},
		seats:   map[string]*seat{},
		rations: map[string]ration{},
	}
}

func sampleCard(n int) cards.Card {
	return cards.Card{
		ID:       fmt.Sprintf("k%d%c%d", 2+n%8, 'a'+n/8%8, 2+n/64),
		Kind:     cards.Decision,
		Title:    "Which?",
		Status:   cards.StatusOpen,
		Revision: 1,
		Options:  []cards.Option{{Key: "a"}, {Key: "b"}}, Default: "a", Origin: cards.Origin{Session: "s1"},
	}
}

func newsOf(sent ...cards.Card) news {
	return news{
		from:     from{version, level, "store", "run", time.Now()},
		Number:   1,
		Cards:    sent,
		Sessions: []cards.Session{{Origin: cards.Origin{Session: "s1"}}},
	}
}

func (h *Hub) hear(t testing.TB, name string, data []byte) (refusal error) {
	testkit.Check(t, h.Store.Update(func(tx *cards.Tx) error {
		refusal = h.takeNews(Extend(tx), name, data)
		return nil
	}))
	return refusal
}

// Whatever one machine says, it touches neither the hub's own cards nor another machine's.
func FuzzWhatASpokeSends(f *testing.F) {
	dialog, answered := sampleCard(1), sampleCard(0)
	dialog.Kind, dialog.Default, dialog.Prompt = cards.Dialog, "", &cards.Prompt{Grants: true, Detail: "rm -r build"}
	answered.Status, answered.Revision, answered.Answer = cards.StatusAnswered, 2, &cards.Answer{Option: "b"}
	answered.Mail, answered.Mirror = []cards.Mail{{Kind: cards.MailAnswer, Answer: *answered.Answer}}, answered.ID
	last := newsOf(answered)
	last.Receipts, last.Gone = []Receipt{{Number: 1, Late: true}}, true
	report := turnEnd()
	report.ID, report.Status, report.Revision = "m3n4", cards.StatusNoted, 1
	report.File = &cards.File{ID: "../cards.db", Size: 1}
	seeds := [][]byte{
		encode(newsOf(ShareCard(report))),
		encode(newsOf(sampleCard(0), dialog)),
		encode(last),
		encode(beat{from: last.from, CatchUp: 1}),
		[]byte(`{"version":2}`),
		nil,
	}
	for _, seed := range seeds {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		h := bareHub(t)
		ctx, stop := context.WithCancel(t.Context())
		defer h.fetching.Wait()
		defer stop()
		testkit.Check(t, h.hear(t, "other", encode(newsOf(sampleCard(0)))))
		_, err := h.Store.Raise(sampleCard(1))
		testkit.Check(t, err)
		testkit.Check(t, h.Store.Update(func(tx *cards.Tx) error {
			before := tx.OpenCards()
			if len(before) != 2 {
				t.Fatalf("the hub began with %+v", before)
			}
			// Either may refuse it.
			message := &nats.Msg{Subject: beatSubject("laptop"), Data: data}
			_ = h.takeBeat(ctx, Extend(tx), &outgoing{}, message, time.Now())
			_ = h.takeNews(Extend(tx), "laptop", data)
			others := slices.DeleteFunc(tx.OpenCards(), func(c cards.Card) bool { return c.Origin.Host == "laptop" })
			if !bytes.Equal(encode(others), encode(before)) || len(tx.Mailbox("s1")) > 0 {
				t.Errorf("the others' cards are now %s", encode(others))
			}
			for _, c := range append(tx.OpenCards(), tx.LatestClosed(10)...) {
				_, _ = tx.Write(c.ID, "hello", "Slack") // The owner can reply to whatever was let in.
			}
			h.address(Extend(tx), &outgoing{})
			bridge.Sessions(h.Store, tx)
			return nil
		}))
	})
}

// In the message, $0 and $1 stand for the ids of the spoke's cards. To hear it again changes nothing.
func FuzzWhatAHubSends(f *testing.F) {
	kinds := []cards.OrderKind{"choose", "choose several", "write", "cancel", "tell", "halt", "resume", "sent", "new"}
	kinds = append(kinds, cards.OrderParcel, cards.OrderSendBack, cards.OrderErrand, cards.OrderRevoke)
	note, err := bareEnd(f, "hub").Store.KeepFile("../note.txt", []byte("a note"))
	testkit.Check(f, err)
	for _, kind := range kinds {
		for _, card := range []string{"$0", "$1"} {
			order := cards.Order{
				Number:  1,
				ID:      "o1",
				Kind:    kind,
				Card:    card,
				Session: "s1",
				Options: []string{"b"},
				Text:    "hello",
				Via:     "Slack",
			}
			switch kind {
			case cards.OrderParcel:
				order.Parcel = cards.Parcel{Voice: card == "$0", Files: []cards.File{note}}
			case cards.OrderErrand:
				order.Errand, order.Ticket = cards.ErrandDiff, "t1"
			}
			f.Add(string(encode(downlink{
				Version: version,
				Run:     "run",
				Hub:     "hub",
				Epoch:   "e1",
				Orders:  []cards.Order{order},
				Stored:  map[string]int{card: 1},
			})))
		}
	}
	f.Fuzz(func(t *testing.T, message string) {
		v := &connection{Spoke: &Spoke{End: bareEnd(t, "laptop"), run: "run", receipts: map[string]Receipt{}}}
		_, err := v.Store.KeepFile(note.Name, []byte("a note")) // It has crossed already.
		testkit.Check(t, err)
		dialog := sampleCard(1)
		dialog.Kind, dialog.Default, dialog.Prompt = cards.Dialog, "", &cards.Prompt{Multiple: true}
		testkit.Check(t, v.Store.Update(func(tx *cards.Tx) error {
			tx.RegisterSession(cards.Origin{Session: "s1"}, proc.Process{}, false)
			for i, draft := range []cards.Card{sampleCard(0), dialog} {
				card, err := tx.Raise(draft)
				testkit.Check(t, err)
				message = strings.ReplaceAll(message, fmt.Sprint("$", i), card.ID)
			}
			return nil
		}))
		if w, err := decode[downlink]([]byte(message)); err == nil && (w.Run == "" || w.Refusal != "") {
			return // Those are about the link, and there is none.
		}
		hear := func() (state []byte) {
			testkit.Check(t, v.take(&nats.Msg{Data: []byte(message)}))
			testkit.Check(t, v.Store.View(func(tx *cards.Tx) error {
				state = encode(append(tx.OpenCards(), tx.LatestClosed(1000)...))
				return nil
			}))
			return state
		}
		if once, twice := hear(), hear(); !bytes.Equal(once, twice) {
			t.Errorf("the cards were %s, and then %s", once, twice)
		}
	})
}

func TestAMessagePastALimitIsRefusedUnread(t *testing.T) {
	h := bareHub(t)
	for why, data := range map[string]string{
		"larger than":    strings.Repeat(" ", maxMessage+1),
		"values":         `{"version":1,"cards":[` + strings.Repeat("{},", maxValues) + `{}]}`,
		"nested":         `{"version":1,"more":` + strings.Repeat("[", maxDepth) + strings.Repeat("]", maxDepth) + `}`,
		"too many cards": string(encode(newsOf(slices.Repeat([]cards.Card{sampleCard(0)}, mostCards+1)...))),
	} {
		testkit.Contains(t, fmt.Sprint(h.hear(t, "laptop", []byte(data))), why)
	}
}

func TestCardsPastAMachinesRationWaitUntilThereIsRoom(t *testing.T) {
	h := bareHub(t)
	var all []cards.Card
	for n := range mostOpen + 1 {
		all = append(all, sampleCard(n))
	}
	isIn := func(c cards.Card) (stored bool) {
		h.seats["laptop"] = &seat{identity: "store"}
		testkit.Check(t, h.hear(t, "laptop", encode(newsOf(c))))
		return h.seats["laptop"].stored[c.ID] == c.Revision
	}
	for batch := range slices.Chunk(all[:mostOpen], mostCards) {
		testkit.Check(t, h.hear(t, "laptop", encode(newsOf(batch...))))
	}
	if isIn(all[mostOpen]) {
		t.Error("one too many was confirmed")
	}
	all[0].Status, all[0].Revision = cards.StatusCancelled, 2
	if !isIn(all[0]) || !isIn(all[mostOpen]) {
		t.Error("closing a card made no room")
	}
}
