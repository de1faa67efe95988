package bridge_test

import (
	"context"
	"fmt"
	"log/slog"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	bolt "go.etcd.io/bbolt" //nolint:depguard // The store itself never writes a broken record.

	"beckon/bridge"
	"beckon/cards"
	"beckon/internal/test/testkit"
)

func (r *rig) faults() (listed string) {
	r.do(func(tx *cards.Tx) {
		for _, f := range tx.Records().Faults() {
			listed += f.Task + ": " + f.Cause + "\n"
		}
	})
	return listed
}

func (r *rig) awaitFault(part string) {
	r.t.Helper()
	testkit.Eventually(r.t, "a fault with "+part, func() bool { return strings.Contains(r.faults(), part) })
}

func (r *rig) awaitNoFault() {
	r.t.Helper()
	testkit.Eventually(r.t, "the faults to clear", func() bool { return r.faults() == "" })
}

func TestARejectedCardIsSentShort(t *testing.T) {
	conform(t, func(_ *testing.T, r *rig) {
		r.Reject("☃")
		id, m := r.ask(question("Which ☃ database?"))
		testkit.Contains(r.t, m.Text, "Which database?", "follows as a file")
		testkit.Contains(r.t, string(r.AwaitFile(id).File.Content), "Which ☃ database?", "Postgres: needs a server")
		r.awaitFault("card " + id + " in full")
		r.Reject("")
		r.Tap(m, "2 SQLite")
		r.Await("Answered: SQLite")
		r.awaitNoFault()
	})
}

func TestARejectedPermissionOffersNoAllow(t *testing.T) {
	conform(t, func(t *testing.T, r *rig) {
		r.Reject("shred")
		id, m := r.ask(cards.Card{
			Kind: cards.Dialog, Title: "May it run this?", Origin: cards.Origin{Session: "s1"},
			Options: []cards.Option{{Key: cards.Allow}, {Key: cards.Deny}},
			Prompt:  &cards.Prompt{Grants: true, Detail: "shred x"},
		})
		r.Reply(m, "yep do it")
		note := r.Await("could not be shown here", "#"+id)
		if len(m.Buttons) != 1 || m.Data("2 deny") == "" || len(note.Buttons) > 0 {
			t.Errorf("it offers %+v, and then %+v", m.Buttons, note.Buttons)
		}
	})
}

func TestARejectedEditStillTellsTheTruth(t *testing.T) {
	conform(t, func(_ *testing.T, r *rig) {
		id, m := r.ask(question("Which database?"))
		r.Reject("database")
		r.Tap(m, "SQLite")
		r.Await("It is answered. #" + id)
	})
}

func TestACardThatIsRejectedInEveryFormIsPutAside(t *testing.T) {
	conform(t, func(t *testing.T, r *rig) {
		r.stop()
		id := r.raise(question("Which database?"))
		r.Reject("#" + id)
		r.start()
		r.awaitFault("send card " + id)
		r.ask(question("Which queue?"))
		r.drain()
		if n := r.Rejections(); n != 3 {
			t.Errorf("it was tried %d times", n)
		}
		r.do(func(tx *cards.Tx) { _, _ = tx.Cancel(id, "No need.", "") })
		r.awaitNoFault()
	})
}

// buggy panics over one card, and in each of a router's other parts for as long as it is broken.
type buggy struct {
	bridge.Chat
	broken atomic.Bool
	logged atomic.Int32
}

func (b *buggy) Send(ctx context.Context, m bridge.Message) (bridge.Posted, error) {
	if strings.Contains(m.Text, "☃") {
		panic("over a card")
	}
	return b.Chat.Send(ctx, m)
}

func (b *buggy) chore(context.Context) error {
	if b.broken.Load() {
		panic("in a chore")
	}
	return nil
}

func (b *buggy) Write(line []byte) (int, error) {
	if strings.Contains(string(line), "in a chore") {
		b.logged.Add(1)
	}
	return len(line), nil
}

type buggyRelay struct {
	bridge.Relay
	runs atomic.Int32
}

func (b *buggyRelay) Run(ctx context.Context, _ <-chan struct{}) error {
	if b.runs.Add(1) == 1 {
		panic("in the relay")
	}
	<-ctx.Done()
	return nil
}

func TestAPanicStopsNothingElse(t *testing.T) {
	t.Parallel()
	r := newRig(t, onTelegram)
	b, relay := &buggy{Chat: r.connect()}, &buggyRelay{}
	b.broken.Store(true)
	r.run(&bridge.Router{
		Store: r.store, Chats: []bridge.Chat{b}, Log: slog.New(slog.NewTextHandler(b, nil)), Relay: relay,
		Chores: []bridge.Chore{{Name: "do a chore", Run: b.chore}},
	})
	id, m := r.ask(question("Which ☃ database?"))
	r.Reply(m, "2")
	r.want(id, cards.StatusAnswered, "answer:lite")
	r.awaitFault("in the relay, at fault_test.go")
	r.awaitFault("do a chore")
	testkit.Eventually(t, "the relay to run again", func() bool { return relay.runs.Load() == 2 })

	b.broken.Store(false)
	testkit.Eventually(t, "the fault to clear", func() bool { return !strings.Contains(r.faults(), "chore") })
	if n := b.logged.Load(); n != 1 {
		t.Errorf("it was logged %d times", n)
	}
}

