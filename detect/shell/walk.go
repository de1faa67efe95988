package shell

import (
	"maps"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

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
	// strict is after `set -e`.
	strict bool
}

type walker struct {
	frame
	steps   []Step
	scripts int
	// after has succeeded if what was just walked has.
	after *Step
	// unless is the left side of the `||` whose right side is being walked.
	unless *Step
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
	for i, stmt := range stmts {
		if w.strict || i == len(stmts)-1 {
			w.statement(stmt)
		} else {
			w.regardless(func() { w.statement(stmt) })
		}
	}
}

// regardless walks something that the line goes on from, however it ends.
func (w *walker) regardless(walk func()) {
	before := w.after
	walk()
	w.after = before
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
	if len(w.steps) >= mostSteps {
		return
	}
	before := w.after
	w.command(stmt)
	if stmt.Negated || stmt.Background {
		w.after = before
	}
	if _, isSimple := stmt.Cmd.(*syntax.CallExpr); !isSimple && len(stmt.Redirs) > 0 { // A group, or a bare `> file`.
		s := Step{Command: Command{Program: ":"}, Dir: w.dir, Remote: w.remote}
		if stmt.Cmd != nil {
			s.Program = "{"
		}
		w.redirect(&s, stmt.Redirs)
		if len(s.Outputs) > 0 {
			w.steps = append(w.steps, s)
		}
	}
}

func (w *walker) command(stmt *syntax.Stmt) {
	switch cmd := stmt.Cmd.(type) {
	case nil:
	case *syntax.TestClause:
		w.test(cmd)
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
		w.regardless(func() { w.all(cmd.Do) })
	default:
		syntax.Walk(cmd, func(node syntax.Node) bool {
			inner, isStatement := node.(*syntax.Stmt)
			if isStatement {
				w.regardless(func() { w.statement(inner) })
			}
			return !isStatement
		})
	}
}

// test makes a step of `[[ -f .env ]]`.
func (w *walker) test(clause *syntax.TestClause) {
	s := Step{Command: Command{Program: "test"}, Dir: w.dir, Remote: w.remote}
	syntax.Walk(clause, func(node syntax.Node) bool {
		word, isWord := node.(*syntax.Word)
		if isWord {
			s.Args = append(s.Args, w.expand(word).text())
		}
		return !isWord
	})
	w.steps = append(w.steps, s)
}

func (w *walker) binary(cmd *syntax.BinaryCmd) {
	left := func() { w.statement(cmd.X) }
	right := func() { w.statement(cmd.Y) }
	switch cmd.Op {
	case syntax.AndStmt:
		left()
		right()
	case syntax.OrStmt:
		before, outer := len(w.steps), w.unless
		w.regardless(left)
		w.unless = w.lastSince(before)
		w.regardless(right)
		w.unless = outer
	default:
		before := len(w.steps)
		w.regardless(func() { w.subshell(left) })
		w.subshell(func() {
			w.piped = w.lastSince(before)
			right()
		})
	}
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
	s.After, s.Unless = w.after, w.unless
	w.redirect(&s, redirects)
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

func (w *walker) redirect(s *Step, redirects []*syntax.Redirect) {
	for _, redirect := range redirects {
		switch redirect.Op {
		case syntax.Hdoc, syntax.DashHdoc:
			s.Stdin = w.expand(redirect.Hdoc).text()
		case syntax.WordHdoc:
			s.Stdin = w.expand(redirect.Word).text()
		case syntax.RdrOut, syntax.RdrClob, syntax.RdrAll:
			if target := w.expand(redirect.Word).text(); !strings.HasPrefix(target, "/dev/") {
				s.Outputs = append(s.Outputs, target)
			}
		}
	}
}
