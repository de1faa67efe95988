// Package contain turns a panic into an error, so that a bug over one piece of work stops no other.
package contain

import (
	"errors"
	"fmt"
	"path"
	"runtime"
	"strings"
)

// ErrPanic is wrapped by the error for a panic.
var ErrPanic = errors.New("a bug in beckon")

// Run returns the error of work, or one that wraps ErrPanic and says where it panicked.
func Run(work func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%w: %v, at %s", ErrPanic, cause, origin())
		}
	}()
	return work()
}

// origin is called during a panic, and names the line that caused it.
func origin() string {
	const ownFrames = 3 // Callers, origin, and the deferred function.
	callers := make([]uintptr, 16)
	frames := runtime.CallersFrames(callers[:runtime.Callers(ownFrames, callers)])
	for {
		frame, more := frames.Next()
		if !more || !strings.HasPrefix(frame.Function, "runtime.") {
			return fmt.Sprintf("%s:%d", path.Base(frame.File), frame.Line)
		}
	}
}
