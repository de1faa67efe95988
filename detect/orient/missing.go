package orient

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"beckon/detect"
	"beckon/detect/prose"
	"beckon/internal/sys/lex"
)

const (
	// strikes is how often one missing thing must be relied on, and guesses how many missing files in a row.
	strikes = 3
	guesses = 4
	// calm is how many calls with nothing missing end the matter.
	calm = 10
)

// missing watches the files and symbols that turned out not to exist.
type missing struct {
	Things []thing `json:"things,omitempty"`
	// Guesses counts the missing files since the last search, less those found.
	// Calm counts the calls since anything was missing.
	Guesses int `json:"guesses,omitempty"`
	Calm    int `json:"calm,omitempty"`
}

type thing struct {
	Key     uint32 `json:"k"`
	Strikes int    `json:"n"`
	// Struck means that it has not been relied on since its last strike.
	Struck bool `json:"s,omitempty"`
}

// observe takes calls made together, which are one move however many of them miss.
func (m *missing) observe(w World, steps []step, t task) detect.Verdict {
	var file, symbol string
	for _, s := range steps {
		if m.noteEdits(s) {
			return recovered(true)
		}
		if name := s.missingFile(w); name != "" {
			file = name
		} else if len(s.reads) > 0 {
			m.Guesses = max(0, m.Guesses-1)
		}
		if name := s.missingSymbol(); name != "" && !t.names(name) {
			symbol = name
		}
		if s.searches {
			m.Guesses = 0
		}
	}
	const advice = "Search for what is really there before you use it again, or create it if that is the task."
	switch {
	case file != "":
		// Settings have many usual names, and trying them is a search.
		if isCode(file) && !strings.Contains(path.Base(file), "config") {
			m.Guesses++
		}
		if n := m.strike(file, false); n >= strikes {
			return trouble(digest(file), "relies on a file that does not exist",
				fmt.Sprintf("%s does not exist, and %d calls have taken it to be there.", quote(file), n), advice)
		}
		if m.Guesses >= guesses {
			return trouble(digest("guesses"), "guesses at files that do not exist",
				fmt.Sprintf("%d files in a row do not exist, the last being %s, with no search between.",
					m.Guesses, quote(file)),
				"List or search the project before you open another.")
		}
	case symbol != "":
		if n := m.strike(symbol, true); n >= strikes {
			return trouble(digest(symbol), "relies on a symbol that does not exist",
				fmt.Sprintf("%s was reported missing %d times, and each edit since has used it again.",
					quote(symbol), n),
				advice)
		}
	case len(m.Things) > 0:
		m.Calm += len(steps)
		if m.Calm >= calm {
			*m = missing{}
			return recovered(false)
		}
	}
	return detect.Verdict{}
}

// strike returns the count, or 0 if this is only the last error over again.
func (m *missing) strike(name string, needsUse bool) int {
	const maxThings = 5
	m.Calm = 0
	i := m.index(name)
	if i < 0 {
		m.Things = last(append(m.Things, thing{Key: digest(name)}), maxThings)
		i = len(m.Things) - 1
	}
	if m.Things[i].Struck {
		return 0
	}
	m.Things[i].Strikes, m.Things[i].Struck = m.Things[i].Strikes+1, needsUse
	return m.Things[i].Strikes
}

func (m *missing) index(name string) int {
	key := digest(name)
	return slices.IndexFunc(m.Things, func(t thing) bool { return t.Key == key })
}

// noteEdits forgets what the step creates, and notes what it uses.
// It reports whether something that was trouble now exists.
func (m *missing) noteEdits(s step) (made bool) {
	if len(m.Things) == 0 {
		return false
	}
	forget := func(i int) {
		made = made || m.Things[i].Strikes >= strikes
		m.Things = slices.Delete(m.Things, i, i+1)
	}
	for _, e := range s.edits {
		if i := m.index(e.path); i >= 0 && s.Result != detect.Failed {
			forget(i)
		}
		for _, line := range e.new {
			for _, name := range identifiers(line) {
				switch i := m.index(name); {
				case i < 0:
				case defines(line, name):
					forget(i)
				case !isTest(e.path) && !isScratch(e.path): // A test may come before its code.
					m.Things[i].Struck = false
				}
			}
		}
	}
	return made
}

const declaringKeywords = "def,func,fn,function,class,type,struct,interface,enum,const,let,var," +
	"public,private,protected,static"

func defines(line, name string) bool {
	before, after, _ := strings.Cut(line, name)
	declares := prose.PhraseOf(before).Has(declaringKeywords)
	return declares && !strings.ContainsAny(before, "={") || lex.Starts(after, " = ", " := ", ": ")
}

// names reports whether the task has every word of a symbol. That one is missing is then the very thing to mend.
func (t task) names(symbol string) bool { return t.Terms.hasAll(prose.Keywords(symbol)) }

func (s step) missingFile(w World) string {
	if s.Tool != detect.Shell && s.Result == detect.Succeeded {
		return ""
	}
	for line := range strings.Lines(s.Output) {
		if !lex.Has(line, "No such file", "no such file", "does not exist", "File not found", "Cannot find module") {
			continue
		}
		for _, name := range s.reads {
			named := s.Result == detect.Failed && s.Tool != detect.Shell || strings.Contains(line, path.Base(name))
			if named && !isScratch(name) && (w.Exists == nil || !w.Exists(name)) {
				return name
			}
		}
	}
	return ""
}

// beforeMissingSymbol has what compilers and interpreters print before the name of one.
var beforeMissingSymbol = [...]string{
	"undefined: ", "has no attribute ", "cannot import name ", "has no field or method ", "Cannot find name ",
	"has no exported member ", "TS2339: Property ", "cannot find function ", "no method named ", "undefined method ",
	"symbol:   method ",
}

// missingSymbol reads the errors of common compilers and interpreters.
func (s step) missingSymbol() string {
	if s.Tool != detect.Shell || s.run.result == passed || s.searches || !s.builds() {
		return ""
	}
	for line := range strings.Lines(s.Output) {
		if lex.Has(line, "'NoneType'", "nil:NilClass", "for nil") { // The value is missing, and not the symbol.
			continue
		}
		for _, mark := range beforeMissingSymbol {
			if _, after, found := strings.Cut(line, mark); found {
				name, _, _ := strings.Cut(after, " ")
				name, _, _ = strings.Cut(name, "(")
				return lastIdentifier(name)
			}
		}
		if before, _, found := strings.Cut(line, " is not a function"); found {
			return lastIdentifier(before)
		}
	}
	return ""
}

func lastIdentifier(s string) string { return strings.Join(last(identifiers(s), 1), "") }
