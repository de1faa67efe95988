package loop

import (
	"slices"
	"strings"

	"beckon/detect"
	"beckon/detect/shell"
)

// digestStep reduces a call to a step, given the steps before it.
func digestStep(c shell.Call, earlier []step) step {
	var s step
	sig := signatureOf(c)
	s.set(failed, c.Ended.Failed)
	s.set(edit, c.Tool == detect.Edit)
	s.set(overtaken, c.LostRace())
	s.set(ran, c.Does.Any(shell.Runs))
	s.noteCall(c, sig)
	s.noteOutput(c)
	s.noteWaiting(c, earlier)
	s.noteEffects(c, earlier)
	s.noteEdit(c, sig.file)
	s.noteResult(c, earlier)
	return s
}

// noteCall takes the digests of what was asked.
func (s *step) noteCall(c shell.Call, sig signature) {
	if c.Tool == detect.Read && c.Path != "" {
		s.Call = digest(c.Path) // Paging shows in the output, however the page was asked for.
	} else {
		s.Call = digest(string(c.Tool), c.Path, c.Input)
	}
	s.Program = digest(sig.programs...)
	s.Target = digest(withoutNoise(strings.Join(sig.operands, " ")))
	if len(sig.words) > 0 {
		s.Words = digest(withoutNoise(strings.Join(sig.words, " ")))
	}
	if len(sig.values) > 0 && !s.is(failed) {
		s.Values = digest(sig.values...)
	}
}

// noteOutput takes the digests of what came back.
func (s *step) noteOutput(c shell.Call) {
	s.Failures = c.Ended.Failures
	if s.is(failed) {
		s.Error = digestError(c.Output, c.Ended.Errors)
	}
	if s.is(ran) || s.is(failed) && !c.ReachedCommit() {
		s.Output = digest(withoutNoise(c.Output))
	} else {
		s.Output = digest(c.Output) // In a file's content every number counts, and so does the id of a commit.
	}
	s.set(probe, c.Does.Any(shell.RunsScript) && !isBlank(c.Output) && !shell.SaysSuccess(c.Output))
}

func (s *step) noteWaiting(c shell.Call, earlier []step) {
	afterPause := len(earlier) > 0 && earlier[len(earlier)-1].is(pausing)
	waits := afterPause || c.Does.Any(shell.Sleeps|shell.Watches)
	mayGiveStatus := (s.is(ran) || c.Tool == detect.Other) && !c.Does.Any(shell.Changes)
	underWay := mayGiveStatus && len(c.Ended.Errors) == 0 && c.SaysPending()
	looks := slices.ContainsFunc(c.Actions, func(a shell.Action) bool { return !a.Is("sleep wait echo") })
	showsNothing := !looks || isBlank(c.Output)
	s.set(pausing, c.Does.Any(shell.Sleeps) && !c.Does.Any(shell.Runs|shell.Changes) && showsNothing)
	s.set(polling, waits || underWay)
	s.set(pending, waits && underWay)
}

// noteEffects records what the step did that had not been done before.
func (s *step) noteEffects(c shell.Call, earlier []step) {
	succeeded, writes, arrived := !s.is(failed), c.Does.Any(shell.Changes), c.ReachedCommit()
	newCall := !slices.ContainsFunc(earlier, func(old step) bool {
		return old.Call == s.Call && old.is(failed) == s.is(failed)
	})
	newOutput := !slices.ContainsFunc(earlier, func(old step) bool { return old.Output == s.Output })
	// A line that edits and then tests has changed something even though it fails.
	tookEffect := succeeded || s.is(ran) && newOutput

	s.set(novel, newOutput)
	s.set(moved, arrived && (newOutput || newCall && (c.Output == "" || c.ChecksOut())))
	s.set(evolved, !newCall && newOutput && succeeded && (s.is(ran) || c.Tool == detect.Other))
	s.set(changed, s.is(moved))
	s.set(changed, (writes || c.MayWrite) && newCall && tookEffect)
	s.set(mayHaveWritten, writes && (arrived || succeeded) || c.Tool == detect.Other)
	s.set(ranNew, newCall && succeeded && (s.is(ran) || c.Tool == detect.Other))
	// A branch can be named like a file.
	switched := arrived || strings.Contains(c.Output, "Switched to")
	s.set(discarded, c.Does.Any(shell.Restores) && succeeded && !switched)
}

func isBlank(s string) bool { return strings.TrimSpace(s) == "" }
