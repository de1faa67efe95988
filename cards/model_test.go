package cards_test

import (
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"beckon/cards"
	"beckon/internal/sys/proc"
	"beckon/internal/test/testkit"
)

var seeds = flag.Uint64("seeds", 20, "how many random histories to compare with the model")

// A plainCard is what the manual says of a card, with no store, index or clock.
type plainCard struct {
	id, session       string
	kind              cards.Kind
	status            cards.Status
	hasOptions, timed bool
	// looksWrong means that it has a report with something to send back.
	looksWrong bool
	answer     string
	// mail has "kind:option or words" for each piece.
	mail []string
}

// A model takes the same steps as a store.
type model struct {
	*rand.Rand
	photo  cards.File
	cards  []*plainCard
	unread map[string][]string // Mail ids, by session.
	halted map[string]bool
	ended  map[string]bool
}

var sessions = []string{"s1", "s12", "s2"} // One id starts with another, as keys do in the store.

func pick[T any](m *model, from ...T) T { return from[m.IntN(len(from))] }

func (m *model) post(c *plainCard, kind cards.MailKind, said string) {
	c.mail = append(c.mail, string(kind)+":"+said)
	m.unread[c.session] = append(m.unread[c.session], fmt.Sprintf("%s.%d", c.id, len(c.mail)))
}

// hear is the owner's word reaching a session. Only the choice of "stop" leaves it halted.
func (m *model) hear(c *plainCard, kind cards.MailKind, said string) {
	m.post(c, kind, said)
	m.halted[c.session] = said == "stop"
}

func (m *model) decide(c *plainCard, said string) {
	c.status, c.answer = cards.StatusAnswered, said
	if c.kind != cards.Dialog {
		m.hear(c, cards.MailAnswer, said)
	}
}

// A move changes the model, and returns the same change for the store. refused says that the store must refuse it.
type move func(m *model) (name string, change func(*cards.Tx) error, refused bool)

func raise(m *model) (string, func(*cards.Tx) error, bool) {
	c := &plainCard{
		session: pick(m, sessions...),
		kind:    pick(m, cards.Decision, cards.Decision, cards.Alert, cards.Dialog, cards.Notice),
		status:  cards.StatusOpen,
	}
	draft := cards.Card{Kind: c.kind, Title: "Which?", Origin: cards.Origin{Session: c.session}}
	c.hasOptions = c.kind != cards.Notice && m.IntN(4) > 0
	if c.hasOptions {
		draft.Options, draft.Default = []cards.Option{{Key: "a"}, {Key: "b"}, {Key: "stop", Halts: true}}, "a"
	}
	switch c.kind {
	case cards.Decision:
		c.timed = m.IntN(2) == 0
		if c.timed {
			draft.Deadline = time.Now().Add(time.Hour)
		}
	case cards.Dialog:
		draft.Prompt, draft.Default = &cards.Prompt{}, ""
	case cards.Notice:
		c.status, c.looksWrong = cards.StatusNoted, m.IntN(3) > 0
		draft.Report = &cards.Report{Lines: []cards.ReportLine{{Text: "go test failed", Wrong: c.looksWrong}}}
	}
	m.cards = append(m.cards, c)
	return fmt.Sprintf("raise %+v", *c), func(tx *cards.Tx) error {
		raised, err := tx.Raise(draft)
		c.id = raised.ID
		return err
	}, false
}

// recent picks among the last few cards, so that each is acted on many times.
func (m *model) recent() *plainCard { return pick(m, m.cards[max(0, len(m.cards)-4):]...) }

func choose(m *model) (string, func(*cards.Tx) error, bool) {
	c, key, via := m.recent(), pick(m, "a", "b", "stop", "none"), pick(m, "Slack", cards.ViaTerminal)
	corrected := slices.ContainsFunc(c.mail, func(mail string) bool {
		return slices.Contains([]string{"correction:a", "correction:b", "correction:stop"}, mail)
	})
	refused := false
	switch {
	case !c.hasOptions || key == "none" || c.kind == cards.Dialog && via == cards.ViaTerminal:
		refused = true
	case c.status == cards.StatusOpen:
		m.decide(c, key)
	case c.status == cards.StatusExpired && !corrected:
		m.hear(c, cards.MailCorrection, key)
	default:
		refused = true
	}
	choose := func(tx *cards.Tx) error { return errOf(tx.Choose(c.id, key, via)) }
	return "choose " + key + " on " + c.id + " via " + via, choose, refused
}

