package agent

import (
	"fmt"
	"strings"

	"beckon/cards"
	"beckon/detect"
	"beckon/detect/scope"
	"beckon/detect/watch"
	"beckon/internal/sys/text"
	"beckon/internal/turn"
)

const (
	explanationLen = 1500
	undoOnlyYours  = "Undo only your own change, by editing: the user or another agent may have uncommitted work " +
		"in the same files, so do not use git checkout, restore, reset or stash."
)

func scopeScript() watch.Script {
	return watch.Script{
		Topic: cards.TopicScope, Heading: "Not asked for", OnFinishedWork: true, ShowsLastWords: explanationLen,
		Options: []watch.Option{
			{Key: watch.Accept, Label: "Keep", Consequence: "it stays, and is not raised again"},
			{Key: cards.Revert, Label: "Revert", Consequence: "the agent is told to undo it"},
		},
	}
}

func scopeFinding(action detect.Action, risky []scope.File) watch.Finding {
	evidence := strings.Join(risksOf(risky), "; ")
	return watch.Finding{Script: scopeScript(), Action: action, Verdict: detect.Verdict{Evidence: evidence}}
}

func sendBackFinding(risky []scope.File) watch.Finding {
	const mostFiles = 20
	lines := []string{"Before you finish: these changes look risky, and the request does not seem to ask for them."}
	for _, f := range risky[:min(len(risky), mostFiles)] {
		lines = append(lines, "- "+text.Clip(turn.Show(f.Path)+": "+text.Line(text.Clean(f.Reason)), 300))
	}
	if len(risky) > mostFiles {
		lines = append(lines, fmt.Sprintf("- and %d more", len(risky)-mostFiles))
	}
	lines = append(lines, "For each, either revert it, or say in your final message why the task needs it. "+
		undoOnlyYours+" Whatever stays goes to the user with your explanation.")
	f := scopeFinding(detect.Hint, risky)
	f.Hint = strings.Join(lines, "\n")
	return f
}

func alertFinding(risky []scope.File, diff string, isExplained bool) watch.Finding {
	const mostFiles = 100
	f := scopeFinding(detect.Block, risky)
	f.Diff = diff
	f.Verdict.Title = risky[0].Risks[0]
	if more := len(risksOf(risky)) - 1; more > 0 {
		f.Verdict.Title += fmt.Sprintf(", and %d more", more)
	}
	if !isExplained {
		f.Verdict.Title += " (with no explanation)"
	}
	for _, file := range risky[:min(len(risky), mostFiles)] {
		f.Facts = append(f.Facts, turn.Show(file.Path)+": "+file.Reason)
	}
	return f
}

func scopeInstruction(alert cards.Card, key string) string {
	if key != cards.Revert {
		return "Leave those changes as they are."
	}
	return "Revert these now. " + undoOnlyYours + "\n- " + text.Clip(strings.Join(alert.Facts, "\n- "), 3000)
}
