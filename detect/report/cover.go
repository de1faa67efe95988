package report

import (
	"slices"
	"strings"

	"beckon/detect/shell"
	"beckon/internal/sys/lex"
)

// This file says when one run of a check stands for another, however the two are spelt.

const (
	// mainLinters are all that a project's lint task is likely to run. Any other is one part of it.
	mainLinters = "golangci-lint eslint biome ultracite ruff cargo rubocop"
	// wideVariants name the task that runs the others, as in test:all.
	wideVariants = "all ci full"
	// browserTools run the suites that a project's plain test task leaves out.
	browserTools = "playwright cypress"
)

// families are those of the tools that the run is known to have used. With none, it may have used any.
func (r run) families() []shell.Family {
	if own := shell.FamilyOf(r.check.Tool); own != "" {
		return []shell.Family{own}
	}
	return r.Tools
}

// akin reports whether, for all that their output shows, r used the tools that an earlier run did.
func (r run) akin(earlier run) bool {
	mine, theirs := r.families(), earlier.families()
	bothPassed := r.Result == shell.CheckPassed && earlier.Result == shell.CheckPassed
	switch {
	case r.check.Tool == earlier.check.Tool:
		return true
	case r.Time.Equal(earlier.Time) && !bothPassed && (len(mine) == 0 || len(theirs) == 0):
		return false // No one runs both in one call if they are the same.
	}
	return len(mine) == 0 || hasAll(mine, theirs)
}

// mayBeAkin also allows for what the output does not show.
func (r run) mayBeAkin(earlier run) bool {
	isShared := func(family shell.Family) bool { return slices.Contains(earlier.families(), family) }
	mayHideIt := shell.FamilyOf(r.check.Tool) == "" && !r.OnlyTools
	return r.akin(earlier) || mayHideIt || len(earlier.families()) == 0 || slices.ContainsFunc(r.families(), isShared)
}

// covers reports whether r looks at all that an earlier run did, so that only r's result is still news.
func (r run) covers(earlier run) bool {
	theirs, isInside := earlier.reach.seenFrom(r.Dir, earlier.Dir, earlier.check.Tool)
	switch {
	case r.isRepeatOf(earlier):
		return true
	case !isInside || !r.akin(earlier) || !r.hasModesOf(earlier):
		return false
	case !hasAll(r.reach.unknown, theirs.unknown) || !hasAll(theirs.unknown, r.reach.unknown):
		return false
	case r.check.Kind != earlier.check.Kind:
		built := reach{targets: r.reach.targets} // Tests that are picked by name are all built.
		return r.Result == shell.CheckPassed && r.compiles(earlier) && built.holds(theirs, r.check.Tool)
	case !r.reach.holds(theirs, r.check.Tool):
		return false
	case r.check.Task == "" && earlier.check.Task == "":
		return r.check.Tool == earlier.check.Tool
	}
	return r.runsTaskOf(earlier)
}

func (r run) isRepeatOf(earlier run) bool {
	return r.Text == earlier.Text && r.Dir == earlier.Dir && slices.Equal(r.Env, earlier.Env)
}

// compiles reports whether r cannot pass unless what an earlier compiler's run built does build.
func (r run) compiles(earlier run) bool {
	isCompiler := earlier.check.Kind == shell.BuildCheck && lex.Among(earlier.check.Tool, "go cargo dotnet swift")
	return isCompiler && (r.check.Tool == earlier.check.Tool || r.check.Kind == shell.TestCheck && r.check.Task != "")
}

func (r run) hasModesOf(earlier run) bool {
	variant := r.variant()
	return !slices.ContainsFunc(earlier.reach.modes, func(mode string) bool {
		isNamed := variant != "" && (lex.Among(variant, wideVariants) || strings.Contains(mode, variant))
		return !isNamed && !slices.Contains(r.reach.modes, mode)
	})
}

// runsTaskOf is for two runs of one kind, of which at least one is a project's own task.
func (r run) runsTaskOf(earlier run) bool {
	mine, theirs := r.variant(), earlier.variant()
	isOnePart := r.check.Task == "" && r.check.Kind == shell.LintCheck && !lex.Among(r.check.Tool, mainLinters)
	switch {
	case isOnePart:
		return false
	case mine == theirs:
		return true
	case mine == "":
		return r.check.Kind != shell.TestCheck && r.check.Task != "" // The plain test task leaves out the slow suites.
	}
	isItsMode := func(mode string) bool { return strings.Contains(mode, mine) }
	return lex.Among(mine, wideVariants) || slices.ContainsFunc(earlier.reach.modes, isItsMode)
}

// variant is "unit" for the task test:unit.
func (r run) variant() string {
	if lex.Among(r.check.Tool, browserTools) {
		return "e2e"
	}
	if at := strings.IndexAny(r.check.Task, ":-_"); at >= 0 && r.check.Kind != shell.TypeCheck {
		return strings.TrimSuffix(r.check.Task[at+1:], "fix")
	}
	return ""
}
