package shell

import (
	"path"
	"slices"
	"strings"
	"sync"

	"mvdan.cc/sh/v3/syntax"

	"beckon/internal/sys/lex"
)

// maxTree bounds the parser's depth, and maxParsed its time on a line that every hook reads.
const (
	maxTree   = 32 << 10
	maxParsed = 16 << 10
)

// usualCommands is room enough for most lines.
const usualCommands = 3

// Line is a parsed command line.
type Line struct {
	// Commands are in the order written. There are none if the line is Unread.
	Commands []Command
	// Background means that something may go on after the line ends.
	Background bool
	// HidesExit means that its exit code is not that of every program in it.
	HidesExit bool
	// Unread means that it is too long, or not valid.
	Unread bool
}

// parsers are reused, since each holds buffers that cost more than a short line does.
var parsers = sync.Pool{New: func() any { return syntax.NewParser(syntax.KeepComments(true)) }}

// Tree returns the syntax of a line of bash, for those who must know its exact form. It is nil if the line is too
// long, or not valid.
func Tree(text string) *syntax.File {
	if len(text) > maxTree {
		return nil
	}
	parser := parsers.Get().(*syntax.Parser)
	defer parsers.Put(parser)
	file, err := parser.Parse(strings.NewReader(text), "")
	if err != nil {
		return nil
	}
	return file
}

// Parse reads a line of bash. The detectors use [Describe], which also says what the line does.
func Parse(text string) Line {
	if len(text) > maxParsed {
		return Line{Unread: true, HidesExit: true}
	}
	file := Tree(text)
	if file == nil {
		return Line{Unread: true, HidesExit: true}
	}
	r := lineReader{text: text}
	r.Commands = make([]Command, 0, usualCommands)
	r.HidesExit = len(file.Stmts) > 1
	r.noteGates(file.Stmts)
	syntax.Walk(file, r.visit)
	return r.Line
}

// lineReader builds a Line from the syntax tree of a text.
type lineReader struct {
	Line
	text  string
	gates []*syntax.CallExpr
}

// noteGates finds the commands whose failure would be the line's: not those before a pipe, a semicolon or an "or".
func (r *lineReader) noteGates(stmts []*syntax.Stmt) {
	if len(stmts) == 0 {
		return
	}
	last := stmts[len(stmts)-1]
	if last.Negated || last.Background {
		return
	}
	switch cmd := last.Cmd.(type) {
	case *syntax.CallExpr:
		r.gates = append(r.gates, cmd)
	case *syntax.Subshell:
		r.noteGates(cmd.Stmts)
	case *syntax.BinaryCmd:
		if cmd.Op == syntax.AndStmt {
			r.noteGates([]*syntax.Stmt{cmd.X})
		}
		if cmd.Op != syntax.OrStmt {
			r.noteGates([]*syntax.Stmt{cmd.Y})
		}
	}
}

func (r *lineReader) visit(node syntax.Node) bool {
	switch n := node.(type) {
	case *syntax.Stmt:
		r.statement(n)
		return false
	case *syntax.CallExpr:
		r.command(n)
	case *syntax.BinaryCmd:
		r.HidesExit = r.HidesExit || n.Op != syntax.AndStmt
	}
	return true
}

func (r *lineReader) command(call *syntax.CallExpr) {
	if len(call.Args) == 0 {
		return
	}
	c := Command{Program: programOf(r.word(call.Args[0])), gates: slices.Contains(r.gates, call)}
	c.offset = offsetOf(call)
	c.Args = make([]string, len(call.Args)-1)
	for i, arg := range call.Args[1:] {
		c.Args[i] = r.word(arg)
	}
	r.Commands = append(r.Commands, c)
}

func offsetOf(call *syntax.CallExpr) uint { return call.Pos().Offset() + 1 }

// statement gives the redirections to the statement's own command, or to the last of a group.
func (r *lineReader) statement(stmt *syntax.Stmt) {
	r.Background = r.Background || stmt.Background
	owner := len(r.Commands)
	if stmt.Cmd != nil {
		syntax.Walk(stmt.Cmd, r.visit)
	}
	if len(stmt.Redirs) == 0 {
		return
	}
	if owner == len(r.Commands) { // A bare `> file` empties it.
		r.Commands = append(r.Commands, Command{Program: ":"})
	}
	if _, isSimple := stmt.Cmd.(*syntax.CallExpr); !isSimple {
		owner = len(r.Commands) - 1
	}
	for _, redirect := range stmt.Redirs {
		r.redirect(&r.Commands[owner], redirect)
		syntax.Walk(redirect, r.visit)
	}
}

func (r *lineReader) redirect(c *Command, redirect *syntax.Redirect) {
	target, toFile := r.word(redirect.Word), false
	switch redirect.Op {
	case syntax.Hdoc, syntax.DashHdoc:
		c.Stdin = r.hereDocument(redirect.Hdoc)
	case syntax.WordHdoc:
		c.Stdin = target
	case syntax.RdrOut, syntax.AppOut, syntax.RdrAll, syntax.AppAll, syntax.RdrClob:
		toFile = true
	case syntax.DplOut:
		toFile = strings.Trim(target, "0123456789-") != ""
	}
	if toFile && !strings.HasPrefix(target, "/dev/") {
		c.Outputs = append(c.Outputs, target)
	}
}

// hereDocument takes literal parts by their value, because the span of the last one includes the end marker.
func (r *lineReader) hereDocument(body *syntax.Word) string {
	if body == nil {
		return ""
	}
	var text strings.Builder
	for _, part := range body.Parts {
		if literal, ok := part.(*syntax.Lit); ok {
			text.WriteString(literal.Value)
		} else {
			text.WriteString(r.source(part))
		}
	}
	return text.String()
}

func (r *lineReader) source(node syntax.Node) string {
	end := min(int(node.End().Offset()), len(r.text))
	return r.text[min(int(node.Pos().Offset()), end):end]
}

func (r *lineReader) word(w *syntax.Word) string { return strings.Trim(r.source(w), `"'`) }

// programOf drops the folder, unless a project's own script would then pass for the shell's test.
func programOf(word string) string {
	name := path.Base(word)
	if name == "test" && !lex.Among(word, "test /bin/test /usr/bin/test") {
		return "./test"
	}
	return name
}
