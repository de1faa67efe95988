package orient

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"beckon/detect"
	"beckon/detect/files"
	"beckon/detect/internal/lex"
	"beckon/detect/shell"
)

// step is a call as the modes see it, whether it went through a tool or the shell.
type step struct {
	detect.Event
	calls []shell.Call
	// hidesExit means that the result may not be that of each call.
	hidesExit bool
	edits     []edit
	// reads are the files that it takes to be there, and restored those that git put back: "." for all.
	reads, restored []string
	removed         []string
	// gone is every file or folder that it deletes or moves away.
	gone     []string
	searches bool
	run      run
}

// edit is a change to a file inside the root. Its old and new lines are code only, and are empty if not known.
type edit struct {
	path     string
	old, new []string
	// known means that the text is known, so that no difference in it is no change of code.
	known bool
	// call is the one in a command line that made it.
	call int
}

func newEdit(name, before, after string) edit {
	return edit{path: name, old: codeLines(before), new: codeLines(after), known: before+after != ""}
}

func (e edit) changesCode() bool {
	return isCode(e.path) && !isScratch(e.path) && (!e.known || !slices.Equal(e.old, e.new))
}

func readStep(w World, e detect.Event) step {
	e.Output = ends(e.Output, maxRead)
	s := step{Event: e, searches: e.Tool == detect.Search}
	dir := cmp.Or(w.Dir, w.Root)
	switch name := w.local(dir, e.Path); {
	case e.Tool == detect.Shell:
		s.readShell(w, dir)
	case name == "":
	case e.Tool == detect.Edit && e.Result != detect.Failed:
		s.edits = []edit{newEdit(name, e.Old, e.New)}
	case e.Tool == detect.Edit, e.Tool == detect.Read:
		s.reads = []string{name}
	}
	s.run = s.readRun()
	return s
}

func (s *step) readShell(w World, dir string) {
	line := shell.Parse(s.Input)
	s.hidesExit, s.Background = line.HidesExit, s.Background || line.Background
	var written string // By echo or printf.
	for _, c := range line.Calls {
		c = c.Inner()
		s.calls = append(s.calls, c)
		for _, name := range takenAway(c) {
			s.gone = append(s.gone, w.local(dir, strings.ReplaceAll(name, "*", "any")))
		}
		switch operands := c.Operands(); {
		case c.Is("cd") && isAbs(c.Verb()):
			dir = c.Verb()
		case c.Is("cd") && !strings.HasSuffix(dir, path.Clean("/"+c.Verb())): // A client may report where the line ended.
			dir = path.Join(dir, c.Verb())
		case c.Is("sed perl") && slices.ContainsFunc(c.Args, isInPlace) && len(operands) > 1:
			before, after := substitution(operands[0])
			s.write(w.files(dir, operands[1:]), before, after)
		case c.Is("tee"):
			s.write(w.files(dir, operands), "", cmp.Or(heredoc(s.Input), written))
		case c.Is("cp mv") && len(operands) == 2:
			s.write(w.files(dir, operands[1:]), "", "")
		case c.Is("rm"), c.Is("git") && c.Verb() == "rm":
			s.removed = append(s.removed, w.files(dir, operands)...)
		case c.Is("echo printf"):
			written = strings.ReplaceAll(strings.Join(operands, " "), `\n`, "\n")
		case c.Is("git") && lex.Among(c.Verb(), "checkout restore") && !c.Has("--staged -b"):
			s.restored = append(s.restored, w.files(dir, operands[1:])...)
			if c.Has(".") {
				s.restored = append(s.restored, ".")
			}
		case c.Is("git") && c.Has("--hard"):
			s.restored = append(s.restored, ".")
		case c.Is("ls find fd tree grep egrep rg ag locate"), c.Is("git") && lex.Among(c.Verb(), "grep ls-files"):
			s.searches = true
		case c.Is("cat head tail nl less sed wc node ruby bash sh"), strings.HasPrefix(c.Program, "python"):
			s.reads = append(s.reads, w.files(dir, operands)...)
		}
	}
	for _, output := range line.Outputs {
		if names := w.files(dir, []string{output}); len(names) > 0 {
			s.write(names, "", cmp.Or(heredoc(s.Input), written))
			s.edits[len(s.edits)-1].call = s.writerOf(output)
		}
	}
	if s.Result == detect.Failed && len(s.calls) == 1 {
		for _, e := range s.edits {
			s.reads = append(s.reads, e.path)
		}
		s.edits, s.restored, s.gone = nil, nil, nil
	}
}

func (s *step) write(names []string, before, after string) {
	for _, name := range names {
		e := newEdit(name, before, after)
		e.call = len(s.calls) - 1
		s.edits = append(s.edits, e)
	}
}

// writerOf returns the call whose output is sent to a file, by counting those before the redirection.
func (s step) writerOf(output string) int {
	at := max(strings.LastIndex(s.Input, "> "+output), strings.LastIndex(s.Input, ">"+output), 0)
	return len(shell.Parse(strings.TrimRight(s.Input[:at], ">&12")).Calls) - 1
}

// files keeps the words that look like files in the root. That leaves out scripts and values, which may be secret.
func (w World) files(dir string, words []string) (names []string) {
	for _, word := range words {
		if name := w.local(dir, word); name != "" && files.LooksLikeName(word) {
			names = append(names, name)
		}
	}
	return names
}

func takenAway(c shell.Call) []string {
	if c.Is("git") && lex.Among(c.Verb(), "rm mv") {
		c = shell.Call{Program: c.Verb(), Args: c.Operands()[1:]}
	}
	switch operands := c.Operands(); {
	case c.Is("rm"):
		return operands
	case c.Is("mv") && len(operands) > 1:
		return operands[:len(operands)-1]
	}
	return nil
}

func isInPlace(arg string) bool {
	return lex.Starts(arg, "-i", "--in-place", "-pi", "-Ei", "-ri", "-0pi")
}

// substitution reads a script of the form s/old/new/.
func substitution(script string) (before, after string) {
	script = strings.TrimLeft(script, "0123456789,")
	if len(script) < 2 || script[0] != 's' {
		return "", ""
	}
	parts := strings.Split(strings.ReplaceAll(script[2:], `\`, ""), script[1:2])
	if len(parts) != 3 {
		return "", ""
	}
	return parts[0], parts[1]
}

// heredoc returns the text of a command's first here-document.
func heredoc(command string) string {
	_, rest, _ := strings.Cut(command, "<<")
	opening, body, _ := strings.Cut(rest, "\n")
	marker, _, _ := strings.Cut(strings.TrimLeft(opening, "- "), " ")
	body, _, _ = strings.Cut(body, "\n"+strings.Trim(marker, `"'`))
	return body
}

func (s step) git(verbs string) bool {
	return slices.ContainsFunc(s.calls, func(c shell.Call) bool { return c.Is("git") && lex.Among(c.Verb(), verbs) })
}
