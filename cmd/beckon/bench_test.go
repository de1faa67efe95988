package main

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"beckon/bridge/agent"
	"beckon/bridge/agent/claude"
	"beckon/cards"
	"beckon/internal/sys/bell"
	"beckon/internal/test/fake/fakechat"
	"beckon/internal/test/testkit"
)

// samples collects the times of one thing. Comparing medians of alternating runs cancels a busy machine out.
type samples []time.Duration

func (s samples) at(quantile float64) float64 {
	return float64(slices.Sorted(slices.Values(s))[int(quantile*float64(len(s)-1))]) / float64(time.Millisecond)
}

func (s samples) median() float64 { return s.at(0.5) }

func (s *samples) time(work func()) {
	began := time.Now()
	work()
	*s = append(*s, time.Since(began))
}

// run times a whole process.
func (s *samples) run(h *testkit.Home, stdin, program string, args ...string) {
	cmd := h.Command(program, args...)
	cmd.Stdin = strings.NewReader(stdin)
	began := time.Now()
	output, err := cmd.Output()
	*s = append(*s, time.Since(began))
	if err != nil || strings.Contains(string(output), "[beckon]") || strings.Contains(string(output), "systemMessage") {
		h.T.Fatalf("%v: %s", err, output)
	}
}

// ordinaryCall is a different search each time, with 2 KB of output.
func ordinaryCall(session string, n int) string { return batchOf(session, search(n, 1, 1)) }

// search is an ordinary call, with its command and its output repeated.
func search(n, commands, outputs int) string {
	command := strings.Repeat(fmt.Sprintf(`go doc ./mail Backoff%d | head -40\n`, n), commands)
	output := strings.Repeat(fmt.Sprintf(`mail/retry.go:%d: func Backoff%d(attempt int) time.Duration {\n`,
		n, n), 32*outputs)
	return fmt.Sprintf(`{"tool_name":"Bash","tool_input":{"command":"%s"},"tool_response":"%s"}`, command, output)
}

func batchOf(session string, calls ...string) string {
	return payload(session, "PostToolBatch", `"tool_calls":[`+strings.Join(calls, ",")+`]`)
}

// advance takes a new session through some steps, in this process.
func advance(h *testkit.Home, session string, steps int) {
	hook(h, session, "SessionStart")
	hook(h, session, "UserPromptSubmit", `"prompt":"review the mail client"`)
	engine := agent.Engine{Store: storeOf(h), StateDir: h.Beckon + "/state"}
	for n := range steps {
		in, err := new(claude.Client).Decode([]byte(ordinaryCall(session, n)))
		testkit.Check(h.T, err)
		testkit.Check(h.T, engine.Handle(in, func(_ agent.Output, fault error) error { return fault }))
	}
}

func storeOf(h *testkit.Home) *cards.Store { return cards.Open(h.Beckon + "/state") }

