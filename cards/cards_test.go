package cards_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"beckon/cards"
	"beckon/internal/test/testkit"
)

func question(session string) cards.Card {
	return cards.Card{
		Title:   "Which database?",
		Options: []cards.Option{{Key: "pg", Label: "Postgres"}, {Key: "lite", Label: "SQLite"}},
		Default: "pg",
		Origin:  cards.Origin{Session: session},
	}
}

type store struct {
	*cards.Store
	t *testing.T
}

func open(t *testing.T) store { return store{cards.Open(t.TempDir()), t} }

func (s store) raise(draft cards.Card) string {
	s.t.Helper()
	card, err := s.Raise(draft)
	testkit.Check(s.t, err)
	return card.ID
}

func (s store) do(change func(*cards.Tx)) {
	s.t.Helper()
	testkit.Check(s.t, s.Update(func(tx *cards.Tx) error { change(tx); return nil }))
}

func (s store) choose(id, key string) error {
	return s.Update(func(tx *cards.Tx) error { _, err := tx.Choose(id, key, "test"); return err })
}

func (s store) write(id, words string) error {
	return s.Update(func(tx *cards.Tx) error { _, err := tx.Write(id, words, "test"); return err })
}

// want checks a card's status, and its mail as "kind:option or text".
func (s store) want(id string, status cards.Status, mail ...string) {
	s.t.Helper()
	var card cards.Card
	s.do(func(tx *cards.Tx) { card, _ = tx.Card(id) })
	var got []string
	for _, m := range card.Mail {
		got = append(got, string(m.Kind)+":"+m.Option+m.Text)
	}
	if card.Status != status || !slices.Equal(got, mail) {
		s.t.Errorf("the card is %s with %q, want %s with %q", card.Status, got, status, mail)
	}
}

func TestBadDraftsAreRefusedWithTheFix(t *testing.T) {
	s := open(t)
	for want, spoil := range map[string]func(*cards.Card){
		"needs a title":                       func(c *cards.Card) { c.Title = " \n" },
		"add --default with one of: pg, lite": func(c *cards.Card) { c.Default = "" },
		"give --default one of: pg, lite":     func(c *cards.Card) { c.Default = "mysql" },
		"give --recommend one of: pg, lite":   func(c *cards.Card) { c.Recommend = "mysql" },
		`duplicate option key "PG"`:           func(c *cards.Card) { c.Options[1].Key = "PG" },
		`duplicate option label "postgres"`:   func(c *cards.Card) { c.Options[1].Label = "postgres" },
		"option 2 needs a key":                func(c *cards.Card) { c.Options[1].Key = "" },
		"add options, or drop it":             func(c *cards.Card) { c.Options = nil },
		"use low, normal, high or critical":   func(c *cards.Card) { c.Urgency = "now" },
		"at most 10 options":                  func(c *cards.Card) { c.Options = make([]cards.Option, 11) },
		"at most 256 KiB":                     func(c *cards.Card) { c.Summary = strings.Repeat("x", 1<<20) },
		`"../other" is not a session id`:      func(c *cards.Card) { c.Origin.Session = "../other" },
	} {
		draft := question("")
		spoil(&draft)
		_, err := s.Raise(draft)
		testkit.Contains(t, fmt.Sprint(err), want)
	}
}

func TestTheFirstOfManyRacingAnswersWins(t *testing.T) {
	s := open(t)
	id := s.raise(question("a"))
	var (
		racers sync.WaitGroup
		wins   atomic.Int32
	)
	for range 16 {
		racers.Go(func() {
			if err := s.choose(id, "lite"); err == nil {
				wins.Add(1)
			} else if !errors.Is(err, cards.ErrClosed) {
				t.Error(err)
			}
		})
	}
	racers.Wait()
	s.want(id, cards.StatusAnswered, "answer:lite")
	if wins.Load() != 1 {
		t.Errorf("%d answers won", wins.Load())
	}
}