func write(m *model) (string, func(*cards.Tx) error, bool) {
	c, words := m.recent(), fmt.Sprint("words ", m.IntN(1000))
	switch {
	case c.status == cards.StatusOpen && (c.kind != cards.Decision || !c.hasOptions):
		m.decide(c, words)
	case c.status == cards.StatusExpired && len(c.mail) == 1:
		m.hear(c, cards.MailCorrection, words)
	default:
		c.timed = false
		m.hear(c, cards.MailSteer, words)
	}
	return "write on " + c.id, func(tx *cards.Tx) error { return errOf(tx.Write(c.id, words, "Slack")) }, false
}

// parcel never chooses, corrects a default or settles a dialog.
func parcel(m *model) (string, func(*cards.Tx) error, bool) {
	c, words, photo := m.recent(), fmt.Sprint("words ", m.IntN(1000)), []cards.File{m.photo}
	p := pick(m,
		cards.Parcel{Text: words, Edit: true}, cards.Parcel{Text: words, Voice: true},
		cards.Parcel{Text: words, Files: photo}, cards.Parcel{Files: photo})
	takesWords := c.kind == cards.Alert || c.kind == cards.Decision && !c.hasOptions
	switch {
	case p.Edit:
		m.post(c, cards.MailEdit, words)
	case p.Voice:
		c.timed = false
		m.hear(c, cards.MailVoice, words)
	case p.Text != "" && c.status == cards.StatusOpen && takesWords:
		m.decide(c, words)
	default:
		c.timed = false
		m.hear(c, cards.MailSteer, p.Text)
	}
	send := func(tx *cards.Tx) error { return errOf(tx.WriteParcel(c.id, p, "Slack")) }
	return fmt.Sprintf("send %+v on %s", p, c.id), send, false
}

func sendBack(m *model) (string, func(*cards.Tx) error, bool) {
	c := m.recent()
	refused := !c.looksWrong || slices.Contains(c.mail, "sent back:")
	if !refused {
		m.hear(c, cards.MailSentBack, "")
	}
	return "send back " + c.id, func(tx *cards.Tx) error { return errOf(tx.SendBack(c.id, "Slack")) }, refused
}

func cancel(m *model) (string, func(*cards.Tx) error, bool) {
	c, via := m.recent(), pick(m, "", cards.ViaTerminal)
	refused := c.status != cards.StatusOpen || c.kind == cards.Dialog && via != ""
	if !refused {
		c.status = cards.StatusCancelled
		if c.kind == cards.Decision && via != "" {
			m.post(c, cards.MailCancel, "")
		}
	}
	cancel := func(tx *cards.Tx) error { return errOf(tx.Cancel(c.id, "No need.", via)) }
	return "cancel " + c.id + " via " + via, cancel, refused
}

func expire(m *model) (string, func(*cards.Tx) error, bool) {
	ahead := pick(m, time.Minute, 2*time.Hour)
	for _, c := range m.cards {
		if c.status == cards.StatusOpen && c.timed && ahead > time.Hour {
			c.status = cards.StatusExpired
			if c.hasOptions {
				c.answer = "a"
			}
			m.post(c, cards.MailDefault, c.answer)
		}
	}
	return fmt.Sprint("let pass ", ahead), func(tx *cards.Tx) error {
		tx.Expire(time.Now().Add(ahead))
		return nil
	}, false
}

func pickUp(m *model) (string, func(*cards.Tx) error, bool) {
	c := pick(m, m.cards...)
	id := fmt.Sprintf("%s.%d", c.id, 1+m.IntN(len(c.mail)+1)) // It may be picked up already, or not exist.
	m.unread[c.session] = slices.DeleteFunc(m.unread[c.session], func(other string) bool { return other == id })
	return "pick up " + id, func(tx *cards.Tx) error { tx.PickUp(id); return nil }, false
}

