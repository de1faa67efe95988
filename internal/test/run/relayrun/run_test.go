package relayrun

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"beckon/cards"
	"beckon/internal/sys/bell"
	"beckon/internal/test/fake/fakechat"
)

var (
	seed     = flag.Uint64("seed", 1, "decides the faults and the owner's words")
	total    = flag.Int("cards", 10_000, "how many cards the benchmark raises")
	mostOpen = flag.Int("open", 200, "how many of them are open at once")
)

func TestNoAnswerIsLostOrAppliedTwice(t *testing.T) {
	t.Parallel()
	const size = 80
	r := newRun(newFleet(t, 5), size)
	r.play(20, 5)
	if lost, twice := r.audit(); lost+twice > 0 || r.faults < len(r.kindsOfFault()) {
		t.Errorf("of %d cards, %d were lost and %d applied twice, under %d faults", size, lost, twice, r.faults)
	}
}

func BenchmarkAHundredMachines(b *testing.B) {
	for b.Loop() {
		f := newFleet(b, 100)
		pushes, lastUrgent := f.burst()
		r := newRun(f, *total)
		r.play(*mostOpen, 100)
		lost, twice := r.audit()
		delays := f.tapToMail(200)
		f.notePeak()
		if lost+twice > 0 {
			b.Errorf("%d cards were lost, and %d applied twice", lost, twice)
		}
		figures := map[string]int{
			"lost":                    lost,
			"applied-twice":           twice,
			"faults":                  r.faults,
			"burst-pushes":            pushes,
			"burst-last-urgent-place": lastUrgent,
		}
		for unit, value := range figures {
			b.ReportMetric(float64(value), unit)
		}
		b.ReportMetric(delays[len(delays)/2].Seconds()*1000, "tap-to-mail-median-ms")
		b.ReportMetric(delays[len(delays)*95/100].Seconds()*1000, "tap-to-mail-p95-ms")
		b.ReportMetric(f.peakMiB, "hub-peak-MiB")
	}
}

// burst has every machine raise a card at once, a tenth of them of high urgency. It counts
// the messages that made a sound, and finds how far down the cards the last urgent one came.
func (f *fleet) burst() (pushes, lastUrgent int) {
	var asking sync.WaitGroup
	for i, m := range f.machines {
		urgency := cards.Normal
		if i%10 == 9 {
			urgency = cards.High
		}
		asking.Go(func() { m.ask("A burst", urgency) })
	}
	asking.Wait()
	for _, m := range f.machines {
		f.dm.Await("· "+m.name+" ·", "A burst")
	}
	pushes = len(slices.DeleteFunc(f.dm.Find(), func(m fakechat.Message) bool { return m.Silent }))
	for place, message := range f.dm.Find("A burst", "needs a server") {
		f.dm.Tap(message, "SQLite")
		if strings.Contains(message.Text, "high urgency") {
			lastUrgent = place + 1
		}
	}
	return pushes, lastUrgent
}

// tapToMail times, with no faults, from the platform having a tap to the session's bell, which rings once the mail
// is on disk.
func (f *fleet) tapToMail(taps int) (delays []time.Duration) {
	for i := range taps {
		m, title := f.machines[i%len(f.machines)], fmt.Sprintf("Timed %d.", i)
		id := m.ask(title, cards.Low)
		message := f.dm.Await(title, "needs a server")
		time.Sleep(50 * time.Millisecond) // Nobody taps sooner.
		rung, tapped := bell.Read(m.store.SessionBell(session)), time.Now()
		f.dm.Tap(message, "SQLite")
		for bell.Read(m.store.SessionBell(session)) == rung && time.Since(tapped) < time.Minute {
			time.Sleep(500 * time.Microsecond)
		}
		delays = append(delays, time.Since(tapped))
		if len(m.card(id).Mail) != 1 {
			f.t.Fatalf("a tap left %+v", m.card(id))
		}
	}
	slices.Sort(delays)
	return delays
}

type run struct {
	*fleet
	random *rand.Rand
	// By the card's number: its id on its machine, and the mail that the owner's words should become.
	ids  []string
	want [][]string
	// unmailed has the numbers of the cards that have been raised and do not yet have their answer.
	unmailed []int
	faults   int
	// fileEvery is how often a card comes with a file from its machine, and gets one back. Zero is never.
	fileEvery int
	// repairs are due at the next fault.
	repairs []func()
}

