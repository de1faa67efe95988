package orient

import (
	"path"
	"slices"

	"beckon/detect"
	"beckon/detect/internal/lex"
	"beckon/detect/shell"
	"beckon/internal/text"
)

// checks is what is known of the tests. It outlasts a turn, as a claim may come in the next.
type checks struct {
	// Last is how the last run went, and Name is its runner.
	Last result `json:"last,omitempty"`
	Name string `json:"name,omitempty"`
	// Edited is the name of a file of code that was edited since.
	Edited string `json:"edited,omitempty"`
	// Red is a whole suite that failed, and that has been neither edited nor run since, whatever else has passed.
	Red    string `json:"red,omitempty"`
	RedKey uint32 `json:"red_key,omitempty"`
	// Awaited means that the last run's result may yet show in a log.
	Awaited bool `json:"awaited,omitempty"`
}

// doubt gives the agent the benefit of it.
func (c *checks) doubt() { *c = checks{Last: unclear, Name: c.Name} }

func (c *checks) observe(s step) {
	const nameLen = 40
	note := func(late bool) {
		for _, e := range s.edits {
			if (e.call > s.lastCheck()) != late {
				continue
			}
			if c.Red = ""; e.changesCode() {
				c.Edited, c.Awaited = text.Clip(path.Base(e.path), nameLen), false
			}
		}
	}
	note(false)
	defer note(true) // An edit that follows the run in one command line is not covered by it.
	if slices.ContainsFunc(append(s.removed, s.restored...), func(name string) bool { return name == "." || path.Base(name) == c.Edited }) && c.Edited != "" {
		c.doubt() // That edit is gone, and it may have been the only one.
	}
	switch r := s.run; {
	case r.name != "":
		c.ran(r)
	case r.result == unclear && c.Last == failed && c.Edited == "" && s.Tool == detect.Shell && (s.Result == detect.Failed || s.runsInline() || !s.hintsAtTests()):
		// Looking into a failure, or doing something else, does not undo it.
	case r.result == unclear, c.Last == failed && (s.git("stash") || len(s.restored) > 0):
		c.doubt()
		c.Awaited = s.Background
	case c.Awaited && (s.Tool == detect.Wait || s.showsLog()):
		if result := summary(s.Output); result != unclear {
			c.Last, c.Awaited = result, false
		}
	}
}

func (c *checks) ran(r run) {
	switch {
	case r.result == failed && !r.counted && c.Last == passed && c.Edited == "":
		return // This runner did not start, which takes nothing from the one that did.
	case r.result == failed && r.counted && r.whole:
		c.Red, c.RedKey = r.name, r.key
	case r.result == unclear, r.result == passed && (r.key == c.RedKey && r.name == c.Red || r.whole && !otherLanguage(r.name, c.Red)):
		c.Red = ""
	}
	c.Last, c.Name, c.Edited, c.Awaited = r.result, r.name, "", r.result == unclear
}

// otherLanguage reports whether two runners surely run different tests.
func otherLanguage(runner, other string) bool {
	kind := func(name string) int {
		return slices.IndexFunc([]string{"go gotestsum", "cargo", "pytest tox unittest", "npm pnpm yarn bun jest vitest mocha", "rspec"}, func(runners string) bool {
			return lex.Among(cutAtAny(name, " "), runners)
		})
	}
	return kind(runner) >= 0 && kind(other) >= 0 && kind(runner) != kind(other)
}

// lastCheck returns the last call that ran tests, or else the last call of all.
func (s step) lastCheck() int {
	for i, c := range slices.Backward(s.calls) {
		if tests(c) && !slices.ContainsFunc(s.calls[i+1:], func(later shell.Call) bool { return mayTest(later) && !later.Is("perl") }) {
			return i
		}
	}
	return len(s.calls)
}

func (s step) hintsAtTests() bool {
	return s.Background || lex.Has(s.Input, "test", "check", "verify", "spec", "make", ".sh") || phraseOf(s.Input).has("ci") || phraseOf(s.Output).has("pass,passed,ok,success")
}

func (s step) runsInline() bool {
	return slices.ContainsFunc(s.calls, func(c shell.Call) bool { return c.Has("-c -e --version") }) && !phraseOf(s.Output).has("pass,passed,ok")
}

func (s step) showsLog() bool {
	return !slices.ContainsFunc(s.reads, isCode) && lex.Has(s.Input+s.Path, ".log", ".out", ".txt", "/tmp/")
}
