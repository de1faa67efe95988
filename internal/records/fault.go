package records

import (
	"slices"
	"time"

	"beckon/internal/sys/contain"
	"beckon/internal/sys/text"
)

const (
	faultPrefix = "fault/" // what could not be done: Fault
	// faultLife is how long a fault is shown after it last happened.
	faultLife = 24 * time.Hour
	// faultRest is how often the same fault is written anew.
	faultRest = time.Hour
)

// Fault is one piece of work that failed while the rest went on.
type Fault struct {
	// Task follows "could not", and is the fault's name.
	Task   string    `json:"task"`
	Cause  string    `json:"cause"`
	At     time.Time `json:"at"`
	Logged bool      `json:"logged,omitempty"`
}

// RecordFault records why a task failed, and reports whether the fault is new.
func (tx *Tx) RecordFault(task string, cause error) (isNew bool) {
	const causeLen = 400
	f, known := Get[Fault](tx, Meta, faultPrefix+task)
	if known && tx.Now.Sub(f.At) < faultRest {
		return false
	}
	f.Task, f.Cause, f.At = task, text.Clip(tx.Line(cause.Error()), causeLen), tx.Now
	Put(tx, Meta, faultPrefix+task, f)
	return !known
}

// ClearFault records that a task no longer fails.
func (tx *Tx) ClearFault(task string) { tx.Delete(Meta, faultPrefix+task) }

// ClearFaults forgets them all, for when all is tried afresh.
func (tx *Tx) ClearFaults() { tx.DeleteAll(Meta, faultPrefix) }

// JustFailed reports whether a task failed so lately that trying it again is not worth it.
func (tx *Tx) JustFailed(task string) bool {
	fault, failed := Get[Fault](tx, Meta, faultPrefix+task)
	return failed && tx.Now.Sub(fault.At) < faultRest
}

// Faults returns those that stand.
func (tx *Tx) Faults() (faults []Fault) {
	for _, task := range tx.Keys(Meta, faultPrefix, "") {
		f, found := Get[Fault](tx, Meta, faultPrefix+task)
		if found && tx.Now.Sub(f.At) < faultLife {
			faults = append(faults, f)
		}
	}
	return faults
}

// FaultsToLog returns each fault once, and drops those that have lapsed.
func (tx *Tx) FaultsToLog() (faults []Fault) {
	for _, task := range tx.Keys(Meta, faultPrefix, "") {
		f, _ := Get[Fault](tx, Meta, faultPrefix+task)
		switch {
		case tx.Now.Sub(f.At) >= faultLife:
			tx.ClearFault(task)
		case !f.Logged:
			f.Logged = true
			Put(tx, Meta, faultPrefix+task, f)
			faults = append(faults, f)
		}
	}
	return faults
}

// An entry is a place in the file with what it held, which is nil if nothing.
type entry struct {
	bucket Bucket
	key    string
	data   []byte
}

// Contain runs one task within a writable transaction. If it panics, its writes are
// undone, the fault is recorded, and the transaction can go on.
func (tx *Tx) Contain(task string, work func()) (done bool) {
	start := len(tx.undo)
	tx.containing++
	err := contain.Run(func() error {
		work()
		return nil
	})
	tx.containing--
	if err == nil {
		tx.ClearFault(task)
		return true
	}
	for _, e := range slices.Backward(tx.undo[start:]) {
		tx.write(func() error { return tx.setRaw(e) })
	}
	tx.undo = tx.undo[:start]
	tx.RecordFault(task, err)
	return false
}
