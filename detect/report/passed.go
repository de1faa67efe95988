package report

import (
	"slices"
	"time"

	"beckon/detect/shell"
)

// Failure is a check that failed, with what became of it.
type Failure struct {
	At time.Time
	// Passed is when a run that covers it first passed. It is zero if none has.
	Passed time.Time
}

// LastFailure returns the last check that failed from one moment to another. The deeds may go on into later turns.
func LastFailure(deeds []Deed, from, to time.Time) (f Failure, found bool) {
	var failed run
	for _, d := range deeds {
		isWithin := !d.Time.Before(from) && !d.Time.After(to)
		if d.Kind == Checked && isWithin && (run{Deed: d}).failed() {
			failed, found = Turn{Deeds: []Deed{d}}.runs()[0], true
		}
	}
	if !found {
		return f, false
	}
	f.At = failed.Time
	later := slices.DeleteFunc(slices.Clone(deeds), func(d Deed) bool {
		return !d.Time.After(to) || d.Kind == Checked && d.Result != shell.CheckPassed
	})
	for _, next := range (Turn{Deeds: later}).runs() {
		if next.covers(failed) {
			f.Passed = next.Time
			break
		}
	}
	return f, true
}
