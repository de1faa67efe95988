package scan

import (
	"time"

	"beckon/bridge/agent/transcript"
)

const (
	// LongWait is how long a dialog may stand before the owner is taken to be away.
	LongWait = 5 * time.Minute
	// MostOfAWait is all that one wait counts for, so that a night or a weekend does not swell the sum.
	MostOfAWait = time.Hour
)

// Waiting is how long agents stood still for their owner.
type Waiting struct {
	// Asked counts the questions and plan approvals, however soon they were answered.
	Asked int `json:"asked"`
	// These count the dialogs that stood for longer than LongWait, and Seconds is their time.
	Questions   int `json:"questions"`
	Plans       int `json:"plans"`
	Permissions int `json:"permissions"`
	Seconds     int `json:"seconds"`
}

type wait struct {
	dialog transcript.Dialog
	ended  int64
	length time.Duration
}

// sumUp counts a wait once, though a resumed session may begin with a copy of the one before.
func sumUp(waits []wait) (sum Waiting) {
	var total time.Duration
	counted := map[wait]bool{}
	for _, w := range waits {
		if counted[w] {
			continue
		}
		counted[w] = true
		if w.dialog != transcript.ForPermission {
			sum.Asked++
		}
		if w.length <= LongWait {
			continue
		}
		total += min(w.length, MostOfAWait)
		switch w.dialog {
		case transcript.ForAnswer:
			sum.Questions++
		case transcript.ForApproval:
			sum.Plans++
		case transcript.ForPermission:
			sum.Permissions++
		}
	}
	sum.Seconds = int(total.Seconds())
	return sum
}
