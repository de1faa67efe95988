package faultrun

import (
	"fmt"
	"math/rand/v2"
	"sync/atomic"
	"time"

	"beckon/internal/test/fake/fakechat"
)

// terminal is the place of an act that is done in no chat. The others are the chats' indexes.
const (
	chats    = 3
	terminal = chats
)

// Every card has an option for each place, so that an answer shows who gave it, and two that nobody may choose.
const (
	forbidden = "never"
	fallback  = "default"
)

func optionOf(place int) (key, label string) {
	return fmt.Sprint("from", place), fmt.Sprint("Choice ", place)
}

// A script is all that happens to one card. The seed fixes it; only the timing is left to the machine.
type script struct {
	title, session string
	expires        bool
	acts           []*act
	// first strikes as the card is raised, and then as it is answered.
	first, then mishap

	id string
}

type kind int

const (
	tap kind = iota
	typeChoice
	typeNote
	// intrude is an act that must change nothing.
	intrude
)

type act struct {
	kind  kind
	place int
	after time.Duration
	// how has the flags of an intrusion, and text is what is typed.
	how  fakechat.Act
	text string
	// byID types the card's id in place of replying to it.
	byID bool
	// repeats has the platform deliver it again, soon and at the very end.
	repeats bool

	// on is the message acted on. confirmed is when beckon first said that it had the act.
	on        string
	confirmed atomic.Pointer[time.Time]
}

func (a *act) confirm() { a.confirmed.CompareAndSwap(nil, new(time.Now())) }

type mishap struct {
	after     time.Duration
	kill, cut bool
	chat      int
	op        fakechat.Op
	fault     fakechat.Fault
}

type dice struct{ *rand.Rand }

func (d dice) oneIn(n int) bool { return d.IntN(n) == 0 }

func (d dice) within(limit time.Duration) time.Duration { return time.Duration(d.Int64N(int64(limit))) }

func pick[T any](d dice, from ...T) T { return from[d.IntN(len(from))] }

func plan(seed uint64, count, sessions int) []*script {
	d := dice{rand.New(rand.NewPCG(seed, 0))}
	scripts := make([]*script, count)
	for n := range scripts {
		s := &script{
			title:   fmt.Sprintf("Question %d?", n),
			session: fmt.Sprint("s", n%sessions),
			expires: d.oneIn(15),
			first:   d.mishap(),
			then:    d.mishap(),
		}
		add := func(k kind, place int) *act {
			a := &act{
				kind:    k,
				place:   place,
				after:   d.within(20 * time.Millisecond),
				byID:    d.oneIn(4),
				repeats: d.oneIn(4),
			}
			s.acts = append(s.acts, a)
			return a
		}
		for _, place := range d.Perm(chats + 1)[:pick(d, 0, 1, 1, 1, 2, 2, 2, 3, 4)] {
			add(pick(d, tap, tap, typeChoice), place)
		}
		for i := range pick(d, 0, 0, 1, 2) {
			add(typeNote, d.IntN(chats+1)).text = fmt.Sprintf("note %d on question %d.", i, n)
		}
		if d.oneIn(3) {
			a := add(intrude, d.IntN(chats))
			a.how = pick(d, fakechat.Act{Stranger: true}, fakechat.Act{Stranger: true},
				fakechat.Act{InGroup: true}, fakechat.Act{Forwarded: true}, fakechat.Act{Edited: true})
			a.after = 0
			if a.how.Forwarded || a.how.Edited || d.oneIn(2) {
				a.text = forbidden
			}
		}
		scripts[n] = s
	}
	return scripts
}

func (d dice) mishap() mishap {
	m := mishap{after: d.within(40 * time.Millisecond), chat: d.IntN(chats), kill: d.oneIn(20), cut: d.oneIn(20)}
	if d.oneIn(5) {
		m.op = pick(d, fakechat.Send, fakechat.Edit, fakechat.Receive)
		m.fault = pick(d, fakechat.RateLimit, fakechat.BadGateway, fakechat.Cut, fakechat.CutAfter)
	}
	return m
}
