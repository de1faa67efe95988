package orient

import (
	"slices"

	"beckon/detect"
	"beckon/detect/shell"
	"beckon/internal/sys/lex"
)

// The results of a run. An unclear one contradicts no claim.
const (
	unclear = shell.TestsUnclear
	passed  = shell.TestsPassed
	failed  = shell.TestsFailed
)

const (
	// delegatingTools hand work to another agent, whose calls are not seen.
	delegatingTools = "task agent skill sendmessage"
	// plainVerbs are safe to store as part of a runner's name.
	plainVerbs = "test tests check verify spec ci"
	// wholeSuite are the operands that pick out no tests.
	wholeSuite = "run test tests tests/ test/ check verify ci . ./..."

	unnamedRunner = "a script"
)

// run is what a step says about the tests.
type run struct {
	result shell.TestResult
	// name is the runner, if the step surely ran tests, and key tells it from a run of others.
	name string
	key  uint32
	// counted means that the output itself gave the result, and whole that no tests were picked out.
	counted, whole bool
}

func runOf(c shell.Call) run {
	if !c.Does.Any(shell.MayTest) {
		if mayTestUnseen(c) {
			return run{result: unclear}
		}
		return run{}
	}
	r := run{result: c.Ended.Tests, name: unnamedRunner, counted: c.Ended.Tally.Result != unclear}
	if i := c.Runner(); i >= 0 {
		runner := c.Actions[i].Command
		r.name = runnerName(runner)
		r.key = digest(runner.Operands()...)
		r.whole = !slices.ContainsFunc(runner.Operands(), func(arg string) bool { return !lex.Among(arg, wholeSuite) })
	}
	switch {
	case c.RunsWhileStashed(): // It tried the code as it was before.
		r.result = unclear
	case !c.Does.Any(shell.Tests) && !r.counted:
		r.name = ""
	}
	return r
}

// mayTestUnseen is for a call that names no runner: another agent, a tool or a hook of git's may have run one.
func mayTestUnseen(c shell.Call) bool {
	return c.Tool == detect.Other && c.MayWrite || delegates(c) || c.MayTestIndirectly()
}

func delegates(c shell.Call) bool {
	return c.Tool == detect.Other && lex.Among(c.ToolName(), delegatingTools)
}

func (s step) delegates() bool { return delegates(s.Call) }

// runnerName holds no argument but a plain verb, since it is stored.
func runnerName(c shell.Command) string {
	const longest = 24
	name := c.Program
	if lex.Among(c.Verb(), plainVerbs) {
		name += " " + c.Verb()
	}
	if len(name) > longest {
		return unnamedRunner
	}
	return name
}
