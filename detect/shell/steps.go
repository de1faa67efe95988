package shell

import (
	"maps"
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Stand-ins for what the syntax does not tell.
const (
	// Unknown stands in a word for a value that only running the line would give.
	Unknown = "\x00"
	// Top, as a part of a path, is the top of the repository that holds the folder before it.
	Top = "\x01"
)

// A Step is one program that a line would run, with launchers, inner shells, quotes and known variables worked out.
// A path in its words may start with "~".
type Step struct {
	Command
	// Dir is where it runs. It may hold Unknown or Top.
	Dir string
	// Env has the variables that the line sets for it, as NAME=value.
	Env []string
	// Piped is the step whose output it reads, and Source the one whose output its Unknown arguments are.
	Piped, Source *Step
	// Remote means that it runs in a container, or on another machine.
	Remote bool
}

// Path returns where a word of the step points.
func (s Step) Path(word string) string {
	if path.IsAbs(word) || word == "~" || strings.HasPrefix(word, "~/") || strings.HasPrefix(word, Unknown) {
		return path.Clean(word)
	}
	return path.Join(s.Dir, word)
}

// Getenv returns the value that the line gives a variable.
func (s Step) Getenv(name string) (value string, isSet bool) {
	for _, pair := range slices.Backward(s.Env) {
		if value, isSet = strings.CutPrefix(pair, name+"="); isSet {
			return value, true
		}
	}
	return "", false
}

// Steps returns all that a line may run, in order, if it starts in dir. Both sides of each condition are taken.
func Steps(line, dir string) []Step {
	w := walker{frame: frame{dir: dir}}
	w.script(line)
	return w.steps
}

// The bounds on the work for one line.
const (
	mostSteps   = 2000
	mostScripts = 50
)

// A frame is what a subshell inherits, and cannot change for its parent.
type frame struct {
	dir, previousDir string
	vars             map[string]value
	exported         []string
	piped            *Step
	remote           bool
}

type walker struct {
	frame
	steps   []Step
	scripts int
	// byOffset, unless it is nil, gets the first step of each command of the line itself.
	byOffset map[uint]Step
}

func (w *walker) script(text string) {
	w.scripts++
	if w.scripts > mostScripts {
		return
	}
	if len(text) > maxTree {
		text = withoutDocuments(text)
	}
	if file := Tree(text); file != nil {
		w.all(file.Stmts)
	}
}

// withoutDocuments empties the here-documents, which are nearly all of a line that is too long to parse.
func withoutDocuments(text string) string {
	var kept strings.Builder
	end := ""
	for line := range strings.Lines(text) {
		if end != "" && strings.TrimSpace(line) != end {
			continue
		}
		kept.WriteString(line)
		_, rest, _ := strings.Cut(line, "<<")
		end = ""
		if words := strings.Fields(strings.TrimPrefix(rest, "-")); len(words) > 0 && rest[0] != '<' {
			end = strings.Trim(words[0], `'"\;`)
		}
	}
	return kept.String()
}

func (w *walker) all(stmts []*syntax.Stmt) {
	for _, stmt := range stmts {
		w.statement(stmt)
	}
}

func (w *walker) subshell(run func()) {
	outer := w.frame
	w.vars, w.exported = maps.Clone(w.vars), slices.Clip(w.exported)
	run()
	w.frame = outer
}

// lastSince returns the latest step, if there are more than count.
func (w *walker) lastSince(count int) *Step {
	if len(w.steps) <= count {
		return nil
	}
	last := w.steps[len(w.steps)-1]
	return &last
}

func (w *walker) statement(stmt *syntax.Stmt) {
	if stmt.Cmd == nil || len(w.steps) >= mostSteps {
		return
	}
	switch cmd := stmt.Cmd.(type) {
	case *syntax.CallExpr:
		w.call(cmd, stmt.Redirs)
	case *syntax.Subshell:
		w.subshell(func() { w.all(cmd.Stmts) })
	case *syntax.BinaryCmd:
		w.binary(cmd)
	case *syntax.DeclClause:
		for _, assign := range cmd.Args {
			w.declare(assign, cmd.Variant.Value == "export")
		}
	case *syntax.ForClause:
		if loop, isList := cmd.Loop.(*syntax.WordIter); isList {
			w.set(loop.Name.Value, w.expandAll(loop.Items))
		}
		w.all(cmd.Do)
	default:
		syntax.Walk(cmd, func(node syntax.Node) bool {
			inner, isStatement := node.(*syntax.Stmt)
			if isStatement {
				w.statement(inner)
			}
			return !isStatement
		})
	}
}

func (w *walker) binary(cmd *syntax.BinaryCmd) {
	if cmd.Op != syntax.Pipe && cmd.Op != syntax.PipeAll {
		w.statement(cmd.X)
		w.statement(cmd.Y)
		return
	}
	before := len(w.steps)
	w.subshell(func() { w.statement(cmd.X) })
	w.subshell(func() {
		w.piped = w.lastSince(before)
		w.statement(cmd.Y)
	})
}

func (w *walker) set(name string, v value) {
	if w.vars == nil {
		w.vars = map[string]value{}
	}
	w.vars[name] = v
}

func (w *walker) declare(assign *syntax.Assign, exports bool) {
	if assign.Name == nil {
		return
	}
	switch {
	case assign.Array != nil:
		var items []*syntax.Word
		for _, element := range assign.Array.Elems {
			items = append(items, element.Value)
		}
		w.set(assign.Name.Value, w.expandAll(items))
	case !assign.Naked:
		w.set(assign.Name.Value, w.expand(assign.Value))
	}
	if exports {
		w.exported = append(w.exported, assign.Name.Value+"="+w.vars[assign.Name.Value].text())
	}
}

func (w *walker) call(call *syntax.CallExpr, redirects []*syntax.Redirect) {
	if len(call.Args) == 0 {
		for _, assign := range call.Assigns {
			w.declare(assign, false)
		}
		return
	}
	words := w.expandAll(call.Args)
	s := Step{Dir: w.dir, Env: slices.Clip(w.exported), Piped: w.piped, Source: words.source, Remote: w.remote}
	for _, assign := range call.Assigns {
		if assign.Name != nil {
			s.Env = append(s.Env, assign.Name.Value+"="+w.expand(assign.Value).text())
		}
	}
	for _, redirect := range redirects {
		switch redirect.Op {
		case syntax.Hdoc, syntax.DashHdoc:
			s.Stdin = w.expand(redirect.Hdoc).text()
		case syntax.WordHdoc:
			s.Stdin = w.expand(redirect.Word).text()
		case syntax.RdrOut, syntax.RdrClob:
			if target := w.expand(redirect.Word).text(); !strings.HasPrefix(target, "/dev/") {
				s.Outputs = append(s.Outputs, target)
			}
		}
	}
	before, byOffset := len(w.steps), w.byOffset
	w.byOffset = nil // An inner script has offsets of its own.
	w.run(s, words.words)
	w.byOffset = byOffset
	if byOffset == nil {
		return
	}
	if len(w.steps) > before {
		s = w.steps[before]
	}
	byOffset[offsetOf(call)] = s
}
