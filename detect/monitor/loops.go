package monitor

import (
	"fmt"
	"strings"
	"time"

	"beckon/detect"
	"beckon/detect/loop"
	"beckon/detect/watch"
)

// Loop is the topic of an agent that repeats itself.
const Loop = "loop"

// Loops is the loop detector, with its ladder.
type Loops struct {
	Detector loop.Detector `json:"loop"`
	Ladder   detect.Ladder `json:"ladder"`
}

// Scripts implements watch.Detector.
func (*Loops) Scripts() []watch.Script { return []watch.Script{loopScript()} }

func loopScript() watch.Script {
	return watch.Script{
		Topic: Loop, Heading: "Stuck", SubagentHeading: "A subagent is stuck",
		Options: []watch.Option{
			{Key: watch.Correct, Label: "Rethink", Consequence: "it stops and lists other approaches"},
			{Key: watch.Accept, Label: "Keep going", Consequence: "no more alerts for this loop"},
		},
		Correction: "Stop repeating this. " +
			"List the other approaches and what you have ruled out, then take the most promising.",
		Outcomes: watch.Outcomes{
			ByItself:   "The loop ended by itself.",
			Fixed:      "The correction worked: what kept failing now passes.",
			LeftBehind: "The correction has worked so far: the agent has left that loop.",
			WithTurn:   "The agent has left the loop by ending its turn.",
		},
	}
}

// Observe implements watch.Detector.
func (l *Loops) Observe(w watch.World, e watch.Entry) []watch.Finding {
	switch {
	case e.Kind == watch.Calls:
		return l.climb(l.Detector.Observe(e.Calls...), e.Time, w.Answers[Loop])
	case e.Kind == watch.TurnEnd:
		return l.climb(l.Detector.Finish(), e.Time, w.Answers[Loop])
	case e.Kind == watch.Prompt && e.By != watch.Client: // The same call may be just what it asks for.
		l.Detector = loop.Detector{}
		l.Ladder.Restart()
	case e.Kind == watch.Accepted && e.Topic == Loop:
		l.Ladder.Mute(detect.Policy{})
	case e.Kind == watch.GivenUp && e.Topic == Loop:
		l.Ladder.Restart()
	}
	return nil
}

// IsHinting reports whether the agent has been told of a loop that has not yet ended.
func (l *Loops) IsHinting() bool { return l.Ladder.Hints > 0 && !l.Ladder.Paused }

func (l *Loops) climb(verdict detect.Verdict, now time.Time, answer watch.Progress) (found []watch.Finding) {
	if verdict.Kind == detect.Nothing {
		return nil
	}
	if answer != watch.Unanswered && verdict.Kind == detect.Trouble && !l.Ladder.Knows(verdict) {
		// The owner's answer was about other trouble, so this starts from the first hint.
		found = append(found, watch.Finding{Script: loopScript(), Ends: true, Outcome: "That loop has ended."})
		l.Ladder.Restart()
		answer = watch.Unanswered
	}
	f := watch.Finding{Script: loopScript(), Verdict: verdict}
	f.Action = l.Ladder.Climb(verdict, now, detect.Policy{UntilFixed: answer == watch.Delivered})
	switch f.Action {
	case detect.Hint:
		f.Hint = l.hint(verdict)
	case detect.Block, detect.Persist:
		f.Facts = []string{verdict.Evidence, l.effort(now)}
	case detect.Clear:
		f.Ends = !l.Ladder.Blocked // A corrected loop that comes back is still its card's news.
	}
	return append(found, f)
}

func (l *Loops) hint(verdict detect.Verdict) string {
	hint := "This looks like a loop. " + strings.TrimSuffix(verdict.Evidence, ".") + ". " + verdict.Advice
	if l.Ladder.OutOfHints() {
		hint += " If it goes on, the user will be interrupted."
	}
	return hint
}

func (l *Loops) effort(now time.Time) string {
	effort := fmt.Sprintf("%d hints ignored", l.Ladder.Hints)
	if minutes := int(now.Sub(l.Ladder.Began).Minutes()); minutes > 0 {
		effort += fmt.Sprintf(", %d min without progress", minutes)
	}
	return effort
}