func endOrResume(m *model) (string, func(*cards.Tx) error, bool) {
	id := pick(m, sessions...)
	m.ended[id] = !m.ended[id]
	if !m.ended[id] {
		return "resume " + id, func(tx *cards.Tx) error {
			tx.RegisterSession(cards.Origin{Session: id}, proc.Process{}, false)
			return nil
		}, false
	}
	for _, c := range m.cards {
		if c.session == id && c.status == cards.StatusOpen && c.kind != cards.Decision {
			c.status = cards.StatusCancelled
		}
	}
	return "end " + id, func(tx *cards.Tx) error { tx.EndSession(id); return nil }, false
}

// crash does much, in a transaction that is never committed.
func crash(m *model) (string, func(*cards.Tx) error, bool) {
	c := m.recent()
	return "crash", func(tx *cards.Tx) error {
		_, _ = tx.Write(c.id, "lost", "Slack") // Whether that was refused makes no difference.
		tx.Expire(time.Now().Add(2 * time.Hour))
		tx.EndSession(c.session)
		return errors.New("crash")
	}, true
}

func errOf(_ cards.Card, err error) error { return err }

// differences compares all that a hook or the owner could see.
func (m *model) differences(tx *cards.Tx) (found []string) {
	compare := func(what string, got, want []string) {
		if !slices.Equal(got, want) {
			found = append(found, fmt.Sprintf("%s: got %q, want %q", what, got, want))
		}
	}
	var open, wantOpen []string
	for _, want := range m.cards {
		c, _ := tx.Card(want.id)
		got := []string{string(c.Status), ""}
		if c.Answer != nil {
			got[1] = c.Answer.Option + c.Answer.Text
		}
		for _, mail := range c.Mail {
			got = append(got, string(mail.Kind)+":"+mail.Option+mail.Text)
		}
		compare("card "+want.id, got, append([]string{string(want.status), want.answer}, want.mail...))
		if want.status == cards.StatusOpen {
			wantOpen = append(wantOpen, want.id)
		}
	}
	for _, c := range tx.OpenCards() {
		open = append(open, c.ID)
	}
	compare("the open cards", open, wantOpen)
	for _, id := range sessions {
		var unread []string
		for _, letter := range tx.Mailbox(id) {
			unread = append(unread, letter.ID)
		}
		s, _ := tx.Session(id)
		compare("the mailbox of "+id, unread, m.unread[id])
		stored := []string{fmt.Sprint(s.Halted, !s.Ended.IsZero())}
		compare(id+" halted and ended", stored, []string{fmt.Sprint(m.halted[id], m.ended[id])})
	}
	return found
}

func TestRandomHistoriesMatchASimpleModel(t *testing.T) {
	moves := []move{
		raise, raise, choose, choose, write, write, parcel, parcel, sendBack,
		cancel, expire, pickUp, pickUp, endOrResume, crash,
	}
	for seed := range *seeds {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			s := open(t)
			m := &model{
				Rand:   rand.New(rand.NewPCG(seed, 0)),
				photo:  s.keep("shot.png", png),
				unread: map[string][]string{},
				halted: map[string]bool{},
				ended:  map[string]bool{},
			}
			for _, id := range sessions {
				s.do(func(tx *cards.Tx) { tx.RegisterSession(cards.Origin{Session: id}, proc.Process{}, false) })
			}
			for step, next := 0, move(raise); step < 150; step, next = step+1, pick(m, moves...) {
				name, change, refused := next(m)
				t.Log(name)
				if err := s.Update(change); (err != nil) != refused {
					t.Fatalf("got %v, but the model's refusal is %v", err, refused)
				}
				var found []string
				testkit.Check(t, s.View(func(tx *cards.Tx) error { found = m.differences(tx); return nil }))
				if found != nil {
					t.Fatal(found)
				}
			}
		})
	}
}
