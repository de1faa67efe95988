package loop

import (
	"slices"
	"strings"

	"beckon/detect"
	"beckon/detect/internal/lex"
)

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
	failed    traits = 1 << iota
	changed          // It changed something, in a way not tried before.
	edit             // It is an edit, applied or not.
	novel            // Its output had not been seen before.
	polling          // It asks after something that changes by itself.
	pausing          // It only sleeps.
	pending          // It waits, and its output says that the work is still under way.
	probe            // It is a script that prints findings, not a verdict.
	acted            // It did something new whose effects cannot be seen from here.
	ran              // It did more than look.
	advanced         // Its check failed last time, and now passes or has fewer failures.
	missing          // It could not run, because a program or module was not found.
	vain             // It failed without news, or showed yet again what had been seen.
	barren           // It brought nothing, as any part of a survey may: an empty search, a second look, one more file that fails.
	finding          // Its output is a look's or a script's, and long enough not to recur by chance.
	discarded        // It threw changes away.
	parallel         // It was made together with the call before it.
	named            // It completed a loop of a kind that is not broad.
	moved            // It took the working tree to a commit not seen before.
	touched          // It wrote, if only what had been tried before, or it is a tool whose effects are not known.
)

func (s step) is(t traits) bool { return s.Traits&t != 0 }

func (s *step) set(t traits, on bool) {
	if on {
		s.Traits |= t
	}
}

func (s step) repeats(other step) bool { return s.Call == other.Call && s.Output == other.Output }

// sweeps reports whether the two steps are one check on different files, or one script doing different jobs.
func (s step) sweeps(other step) bool {
	return s.Program == other.Program && (!s.sameCheck(other) || s.is(failed) == other.is(failed) && s.Values != other.Values)
}

// sameCheck reports whether the two steps differ in their flags at most.
func (s step) sameCheck(other step) bool {
	return s.Program == other.Program && (s.Target == other.Target || s.Words != 0 && s.Words == other.Words)
}

// sameRun reports whether the two steps are one check with one result.
func (s step) sameRun(other step) bool {
	return s.sameCheck(other) && s.Values == other.Values && s.Output == other.Output
}

// digestStep reduces an event to a step, given the steps before it.
func digestStep(e detect.Event, earlier []step) step {
	output := ends(e.Output)
	s := step{Call: digest(string(e.Tool), e.Path, e.Input)}

	cmd := command{programs: []string{string(e.Tool)}, operands: []string{e.Path}, writes: e.Tool == detect.Edit}
	if e.Tool == detect.Shell {
		cmd = parseCommand(e.Input)
	} else if e.Path == "" {
		cmd.operands = []string{e.Input}
	}
	s.Program, s.Target = digest(cmd.programs...), digest(steady(strings.Join(cmd.operands, " ")))
	if len(cmd.words) > 0 {
		s.Words = digest(steady(strings.Join(cmd.words, " ")))
	}

	// Where the exit code is unknown or hidden, as by a pipe, a command's own error lines count.
	var errors []string
	doubtful := e.Tool == detect.Shell && (e.Result == detect.Unknown || cmd.hidesExit && !saysSuccess(output))
	if e.Result == detect.Failed || doubtful && (cmd.runs || complains(output, cmd.programs)) {
		errors = errorLines(output)
	}
	s.set(failed, e.Result == detect.Failed || len(errors) > 0 || e.Result == detect.Unknown && refused(e))
	if s.is(failed) {
		s.Error = digestError(output, errors)
	} else if len(cmd.values) > 0 {
		s.Values = digest(cmd.values...)
	}
	// A conflict fails the command, but only after the tree has moved.
	arrives := cmd.moves && (!s.is(failed) || lex.Has(output, "CONFLICT", "Patch failed at", "Bisecting:"))
	if cmd.runs || s.is(failed) && !arrives {
		s.Output = digest(steady(output))
	} else {
		s.Output = digest(output) // In a file's content every number counts, and so does the id of a commit.
	}
	if e.Tool == detect.Read && e.Path != "" {
		s.Call = digest(e.Path) // Paging shows in the output, however the page was asked for.
	}

	afterPause := len(earlier) > 0 && earlier[len(earlier)-1].is(pausing)
	s.set(pausing, cmd.sleeps && !cmd.runs && !cmd.writes && strings.TrimSpace(output) == "")
	waits := e.Tool == detect.Wait || cmd.sleeps || cmd.watches || afterPause
	underWay := (cmd.runs || e.Tool == detect.Other) && !cmd.writes && len(errors) == 0 && saysPending(output, s.is(failed))
	s.set(polling, waits || underWay)
	s.set(pending, waits && underWay)
	s.set(probe, cmd.script && strings.TrimSpace(output) != "" && !saysSuccess(output))
	s.set(edit, e.Tool == detect.Edit)

	newCall, newOutput := true, true
	for _, before := range earlier {
		newCall = newCall && (before.Call != s.Call || before.is(failed) != s.is(failed))
		newOutput = newOutput && before.Output != s.Output
	}
	s.set(moved, arrives && (newOutput || newCall && output == ""))
	// A line that edits and then tests has changed something even though it fails.
	s.set(changed, s.is(moved) || (cmd.writes || e.MayWrite) && newCall && (!s.is(failed) || cmd.runs && newOutput))
	s.set(touched, cmd.writes && (arrives || !s.is(failed)) || e.Tool == detect.Other)
	s.set(acted, newCall && !s.is(failed) && (cmd.runs || e.Tool == detect.Other))
	s.set(novel, newOutput)
	s.set(ran, cmd.runs)
	s.set(discarded, cmd.discards && !s.is(failed) && !strings.Contains(output, "Switched to")) // A branch can be named like a file.
	s.noteEdit(e, cmd)
	s.noteYield(e, cmd, strings.TrimSpace(output), errors, earlier)
	return s
}

// complains reports whether the output opens with an error from the shell or one of the programs.
func complains(output string, programs []string) bool {
	speaker, _, found := strings.Cut(output, ": ")
	return found && (isShell(speaker) || slices.Contains(programs, speaker))
}

// refused recognises a tool's refusal where the client gives no result.
func refused(e detect.Event) bool {
	first, _, _ := strings.Cut(strings.TrimSpace(e.Output), "\n")
	return e.Tool != detect.Shell && (isErrorLine(first) || lex.Has(first, "error", "not found", "Usage:"))
}

func digestError(output string, errors []string) uint32 {
	if len(errors) > 0 {
		output = strings.Join(errors, "\n")
	}
	// Without a message, two failures cannot be told to be the same one.
	if output = strings.TrimSpace(withoutDigits(steady(output))); output == "" {
		return 0
	}
	return digest(output)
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
