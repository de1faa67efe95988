package agent

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"beckon/cards"
	"beckon/config"
	"beckon/detect"
	"beckon/detect/watch"
	"beckon/internal/test/testkit"
)

func TestOneCardFollowsTwoHintsAndClosesItself(t *testing.T) {
	r := begin(t, config.Hint)
	hints, last := r.loop()
	if hints != 2 || last.Context != "" || !strings.Contains(last.Notice, "did not go to your DM") {
		t.Errorf("%d hints, then %+v", hints, last)
	}
	r.loop()
	id := r.alerts(1)
	card := r.card(id)
	if card.Title != "Stuck: same failure 14 times" || card.Origin.Task != "fix the build of the shop" {
		t.Errorf("got %+v", card)
	}
	r.at(Called, passing)
	card = r.card(id)
	if card.Status != cards.StatusCancelled || card.Outcome != "The loop ended by itself." || len(card.Mail) != 0 {
		t.Errorf("got %+v", card)
	}
}

func TestCallsMadeTogetherAreOneMove(t *testing.T) {
	r := begin(t, config.Hint)
	batch := slices.Repeat([]detect.Event{failing}, 10)
	r.quiet(r.at(Called, batch...))
	r.quiet(r.at(Called, batch...))
	testkit.Contains(t, r.at(Called, batch...).Context, "failed 3 times")
	r.alerts(0)
}

func TestShadowModeOnlyRecords(t *testing.T) {
	r := begin(t, config.Shadow)
	if hints, _ := r.loop(); hints != 0 {
		t.Errorf("%d hints", hints)
	}
	r.alerts(0)
	record, _ := os.ReadFile(filepath.Join(r.StateDir, "verdicts.jsonl"))
	testkit.Contains(t, string(record), `"action":"hint"`, `"action":"block"`, "error: no x")
}

func TestAnAlertSaysWhetherTheCorrectionWorked(t *testing.T) {
	r := begin(t, config.Hint)
	r.loop()
	id := r.alerts(1)
	r.choose(id, watch.Correct)
	testkit.Contains(t, r.at(Called, failing).Context, `"Rethink"`, "List the other approaches")
	if outcome := r.card(id).Outcome; outcome != "" {
		t.Errorf("judged before the agent had the mail: %q", outcome)
	}
	r.at(Called, failing)
	testkit.Contains(t, r.card(id).Outcome, "has not worked so far")
	r.alerts(0)
	r.at(Called, passing)
	testkit.Contains(t, r.card(id).Outcome, "The correction worked")
}

func TestKeepGoingMutesThatLoopAlone(t *testing.T) {
	r := begin(t, config.Hint)
	r.loop()
	r.choose(r.alerts(1), watch.Accept)
	if hints, _ := r.loop(); hints != 0 {
		t.Errorf("%d hints after Keep going", hints)
	}
	r.alerts(0)
	for range 7 {
		r.at(Called, detect.Event{Tool: detect.Shell, Input: "lint", Output: "error: other", Result: detect.Failed})
	}
	r.alerts(1)
}

func TestAHaltCoversTheSessionUntilTheOwnerSpeaks(t *testing.T) {
	for name, lift := range map[string]func(r *run, id string) Output{
		"a prompt": func(r *run, _ string) Output { return r.prompt(Prompted) },
		"a reply":  func(r *run, id string) Output { r.write(id, "go on"); r.wakes(); return r.prompt(WakePrompt) },
	} {
		t.Run(name, func(t *testing.T) {
			r := begin(t, config.Hint)
			r.loop()
			id := r.alerts(1)
			r.choose(id, haltOption)
			for _, out := range []Output{r.subagent("helper").at(Called), r.at(Called)} {
				if out != (Output{Halt: haltReason}) {
					t.Errorf("got %+v, want a halt", out)
				}
			}
			r.wantUnread(id, false)
			r.quiet(r.at(BellChanged))
			if out := r.prompt(Notified); out.Cancel == "" {
				t.Errorf("background work lifted the halt: %+v", out)
			}
			testkit.Contains(t, lift(r, id).Context, droppedNotice)
			r.quiet(r.at(Called))
		})
	}
}

func TestStopModeHaltsAtTheAlert(t *testing.T) {
	r := begin(t, config.Stop)
	if hints, last := r.loop(); hints != 2 || last.Halt == "" {
		t.Errorf("%d hints, then %+v", hints, last)
	}
	r.choose(r.alerts(1), watch.Accept)
	r.wakes()
	testkit.Contains(t, r.prompt(WakePrompt).Context, "Keep going")
	r.quiet(r.at(Called, failing))
}

func TestAnAlertOutlivesATurnThatGaveUpButNotANewPromptOrTheSession(t *testing.T) {
	r := begin(t, config.Hint)
	r.loop()
	r.at(Stopping)
	testkit.Contains(t, r.card(r.alerts(1)).Outcome, "without getting past this")
	r.prompt(Notified)
	r.alerts(1)
	r.prompt(Prompted)
	r.alerts(0)
	if hints, _ := r.loop(); hints != 2 {
		t.Errorf("%d hints after a new prompt", hints)
	}
	r.at(Ended)
	r.alerts(0)
}

func TestASubagentHasItsOwnLoopAndMail(t *testing.T) {
	main := begin(t, config.Hint)
	sub, sibling := main.subagent("a1"), main.subagent("a2")
	sub.loop()
	main.quiet(main.at(Called, failing))
	id := main.alerts(1)

	main.mail("for the main agent")
	main.write(id, "for the subagent")
	sibling.quiet(sibling.at(Called))
	testkit.Lacks(t, main.at(Called).Context, "for the subagent")
	got := sub.at(Called).Context
	testkit.Contains(t, got, "for the subagent")
	testkit.Lacks(t, got, "for the main agent")

	sub.quiet(sub.at(Stopping))
	main.write(id, "after it has gone")
	testkit.Contains(t, main.at(Called).Context, "after it has gone")
}
