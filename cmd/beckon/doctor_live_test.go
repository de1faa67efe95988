package main

import (
	"io"
	"os"
	"strings"
	"testing"

	"beckon/cards"
	"beckon/cmd/beckon/internal/trial"
	"beckon/internal/test/fake/fakechat"
	"beckon/internal/test/testkit"
)

// liveTest is a running `beckon doctor --live`, with its owner at the terminal and the phone.
type liveTest struct {
	*testkit.Process
	t     *testing.T
	dm    *fakechat.DM
	input io.Writer
	// read is how much of the output has been acted on.
	read int
}

func startLive(h *testkit.Home, t *testing.T, dm *fakechat.DM, flags ...string) *liveTest {
	cmd := h.Command(testkit.Binary(t), append([]string{"doctor", "--live"}, flags...)...)
	input, err := cmd.StdinPipe()
	testkit.Check(t, err)
	return &liveTest{Process: testkit.Start(t, cmd), t: t, dm: dm, input: input}
}

func (l *liveTest) sees(words string) {
	l.t.Helper()
	testkit.Eventually(l.t, words, func() bool {
		at := strings.Index(l.Output()[l.read:], words)
		if at >= 0 {
			l.read += at + len(words)
		}
		return at >= 0
	})
}

// answers types each of the letters at the next question or wait.
func (l *liveTest) answers(letters string) {
	l.t.Helper()
	for _, letter := range letters {
		l.sees("s to skip")
		_, err := io.WriteString(l.input, string(letter)+"\n")
		testkit.Check(l.t, err)
	}
}

// asked returns the message that the test now waits for an act on.
func (l *liveTest) asked(words string) fakechat.Message {
	l.t.Helper()
	l.sees("Enter s to skip")
	return l.dm.Await(words)
}

// result returns the JSON that was printed, and its only chat's steps by name.
func (l *liveTest) result(wantExit int) (printed string, steps map[string]trial.Step) {
	l.t.Helper()
	if exit := l.Wait(l.t); exit != wantExit {
		l.t.Fatalf("exit code %d, want %d", exit, wantExit)
	}
	printed = l.Output()[strings.Index(l.Output(), `{"ok"`):]
	result, steps := testkit.Decode[trial.Result](l.t, printed), map[string]trial.Step{}
	if result.OK != (wantExit == 0) || result.Interrupted != (wantExit == 130) {
		l.t.Errorf("got %s", printed)
	}
	for _, step := range result.Chats[0].Steps {
		steps[step.Name] = step
	}
	testkit.Lacks(l.t, printed, "4242", "127.0.0.1", "fake-token", "fake.token", "fake_beckon_bot", "holiday")
	return printed, steps
}

func hasOutcome(t *testing.T, steps map[string]trial.Step, want trial.Outcome, names ...string) {
	t.Helper()
	for _, name := range names {
		if steps[name].Outcome != want {
			t.Errorf("%s: got %+v, want %s", name, steps[name], want)
		}
	}
}

func photoFor(m fakechat.Message) fakechat.Act {
	file := fakechat.File{Name: "holiday.txt", Content: []byte("sea")}
	return fakechat.Act{On: m.ID, Text: "holiday", Files: []fakechat.File{file}}
}

func askInWords(h *testkit.Home, title string) string {
	return testkit.Decode[cards.Card](h.T, h.Run("ask", title, "--json")).ID
}

// awaitServed returns once `serve` has acted on all that was typed so far.
func awaitServed(dm *fakechat.DM) {
	dm.Type("mute 3h")
	dm.Await("Muted")
}

func TestTheLiveTestTriesEverythingAndLeavesNothingForAnAgent(t *testing.T) {
	fakechat.Each(t, func(t *testing.T, dm *fakechat.DM) {
		t.Parallel()
		h := testkit.NewHome(t, dm.Config)
		serve := h.Start("serve")
		waiting, open := askInWords(h, "Which port?"), askInWords(h, "Which name?")
		port := dm.Await("Which port?")
		dm.Await("Which name?")
		serve.Terminate(t)
		dm.Reply(port, "8080") // It waits on the platform.
		dm.EnableTopics()

		l := startLive(h, t, dm, "--json")
		l.answers("yy")
		if m := dm.Await("This line is bold"); len(m.Styled("block")) != 1 || len(m.Styled("strike")) != 1 {
			t.Errorf("the formatting is:\n%s", m.Marked())
		}
		dm.Tap(l.asked("Tap Pear"), "Pear")
		l.answers("y")
		reply := dm.Write(fakechat.Act{On: l.asked("with the word pear").ID, Text: "Pear."})
		l.asked("Now edit")
		dm.Rewrite(reply, "plum")
		l.answers("yy")
		dm.Do(photoFor(l.asked("any small photo")))
		if dm.Name == "Telegram" {
			dm.Do(fakechat.Act{Topic: l.asked("in this topic").Topic, Text: "pear"})
		}
		l.answers("yy")
		if dm.Name != "Slack" {
			l.answers("yy")
		}
		printed, steps := l.result(0)
		testkit.Contains(t, printed, `"own_server":true`, `"go":"go1.`, "3 bytes")
		for name, step := range steps {
			isAbsent := name == "topics" && dm.Name != "Telegram" || name == "silence" && dm.Name == "Slack"
			if (step.Outcome == trial.Absent) != isAbsent || !isAbsent && step.Outcome != trial.Passed {
				t.Errorf("got %+v", step)
			}
		}
		if len(dm.Files()) != 2 || len(dm.Await("buttons is over").Buttons) > 0 {
			t.Errorf("the DM is:\n%s", dm.Phone())
		}
		if card := show(h, waiting); card.Answer == nil || card.Answer.Text != "8080" {
			t.Errorf("the answer that waited was lost: %+v", card)
		}

		h.Start("serve")
		dm.Reply(dm.Await("with the word pear"), "pear")
		awaitServed(dm)
		if card := show(h, open); card.Status != cards.StatusOpen || len(dm.Find("Nothing is sent until")) > 0 {
			t.Errorf("a test message was taken for a real one: %+v\n%s", card, dm.Phone())
		}
	})
}