// rewrite changes a record behind the store's back. The router must be stopped.
func rewrite(t *testing.T, dir, bucket, key string, change func(string) string) {
	db, err := bolt.Open(filepath.Join(dir, "cards.db"), 0o600, nil)
	testkit.Check(t, err)
	defer db.Close()
	testkit.Check(t, db.Update(func(tx *bolt.Tx) error {
		b := tx.Bucket([]byte(bucket))
		return b.Put([]byte(key), []byte(change(string(b.Get([]byte(key))))))
	}))
}

func newRigIn(t *testing.T, p platform, dir string) *rig {
	r := &rig{t: t, store: cards.Open(dir)}
	r.DM, r.connect = p(t)
	r.registerSession("s1", false)
	return r
}

func TestAnEventThatPanicsIsRefusedOnce(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	r := newRigIn(t, onTelegram, dir)
	r.start()
	id, m := r.ask(question("Which database?"))
	r.stop()
	// A button of a dialog's, on a card that has no prompt.
	rewrite(t, dir, "targets", r.connect().Info().Address+"/button/"+m.Data("SQLite"), func(string) string {
		return fmt.Sprintf(`{"card":%q,"action":"done"}`, id)
	})
	r.start()
	r.Tap(m, "SQLite")()
	r.Tap(m, "Postgres")
	r.want(id, cards.StatusAnswered, "answer:pg")
	r.awaitFault("nil pointer")
	if told := r.Find("That was not used"); len(told) != 1 {
		t.Errorf("the owner was told: %+v", told)
	}
}

func TestABrokenRecordStopsNoOtherCard(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	r := newRigIn(t, onTelegram, dir)
	r.registerSession("s2", false)
	cut, hollow := r.raise(question("Cut?")), r.raise(question("Hollow?"))
	var whole string
	rewrite(t, dir, "cards", cut, func(old string) string { whole = old; return old[:20] })
	rewrite(t, dir, "cards", hollow, func(old string) string {
		return strings.Replace(old, `"decision"`, `"dialog"`, 1)
	})
	rewrite(t, dir, "sessions", "s2", func(string) string { return "{" })
	r.start()
	id, m := r.ask(question("Which database?"))
	r.Tap(m, "SQLite")
	r.Type("status")
	r.want(id, cards.StatusAnswered, "answer:lite")
	r.do(func(tx *cards.Tx) { bridge.Extend(tx).Verify() })
	testkit.Contains(t, r.faults(), "cards/"+cut, "cards/"+hollow+": it is a dialog with no prompt", "sessions/s2")

	r.stop()
	rewrite(t, dir, "cards", cut, func(old string) string {
		if old != whole[:20] {
			t.Errorf("the record became %q", old)
		}
		return whole
	})
	r.do(func(tx *cards.Tx) { bridge.Extend(tx).Verify() })
	if strings.Contains(r.faults(), cut) {
		t.Errorf("after the repair: %s", r.faults())
	}
}

// sleepThrough stops the router until the cards' deadline has passed.
func (r *rig) sleepThrough(ids ...string) {
	r.stop()
	connect := r.connect
	r.connect = func() bridge.Chat { return briefTaps{connect()} }
	r.do(func(tx *cards.Tx) {
		for _, id := range ids {
			card, _ := tx.Card(id)
			tx.Postpone(card, time.Now())
		}
	})
}

func TestADeadlineThatPassesInAGapIsOfferedAgainOnce(t *testing.T) {
	conform(t, func(t *testing.T, r *rig) {
		tapped, first := r.ask(question("Tapped?"))
		typed, m := r.ask(question("Typed?"))
		ignored, _ := r.ask(question("Ignored?"))
		r.sleepThrough(tapped, typed, ignored)
		r.Reply(m, "2")
		r.start()
		r.Await("“Tapped?”", "a tap may have been lost")
		testkit.Eventually(t, "a new copy", func() bool { return len(r.Find("Tapped?", "Postgres")) == 2 })
		again := r.Await("Tapped?", "Postgres")
		if again.ID == first.ID {
			t.Errorf("got %+v", again)
		}
		r.Tap(again, "SQLite")
		r.want(tapped, cards.StatusAnswered, "answer:lite")
		r.want(typed, cards.StatusAnswered, "answer:lite")
		r.want(ignored, cards.StatusOpen)

		r.sleepThrough(ignored)
		r.start()
		r.Await("Ignored?", "Expired")
	})
}

func TestRepliesCountWhateverTheClocksSay(t *testing.T) {
	t.Parallel()
	for name, p := range platforms {
		for _, lead := range []time.Duration{-2 * time.Hour, 2 * time.Hour, -40 * 24 * time.Hour} {
			t.Run(fmt.Sprint(name, lead), func(t *testing.T) {
				t.Parallel()
				r := newRig(t, p)
				r.SetClock(lead)
				r.start()
				id, _ := r.ask(question("Which database?"))
				r.stop()
				r.Type("sqlite")
				r.start()
				r.want(id, cards.StatusAnswered, "answer:lite")
			})
		}
	}
}
