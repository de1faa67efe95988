package cards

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

// NoteFault records why a task failed, and reports whether that is news.
func (tx *Tx) NoteFault(task string, cause error) (isNew bool) {
	const causeLen = 400
	f, known := get[Fault](tx, metaBucket, faultPrefix+task)
	if known && tx.now.Sub(f.At) < faultRest {
		return false
	}
	f.Task, f.Cause, f.At = task, text.Clip(tx.store.line(cause.Error()), causeLen), tx.now
	put(tx, metaBucket, faultPrefix+task, f)
	return !known
}

// ClearFault records that a task no longer fails.
func (tx *Tx) ClearFault(task string) { tx.index(metaBucket, faultPrefix+task, false) }

// Faults returns those that stand.
func (tx *Tx) Faults() (faults []Fault) {
	for _, task := range tx.keys(metaBucket, faultPrefix, "") {
		f, found := get[Fault](tx, metaBucket, faultPrefix+task)
		if found && tx.now.Sub(f.At) < faultLife {
			faults = append(faults, f)
		}
	}
	return faults
}

// FaultsToLog returns each fault once, and drops those that have lapsed.
func (tx *Tx) FaultsToLog() (faults []Fault) {
	for _, task := range tx.keys(metaBucket, faultPrefix, "") {
		f, _ := get[Fault](tx, metaBucket, faultPrefix+task)
		switch {
		case tx.now.Sub(f.At) >= faultLife:
			tx.ClearFault(task)
		case !f.Logged:
			f.Logged = true
			put(tx, metaBucket, faultPrefix+task, f)
			faults = append(faults, f)
		}
	}
	return faults
}

// An entry is a place in the file with what it held, which is nil if nothing.
type entry struct {
	bucket bucket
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
	tx.NoteFault(task, err)
	return false
}