func TestWordsAnswerAQuestionButSteerADecision(t *testing.T) {
	s := open(t)
	free, decision := s.raise(cards.Card{Title: "Name?"}), s.raise(question("a"))
	testkit.Check(t, errors.Join(s.write(free, "beckon"), s.write(decision, "why?")))
	testkit.Check(t, errors.Join(s.choose(decision, "pg"), s.write(decision, "v16")))
	s.want(free, cards.StatusAnswered, "answer:beckon")
	s.want(decision, cards.StatusAnswered, "steer:why?", "answer:pg", "steer:v16")
	testkit.Contains(t, fmt.Sprint(s.write(decision, strings.Repeat("x", 9000))), "limit of 8192")
}

func TestADefaultNeverOverrulesTheOwner(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, draft := open(t), question("a")
		draft.Deadline = time.Now().Add(time.Minute)
		ignored, steered := s.raise(draft), s.raise(draft)
		testkit.Check(t, s.write(steered, "wait for me"))

		card, err := s.Await(t.Context(), ignored)
		if err != nil || !card.Answer.Default || card.Answer.Option != "pg" || time.Now().Before(draft.Deadline) {
			t.Errorf("got %+v, %v at %v", card, err, time.Now())
		}
		s.want(steered, cards.StatusOpen, "steer:wait for me")

		testkit.Check(t, s.choose(ignored, "lite"))
		if err := s.choose(ignored, "pg"); !errors.Is(err, cards.ErrClosed) {
			t.Errorf("a second late choice gave %v", err)
		}
		s.want(ignored, cards.StatusExpired, "default:pg", "correction:lite")
	})
}

func TestADeadlineIsLeftToARunningServerForAMinute(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, draft := open(t), question("a")
		draft.Deadline = time.Now()
		id := s.raise(draft)
		release, err := s.Claim()
		testkit.Check(t, err)
		defer release()
		if _, err := s.Claim(); err == nil {
			t.Error("a second server got the claim")
		}
		s.do((*cards.Tx).Settle)
		s.want(id, cards.StatusOpen)
		time.Sleep(time.Minute)
		s.do((*cards.Tx).Settle)
		s.want(id, cards.StatusExpired, "default:pg")
	})
}

func TestAMailboxHoldsOnlyItsSessionsUnreadMail(t *testing.T) {
	s := open(t)
	mine, other := s.raise(question("a")), s.raise(question("ab"))
	testkit.Check(t, errors.Join(s.write(mine, "first"), s.choose(mine, "pg"), s.choose(other, "pg")))
	s.do(func(tx *cards.Tx) {
		tx.PickUp(mine + ".1")
		if got := tx.Mailbox("a"); len(got) != 1 || got[0].ID != mine+".2" {
			t.Errorf("got %+v", got)
		}
	})
}

func TestAFailedTransactionStoresNothing(t *testing.T) {
	s := open(t)
	id := s.raise(question("a"))
	_ = s.Update(func(tx *cards.Tx) error {
		_, _ = tx.Choose(id, "pg", "test")
		return errors.New("changed my mind")
	})
	s.want(id, cards.StatusOpen)
}

func TestIDsAreDistinctAndNeverWords(t *testing.T) {
	seen := map[string]bool{}
	open(t).do(func(tx *cards.Tx) {
		for range 3000 { // Enough that random four-character ids would collide.
			card, _ := tx.Raise(cards.Card{Title: "x"})
			id, ok := cards.ParseID("#" + strings.ToUpper(card.ID) + ":")
			if !ok || id != card.ID || seen[id] || !strings.ContainsAny(id, "23456789") {
				t.Fatalf("bad or repeated id %q", card.ID)
			}
			seen[card.ID] = true
		}
	})
}

func TestTypedTextNamesAnOption(t *testing.T) {
	card := cards.Card{Options: []cards.Option{{Key: "few", Label: "2"}, {Key: "many", Label: "Keep going"}}}
	matches := map[string]int{"1": 1, "FEW": 1, " keep  Going. ": 1, "2": 2, "3": 0, "keep going but slower": 0}
	for typed, want := range matches {
		if got := card.Match(typed); len(got) != want {
			t.Errorf("%q matched %v, want %d", typed, got, want)
		}
	}
}
