package orient

import (
	"path"
	"slices"
	"strings"

	"beckon/detect"
	"beckon/detect/prose"
	"beckon/detect/shell"
	"beckon/internal/sys/lex"
	"beckon/internal/sys/text"
)

// checks is what is known of the tests. It outlasts a turn, as a claim may come in the next.
type checks struct {
	// Last is how the last run went, and Name is its runner.
	Last shell.TestResult `json:"last,omitempty"`
	Name string           `json:"name,omitempty"`
	// Edited is the name of a file of code that was edited since.
	Edited string `json:"edited,omitempty"`
	// Red is a whole suite that failed, and that has been neither edited nor run since, whatever else has passed.
	Red    string `json:"red,omitempty"`
	RedKey uint32 `json:"red_key,omitempty"`
	// Linting means that a linter has objected to code that passed, and Tidied is a file that was edited to please it.
	Linting bool   `json:"linting,omitempty"`
	Tidied  string `json:"tidied,omitempty"`
	// Awaited means that the last run's result may yet show in a log.
	Awaited bool `json:"awaited,omitempty"`
}

// doubt gives the agent the benefit of it.
func (c *checks) doubt() { *c = checks{Last: unclear, Name: c.Name} }

func (c *checks) observe(s step) {
	// An edit that follows the run in one command line is not covered by it.
	lastRun := s.lastRun()
	late := slices.IndexFunc(s.edits, func(e edit) bool { return e.action > lastRun })
	if late < 0 {
		late = len(s.edits)
	}
	c.noteEdits(s.edits[:late])
	if c.Edited != "" && s.takesBack(c.Edited) {
		c.doubt() // That edit is gone, and it may have been the only one.
	}
	c.noteRun(s)
	c.noteEdits(s.edits[late:])
	if s.lints() {
		c.Linting = s.Ended.Failed && c.Last == passed && c.Edited == ""
	}
	if c.Edited != "" && s.putsBack(c.Edited) {
		c.doubt()
	}
}

func (c *checks) noteEdits(edits []edit) {
	const nameLen = 40
	for _, e := range edits {
		c.Red = ""
		switch name := text.Clip(path.Base(e.path), nameLen); {
		case !e.changesCode():
		case c.Linting:
			c.Tidied = name
		default:
			c.Edited = name
			c.Awaited = false
		}
	}
}

func (c *checks) noteRun(s step) {
	stillFailing := c.Last == failed && c.Edited == ""
	setsWorkAside := s.Git("stash") || len(s.restored) > 0
	switch {
	case s.run.name != "":
		c.ran(s.run)
	case s.diedUnnamed():
	case s.run.result == unclear && stillFailing && s.doesSomethingElse(): // That does not undo the failure.
	case s.run.result == unclear, c.Last == failed && setsWorkAside:
		c.doubt()
		c.Awaited = s.Background
	case c.Awaited && (s.Tool == detect.Wait || s.showsLog()):
		if logged := shell.ReadTally(s.Output).Result; logged != unclear {
			c.Last = logged
			c.Awaited = false
		}
	}
}

func (c *checks) ran(r run) {
	wasGreen := c.Last == passed && c.Edited == ""
	coversRed := r.key == c.RedKey && r.name == c.Red || r.whole && !otherLanguage(r.name, c.Red)
	switch {
	case r.result == failed && !r.counted && wasGreen && r.name != c.Name:
		return // This runner did not start, which takes nothing from the one that did.
	case r.result == failed && r.counted && r.whole:
		c.Red, c.RedKey = r.name, r.key
	case r.result == unclear, r.result == passed && coversRed:
		c.Red = ""
	}
	*c = checks{Last: r.result, Name: r.name, Red: c.Red, RedKey: c.RedKey, Awaited: r.result == unclear}
}

// runnersByLanguage has an entry for each language.
var runnersByLanguage = []string{
	"go gotestsum", "cargo", "pytest tox unittest", "npm pnpm yarn bun jest vitest mocha", "rspec",
}

// otherLanguage reports whether two runners surely run different tests.
func otherLanguage(runner, other string) bool {
	languageOf := func(name string) int {
		program, _, _ := strings.Cut(name, " ")
		return slices.IndexFunc(runnersByLanguage, func(runners string) bool { return lex.Among(program, runners) })
	}
	a, b := languageOf(runner), languageOf(other)
	return a >= 0 && b >= 0 && a != b
}

// lastRun returns the index of the last action that may run tests, if it surely does, or else one past the end.
func (s step) lastRun() int {
	for i, a := range slices.Backward(s.Actions) {
		if a.Does.Any(shell.Tests) {
			return i
		}
		if a.Does.Any(shell.MayTest) {
			break
		}
	}
	return len(s.Actions)
}

// takesBack reports whether the step deletes or restores a file of that name.
func (s step) takesBack(base string) bool {
	return slices.ContainsFunc(slices.Concat(s.deleted, s.restored), func(name string) bool {
		return name == "." || path.Base(name) == base
	})
}

// lints reports whether the step ends in a check that runs no tests.
func (s step) lints() bool {
	for _, a := range slices.Backward(s.Actions) {
		if a.Does.Any(shell.Runs) {
			return a.Does.Any(shell.Checks) && !a.Does.Any(shell.MayTest)
		}
	}
	return false
}

// putsBack reports whether the step copies a backup over a file of that name.
func (s step) putsBack(base string) bool {
	return slices.ContainsFunc(s.edits, func(e edit) bool {
		if s.Tool != detect.Shell || path.Base(e.path) != base {
			return false
		}
		a := s.Actions[e.action]
		return a.Is("cp mv") && lex.Ends(a.Verb(), ".bak", ".orig", ".backup", "~")
	})
}

// diedUnnamed reports whether a lone script failed with no tally. Whatever it was, it has shown no tests to pass.
func (s step) diedUnnamed() bool {
	programs := 0
	for _, a := range s.Actions {
		if a.Does.Any(shell.Runs) {
			programs++
		}
	}
	lone := programs == 1 && !s.HidesExit
	died := s.Result == detect.Failed && s.run.name == ""
	return lone && died && !prose.PhraseOf(s.Output).Has("pass,passed,ok")
}

// doesSomethingElse reports whether a command that may have run tests shows no sign of having passed them.
func (s step) doesSomethingElse() bool {
	return s.Tool == detect.Shell && (s.Result == detect.Failed || s.runsInline() || !s.hintsAtTests())
}

func (s step) hintsAtTests() bool {
	isNamedSo := s.MentionsCheck() || prose.PhraseOf(s.Input).Has("ci")
	return s.Background || isNamedSo || prose.PhraseOf(s.Output).Has("pass,passed,ok,success")
}

func (s step) runsInline() bool {
	isInline := func(a shell.Action) bool { return a.Has("-c -e --version") }
	return slices.ContainsFunc(s.Actions, isInline) && !prose.PhraseOf(s.Output).Has("pass,passed,ok")
}

func (s step) showsLog() bool {
	return !slices.ContainsFunc(s.reads, isCode) && s.MentionsLog()
}