func newRun(f *fleet, size int) *run {
	return &run{fleet: f, random: rand.New(rand.NewPCG(*seed, 0)), want: make([][]string, size)}
}

func (r *run) machineOf(number int) *machine { return r.machines[number%len(r.machines)] }

// play raises and answers all the cards, with a fault after every so many.
// It gives up when nothing has moved for two minutes.
func (r *run) play(mostOpen, faultEvery int) {
	moved := time.Now()
	unfinished := func() bool { return len(r.ids) < len(r.want) || len(r.unmailed) > 0 }
	for ; unfinished() && time.Since(moved) < 2*time.Minute; time.Sleep(50 * time.Millisecond) {
		for len(r.ids) < len(r.want) && len(r.unmailed) < mostOpen {
			number := len(r.ids)
			r.ids = append(r.ids, r.machineOf(number).ask(fmt.Sprintf("Question %d.", number), cards.Normal))
			r.unmailed = append(r.unmailed, number)
			r.sendLog(number)
			if number%faultEvery == faultEvery-1 {
				r.answer()
				r.strike()
			}
		}
		r.answer()
		before := len(r.unmailed)
		r.unmailed = slices.DeleteFunc(r.unmailed, func(n int) bool {
			return r.want[n] != nil && r.machineOf(n).card(r.ids[n]).Status != cards.StatusOpen
		})
		if len(r.unmailed) < before {
			moved = time.Now()
		} else if time.Since(moved) > time.Second/2 {
			r.repair()
		}
	}
	r.repair()
	r.awaitCalm()
}

var numbered = regexp.MustCompile(`\nAsks: Question (\d+)\.`)

// answer is the owner. A third of the cards get words first,
// which, unlike a choice, would show if they were applied twice.
func (r *run) answer() {
	for _, message := range r.dm.Find("needs a server", "\nAsks: Question ") {
		number, _ := strconv.Atoi(numbered.FindStringSubmatch(message.Text)[1])
		if r.want[number] != nil {
			continue
		}
		if words := fmt.Sprint("about ", number); r.random.IntN(3) == 0 {
			r.dm.Reply(message, words)
			r.want[number] = []string{words}
		}
		r.sendPhoto(number, message)
		choice := r.random.IntN(2)
		r.dm.Tap(message, []string{"Postgres", "SQLite"}[choice])
		r.want[number] = append(r.want[number], []string{"pg", "lite"}[choice])
	}
}

// kindsOfFault each strike, and return their repair.
func (r *run) kindsOfFault() []func() (repair func()) {
	m := r.machines[r.random.IntN(len(r.machines))]
	return []func() func(){
		func() func() { m.wire.Cut(); return m.wire.Mend },
		func() func() { m.wire.Deafen(); return m.wire.Mend },
		func() func() { m.wire.Cut(); m.stop(); return func() { m.wire.Mend(); m.start() } },
		func() func() { r.hubWire.Cut(); return r.hubWire.Mend },
		func() func() { r.hubWire.Deafen(); return r.hubWire.Mend },
		func() func() { r.notePeak(); r.hub.Kill(); return func() { r.hub = r.home.Start("serve") } },
		func() func() { r.server.Stop(); return r.server.Start },
		func() func() { r.server.Stop(); r.server.Wipe(); return r.server.Start },
	}
}

func (r *run) strike() {
	r.repair()
	kinds := r.kindsOfFault()
	r.repairs = append(r.repairs, kinds[(r.faults+int(*seed))%len(kinds)]())
	r.faults++
}

func (r *run) repair() {
	for _, repair := range r.repairs {
		repair()
	}
	r.repairs = nil
}

// audit compares each card's mail with what the owner said, in order.
func (r *run) audit() (lost, twice int) {
	lost = len(r.want) - len(r.ids)
	for number, id := range r.ids {
		var got []string
		for _, mail := range r.machineOf(number).card(id).Mail {
			if len(mail.Files) == 0 { // A tap may go ahead of a file.
				got = append(got, mail.Option+mail.Text)
			}
		}
		want := r.want[number]
		if r.fileEvery > 0 { // In the hub's chat, words wait behind any download, and a tap does not.
			got, want = slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want))
		}
		switch {
		case len(got) > len(want):
			twice++
		case want == nil || !slices.Equal(got, want):
			lost++
		default:
			continue
		}
		r.t.Logf("card %d has %q, want %q", number, got, r.want[number])
	}
	return lost, twice
}
