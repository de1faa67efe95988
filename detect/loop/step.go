package loop

// A step is what the detector remembers of a call. It holds digests and no
// text, so the state stays small and can hold no secret.
type step struct {
	// Call is the tool with its input, and Output is what came back, less times and ids.
	Call   uint32 `json:"c"`
	Output uint32 `json:"o"`
	// Error is the error without any numbers, or 0.
	Error uint32 `json:"e,omitempty"`
	// Program is what ran, and Target and Words are two readings of what it ran on.
	Program uint32 `json:"p"`
	Target  uint32 `json:"t"`
	Words   uint32 `json:"w,omitempty"`
	Traits  traits `json:"f,omitempty"`
	// Values is what a script that succeeded was given, or 0.
	Values uint32 `json:"v,omitempty"`
	// Failures is how many a failed run reported.
	Failures int `json:"n,omitempty"`
	// File is the file that was written, or the script that was run.
	File file `json:"b,omitempty"`
	// Lines samples the lines of an edit. Shift is such that an edit's and its undoing's add up to 0.
	Lines sketch `json:"l,omitempty"`
	Shift int32  `json:"s,omitempty"`
}

// traits are stored by number, so a new one goes last.
type traits uint32

const (
	failed         traits = 1 << iota
	changed               // It changed something, in a way not tried before.
	edit                  // It is an edit, applied or not.
	novel                 // Its output had not been seen before.
	polling               // It asks after something that changes by itself.
	pausing               // It only sleeps.
	pending               // It waits, and its output says that the work is still under way.
	probe                 // It is a script that prints findings, not a verdict.
	ranNew                // It did something new whose effects cannot be seen from here.
	ran                   // It did more than look.
	improved              // Its check failed last time, and now passes or has fewer failures.
	missing               // It could not run, because a program or module was not found.
	noNews                // It failed without news, or showed yet again what had been seen.
	emptyResult           // It brought nothing, as part of a survey may: an empty search, a second look.
	longOutput            // Its output is a look's or a script's, and long enough not to recur by chance.
	discarded             // It threw changes away.
	parallel              // It was made together with the call before it.
	reported              // It completed a loop of a kind that is not broad.
	moved                 // It took the working tree to a commit not seen before.
	mayHaveWritten        // It wrote, if only what had been tried before, or its tool's effects are not known.
	evolved               // It was made before, and shows something new without failing.
	overtaken             // It is an edit of a file that another writer had just changed.
)

func (s step) is(t traits) bool { return s.Traits&t != 0 }

func (s *step) set(t traits, on bool) {
	if on {
		s.Traits |= t
	}
}

func (s step) repeats(other step) bool { return s.Call == other.Call && s.Output == other.Output }

// mayBeHelpedBy reports whether it is reasonable to try a failed step again after another: after a change, after
// waiting for a service that was down, or after a look at what another writer did.
func (s step) mayBeHelpedBy(other step) bool {
	return other.is(changed|pausing) || s.is(overtaken) && !other.is(edit)
}

// sweeps reports whether the two steps are one check on different files, or one script doing different jobs.
func (s step) sweeps(other step) bool {
	otherJob := s.is(failed) == other.is(failed) && s.Values != other.Values
	return s.Program == other.Program && (!s.sameCheck(other) || otherJob)
}

// sameCheck reports whether the two steps differ in their flags at most.
func (s step) sameCheck(other step) bool {
	return s.Program == other.Program && (s.Target == other.Target || s.Words != 0 && s.Words == other.Words)
}

// sameRun reports whether the two steps are one check with one result.
func (s step) sameRun(other step) bool {
	return s.sameCheck(other) && s.Values == other.Values && s.Output == other.Output
}

// key names a trouble by its error if there is one, so that it outlasts a change of flags.
func (s step) key() uint32 {
	switch {
	case s.is(edit):
		return s.Target
	case s.Error != 0:
		return s.Error
	default:
		return s.Call
	}
}
