package history

import (
	"strings"
	"testing"
	"time"

	"beckon/detect"
	"beckon/detect/report"
	"beckon/detect/shell"
)

// In a script, each word is a step that fails (-) or passes (+). The alarm is at the bar.
func TestAFailureInPassingDoesNotDecideWhetherALoopIsOver(t *testing.T) {
	for script, want := range map[string]bool{
		"-test -test -edit | +edit":         false,
		"-test -test -edit | +test":         true,
		"-repro -repro -edit | +edit":       false,
		"-repro -repro -edit | +repro":      true,
		"-repro -repro -test | +test":       false,
		"-repro -repro -test | +repro":      false,
		"-repro -test | +test +repro":       true,
		"-edit -edit -edit -repro | +edit":  true,
		"-edit -edit -edit -repro | +repro": false,
	} {
		var past Past
		now := time.Now()
		ep := Episode{Detector: Loop, Began: now}
		for word := range strings.FieldsSeq(script) {
			now = now.Add(time.Minute)
			call := Call{Time: now, Tool: detect.Shell, Text: word[1:], Failed: word[0] == '-', Passed: word[0] == '+'}
			switch call.Text {
			case "":
				ep.alarmed = now
				continue
			case "edit":
				call.Tool = detect.Edit
			case "test":
				deed := report.Deed{Time: now, Kind: report.Checked, Text: "make test", Result: shell.CheckFailed}
				if call.Passed {
					deed.Result = shell.CheckPassed
				}
				past.Deeds = append(past.Deeds, deed)
			}
			past.Calls = append(past.Calls, call)
		}
		if got := !past.passedAt(ep).IsZero(); got != want {
			t.Errorf("%s: recovered is %t", script, got)
		}
	}
}
