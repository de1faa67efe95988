package bridge

import (
	"context"
	"errors"
	"fmt"
	"time"

	"beckon/internal/records"
	"beckon/internal/sys/contain"
)

// ContainEvent runs a chat's handling of one event. If that panics, the inbox is told and the event is passed over.
func ContainEvent(inbox Inbox, handle func() error) error {
	err := contain.Run(handle)
	if !errors.Is(err, contain.ErrPanic) {
		return err
	}
	inbox.Report(fmt.Errorf("%w: %w", ErrSkipped, err))
	return nil
}

// recordSkipped tells the owner only once, since the event may be a stranger's.
func (cr *chatRunner) recordSkipped(cause error) {
	cr.router.editFaults(func(tx Tx) {
		if tx.Records().RecordFault("read an event from "+cr.info.Name, cause) {
			tx.AddNote(cr.info.Address, Note{Silent: true, Prompted: true, Text: "Something that came from " +
				cr.info.Name + " could not be read. If you have just written or tapped, that was not used."})
		}
	})
}

// editFaults also logs the faults that are new, whichever process met them.
func (r *Router) editFaults(edit func(Tx)) {
	var faults []records.Fault
	err := updateStore(r.Store, func(tx Tx) error {
		edit(tx)
		faults = tx.Records().FaultsToLog()
		return nil
	})
	if err != nil {
		return // The other tasks report a fault in the store.
	}
	for _, f := range faults {
		r.Log.Error("could not "+f.Task+"; the rest goes on", "error", f.Cause)
	}
}

func (r *Router) recordFault(task string, cause error) {
	r.editFaults(func(tx Tx) { tx.Records().RecordFault(task, cause) })
}

func (r *Router) clearFault(task string) { r.editFaults(func(tx Tx) { tx.Records().ClearFault(task) }) }

func (r *Router) logFaults(context.Context) (time.Time, error) {
	r.editFaults(func(Tx) {})
	return time.Time{}, nil
}

// contained makes a panic in work a fault, which stands until work next succeeds.
func (r *Router) contained(name string, work task) task {
	stands := false
	return func(ctx context.Context) (next time.Time, err error) {
		err = contain.Run(func() (err error) {
			next, err = work(ctx)
			return err
		})
		switch {
		case errors.Is(err, contain.ErrPanic):
			stands = true
			r.recordFault(name, err)
			return time.Time{}, nil
		case err == nil && stands:
			stands = false
			r.clearFault(name)
		}
		return next, err
	}
}

// keepRunning starts long work again after a panic. The fault stands until the work has run for a while.
func (r *Router) keepRunning(ctx context.Context, name string, work func() error) error {
	const steady = time.Minute
	pauses := Backoff()
	for {
		recovered := time.AfterFunc(steady, func() { r.clearFault(name) })
		err := contain.Run(work)
		recovered.Stop()
		if !errors.Is(err, contain.ErrPanic) {
			return err
		}
		r.recordFault(name, err)
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(pauses.NextBackOff()):
		}
	}
}
