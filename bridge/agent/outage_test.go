package agent

import (
	"strings"
	"testing"
	"time"

	"beckon/internal/test/testkit"
)

func TestAnOutageLeavesOneCopyOfTheMail(t *testing.T) {
	for failure, want := range map[string]int{
		"billing_error": 1, "authentication_failed": 1, "unexpected status 401 Unauthorized": 1,
		"Quota exceeded. Check your plan and billing details.": 1,

		"rate_limit": 8, "stream disconnected before completion": 8, "unknown": 8,
	} {
		withChat(t, func(t *testing.T, r *run) {
			r.end("Ready.")
			r.mail("use SQLite")
			r.in.Failure = failure
			wakes, context := 0, ""
			for end := time.Now().Add(time.Hour); time.Now().Before(end); time.Sleep(20 * time.Second) {
				if r.at(BellChanged).Wake {
					wakes++
					context += r.prompt(WakePrompt).Context
					r.at(Aborted)
				}
			}
			if copies := strings.Count(context, "use SQLite"); wakes != want || copies != 1 {
				t.Errorf("%s: %d wake-ups in an hour, want %d, and %d copies", failure, wakes, want, copies)
			}
			r.wantNotices("The agent has stopped on an API error: " + failure + ": Ready.")
			testkit.Contains(t, r.prompt(Prompted).Context, "use SQLite")
		})
	}
}