func TestTheLiveTestSharesAChatWithServeAndWithRealAnswers(t *testing.T) {
	fakechat.Each(t, func(t *testing.T, dm *fakechat.DM) {
		t.Parallel()
		h := testkit.NewHome(t, dm.Config)
		serve := h.Start("serve")
		tapped, typed := ask(h).ID, askInWords(h, "Which name?")
		dm.Await("Which name?")

		l := startLive(h, t, dm, "--json", strings.ToLower(dm.Name))
		l.answers("ns")
		buttons := l.asked("Tap Pear")
		dm.Do(fakechat.Act{Stranger: true, On: buttons.ID, Data: buttons.Data("Pear")})
		dm.Do(fakechat.Act{InGroup: true, On: buttons.ID, Data: buttons.Data("Pear")})
		l.sees("refused as outside the DM")
		dm.Tap(dm.Await("Which database?"), "SQLite")
		testkit.Eventually(t, "the real tap", func() bool { return show(h, tapped).Status == cards.StatusAnswered })
		_, err := io.WriteString(l.input, "n\n")
		testkit.Check(t, err)
		l.answers("s")

		question := l.asked("with the word pear")
		dm.Type("holiday") // It could be for the test or for the one open card.
		l.sees("not as a reply")
		which := dm.Await("may have been meant for beckon's test")
		l.Signal(t, os.Interrupt)
		_, steps := l.result(130)
		hasOutcome(t, steps, trial.Failed, "formatting", "buttons")
		hasOutcome(t, steps, trial.Skipped, "long message", "edit", "reply", "file in")
		testkit.Contains(t, steps["buttons"].Detail, "outside the DM")

		dm.Reply(question, "pear")
		dm.Await("part of beckon's test")
		if serve.Exited() || show(h, typed).Status != cards.StatusOpen {
			t.Fatalf("serve has ended, or the card was answered by a guess: %+v", show(h, typed))
		}
		dm.Tap(which, "#"+typed)
		testkit.Eventually(t, "the words that were kept", func() bool {
			answer := show(h, typed).Answer
			return answer != nil && answer.Text == "holiday"
		})
	})
}

func TestTheLiveTestNamesTheScopesThatAnOldSlackAppLacks(t *testing.T) {
	t.Parallel()
	slack := fakechat.NewSlack(t)
	slack.UseOldManifest()
	l := startLive(testkit.NewHome(t, slack.Config), t, slack.DM, "--json")
	l.answers("sssss")
	slack.Do(photoFor(l.asked("any small photo")))
	l.answers("yy")
	_, steps := l.result(1)
	for _, name := range []string{"file out", "picture out", "file in"} {
		hasOutcome(t, steps, trial.Failed, name)
		testkit.Contains(t, steps[name].Detail, "files:read and files:write")
	}
	hasOutcome(t, steps, trial.Passed, "notification")
}

func TestTheLiveTestEndsWhenNobodyIsThere(t *testing.T) {
	t.Parallel()
	dm := fakechat.NewTelegram(t).DM
	h := testkit.NewHome(t, dm.Config)
	h.Start("serve")
	dm.AddRival()
	dm.Await("another program")
	_, steps := startLive(h, t, dm, "--json", "--wait", "200ms").result(1)
	hasOutcome(t, steps, trial.Unanswered, "formatting", "buttons", "silence")
	hasOutcome(t, steps, trial.Failed, "sole listener")
}

func TestTheLiveTestDoesNotPassWhenEverythingIsSkipped(t *testing.T) {
	t.Parallel()
	dm := fakechat.NewTelegram(t).DM
	l := startLive(testkit.NewHome(t, dm.Config), t, dm, "--json")
	_, err := io.WriteString(l.input, strings.Repeat("s\n", 20))
	testkit.Check(t, err)
	printed, steps := l.result(1)
	hasOutcome(t, steps, trial.Skipped, "buttons", "reply")
	testkit.Lacks(t, printed, string(trial.Failed), string(trial.Unanswered))
}

func TestTheLiveTestMasksAFaultAndRefusesWhatItCannotDo(t *testing.T) {
	t.Parallel()
	h := testkit.NewHome(t, "[telegram]\ntoken = \"1:fake-token\"\nowner = 4242\napi_url = \"http://127.0.0.1:1\"\n")
	got := h.Feed("", "doctor", "--live")
	testkit.Contains(t, got.Stdout, "FAIL", "refused", "it needs the token", "telegram-bot-api/v5 v5.")
	testkit.Lacks(t, got.Stdout, "127.0.0.1", "fake-token", "4242")
	if got.Code != 1 {
		t.Errorf("exit code %d", got.Code)
	}
	testkit.Contains(t, h.Refuse("doctor", "--live", "slack"), "beckon setup slack")
	testkit.Contains(t, h.Refuse("doctor", "--live", "codex"), "one of: telegram")
	testkit.Contains(t, h.Refuse("doctor", "--wait", "1m"), "goes with --live")
	testkit.Contains(t, h.With("CLAUDECODE=1").Refuse("doctor", "--live"), "is for the owner")
	testkit.Contains(t, testkit.NewHome(t, "").Refuse("doctor", "--live"), "no chat is paired")
}
