// Package faultrun plays many cards through the real binary on all three platforms at once,
// while everything that can fail does, and then checks that nothing was lost, repeated or misrouted.
package faultrun

import (
	"flag"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"beckon/cards"
	"beckon/internal/test/fake/fakechat"
	"beckon/internal/test/testkit"
)

var (
	cardCount = flag.Int("cards", 40, "how many cards to play")
	seed      = flag.Uint64("seed", 1, "chooses the answers and the faults")
)

const sessionCount = 10

func TestMain(m *testing.M) { testkit.Main(m) }

type run struct {
	*testkit.Home
	dms    [chats]*fakechat.DM
	agents map[string]*agent

	mu      sync.Mutex
	serve   *testkit.Process
	repeats []func()

	kills, cuts, faults, lostResponses atomic.Int32
}

// newRun starts serve with these settings of [notify].
func newRun(t *testing.T, notify string) *run {
	r := &run{
		dms:    [...]*fakechat.DM{fakechat.NewTelegram(t).DM, fakechat.NewDiscord(t).DM, fakechat.NewSlack(t).DM},
		agents: map[string]*agent{},
	}
	config := "[notify]\ngrace = \"0s\"\n" + notify
	for _, dm := range r.dms {
		dm.Forgetful = true
		config += dm.Config
	}
	r.Home = testkit.NewHome(t, config)
	r.serve = r.Start("serve")
	return r
}

func TestFaultsLoseNothingAndRepeatNothing(t *testing.T) {
	r := newRun(t, "")
	scripts := plan(*seed, *cardCount, sessionCount)
	var sessions sync.WaitGroup
	for _, first := range scripts[:min(sessionCount, len(scripts))] {
		a := newAgent(r.Home, first.session)
		r.agents[a.session] = a
		sessions.Go(func() {
			for _, s := range scripts {
				if s.session == a.session && !t.Failed() {
					r.play(s)
					a.step()
				}
			}
		})
	}
	sessions.Wait()
	if t.Failed() {
		return
	}
	r.settle()
	r.check(scripts)
}

// play returns once the card's acts are done, and does not wait for their effects.
func (r *run) play(s *script) {
	args := []string{
		"ask", s.title, "--json",
		"--option", forbidden + "|Never", "--option", fallback + "|Fallback", "--default", fallback,
	}
	for place := range chats + 1 {
		key, label := optionOf(place)
		args = append(args, "--option", key+"|"+label)
	}
	if s.expires {
		args = append(args, "--deadline", "1s")
	}
	var all sync.WaitGroup
	defer all.Wait()
	s.id = testkit.Decode[cards.Card](r.T, r.With("CLAUDE_CODE_SESSION_ID="+s.session).Run(args...)).ID
	all.Go(func() { r.strike(s.first) })

	// The racers start together, once each has the card before them.
	var seen [chats + 1]fakechat.Message
	for _, a := range s.acts {
		if a.place != terminal {
			seen[a.place] = r.dms[a.place].Await(s.title, "#"+s.id)
		}
	}
	if s.expires {
		time.Sleep(time.Second - 20*time.Millisecond) // So they race the deadline too.
	}
	all.Go(func() { r.strike(s.then) })
	for _, a := range s.acts {
		all.Go(func() {
			time.Sleep(a.after)
			r.perform(s, a, seen[a.place])
		})
	}
}

func (r *run) perform(s *script, a *act, m fakechat.Message) {
	key, label := optionOf(a.place)
	if a.place == terminal {
		args := []string{"answer", s.id, key}
		if a.kind == typeNote {
			args = []string{"steer", s.id, a.text}
		}
		if result := r.Feed("", args...); result.Code == 0 {
			a.confirm()
		} else {
			testkit.Contains(r.T, result.Stderr, "no longer open")
		}
		return
	}

	done := a.how
	if a.kind == intrude {
		label = "Never"
	}
	if a.kind == tap && m.Data(label) == "" { // It had expired by the time that it came.
		a.kind = typeChoice
	}
	switch a.kind {
	case typeChoice:
		done.Text = label
	case tap:
		done.Data, done.Acknowledged = m.Data(label), a.confirm
	default:
		done.Text = a.text
		if a.text == "" {
			done.Data, done.Text = m.Data(label), forbidden
		}
	}
	if a.byID && done.Data == "" {
		done.Text = s.id + " " + done.Text
	} else {
		done.On, a.on = m.ID, m.ID
	}
	if again := r.dms[a.place].Do(done); a.repeats {
		time.Sleep(a.after)
		again()
		r.mu.Lock()
		defer r.mu.Unlock()
		r.repeats = append(r.repeats, again)
	}
}

func (r *run) strike(m mishap) {
	if m.fault != 0 {
		r.dms[m.chat].Fail(m.op, m.fault)
		r.faults.Add(1)
		if m.op == fakechat.Send && m.fault == fakechat.CutAfter {
			r.lostResponses.Add(1)
		}
	}
	time.Sleep(m.after)
	if m.cut {
		r.dms[m.chat].Disconnect()
		r.cuts.Add(1)
	}
	if m.kill {
		r.restart(m.after)
	}
}

func (r *run) restart(downFor time.Duration) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.serve.Exited() {
		r.T.Errorf("serve ended by itself: %s", r.serve.Output())
	}
	r.serve.Kill()
	r.kills.Add(1)
	time.Sleep(downFor)
	r.serve = r.Start("serve")
}

// settle ends the faults, delivers old events once more, and waits until each chat has answered what was typed
// after them.
func (r *run) settle() {
	for _, dm := range r.dms {
		dm.Heal()
		dm.AwaitListener()
	}
	for _, again := range slices.Backward(r.repeats) {
		again()
	}
	for _, dm := range r.dms {
		dm.Type("help")
		dm.Await("beckon writes here")
	}
}

func (r *run) String() string {
	return fmt.Sprintf("%d kills, %d cut connections, %d failed requests, %d events repeated",
		r.kills.Load(), r.cuts.Load(), r.faults.Load(), len(r.repeats))
}