func BenchmarkToolHook(b *testing.B) {
	h := testkit.NewHome(b, fakechat.NewTelegram(b).Config)
	empty, err := testkit.Build("./testdata/empty", "empty")
	testkit.Check(b, err)
	advance(h, "old", 5000)
	advance(h, "young", 9)
	const youngState = "beckon/state/sessions/young/main.json"
	atNine := h.Read(youngState)

	var floor, young, old, checking samples
	for n := 5000; b.Loop(); n++ {
		h.Write(youngState, atNine)
		floor.run(h, ordinaryCall("young", n), empty)
		young.run(h, ordinaryCall("young", n), testkit.Binary(b), "hook", "claude")
		old.run(h, ordinaryCall("old", n), testkit.Binary(b), "hook", "claude")
		h.Write(youngState, atNine)
		check := strings.Replace(ordinaryCall("young", n), "go doc ./mail ", "go test ./mail -run ", 1)
		checking.run(h, check, testkit.Binary(b), "hook", "claude")
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(floor.median(), "ms-empty")
	b.ReportMetric(young.median(), "ms-step10")
	b.ReportMetric(young.median()/floor.median(), "step10/empty")
	b.ReportMetric(old.median()/floor.median(), "step5000/empty")
	b.ReportMetric(checking.median()/floor.median(), "check/empty")
	b.ReportMetric(old.median()/young.median(), "step5000/step10")
}

// BenchmarkToolHookAtScale makes one thing at a time larger, and compares the hook with an ordinary one.
func BenchmarkToolHookAtScale(b *testing.B) {
	h := testkit.NewHome(b, fakechat.NewTelegram(b).Config)
	measure := func(name string, steps int, calls func(n int) []string) {
		b.Run(name, func(b *testing.B) {
			advance(h, "usual", 9)
			advance(h, "large", steps)
			var usual, large samples
			for n := steps; b.Loop(); n++ {
				usual.run(h, ordinaryCall("usual", n), testkit.Binary(b), "hook", "claude")
				large.run(h, batchOf("large", calls(n)...), testkit.Binary(b), "hook", "claude")
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(large.median()/usual.median(), "large/usual")
		})
	}
	measure("step50000", 50_000, func(n int) []string { return []string{search(n, 1, 1)} })
	for _, times := range []int{10, 100} {
		measure(fmt.Sprint("output-x", times), 9, func(n int) []string { return []string{search(n, 1, times)} })
		measure(fmt.Sprint("command-x", times), 9, func(n int) []string { return []string{search(n, times, 1)} })
		measure(fmt.Sprint("calls-x", times), 9, func(n int) (calls []string) {
			for i := range times {
				calls = append(calls, search(n*times+i, 1, 1))
			}
			return calls
		})
	}
}

// BenchmarkFullStore compares a store of 50 sessions and 100,000 closed cards with an empty one.
func BenchmarkFullStore(b *testing.B) {
	const sessions, closed, batch = 50, 100_000, 1000
	config := fakechat.NewTelegram(b).Config
	empty, full := testkit.NewHome(b, config), testkit.NewHome(b, config)
	advance(empty, "s0", 9)
	for s := range sessions {
		advance(full, fmt.Sprint("s", s), 9)
	}
	for range closed / batch {
		testkit.Check(b, storeOf(full).Update(func(tx *cards.Tx) error {
			for n := range batch {
				card, err := tx.Raise(question(fmt.Sprint("s", n%sessions)))
				testkit.Check(b, err)
				_, err = tx.Cancel(card.ID, "No longer needed.", "")
				testkit.Check(b, err)
			}
			return nil
		}))
	}

	var tools, prompts, lists [2]samples
	for n := 10; b.Loop(); n++ {
		for i, h := range []*testkit.Home{empty, full} {
			tools[i].run(h, ordinaryCall("s0", n), testkit.Binary(b), "hook", "claude")
			prompts[i].run(h, payload("s0", "UserPromptSubmit", `"prompt":"go on"`),
				testkit.Binary(b), "hook", "claude")
			lists[i].run(h, "", testkit.Binary(b), "list")
		}
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(tools[1].median()/tools[0].median(), "tool-hook-full/empty")
	b.ReportMetric(prompts[1].median()/prompts[0].median(), "prompt-hook-full/empty")
	b.ReportMetric(lists[1].median()/lists[0].median(), "list-full/empty")
}

func question(session string) cards.Card {
	return cards.Card{
		Title:   "Go?",
		Options: []cards.Option{{Key: "go", Label: "Go"}},
		Default: "go",
		Origin:  cards.Origin{Session: session},
	}
}

// roundTrip raises a card and taps it, and returns how long each took to take effect.
func roundTrip(h *testkit.Home, dm *fakechat.DM) (send, tap time.Duration) {
	store, began := storeOf(h), time.Now()
	card, err := store.Raise(question("s1"))
	testkit.Check(h.T, err)
	m := dm.Await("#"+card.ID, "reply to steer") // An answered card's longer id may start with this one.
	send = m.Arrived.Sub(began)

	// The session's bell rings just after the mail is committed.
	dm.AwaitListener()
	before := bell.Read(store.SessionBell("s1"))
	began = time.Now()
	for dm.Tap(m, "Go"); bell.Read(store.SessionBell("s1")) == before; {
		time.Sleep(100 * time.Microsecond)
	}
	tap = time.Since(began)
	dm.Await("#"+card.ID, "Answered")
	return send, tap
}

func BenchmarkRoundTrip(b *testing.B) {
	fakechat.Each(b, func(b *testing.B, dm *fakechat.DM) {
		h := testkit.NewHome(b, dm.Config)
		h.Start("serve")
		dm.AwaitListener()
		var sends, taps samples
		for b.Loop() {
			send, tap := roundTrip(h, dm)
			sends, taps = append(sends, send), append(taps, tap)
		}
		b.ReportMetric(0, "ns/op")
		b.ReportMetric(sends.median(), "ms-raise-to-send")
		b.ReportMetric(sends.at(0.99), "ms-raise-to-send-p99")
		b.ReportMetric(taps.median(), "ms-tap-to-mail")
		b.ReportMetric(taps.at(0.99), "ms-tap-to-mail-p99")
	})
}

// BenchmarkAllow times a tap on Allow in Telegram, until the hook that waits beside the dialog has exited.
func BenchmarkAllow(b *testing.B) {
	dm := fakechat.NewTelegram(b).DM
	h := testkit.NewHome(b, dm.Config)
	empty, err := testkit.Build("./testdata/empty", "empty")
	testkit.Check(b, err)
	h.Start("serve")
	awaitReceiving(h)

	var floor, taps samples
	for n := 0; b.Loop(); n++ {
		command := fmt.Sprintf("make target-%d-", n)
		var decision strings.Builder
		waiting := h.Command(testkit.Binary(b), "hook", "claude")
		waiting.Stdin = strings.NewReader(payload("s1", "PermissionRequest", bashCall(command)))
		waiting.Stdout = &decision
		testkit.Check(b, waiting.Start())
		m := dm.Await(command)
		// A person takes a while to read it. No fixed time, which could fall in step with a poll.
		time.Sleep(100*time.Millisecond + rand.N(100*time.Millisecond))
		dm.AwaitListener()
		floor.run(h, "", empty)
		taps.time(func() {
			dm.Tap(m, "Allow")
			testkit.Check(b, waiting.Wait())
		})
		testkit.Contains(b, decision.String(), allowed)
		finishCall(h, bashCall(command))
		dm.Await(command, "the agent has gone on")
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(floor.median(), "ms-empty")
	b.ReportMetric(taps.median(), "ms-tap-to-exit")
	b.ReportMetric(taps.median()/floor.median(), "tap-to-exit/empty")
}
